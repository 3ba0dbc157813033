/* Text files in the encodings that people save them in. */
#ifndef CLAVE_IO_COMMON_ENCODING_H
#define CLAVE_IO_COMMON_ENCODING_H

#include "core/file/file.h"

enum { TEXT_NOTE_CAPACITY = 200 };

/* UTF-8 lies as it is, and anything else is converted to it. */
typedef struct TextFile {
    FileContents contents;
    const char *begin, *end;       /* without the byte-order mark */
    char note[TEXT_NOTE_CAPACITY]; /* what is in doubt about the encoding; or empty */
} TextFile;

/* Begins on loaded `contents`, and refuses what is not text. `encoding` may be NULL. */
clave_status text_file_open(const char *path, const char *encoding, TextFile *file);

#endif
