/* A compiled function. */
#ifndef CLAVE_JIT_SSA_ROUTINE_H
#define CLAVE_JIT_SSA_ROUTINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FRAME_ALIGNMENT = 128 };

/* Which work-item this is. Every routine's arguments start with it. */
typedef struct WorkItem {
    uint64_t index, count;
} WorkItem;

typedef struct Slot {
    size_t offset, bytes;
    bool is_pointer, is_float;
} Slot;

typedef struct Routine Routine;

struct Routine {
    const char *name;
    /* The frame is the routine's own memory, aligned, with any contents. */
    void (*run)(void *arguments, void *frame, const Routine *self);
    const void *code;   /* its translator's own */
    size_t frame_bytes; /* with those of the routines that it calls, which lie behind its own */
    size_t argument_bytes, parameter_count;
    size_t group_size; /* that a kernel requires, or 0 */
    const Slot *parameters;
    Slot result;
};

#endif
