/* Three ways to show the timings. */
#ifndef CLAVE_CLI_BENCH_REPORT_H
#define CLAVE_CLI_BENCH_REPORT_H

#include "timings.h"

#include <clave/unstable/io.h>

#define HOST_DESCRIPTION "plain optimised C on one core"

void report_table(const Timings *timings);
void report_json(const Timings *timings);
clave_status report_plot(const Timings *timings, clave_output *output);

#endif
