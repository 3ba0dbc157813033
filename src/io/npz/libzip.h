/* The part of libzip that is used. It is loaded at run time, and needs no header to build. */
#ifndef CLAVE_IO_NPZ_LIBZIP_H
#define CLAVE_IO_NPZ_LIBZIP_H

#include "core/system.h"

#include <clave/clave.h>

enum { ZIP_TRUNCATE = 8, ZIP_RDONLY = 16, ZIP_FL_ENC_UTF_8 = 2048, ZIP_CM_STORE = 0 };

typedef struct Zip Zip;
typedef struct ZipSource ZipSource;
typedef struct ZipFile ZipFile;

typedef struct ZipError {
    int code, system_code;
    char *text;
} ZipError;

typedef struct ZipStat {
    uint64_t valid;
    const char *name;
    uint64_t index, size, rest[8];
} ZipStat;

typedef struct ZipFragment {
    const void *data;
    uint64_t length;
} ZipFragment;

/* Each without its "zip_". */
#define LIBZIP_FUNCTIONS(F)                                                                        \
    F(ZipSource *, source_buffer_create, (const void *, uint64_t, int frees, ZipError *))          \
    F(ZipSource *, source_buffer_fragment, (Zip *, const ZipFragment *, uint64_t, int frees))      \
    F(void, source_keep, (ZipSource *))                                                            \
    F(void, source_free, (ZipSource *))                                                            \
    F(int, source_open, (ZipSource *))                                                             \
    F(int64_t, source_read, (ZipSource *, void *, uint64_t))                                       \
    F(Zip *, open_from_source, (ZipSource *, int flags, ZipError *))                               \
    F(int, close, (Zip *))                                                                         \
    F(void, discard, (Zip *))                                                                      \
    F(int64_t, get_num_entries, (Zip *, uint32_t flags))                                           \
    F(int, stat_index, (Zip *, uint64_t, uint32_t flags, ZipStat *))                               \
    F(ZipFile *, fopen_index, (Zip *, uint64_t, uint32_t flags))                                   \
    F(int64_t, fread, (ZipFile *, void *, uint64_t))                                               \
    F(int, fclose, (ZipFile *))                                                                    \
    F(int64_t, file_add, (Zip *, const char *name, ZipSource *, uint32_t flags))                   \
    F(int, set_file_compression, (Zip *, uint64_t, int32_t method, uint32_t level))                \
    F(const char *, strerror, (Zip *))                                                             \
    F(const char *, file_strerror, (ZipFile *))                                                    \
    F(const char *, error_strerror, (ZipError *))                                                  \
    F(void, error_fini, (ZipError *))

typedef struct Libzip {
    LIBZIP_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} Libzip;

/* It is filled in once this has succeeded. */
extern Libzip libzip;
clave_status libzip_find(const char *name);

#endif
