/* Room on the host for what a device cannot hold: memory, or else a mapped file with no name. */
#ifndef CLAVE_CORE_SPILL_H
#define CLAVE_CORE_SPILL_H

#include "core/native.h"

#include <clave/clave.h>

typedef struct Spill {
    char *bytes;
    size_t size;
    bool is_mapped;
    Handle sparse_file; /* open while blocks can still be reserved; or NO_HANDLE */
} Spill;

/* The memory that the process can use without swapping, by a rough guess. */
uint64_t spill_free_memory(void);

/* Refuses, before any is taken, a file's contents that would expand past that memory. The message
 * begins with the subject. */
clave_status spill_check_expansion(const char *subject, double bytes);

/* Fails if neither the memory nor the disk has room. */
clave_status spill_check(uint64_t size);

/* A file's blocks are reserved at once, so that a full disk is an error here and not a crash later.
 */
clave_status spill_create(uint64_t size, bool is_file, Spill **out);
/* Addresses for a whole of which only parts are used. Reserve each part before writing it. */
clave_status spill_create_sparse(uint64_t size, bool is_file, Spill **out);
clave_status spill_reserve(const Spill *spill, const char *first, size_t size);

/* Takes a Spill, as a lender's release does. */
void spill_release(void *spill);

#endif
