/* The key of the random numbers that have no seed. A process counts the evaluations that draw any,
 * in all its contexts and threads, and each takes the key of its number. */
#ifndef CLAVE_RUNTIME_RANDOM_KEY_H
#define CLAVE_RUNTIME_RANDOM_KEY_H

#include "compiler/ir/request.h"

/* Settles the key of a request that turns out to draw. */
void random_key_take(Request *request);

/* Settles it as the next evaluation's, which is not used up. */
void random_key_foresee(Request *request);

/* Before a cluster runs the request: finds a number that none of the ranks has used. */
clave_status random_key_agree(Request *request);

/* Tells a child of fork from its parent and its siblings, alike in every run of the program; 0 in
 * any other process. posix/ and windows/ each provide it. */
uint64_t process_lineage(void);

#endif
