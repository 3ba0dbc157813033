#include "mpi/transport.h"

#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>

/* MPI counts in an int. */
enum { LARGEST_MESSAGE = 1 << 30, MESSAGE_CAPACITY = 4096 };

typedef struct Verdict {
    clave_status status;
    char message[MESSAGE_CAPACITY];
} Verdict;

/* A failure that some ranks did not have is told with the rank's number. */
static clave_status agree(clave_cluster *cluster, clave_status own)
{
    Transport *transport = (Transport *)cluster;
    if (transport->has_failed)
        return own;
    enum { FIRST_FAILED, HAVE_ALL_FAILED };
    int least[] = {own == CLAVE_OK ? cluster->size : cluster->rank, own != CLAVE_OK};
    MPI_Allreduce(MPI_IN_PLACE, least, COUNT_OF(least), MPI_INT, MPI_MIN, transport->communicator);
    if (least[FIRST_FAILED] == cluster->size)
        return CLAVE_OK;
    Verdict verdict = {own};
    snprintf(verdict.message, sizeof verdict.message, "%s", clave_last_error());
    MPI_Bcast(&verdict, sizeof verdict, MPI_BYTE, least[FIRST_FAILED], transport->communicator);
    transport->has_failed = true;
    return least[HAVE_ALL_FAILED]
               ? FAIL(verdict.status, "%s", verdict.message)
               : FAIL(verdict.status, "on rank %d: %s", least[FIRST_FAILED], verdict.message);
}

static clave_status gather(clave_cluster *cluster, const void *own, size_t size, void *all)
{
    TRY(agree(cluster, CLAVE_OK));
    MPI_Allgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE,
                  ((Transport *)cluster)->communicator);
    return CLAVE_OK;
}

static size_t count_messages(const clave_parcel *parcels, size_t count)
{
    size_t messages = 0;
    for (size_t i = 0; i < count; i++)
        messages += (parcels[i].size + LARGEST_MESSAGE - 1) / LARGEST_MESSAGE;
    return messages;
}

/* Returns the next free request. */
static MPI_Request *post(MPI_Comm communicator, const clave_parcel *parcel, bool sends,
                         MPI_Request *request)
{
    for (size_t done = 0; done < parcel->size; done += LARGEST_MESSAGE) {
        char *bytes = (char *)parcel->bytes + done;
        int size =
            parcel->size - done < LARGEST_MESSAGE ? (int)(parcel->size - done) : LARGEST_MESSAGE;
        if (sends)
            MPI_Isend(bytes, size, MPI_BYTE, parcel->peer, 0, communicator, request++);
        else
            MPI_Irecv(bytes, size, MPI_BYTE, parcel->peer, 0, communicator, request++);
    }
    return request;
}

static clave_status exchange(clave_cluster *cluster, const clave_parcel *sent, size_t sent_count,
                             const clave_parcel *received, size_t received_count)
{
    MPI_Comm communicator = ((Transport *)cluster)->communicator;
    size_t count = count_messages(sent, sent_count) + count_messages(received, received_count);
    MPI_Request *requests = calloc(count + 1, sizeof(MPI_Request)), *next = requests;
    clave_status status = agree(cluster, requests ? CLAVE_OK : FAIL_NO_MEMORY());
    if (status == CLAVE_OK) {
        for (size_t i = 0; i < received_count; i++)
            next = post(communicator, &received[i], false, next);
        for (size_t i = 0; i < sent_count; i++)
            next = post(communicator, &sent[i], true, next);
        MPI_Waitall((int)count, requests, MPI_STATUSES_IGNORE);
    }
    free(requests);
    return status;
}

bool transport_allows_threads(void)
{
    int level;
    MPI_Query_thread(&level);
    return level >= MPI_THREAD_FUNNELED;
}

void transport_open(Transport *transport, MPI_Comm communicator)
{
    *transport = (Transport){{.agree = agree, .gather = gather, .exchange = exchange}};
    clave_cluster *cluster = &transport->cluster;
    MPI_Comm node;
    MPI_Comm_dup(communicator, &transport->communicator);
    MPI_Comm_set_errhandler(transport->communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(transport->communicator, &cluster->rank);
    MPI_Comm_size(transport->communicator, &cluster->size);
    MPI_Comm_split_type(transport->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &cluster->node_rank);
    MPI_Comm_size(node, &cluster->node_size);
    MPI_Comm_free(&node);
}

void transport_close(Transport *transport)
{
    MPI_Comm_free(&transport->communicator);
}

clave_status transport_conclude(Transport *transport, clave_status own)
{
    clave_status status = agree(&transport->cluster, own);
    transport->has_failed = false;
    return status;
}

clave_status clave_mpi_start_world(clave_cluster **out)
{
    static Transport world;
    int threading;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) != MPI_SUCCESS)
        return FAIL(CLAVE_ERROR_DEVICE, "MPI did not start");
    transport_open(&world, MPI_COMM_WORLD);
    *out = &world.cluster;
    return transport_conclude(
        &world, transport_allows_threads()
                    ? CLAVE_OK
                    : FAIL(CLAVE_ERROR_DEVICE, "this MPI does not grant MPI_THREAD_FUNNELED, which "
                                               "Clave's threads need; use one built for threads"));
}

void clave_mpi_end_world(clave_cluster *cluster)
{
    transport_close((Transport *)cluster);
    MPI_Finalize();
}
