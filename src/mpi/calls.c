/* The calls of <clave/mpi.h>. Each does its work, and then has the ranks agree on how that went. */
#include "core/error.h"
#include "core/integer.h"
#include "mpi/transport.h"

#include <clave/mpi.h>
#include <stdlib.h>
#include <string.h>

struct clave_mpi {
    Transport transport;
    clave_context *context;
};

static clave_status check_communicator(MPI_Comm communicator)
{
    int has_started, has_ended, joins_groups;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return FAIL(CLAVE_ERROR_ARGUMENT, "MPI is not running; call MPI_Init_thread first");
    int level, is_main_thread;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main_thread);
    if (level < MPI_THREAD_SERIALIZED && !is_main_thread)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "only the thread that started MPI may call it; to use Clave from another, ask "
                    "MPI_Init_thread for MPI_THREAD_SERIALIZED");
    if (communicator == MPI_COMM_NULL ||
        MPI_Comm_test_inter(communicator, &joins_groups) != MPI_SUCCESS || joins_groups)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the communicator is null, or an inter-communicator");
    return CLAVE_OK;
}

static clave_status check_thread_level(void)
{
    return transport_allows_threads()
               ? CLAVE_OK
               : FAIL(CLAVE_ERROR_ARGUMENT,
                      "MPI grants only MPI_THREAD_SINGLE, but Clave and OpenCL have threads; start "
                      "it with MPI_Init_thread and MPI_THREAD_FUNNELED");
}

clave_status clave_mpi_create(MPI_Comm communicator, const char *device,
                              const clave_options *options, clave_mpi **out)
{
    REQUIRE(out);
    *out = NULL;
    TRY(check_communicator(communicator));
    Transport transport;
    transport_open(&transport, communicator);
    clave_context *context = NULL;
    clave_mpi *mpi = malloc(sizeof *mpi);
    clave_status status = mpi ? check_thread_level() : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = clave_cluster_create_context(&transport.cluster, device, options, &context);
    status = transport_conclude(&transport, status);
    if (mpi && status == CLAVE_OK) {
        *mpi = (clave_mpi){transport, context};
        *out = mpi;
        return CLAVE_OK;
    }
    clave_context_release(context);
    transport_close(&transport);
    free(mpi);
    return status;
}

void clave_mpi_release(clave_mpi *mpi)
{
    if (!mpi)
        return;
    clave_context_release(mpi->context);
    transport_close(&mpi->transport);
    free(mpi);
}

clave_context *clave_mpi_context(const clave_mpi *mpi)
{
    return mpi ? mpi->context : NULL;
}

static clave_status check_formula(const clave_mpi *mpi, const clave_formula *formula)
{
    if (formula && clave_formula_context(formula) == mpi->context)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_ARGUMENT, "the formula is NULL, or was not made in clave_mpi_context");
}

/* ---- Inputs ---------------------------------------------------------------------------------- */

static clave_status read_file(const clave_mpi *mpi, const char *path, clave_array **out)
{
    if (!path || clave_format_of(path) != CLAVE_FORMAT_NPY)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the path is NULL, or not that of a .npy file");
    clave_file *file;
    TRY(clave_file_open(path, &file));
    clave_status status = clave_file_read(file, mpi->context, out);
    clave_file_release(file);
    return status;
}

/* Takes over the array, which is there if `status` is no failure. */
static clave_status set_array(clave_mpi *mpi, clave_formula *formula, const char *name,
                              clave_status status, clave_array *array)
{
    if (status == CLAVE_OK)
        status = check_formula(mpi, formula);
    if (status == CLAVE_OK)
        status = clave_formula_set_array(formula, name, array);
    clave_array_release(array);
    return transport_conclude(&mpi->transport, status);
}

clave_status clave_mpi_set_file(clave_mpi *mpi, clave_formula *formula, const char *name,
                                const char *path)
{
    REQUIRE(mpi);
    clave_array *array = NULL;
    clave_status status = read_file(mpi, path, &array);
    return set_array(mpi, formula, name, status, array);
}

clave_status clave_mpi_set_parts(clave_mpi *mpi, clave_formula *formula, const char *name,
                                 clave_array *part)
{
    REQUIRE(mpi);
    clave_array *array;
    clave_status status = clave_cluster_join_rows(&mpi->transport.cluster, part, &array);
    return set_array(mpi, formula, name, status, array);
}

/* ---- Running --------------------------------------------------------------------------------- */

static void release_all(size_t count, clave_array **arrays)
{
    for (size_t i = 0; arrays && i < count; i++) {
        clave_array_release(arrays[i]);
        arrays[i] = NULL;
    }
}

static clave_status take(clave_cluster *cluster, bool is_whole, clave_array **result)
{
    clave_array *scattered = *result;
    int64_t rows = clave_array_rank(scattered) ? clave_array_shape(scattered)[0] : 0;
    clave_status status =
        is_whole
            ? clave_cluster_take_whole(cluster, scattered, true, result)
            : clave_cluster_take_rows(cluster, scattered,
                                      share_start(rows, cluster->rank, cluster->size),
                                      share_start(rows, cluster->rank + 1, cluster->size), result);
    clave_array_release(scattered);
    return status;
}

static clave_status run_and_take(clave_mpi *mpi, clave_formula *formula, size_t count,
                                 clave_array **results, bool is_whole)
{
    if (results)
        memset(results, 0, count * sizeof(clave_array *));
    REQUIRE(mpi);
    clave_cluster *cluster = &mpi->transport.cluster;
    clave_status status = results ? check_formula(mpi, formula)
                                  : FAIL(CLAVE_ERROR_ARGUMENT, "the place for the results is NULL");
    if (status == CLAVE_OK)
        status = clave_cluster_run(cluster, formula, count, results);
    for (size_t i = 0; status == CLAVE_OK && i < count; i++)
        status = take(cluster, is_whole, &results[i]);
    status = transport_conclude(&mpi->transport, status);
    if (status != CLAVE_OK)
        release_all(count, results);
    return status;
}

clave_status clave_mpi_run(clave_mpi *mpi, clave_formula *formula, size_t count,
                           clave_array **results)
{
    return run_and_take(mpi, formula, count, results, true);
}

clave_status clave_mpi_run_to_parts(clave_mpi *mpi, clave_formula *formula, size_t count,
                                    clave_array **results)
{
    return run_and_take(mpi, formula, count, results, false);
}

static clave_status write_files(clave_mpi *mpi, clave_formula *formula, size_t count,
                                const char *const *paths, clave_array **results,
                                clave_output **outputs)
{
    clave_cluster *cluster = &mpi->transport.cluster;
    TRY(check_formula(mpi, formula));
    for (size_t i = 0; i < count; i++) {
        if (!paths || !paths[i])
            return FAIL(CLAVE_ERROR_ARGUMENT, "the path for result %zu is NULL", i);
        TRY(clave_cluster_create_output(cluster, paths[i], &outputs[i]));
    }
    TRY(clave_cluster_run(cluster, formula, count, results));
    for (size_t i = 0; i < count; i++)
        TRY(clave_cluster_write(cluster, outputs[i], clave_formula_result_name(formula, i),
                                results[i]));
    TRY(cluster->agree(cluster, CLAVE_OK));
    for (size_t i = 0; i < count; i++)
        TRY(clave_output_commit(outputs[i]));
    return CLAVE_OK;
}

clave_status clave_mpi_run_to_files(clave_mpi *mpi, clave_formula *formula, size_t count,
                                    const char *const *paths)
{
    REQUIRE(mpi);
    clave_array **results = calloc(count + 1, sizeof(clave_array *));
    clave_output **outputs = calloc(count + 1, sizeof(clave_output *));
    clave_status status = results && outputs
                              ? write_files(mpi, formula, count, paths, results, outputs)
                              : FAIL_NO_MEMORY();
    status = transport_conclude(&mpi->transport, status);
    for (size_t i = 0; outputs && i < count; i++)
        clave_output_release(outputs[i]);
    release_all(count, results);
    free(outputs);
    free(results);
    return status;
}
