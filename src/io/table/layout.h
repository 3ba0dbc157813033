/* The steps of opening a table. They run under arena_attempt. */
#ifndef CLAVE_IO_TABLE_LAYOUT_H
#define CLAVE_IO_TABLE_LAYOUT_H

#include "io/table/structure/block.h"
#include "io/table/table.h"

/* Under the delimiter that gives the best one. */
Block table_find_block(clave_table *table, Arena *arena);

/* These need the table's columns and body. */
void table_check_above(clave_table *table);
void table_choose_marks(clave_table *table);

/* Cheaply, if the last line is a row like any other; otherwise as table_find_end. */
void table_guess_end(clave_table *table, Arena *arena);

/* Walks all the rows to settle `body_end`, or abandons the arena with what is wrong below them. */
void table_find_end(clave_table *table, Arena *arena);

/* Whether the row begins with a word such as "Total". */
bool row_has_total_label(const clave_table *table, const char *row);
/* Whether the table's last row holds the sums of the others. */
bool row_adds_up(const clave_table *table, Arena *arena, const char *row);

#endif
