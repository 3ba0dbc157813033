/* Random bits: a pure function of the seed, the stream and the element's position. Programs rely
 * on these bits, so docs/reference/random.md defines them. */
#ifndef CLAVE_OPS_RANDOM_GENERATOR_H
#define CLAVE_OPS_RANDOM_GENERATOR_H

#include "compiler/frontend/function.h"

/* Each call has four streams to itself; all calls with a seed share the first four. */
typedef enum Stream { STREAM_UNIFORM, STREAM_RADIUS, STREAM_ANGLE, STREAM_CHOICE } Stream;

typedef struct Generator {
    Builder *builder;
    Shape shape;
    Node *seed;
    int64_t first_stream;
} Generator;

/* For a function with a parameter named seed. */
Generator generator_start(const Call *call, const Shape *shape);

/* Each element has four words of 32 bits in each stream. This gives one of them, as u32, */
Node *generator_word(const Generator *generator, Stream stream, int word);
/* and this two, as u64, with the next as the low half. */
Node *generator_long_word(const Generator *generator, Stream stream, int word);

/* The top bits of the first words, as a whole number of type f32 or f64. */
Node *generator_top_bits(const Generator *generator, Stream stream, int count, clave_type type);
/* From 0 up to 1, with all the bits that the type has at 0.5. */
Node *generator_uniform(const Generator *generator, Stream stream, clave_type type);

#endif
