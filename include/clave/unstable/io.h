/* Files: .npy arrays, tables and images, in and out. Link clave_io. No compatibility is
 * promised.
 *
 * The conventions of <clave/clave.h> hold. The path "-" means standard input or output. A file,
 * table or output handle belongs to one thread at a time. */
#ifndef CLAVE_UNSTABLE_IO_H
#define CLAVE_UNSTABLE_IO_H

#include <clave/unstable/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Paths ----------------------------------------------------------------------------------- */

typedef int32_t clave_format;
enum {
    CLAVE_FORMAT_UNKNOWN = 0,
    CLAVE_FORMAT_NPY = 1,
    CLAVE_FORMAT_TABLE = 2,
    CLAVE_FORMAT_IMAGE = 3,
    CLAVE_FORMAT_SOUND = 4
};

typedef struct clave_sound {
    int32_t rate;     /* in samples a second */
    int32_t encoding; /* libsndfile's subtype; 0 for the usual */
} clave_sound;

/* By extension, in any case, and before any ".lz4". A path with none, such as "-" or a pipe's, is a
 * table. */
CLAVE_API clave_format clave_format_of(const char *path);

/* Fails, saying why, unless the path is something that can be read. */
CLAVE_API clave_status clave_file_check(const char *path);

/* A whole text file as UTF-8, with "\n" for line ends. The caller releases it. */
CLAVE_API clave_status clave_text_read(const char *path, char **text);
CLAVE_API void clave_text_release(char *text);

/* ---- Reading --------------------------------------------------------------------------------- */

/* An input whose format is known: an image's by its content, and a .npy array's by its extension.
 * Any other is a table. It can be read once, as an array or as a table. */
typedef struct clave_file clave_file;

CLAVE_API clave_status clave_file_open(const char *path, clave_file **out);
CLAVE_API clave_format clave_file_format(const clave_file *file);
/* Zeros, unless it is a sound. */
CLAVE_API const clave_sound *clave_file_sound(const clave_file *file);
CLAVE_API void clave_file_release(clave_file *file);

/* A .lz4 file is expanded into host memory by this call, which a table needs before it is opened.
 * Otherwise clave_file_read expands it, straight into the device's memory where it can. */
CLAVE_API int32_t clave_file_is_compressed(const clave_file *file);
CLAVE_API clave_status clave_file_expand(clave_file *file, clave_context *context);

/* An image, or a .npy array. The latter lies in a private mapping of the file, which must not
 * shrink while it lives. */
CLAVE_API clave_status clave_file_read(clave_file *file, clave_context *context, clave_array **out);

/* ---- Reading tables -------------------------------------------------------------------------- */

typedef struct clave_table clave_table;

enum { CLAVE_NO_HEADER = -1 };

/* Whatever is left zero is worked out from the file. */
typedef struct clave_table_options {
    int64_t header_line;           /* from 1, or CLAVE_NO_HEADER */
    char delimiter;                /* ' ' stands for any run of spaces and tabs */
    char decimal_mark;             /* '.' or ',' */
    int64_t first_line, last_line; /* from 1; no others are read, but for the header's */
    const char *comment;           /* what every comment, and no row, begins with; "" for none */
    const char *encoding;          /* as iconv names it */
    const char *const *missing;    /* further marks for a missing cell */
    size_t missing_count;
} clave_table_options;

/* Finds the layout and the names. What is wrong far down may show only in a load. */
CLAVE_API clave_status clave_table_open(clave_file *file, const clave_table_options *options,
                                        clave_table **out);
CLAVE_API void clave_table_release(clave_table *table);

/* 0 for Parquet and .npz, which take no options, and whose columns keep their own types. */
CLAVE_API int32_t clave_table_is_text(const clave_table *table);

/* The header's line from 1, or CLAVE_NO_HEADER. */
CLAVE_API int64_t clave_table_header_line(const clave_table *table);
CLAVE_API size_t clave_table_column_count(const clave_table *table);
/* In UTF-8. Names may repeat; a column with none is "column1", "column2" and so on by place. */
CLAVE_API const char *clave_table_column_name(const clave_table *table, size_t column);

/* Counts the columns called `name` and gives the first. If there is none, names match whatever
 * their case and word separators, so "body_mass_g" finds "Body Mass (g)"; and "column2" is the
 * second. */
CLAVE_API size_t clave_table_find(const clave_table *table, const char *name, size_t *column);

/* Reads `count` different columns in one pass, each as a vector of i64, bool or `float_type`, or
 * of numerals if those would lose a cell's spelling, or of text if any of its cells is a word. */
CLAVE_API clave_status clave_table_load(clave_table *table, clave_context *context,
                                        clave_type float_type, size_t count, const size_t *columns,
                                        clave_array **arrays);

/* Known after a load: the rows, or -1 in a .npz file, and the cells of a loaded column that read as
 * NaN. */
CLAVE_API int64_t clave_table_row_count(const clave_table *table);
CLAVE_API int64_t clave_table_missing_count(const clave_table *table, size_t column);
/* Where a loaded column of mostly numbers has the word that made it text; NULL for any other. */
CLAVE_API const char *clave_table_stray_word(const clave_table *table, size_t column);

/* What the user should know of how the file was read, a line each; NULL past the last. */
CLAVE_API const char *clave_table_note(const clave_table *table, size_t index);

/* ---- Writing --------------------------------------------------------------------------------- */

/* A file that takes the place of its path only when committed. Standard output, pipes and devices
 * are written at once; if their reader leaves, the rest is dropped and that is no failure. */
typedef struct clave_output clave_output;

CLAVE_API clave_status clave_output_create(const char *path, clave_output **out);

/* One array as it is, or several single values and vectors as columns under their names. */
CLAVE_API clave_status clave_output_write(clave_output *output, size_t count,
                                          const char *const *names, clave_array *const *arrays);

/* A JPEG's, as for clave_image_write. */
CLAVE_API void clave_output_set_quality(clave_output *output, int32_t quality);

/* A WAV file's. It must have a rate. */
CLAVE_API void clave_output_set_sound(clave_output *output, const clave_sound *sound);

/* What writing an image to the path does to it first, for a caller that would rather fuse that into
 * its formula. NULL if the path is not an image's. */
CLAVE_API clave_conversion clave_output_conversion(const char *path);

/* Whether the image written is mostly white and otherwise black, as floats from 0 to 255 become. */
CLAVE_API int32_t clave_output_looks_overexposed(const clave_output *output);

/* Whether it is a table of text. */
CLAVE_API int32_t clave_output_is_text(const clave_output *output);

/* From text to text: a loaded table with the arrays as further columns. `keep` is NULL, or has a
 * byte for each row of the table; rows where it is 0 are left out, and the arrays have no elements
 * for them. */
CLAVE_API clave_status clave_output_write_appended(clave_output *output, const clave_table *table,
                                                   const uint8_t *keep, size_t count,
                                                   const char *const *names,
                                                   clave_array *const *arrays);

/* An output in a format that is the caller's own business. It takes bytes, and no arrays. */
CLAVE_API clave_status clave_output_create_for_bytes(const char *path, clave_output **out);
CLAVE_API clave_status clave_output_write_bytes(clave_output *output, const void *bytes,
                                                size_t size);

/* Whether a pipe's reader has left. */
CLAVE_API int32_t clave_output_is_unwanted(const clave_output *output);

/* Takes from a file every permission that this POSIX mode lacks. */
CLAVE_API void clave_output_restrict(clave_output *output, uint32_t mode);

CLAVE_API clave_status clave_output_commit(clave_output *output);

/* Removes whatever is not committed. For a signal handler, just before the process ends. */
CLAVE_API void clave_output_abandon(const clave_output *output);

/* Drops whatever is not committed. */
CLAVE_API void clave_output_release(clave_output *output);

#ifdef __cplusplus
}
#endif
#endif
