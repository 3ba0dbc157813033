/* Keeps PoCL 3.1 from filling the process with kernels' code.
 *
 * It loads each kernel as a shared library, and means to keep only the last 128. But each launch
 * takes two references and gives back one, so none is ever unloaded, and the process aborts at the
 * system's limit on mappings. Clave can unload one itself only if nobody will launch it again,
 * since PoCL keeps its address under the program's name. So once a process has had many programs, a
 * new one gets an alias: a name in its binary that no other load, by any copy of Clave, has had. */
#ifndef CLAVE_BACKEND_OPENCL_ALIAS_H
#define CLAVE_BACKEND_OPENCL_ALIAS_H

#include "backend/opencl/queue.h"

enum { ALIAS_LENGTH = 40 };

typedef struct Alias {
    char name[ALIAS_LENGTH + 1]; /* empty if the program has none */
} Alias;

bool device_needs_aliases(const Device *device);

/* Comes between asking for a binary's size and for its bytes. Each of those loads the program's
 * code, and the second would keep it for good if it found it still there. */
void alias_push_out_code(Queue *queue);

/* Comes before each load of a binary on such a device, and may change it. */
Alias alias_give(unsigned char *binary, size_t bytes);

/* For a program that is released, and of which no launch is still under way. */
void alias_unload(const Alias *alias);

#endif
