/* Structured .npy files, which stand for a kernel's structs. Link clave_io. No compatibility is
 * promised. */
#ifndef CLAVE_UNSTABLE_RECORDS_H
#define CLAVE_UNSTABLE_RECORDS_H

#include <clave/unstable/io.h>
#include <clave/unstable/signature.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One number of a record. Arrays within it count row-major, whatever their shape. */
typedef struct clave_record_slot {
    const char *name; /* "mass", "position[2]" or "corners[1].x" */
    clave_type type;
    size_t offset;
} clave_record_slot;

typedef struct clave_records {
    size_t slot_count, record_bytes;
    const clave_record_slot *slots;
    size_t rank;
    int64_t shape[CLAVE_MAX_RANK];
    const char *data; /* row-major and in this machine's byte order, but not aligned */
} clave_records;

/* If it is a .npy file of anything but records, `*out` is NULL and the file is still unread. */
CLAVE_API clave_status clave_file_read_records(clave_file *file, clave_context *context,
                                               clave_records **out);
CLAVE_API void clave_records_release(clave_records *records);

/* To a .npy output, with the struct's fields and padding. `bytes` is a u8 array with a last axis of
 * the struct's size. */
CLAVE_API clave_status clave_output_write_records(clave_output *output, const clave_type_info *type,
                                                  clave_array *bytes);

#ifdef __cplusplus
}
#endif
#endif
