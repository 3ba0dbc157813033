/* Loading MPI, which posix/ and windows/ each provide. */
#ifndef CLAVE_CLI_LAUNCHER_H
#define CLAVE_CLI_LAUNCHER_H

#include <clave/unstable/cluster.h>

clave_status launcher_join(clave_cluster **cluster);
void launcher_leave(clave_cluster *cluster);

#endif
