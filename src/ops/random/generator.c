#include "ops/random/generator.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/partition.h"

/* The limit on a formula's size keeps every call's streams far below the distance between words. */
enum { STREAMS_PER_CALL = 4, STREAMS_PER_WORD = 1 << 28 };

static Node *key_of_evaluation(Builder *builder)
{
    return builder_number_input(builder, RANDOM_KEY_INPUT,
                                request_number(builder->request, RANDOM_KEY_INPUT));
}

Generator generator_start(const Call *call, const Shape *shape)
{
    Builder *builder = call->builder;
    const Value *given = call_argument(call, "seed");
    Generator generator = {builder, *shape};
    Node *seed = value_is_given(given) ? value_node(builder, given) : key_of_evaluation(builder);
    if (!value_is_given(given))
        generator.first_stream = STREAMS_PER_CALL * ++builder->graph->random_streams;
    if (node_is_number(seed) && type_is_float(seed->type))
        seed = builder_size(builder, value_integer(builder, given, "the seed"));
    if (seed->shape.rank > 0 || type_is_float(seed->type))
        VALUE_FAIL(builder, given, "the seed must be a single whole number");
    generator.seed = builder_cast(builder, seed, CLAVE_U64);
    if (builder->round_key)
        generator.seed =
            builder_binary(builder, &operation_add, generator.seed, builder->round_key);
    return generator;
}

Node *generator_word(const Generator *generator, Stream stream, int word)
{
    int64_t number = generator->first_stream + stream + (int64_t)word * STREAMS_PER_WORD;
    return builder_add(generator->builder, (Node){NODE_RANDOM, CLAVE_U32, generator->shape,
                                                  &generator->seed, 1, .stream = number});
}

Node *generator_long_word(const Generator *generator, Stream stream, int word)
{
    Node *high = generator_word(generator, stream, word);
    return DECOMPOSE(generator->builder, "u64(high) << 32 | u64(low)", {"high", high},
                     {"low", generator_word(generator, stream, word + 1)});
}

/* By way of a signed integer, which devices convert in one instruction. */
Node *generator_top_bits(const Generator *generator, Stream stream, int count, clave_type type)
{
    Builder *builder = generator->builder;
    int64_t size = type_info[type].size;
    Node *bits = (type == CLAVE_F64 ? generator_long_word : generator_word)(generator, stream, 0);
    Node *top = builder_binary(builder, &operation_shift_right, bits,
                               builder_literal(builder, number_integer(8 * size - count)));
    return builder_cast(builder, builder_cast(builder, top, type_signed_of_size(size)), type);
}

Node *generator_uniform(const Generator *generator, Stream stream, clave_type type)
{
    Builder *builder = generator->builder;
    bool is_double = type == CLAVE_F64;
    Node *top = generator_top_bits(generator, stream, is_double ? 53 : 24, type);
    return builder_binary(builder, &operation_multiply, top,
                          builder_literal(builder, number_float(is_double ? 0x1p-53 : 0x1p-24)));
}
