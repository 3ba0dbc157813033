/* A table is a block of rows that share a shape, with its names above it. */
#ifndef CLAVE_IO_TABLE_STRUCTURE_BLOCK_H
#define CLAVE_IO_TABLE_STRUCTURE_BLOCK_H

#include "io/table/structure/sample.h"

/* Rows are given by their places in the sample. */
typedef struct Block {
    const Sample *sample;
    RowShape shape;         /* its width is 0 if there is no block */
    size_t top, first, end; /* the rows from `top` up to `first` are names and units */
    const SampleRow *names; /* or NULL; it need not be in the sample */
    const char *header;     /* where their line begins */
    const char *body;       /* just below the names and units, or else the row above */
    bool has_row_names;     /* a first column that the names leave out, as R writes */
} Block;

static inline const SampleRow *block_row(const Block *block, size_t index)
{
    return &block->sample->rows.items[index];
}

/* What the user has said about the names. */
typedef struct Naming {
    const char *header; /* a line above the sample; or NULL */
    bool has_none;
} Naming;

/* The one that looks most like a table, among these rows. */
Block block_find(const Sample *sample, size_t from, size_t to, Naming naming);

/* Another among these rows that could as well be the table. Its width is 0 if there is none. */
Block block_find_rival(const Block *block, const Sample *sample, size_t from, size_t to);

/* ---- header.c -------------------------------------------------------------------------------- */

/* Given a block's rows from a clean one down, finds how far up they go, and their names. */
void block_find_top(Block *block, size_t floor, bool may_have_names);
void block_take_names(Block *block, const char *header);

/* The row after a comment's mark, if that could name the columns. */
bool comment_could_name(const RowShape *shape, const Fit *fit);

#endif
