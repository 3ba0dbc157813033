/* Running a request. The layouts in it are those of Arrays, and the caller holds the lock. */
#ifndef CLAVE_RUNTIME_RUN_H
#define CLAVE_RUNTIME_RUN_H

#include "runtime/evaluation.h"

/* Fills in `results`, one for each, with new arrays. After a failure some may hold storage.
 * The first shares the storage of `spare`, unless that is NULL or has another layout. */
clave_status run_to_new(clave_context *context, const Request *request, const Array *spare,
                        Array *const *results);

/* Into the request's outputs, however they overlap its inputs. */
clave_status run_to_outputs(clave_context *context, const Request *request);

/* With the context's options, into `output` if that has storage, and otherwise into a new array
 * there. This one takes the lock itself. */
clave_status run_one_result(clave_context *context, Request request, Array *output);

/* Runs the request's next stage, unless that is its last. */
clave_status run_stage(Evaluation *evaluation, bool *is_last);

/* Plans the stage again, and those after it, with one round of a loop in each. Chunks need that. */
clave_status run_take_single_rounds(Run *run);

/* Whether the run's outputs overlap its inputs so that it must write new arrays first. */
bool run_needs_drafts(const Run *run);
/* One stage, whole, on the context's own device. */
clave_status run_whole(Run *run, bool needs_drafts);

clave_status run_copy(clave_context *context, const Array *source, const Array *destination);
clave_status run_fill_with_zeros(clave_context *context, const Array *array);

#endif
