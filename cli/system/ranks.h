/* The command as one of the ranks of an MPI job. */
#ifndef CLAVE_CLI_RANKS_H
#define CLAVE_CLI_RANKS_H

#include <clave/unstable/cluster.h>
#include <stdbool.h>

/* Joins the job if the command line has --mpi. That comes before parsing it, so that a mistake is
 * told once and not by every rank. */
clave_status ranks_start(char **command_line);

/* NULL without --mpi. */
clave_cluster *ranks_cluster(void);

/* Whether this process tells the user things. */
bool ranks_is_first(void);

/* Fails for standard input, which only one rank gets. */
clave_status ranks_check_input(const char *path);

/* The status of the first rank that has failed, with its message. */
clave_status ranks_agree(clave_status own);

/* Waits for the others, so the message comes before this. */
void ranks_end(void);

#endif
