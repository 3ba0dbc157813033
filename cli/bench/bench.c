#include "../command_line/commands.h"
#include "../system/worker.h"
#include "measure.h"
#include "report.h"

#include <clave/unstable/file_safety.h>
#include <stdio.h>
#include <string.h>

/* That leaves time to stop the worker within the minute. */
enum { DEFAULT_SECONDS = 55 };

static clave_status check_apart_from_report(const clave_output *plot, const char *path)
{
    clave_output *report;
    TRY(clave_output_create_for_bytes("-", &report));
    bool collides = clave_outputs_collide(plot, report);
    clave_output_release(report);
    return collides ? FAIL(BAD_USAGE, "'%s' is standard output too, where the report goes", path)
                    : CLAVE_OK;
}

/* Without timings, it only finds out whether the file could be written. */
static clave_status save_plot(const char *path, const Timings *timings)
{
    const char *extension = strrchr(path, '.');
    if (!extension || (strcmp(extension, ".svg") != 0 && strcmp(extension, ".SVG") != 0))
        return FAIL(BAD_USAGE, "the plot is SVG, so -o takes a name that ends in .svg, not '%s'",
                    path);
    clave_output *output;
    TRY(clave_output_create_for_bytes(path, &output));
    clave_status status =
        timings ? report_plot(timings, output) : check_apart_from_report(output, path);
    if (timings && status == CLAVE_OK)
        status = clave_output_commit(output);
    clave_output_release(output);
    return status;
}

static clave_status run_bench(const Arguments *arguments)
{
    double seconds = DEFAULT_SECONDS;
    TRY(arguments_timeout(arguments, &seconds));
    if (worker_task())
        return measure_serve(arguments->flags[FLAG_DEVICE], seconds);
    const char *plot = arguments->flags[FLAG_PLOT];
    if (plot)
        TRY(save_plot(plot, NULL));
    static Timings timings;
    clave_status status = measure(&timings, seconds);
    if (timings.device_count == 0)
        return status;
    (arguments->flags[FLAG_JSON] ? report_json : report_table)(&timings);
    fflush(stdout);
    if (plot)
        TRY(save_plot(plot, &timings));
    return status;
}

const Command bench_command = {
    .name = "bench",
    .usage = "[--json] [-o plot.svg] [OPTION...]",
    .summary = "Find the size from which each device beats plain C",
    .details =
        "It times add, a heavy formula, sum, sort and search on the host and on every device,\n"
        "with and without transfers, and checks each result. Sizes that do not fit in 55\n"
        "seconds, or in --timeout, are left out.\n\n"
        "Examples:\n"
        "  clave bench\n"
        "  clave bench --device gpu --json -o plot.svg\n",
    .flags =
        FLAG_BIT(FLAG_JSON) | FLAG_BIT(FLAG_PLOT) | FLAG_BIT(FLAG_DEVICE) | FLAG_BIT(FLAG_TIMEOUT),
    .run = run_bench,
};
