/* The Python literals of a .npy header. Taking one skips the spaces before it. */
#ifndef CLAVE_IO_NPY_LITERAL_H
#define CLAVE_IO_NPY_LITERAL_H

#include <clave/clave.h>
#include <stdbool.h>

typedef struct Cursor {
    const char *at, *end;
} Cursor;

enum { STRING_CAPACITY = 128 };

bool cursor_take(Cursor *cursor, const char *word);
bool cursor_take_string(Cursor *cursor, char string[STRING_CAPACITY]);
clave_status cursor_take_shape(Cursor *cursor, size_t *rank, int64_t shape[CLAVE_MAX_RANK]);

clave_status npy_fail_damaged(void);

#endif
