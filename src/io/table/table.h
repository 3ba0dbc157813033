/* A table in a text file: the block of rows that share a shape, with its names above it. Opening it
 * settles its layout from a sample of its first rows:
 *
 *   sample.c     splits those rows by one delimiter
 *   block.c      finds the block among them, and header.c its names
 *   delimiter.c  tries each delimiter, and keeps the block that looks most like a table
 *   extent.c     sees what lies above and below it, of which totals.c knows one kind
 *   marks.c      settles each column's decimal mark
 *
 * Then rows.c walks the data, for load.c to make arrays and for write.c to copy. It holds every row
 * to the shape (shape.h), so what lies far down is judged as if it were in the sample. */
#ifndef CLAVE_IO_TABLE_TABLE_H
#define CLAVE_IO_TABLE_TABLE_H

#include "core/arena.h"
#include "core/error.h"
#include "io/common/columns.h"
#include "io/common/encoding.h"
#include "io/table/structure/block.h"

#include <clave/unstable/io.h>

typedef struct Column {
    const char *name;
    bool is_named;     /* by the header */
    bool is_numeric;   /* in most of the sample */
    bool has_numerals; /* a load has found a number in it that would lose its spelling */
    DecimalMark mark;
    int64_t missing_count;
    const char *first_word; /* says where that is, once a load has found the column to be text */
} Column;

enum { MAX_NOTES = 16, NOTE_CAPACITY = 320 };

struct clave_table {
    Arena arena;
    const char *name;   /* of the file, for messages */
    ColumnFile *binary; /* unless NULL, the table is no text, and has only its columns' names */
    clave_table_options options;
    TextFile text;
    Dialect dialect;
    Arena sampled;        /* holds the samples, and what is made of them */
    Block block;          /* as far as the sample has it */
    const char *body_end; /* every row of data begins from the block's body up to here */
    bool is_end_settled;  /* otherwise the walk may yet stop before that */
    Column *columns;
    size_t column_count;
    Cell *spare_row;   /* room for one, or NULL */
    int64_t row_count; /* -1 until loaded */
    size_t note_count;
    char notes[MAX_NOTES][NOTE_CAPACITY];
};

/* The number, from 1, of the line that holds `at`. It counts from the top, so it is slow. */
size_t table_line(const clave_table *table, const char *at);

/* The other way round. It is the text's end if there is no such line. */
const char *table_line_start(const clave_table *table, int64_t line);

/* Adds "line N " and the text to the notes, unless that is there already. */
void table_note(clave_table *table, const char *at, const char *format, ...) PRINTF_LIKE(3);

/* A cell shortened and made printable, for messages. */
typedef struct Excerpt {
    char text[160];
} Excerpt;

Excerpt excerpt_of(Cell cell);

#endif
