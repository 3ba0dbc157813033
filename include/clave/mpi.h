/* One formula across the ranks of an MPI communicator. Link clave_mpi.
 *
 * The conventions of <clave/clave.h> hold. Every rank makes each call, in the same order, and all
 * get the same status and message. They must run the same formula with the same numbers. An array
 * that is set with clave_formula_set_array must be whole, and the same, on every rank.
 *
 * The caller starts and ends MPI. Clave has threads of its own, but calls MPI only from the calling
 * one. So it needs MPI_THREAD_FUNNELED, or MPI_THREAD_SERIALIZED if that is not the thread that
 * started MPI, and clave_mpi_create refuses less. A handle belongs to one thread at a time. */
#ifndef CLAVE_MPI_H
#define CLAVE_MPI_H

#include <clave/clave.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_mpi clave_mpi;

/* The ranks on a machine take the devices that `device` names in turn. Clave's messages go through
 * a copy of the communicator. Release the handle before MPI_Finalize. */
CLAVE_API clave_status clave_mpi_create(MPI_Comm communicator, const char *device,
                                        const clave_options *options, clave_mpi **out);
CLAVE_API void clave_mpi_release(clave_mpi *mpi);

/* This rank's, for its formulas and arrays. Not a handle to release: it is valid as long as `mpi`
 * is. This call involves no other rank. */
CLAVE_API clave_context *clave_mpi_context(const clave_mpi *mpi);

/* The name stands for a .npy file that every rank can see. Each reads only what it needs. */
CLAVE_API clave_status clave_mpi_set_file(clave_mpi *mpi, clave_formula *formula, const char *name,
                                          const char *path);

/* The name stands for a copy of the ranks' parts, joined along the first axis in the order of the
 * ranks. Parts may differ in that length alone, and may be empty. */
CLAVE_API clave_status clave_mpi_set_parts(clave_mpi *mpi, clave_formula *formula, const char *name,
                                           clave_array *part);

/* Every rank gets each result whole. */
CLAVE_API clave_status clave_mpi_run(clave_mpi *mpi, clave_formula *formula, size_t count,
                                     clave_array **results);

/* Of a result with n rows, rank r of p gets n / p, and one more if r < n % p, in the order of the
 * ranks. Every rank gets a single value. */
CLAVE_API clave_status clave_mpi_run_to_parts(clave_mpi *mpi, clave_formula *formula, size_t count,
                                              clave_array **results);

/* Each result goes to a file, of any format that `clave eval -o` writes. Into .npy, each rank
 * writes its own part. No file is replaced until all are complete. */
CLAVE_API clave_status clave_mpi_run_to_files(clave_mpi *mpi, clave_formula *formula, size_t count,
                                              const char *const *paths);

#ifdef __cplusplus
}
#endif
#endif
