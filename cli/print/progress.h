/* A line on standard error that says how far long work has come. It shows only on a terminal, and
 * only once the work has lasted half a second. One thread at a time may use it. */
#ifndef CLAVE_CLI_PROGRESS_H
#define CLAVE_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ProgressLine {
    const char *label;
    bool is_wanted;
    int width; /* of the line that is showing; 0 for none */
    double start, due;
} ProgressLine;

/* The label, such as "compressing", must last until the end. */
ProgressLine progress_begin(const char *label);

/* Cheap enough to call for every step of the work. A total of 0 means that it is not known. */
void progress_show_bytes(ProgressLine *progress, uint64_t done, uint64_t total);
void progress_show_fraction(ProgressLine *progress, double fraction);
void progress_show_round(ProgressLine *progress, uint64_t round);

/* Wipes the line. Call it before printing anything else; a later update shows it again. */
void progress_end(ProgressLine *progress);

#endif
