/* Whether work goes to the host or to the device, where the user has named neither.
 *
 * The two round some results differently. So the choice follows from the plan, its sizes and where
 * its arrays were made, and never from a clock or a cache. Work that no device could do enough
 * sooner loads no driver. The caller holds the lock. */
#ifndef CLAVE_RUNTIME_CHOICE_H
#define CLAVE_RUNTIME_CHOICE_H

#include "runtime/evaluation.h"

/* For the evaluation's next stage. Sets its `engine`, and `*planned` if it has had to find that
 * engine's executable. */
clave_status choice_for_stage(Evaluation *evaluation, Executable **planned);

/* For a new array that is the context's own. */
Engine *choice_for_array(clave_context *context, uint64_t bytes);
/* For work that goes once over an array. */
Engine *choice_beside(clave_context *context, const Array *array);
/* For memory that the caller lends. */
Engine *choice_for_loan(clave_context *context);
/* The device, if it is named or beats the host; or else the host. */
Engine *choice_of_fastest(clave_context *context);

/* Opens the device for what only a driver can do, such as "a kernel of your own". */
clave_status choice_require_driver(clave_context *context, const char *purpose);

#endif
