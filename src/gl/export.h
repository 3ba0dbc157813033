/* Device memory that OpenCL and OpenGL can both import. Neither can export any, so it comes from
 * CUDA's driver, which is installed wherever NVIDIA's OpenCL is. */
#ifndef CLAVE_GL_EXPORT_H
#define CLAVE_GL_EXPORT_H

#include <clave/unstable/core.h>

/* Importing takes a descriptor over, so there is one for each. The memory lasts as long as any
 * descriptor or import of it does. */
typedef struct Export {
    int for_opencl, for_opengl; /* -1 once taken over */
    uint64_t bytes;             /* at least those asked for */
} Export;

clave_status export_create(const uint8_t uuid[CLAVE_UUID_BYTES], uint64_t bytes, Export *out);

/* Closes the descriptors that are left. */
void export_close(const Export *memory);

#endif
