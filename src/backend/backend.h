/* A back end: all that running a formula asks of one kind of device.
 *
 * Callers use the headers beside this one, which state each call's contract. Arguments were checked
 * above, and the caller lets one thread at a time use an executor. */
#ifndef CLAVE_BACKEND_BACKEND_H
#define CLAVE_BACKEND_BACKEND_H

#include <clave/clave.h>
#include <stdbool.h>

typedef struct Executor Executor;
typedef struct Buffer Buffer;
/* Only their back end knows what these point to. */
typedef struct Program Program;
typedef struct Kernel Kernel;
typedef struct Event Event;

typedef struct ProgramTraits {
    bool is_exact; /* it wants correctly rounded division and square root, where the device can */
    bool is_plain; /* its nests are simple and wait for memory, so no compiler has much to add */
} ProgramTraits;

typedef struct Backend {
    /* Sets the executor's `state` and `shares_memory`. `sibling` is NULL, or open on that
     * device. */
    clave_status (*open)(Executor *executor, const Executor *sibling);
    void (*close)(Executor *executor);
    clave_status (*flush)(Executor *executor);
    clave_status (*finish)(Executor *executor);
    void (*drain)(Executor *executor);

    /* Over `host`, unless that is NULL. `release` is as for buffer_wrap. */
    clave_status (*create_buffer)(Executor *executor, void *host, uint64_t bytes,
                                  void (*release)(void *), void *owner, Buffer **out);
    void (*destroy_buffer)(Executor *executor, Buffer *buffer);
    clave_status (*transfer)(Executor *executor, Buffer *buffer, size_t offset, void *host,
                             size_t bytes, bool is_upload);
    /* Writes a buffer's first word ahead of all queued work, if it can. */
    void (*overtake)(const Executor *executor, Buffer *buffer, uint64_t word);

    clave_status (*find_program)(Executor *executor, const char *source, ProgramTraits traits,
                                 Program **out);
    clave_status (*create_kernel)(Executor *executor, Program *program, const char *name,
                                  Kernel **out);
    void (*release_kernel)(Executor *executor, Kernel *kernel);
    size_t (*largest_group)(const Executor *executor, Kernel *kernel);
    clave_status (*set_argument)(Executor *executor, Kernel *kernel, size_t index,
                                 const void *value, size_t bytes);
    clave_status (*launch)(Executor *executor, Kernel *kernel, size_t groups, size_t group_size);

    clave_status (*mark)(Executor *executor, Event **out);
    clave_status (*wait)(const Executor *executor, Event *event);
    bool (*is_done)(const Executor *executor, Event *event);
    void (*release_event)(const Executor *executor, Event *event);
} Backend;

#endif
