/* Random numbers: a pure function of the seed, the stream and the element's position. Programs
 * rely on these bits, so docs/reference/formulas.md defines them. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/partition.h"
#include "ops/groups.h"

/* Each call has four streams to itself; all calls with a seed share the first four. */
enum { STREAMS_PER_CALL = 4, STREAM_UNIFORM = 0, STREAM_RADIUS = 1, STREAM_ANGLE = 2 };

typedef struct Generator {
    Builder *builder;
    Shape shape;
    Node *seed;
    int64_t first_stream;
} Generator;

static Node *key_of_evaluation(Builder *builder)
{
    return builder_number_input(builder, RANDOM_KEY_INPUT,
                                request_number(builder->request, RANDOM_KEY_INPUT));
}

static Generator start_generator(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[1];
    Generator generator = {builder, value_shape(builder, &call->arguments[0], false)};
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

static Node *bits(const Generator *generator, int64_t stream)
{
    return builder_add(generator->builder,
                       (Node){NODE_RANDOM, CLAVE_U32, generator->shape, &generator->seed, 1,
                              .stream = generator->first_stream + stream});
}

static Node *with(Builder *builder, const Operation *operation, Node *node, Number number)
{
    return builder_binary(builder, operation, node, builder_literal(builder, number));
}

/* The top bits, by way of i32, which every device converts in one instruction. */
static Node *top_bits(const Generator *generator, int64_t stream, int count)
{
    Builder *builder = generator->builder;
    Node *top =
        with(builder, &operation_shift_right, bits(generator, stream), number_integer(32 - count));
    return builder_cast(builder, builder_cast(builder, top, CLAVE_I32), CLAVE_F32);
}

static Node *uniform(const Generator *generator, int64_t stream)
{
    return with(generator->builder, &operation_multiply, top_bits(generator, stream, 24),
                number_float(0x1p-24));
}

static Value build_random(const Call *call)
{
    Generator generator = start_generator(call);
    return value_of(uniform(&generator, STREAM_UNIFORM));
}

/* Box and Muller's transform. The radius takes 31 bits and never sees 0, which reaches 6.6 sigma.
 */
static Value build_randn(const Call *call)
{
    Builder *builder = call->builder;
    Generator generator = start_generator(call);
    Node *level =
        with(builder, &operation_add, top_bits(&generator, STREAM_RADIUS, 31), number_float(0.5));
    level = builder_unary(builder, &operation_log,
                          with(builder, &operation_multiply, level, number_float(0x1p-31)));
    Node *radius = builder_unary(builder, &operation_sqrt,
                                 with(builder, &operation_multiply, level, number_float(-2)));
    Node *angle = with(builder, &operation_multiply, uniform(&generator, STREAM_ANGLE),
                       number_float(2 * 3.141592653589793));
    return value_of(builder_binary(builder, &operation_multiply, radius,
                                   builder_unary(builder, &operation_cos, angle)));
}

static const Function functions[] = {
    {"random", "shape, *, seed=None",
     "Uniform f32 values from 0 up to 1: new in each evaluation unless seeded, and the same on "
     "every device.",
     "round(mean(random(1e6, seed=1)), 2)", "0.5", build_random},
    {"randn", "shape, *, seed=None", "Normal f32 values, with mean 0 and deviation 1.",
     "round(std(randn(1e6)), 2)", "1.0", build_randn},
};

const FunctionGroup random_functions = {"Random", functions, COUNT_OF(functions)};
