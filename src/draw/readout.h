/* Readouts: labels that show a computed number. The host sets the label and the digits once. In
 * each run it spells the numbers, and moves the rest of the label aside for them. */
#ifndef CLAVE_DRAW_READOUT_H
#define CLAVE_DRAW_READOUT_H

#include "compiler/ir/builder/builder.h"
#include "draw/font/atlas.h"

#define READOUT_MARK "{}"

enum { LONGEST_NUMBER = 26, MAX_DECIMALS = 9, ANY_DECIMALS = -1 };

/* A whole number has all its digits, and any other six unless the decimals are given. */
void readout_spell(Number number, int decimals, char text[LONGEST_NUMBER + 1]);

/* The label, which has a READOUT_MARK, with other text in the place of that. */
const char *readout_fill(Arena *arena, const char *label, const char *text);

typedef struct Readout Readout;

/* NULL stands for no label at all. */
clave_status readout_make(Atlas *atlas, Arena *arena, const Lettering *lettering, const char *label,
                          const Readout **out);

/* For each of the values, as the readout with that index shows it: a vector of Stamps, some empty,
 * along two further axes. */
Node *readout_stamps(Builder *builder, const Readout *const *readouts, size_t count, Node *indices,
                     Node *values, int decimals);

#endif
