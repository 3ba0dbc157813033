#include "gl/export.h"

#include "core/error.h"

/* Windows has no descriptors, and its drivers share buffers with OpenGL directly. */
clave_status export_create(const uint8_t uuid[CLAVE_UUID_BYTES], uint64_t bytes, Export *out)
{
    (void)uuid, (void)bytes, (void)out;
    return FAIL(CLAVE_ERROR_DEVICE, "no driver exports this device's memory");
}

void export_close(const Export *memory)
{
    (void)memory;
}
