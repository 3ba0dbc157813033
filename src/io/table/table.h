/* A table in a text file. Opening it settles its layout from a sample of its first rows:
 *
 *   sample.c     splits those rows by one delimiter, and sees which columns hold numbers
 *   header.c     finds the header among them, and where the data begins
 *   delimiter.c  tries each delimiter, and keeps the sample that looks most like a table
 *   footer.c     finds where the data ends
 *   marks.c      settles each column's decimal mark
 *
 * Then rows.c walks the data, for load.c to make arrays and for write.c to copy. */
#ifndef CLAVE_IO_TABLE_TABLE_H
#define CLAVE_IO_TABLE_TABLE_H

#include "base/arena.h"
#include "base/error.h"
#include "io/encoding.h"
#include "io/table/cell.h"

#include <clave/unstable/io.h>

typedef struct Column {
    const char *name;
    bool is_named;   /* by the header */
    bool is_numeric; /* in most of the sample */
    DecimalMark mark;
    int64_t missing_count;
    const char *first_word; /* says where that is, once a load has found the column to be text */
} Column;

enum { MOST_COLUMNS = 1000000, MOST_NOTES = 8, NOTE_CAPACITY = 320 };

struct clave_table {
    Arena arena;
    const char *name; /* of the file, for messages */
    clave_table_options options;
    TextFile text;
    char delimiter;
    const char *header;          /* where its line begins, or NULL */
    const char *body, *body_end; /* every row of data begins within these */
    Column *columns;
    size_t column_count;
    Cell *spare_row;   /* room for one, or NULL */
    int64_t row_count; /* -1 until loaded */
    size_t note_count;
    char notes[MOST_NOTES][NOTE_CAPACITY];
};

/* The number, from 1, of the line that holds `at`. It counts from the top, so it is slow. */
size_t table_line(const clave_table *table, const char *at);

/* Adds "line N " and the text to the notes, unless that is there already. */
void table_note(clave_table *table, const char *at, const char *format, ...) PRINTF_LIKE(3);

/* A cell shortened and made printable, for messages. */
typedef struct Excerpt {
    char text[160];
} Excerpt;

Excerpt excerpt_of(Cell cell);

#endif
