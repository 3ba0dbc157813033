/* One launch of a user's kernel, as the command line describes it. All of it happens in a worker.
 *
 *   run.c      supervises the worker, and takes the steps below in order
 *   source.c   builds the kernel
 *   values.c   finds the numbers that each parameter is given
 *   setting.c  turns them into the kernel's arguments, and checks their guard zones afterwards
 *   results.c  prints or saves the arguments that -o names */
#ifndef CLAVE_CLI_RUN_LAUNCH_H
#define CLAVE_CLI_RUN_LAUNCH_H

#include "../job.h"
#include "checker.h"
#include "guards.h"
#include "layout.h"

typedef struct Parameter {
    const clave_parameter_info *info;
    const char *given_as; /* its name or its position; NULL if it is given no value */
    const char *words;    /* the value of a sampler or of local memory */
    bool is_output;
    Numbers numbers;
    Layout layout;
    clave_array *array; /* what a pointer or an image gets */
    Guards guards;
} Parameter;

/* Starts as {{arguments}}. */
typedef struct Launch {
    Job job;                /* the values, as one formula with a result for each */
    char *formula;          /* its text */
    Checker checker;        /* with no context, unless there is --check */
    clave_context *context; /* the kernel's: the checker's, or else the job's */
    clave_kernel *kernel;
    Shape global, local; /* of rank 0 where the flag is absent */
    Parameter *parameters;
    size_t parameter_count;
    clave_launch_info plan;
} Launch;

bool parameter_takes_array(const Parameter *parameter);

/* Puts the parameter's declaration before the error, if there is one. */
clave_status parameter_explain(const Parameter *parameter, clave_status status);

/* `name` may be NULL. */
clave_status launch_build(Launch *launch, const char *path, const char *name);
clave_status launch_find_values(Launch *launch);
clave_status launch_set_arguments(Launch *launch);
clave_status launch_check_guards(const Launch *launch);
clave_status launch_write_results(Launch *launch);

#endif
