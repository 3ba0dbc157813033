#include "ranks.h"

#include "../print/messages.h"
#include "launcher.h"

#include <string.h>

static clave_cluster *cluster;

static bool has_flag(char **words)
{
    while (*words && strcmp(*words, "--") != 0 && strcmp(*words, "--mpi") != 0)
        words++;
    return *words && strcmp(*words, "--mpi") == 0;
}

clave_status ranks_start(char **command_line)
{
    if (!has_flag(command_line))
        return CLAVE_OK;
    clave_status status = launcher_join(&cluster);
    if (!ranks_is_first())
        tell_nothing();
    return status;
}

clave_cluster *ranks_cluster(void)
{
    return cluster;
}

bool ranks_is_first(void)
{
    return !cluster || cluster->rank == 0;
}

clave_status ranks_check_input(const char *path)
{
    if (cluster && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0))
        return FAIL(BAD_USAGE, "--mpi cannot read standard input; give a file that all ranks see");
    return CLAVE_OK;
}

clave_status ranks_agree(clave_status own)
{
    return cluster ? cluster->agree(cluster, own) : own;
}

void ranks_end(void)
{
    if (cluster)
        launcher_leave(cluster);
    cluster = NULL;
}
