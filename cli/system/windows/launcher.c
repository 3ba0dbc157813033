#include "../launcher.h"

#include "../../print/messages.h"

clave_status launcher_join(clave_cluster **cluster)
{
    (void)cluster;
    return FAIL(CLAVE_ERROR_DEVICE, "--mpi is not part of Clave for Windows");
}

void launcher_leave(clave_cluster *cluster)
{
    (void)cluster;
}
