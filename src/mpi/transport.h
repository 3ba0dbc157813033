/* A cluster whose messages go by MPI. */
#ifndef CLAVE_MPI_TRANSPORT_H
#define CLAVE_MPI_TRANSPORT_H

#include <clave/unstable/cluster.h>
#include <mpi.h>
#include <stdbool.h>

typedef struct Transport {
    clave_cluster cluster;
    MPI_Comm communicator; /* its own, on which a failure of MPI itself ends the job */
    bool has_failed;       /* the ranks have agreed that one of them has */
} Transport;

/* Whether MPI grants a level at which the process may have threads that do not call it. */
bool transport_allows_threads(void);

void transport_open(Transport *transport, MPI_Comm communicator);
void transport_close(Transport *transport);

/* Ends a job with this rank's status. Returns the one agreed, and is then ready for another job. */
clave_status transport_conclude(Transport *transport, clave_status own);

#endif
