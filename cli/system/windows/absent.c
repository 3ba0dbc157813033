/* What the Windows build leaves out, each of which says so when it is asked for. */
#include "../../command_line/commands.h"
#include "../../print/messages.h"
#include "../launcher.h"

static clave_status fail_as_absent(const char *feature)
{
    return FAIL(CLAVE_ERROR_DEVICE, "%s is not part of Clave for Windows", feature);
}

static clave_status run_view(const Arguments *arguments)
{
    (void)arguments;
    return fail_as_absent("'clave view'");
}

const Command view_command = {
    .name = "view",
    .usage = "",
    .summary = "Show a formula live; not on Windows",
    .details = "",
    .flags = ~(FlagSet)0,
    .max_words = SIZE_MAX,
    .run = run_view,
};

clave_status launcher_join(clave_cluster **cluster)
{
    (void)cluster;
    return fail_as_absent("--mpi");
}

void launcher_leave(clave_cluster *cluster)
{
    (void)cluster;
}
