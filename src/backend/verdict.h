/* What the conformance set has shown of a device, with its driver and its tuning. Verdicts are kept
 * in the cache folder, so they hold for later processes too. */
#ifndef CLAVE_BACKEND_VERDICT_H
#define CLAVE_BACKEND_VERDICT_H

#include "backend/executor.h"

/* Runs some of the set on a device, and records what that shows. */
typedef void (*Examiner)(const Device *device);
void verdict_set_examiner(Examiner examiner);

/* Fails for a device that has given a wrong answer. One that is to be examined at its first use is
 * examined now. The executor need only be prepared. */
clave_status verdict_admit(const Executor *executor);

/* `failure` goes on from "it gave", or is empty for a pass. */
void verdict_record(const Executor *executor, const char *failure);

/* Why this process last refused the device, or NULL if it has not. Valid for the process's life. */
const char *verdict_refusal(const Device *device);

#endif
