/* Each rank has some values of its own, and gets its share of them all, sorted. */
#include "check.h"

#include <clave/mpi.h>

enum { COUNT = 4 };

int main(void)
{
    int threading, rank;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int32_t values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = (7 * (rank * COUNT + i)) % 10;

    clave_mpi *mpi;
    clave_formula *formula;
    clave_array *own, *results[2];
    check(clave_mpi_create(MPI_COMM_WORLD, NULL, NULL, &mpi));
    clave_context *context = clave_mpi_context(mpi);
    check(clave_array_borrow(context, CLAVE_I32, 1, &(int64_t){COUNT}, NULL, values, &own));
    check(clave_formula_create(context, "sort(a), sum(a)", NULL, &formula));
    check(clave_mpi_set_parts(mpi, formula, "a", own));
    check(clave_mpi_run_to_parts(mpi, formula, 2, results));

    int64_t total;
    check(clave_array_read(results[0], values, sizeof values));
    check(clave_array_read(results[1], &total, sizeof total));
    printf("rank %d has %d %d %d %d, of a total of %lld\n", rank, values[0], values[1], values[2],
           values[3], (long long)total);

    clave_array_release(results[0]);
    clave_array_release(results[1]);
    clave_array_release(own);
    clave_formula_release(formula);
    clave_mpi_release(mpi);
    MPI_Finalize();
}
