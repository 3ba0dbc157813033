/* One launch of a user's kernel, as the command line describes it. All of it happens in a worker.
 *
 *   run.c      supervises the worker, and takes the steps below in order
 *   source.c   builds the kernel
 *   values.c   finds the numbers that each parameter is given
 *   setting.c  turns them into the kernel's arguments
 *   results.c  prints or saves the arguments that -o names, with pictures.c */
#ifndef CLAVE_CLI_RUN_LAUNCH_H
#define CLAVE_CLI_RUN_LAUNCH_H

#include "../formula/job.h"
#include "layout.h"
#include "range.h"

#include <clave/unstable/checker.h>

typedef struct LaunchParameter {
    const clave_parameter_info *info;
    const char *given_as; /* its name or its position; NULL if it is given no value */
    const char *words;    /* the value of a sampler */
    InputFile *source;    /* the file that it is given, if any */
    bool is_output, is_null;
    GivenNumbers numbers;
    ItemLayout layout;
    clave_array *array; /* what a pointer or an image gets */
} LaunchParameter;

enum { RANGE_GLOBAL, RANGE_LOCAL, RANGE_OFFSET, RANGE_COUNT };

/* Starts as {{arguments}}. */
typedef struct UserLaunch {
    FormulaJob job;         /* the values, as one formula with a result for each */
    char *formula;          /* its text */
    clave_checker *checker; /* NULL unless there is --check */
    clave_context *context; /* the kernel's: one that is checked, or else the job's */
    clave_kernel *kernel;
    RangeOption ranges[RANGE_COUNT];
    clave_records **records; /* for each source; NULL where it has none */
    LaunchParameter *parameters;
    size_t parameter_count;
    clave_launch_info plan;
} UserLaunch;

bool parameter_takes_array(const LaunchParameter *parameter);

/* Puts the parameter's declaration before the error, if there is one. */
clave_status parameter_explain(const LaunchParameter *parameter, clave_status status);

/* `name` may be NULL. */
clave_status launch_build(UserLaunch *launch, const char *path, const char *name);
clave_status launch_find_values(UserLaunch *launch);
clave_status launch_set_arguments(UserLaunch *launch);
clave_status launch_write_results(UserLaunch *launch);

/* An output's elements, on their way to a file. */
typedef struct OutputElements {
    clave_type type;
    ValueShape shape;
    char *elements;
} OutputElements;

/* Makes it, in place, the picture that the kernel meant. */
clave_status launch_finish_picture(const UserLaunch *launch, const LaunchParameter *parameter,
                                   OutputElements *picture);

/* Whether the range was rounded up. */
bool launch_is_rounded_up(const UserLaunch *launch);

#endif
