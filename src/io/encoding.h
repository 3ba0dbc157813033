/* Text files in the encodings that people save them in. */
#ifndef CLAVE_IO_ENCODING_H
#define CLAVE_IO_ENCODING_H

#include "base/file.h"

/* UTF-16 and UTF-32 are converted on loading. Anything else lies as it is, so that a large file
 * costs nothing to open: a piece of it passes through encoding_to_utf8 before anyone sees it. */
typedef struct TextFile {
    FileContents contents;
    const char *begin, *end; /* without the byte-order mark */
} TextFile;

/* Begins on loaded `contents`, and refuses formats that are known not to be text. */
clave_status text_file_open(const char *path, TextFile *file);

enum { UTF8_GROWTH = 3 };

/* Copies valid UTF-8, and reads anything else as Windows-1252. `out` needs UTF8_GROWTH bytes for
 * each one given. Returns the length, and adds no terminator. */
size_t encoding_to_utf8(const char *begin, const char *end, char *out);

#endif
