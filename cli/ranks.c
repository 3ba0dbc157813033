#include "ranks.h"

#include "messages.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static clave_cluster *cluster;
static __typeof__(clave_mpi_end_world) *end_world;

static bool has_flag(char **words)
{
    while (*words && strcmp(*words, "--") != 0 && strcmp(*words, "--mpi") != 0)
        words++;
    return *words && strcmp(*words, "--mpi") == 0;
}

/* It lies beside the core. Open MPI's own modules need its symbols to be global. */
static clave_status load(void **library)
{
    Dl_info core = {0};
    char path[MESSAGE_CAPACITY];
    const char *slash = dladdr(clave_version(), &core) ? strrchr(core.dli_fname, '/') : NULL;
    snprintf(path, sizeof path, "%.*slibclave_mpi.so",
             slash ? (int)(slash + 1 - core.dli_fname) : 0, slash ? core.dli_fname : "");
    *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (*library)
        return CLAVE_OK;
    if (access(path, F_OK) != 0)
        return FAIL(
            CLAVE_ERROR_DEVICE,
            "--mpi needs MPI, which this Clave was built without; install it (on Debian and "
            "Ubuntu: apt install openmpi-bin libopenmpi-dev), and build again");
    return FAIL(CLAVE_ERROR_DEVICE,
                "--mpi needs MPI (on Debian and Ubuntu: apt install openmpi-bin): %s", dlerror());
}

/* PoCL starts a thread for every core of the machine, whatever else runs there. */
static void share_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN) / cluster->node_size;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < cores)
        cores = CPU_COUNT(&allowed);
#endif
    char text[32];
    snprintf(text, sizeof text, "%ld", cores > 1 ? cores : 1);
    if (!getenv("POCL_CPU_MAX_CU_COUNT"))
        setenv("POCL_MAX_PTHREAD_COUNT", text, false);
}

clave_status ranks_start(char **command_line)
{
    if (!has_flag(command_line))
        return CLAVE_OK;
    void *library;
    TRY(load(&library));
    __typeof__(clave_mpi_start_world) *start_world = dlsym(library, "clave_mpi_start_world");
    end_world = dlsym(library, "clave_mpi_end_world");
    if (!start_world || !end_world)
        return FAIL(CLAVE_ERROR_DEVICE, "libclave_mpi.so is from another version of Clave");
    TRY(start_world(&cluster));
    share_cores();
    if (!ranks_is_first())
        tell_nothing();
    return CLAVE_OK;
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
        end_world(cluster);
    cluster = NULL;
}
