/* Random numbers: a pure function of the seed, the stream and the element's position. Programs
 * rely on these bits, so docs/reference/formulas.md defines them. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/partition.h"
#include "ops/groups.h"

/* Each call has four streams to itself; all calls with a seed share the first four. */
enum { STREAMS_PER_CALL = 4, STREAM_UNIFORM = 0, STREAM_RADIUS = 1, STREAM_ANGLE = 2 };

typedef struct Generator {
    Graph *graph;
    Shape shape;
    Node *seed;
    int64_t first_stream;
} Generator;

static Node *key_of_evaluation(Graph *graph)
{
    return graph_number_input(graph, RANDOM_KEY_INPUT,
                              request_number(graph->request, RANDOM_KEY_INPUT));
}

static Generator start_generator(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = &call->arguments[1];
    Generator generator = {graph, value_shape(graph, &call->arguments[0], false)};
    Node *seed = value_is_given(given) ? value_node(graph, given) : key_of_evaluation(graph);
    if (!value_is_given(given))
        generator.first_stream = STREAMS_PER_CALL * ++graph->random_streams;
    if (node_is_number(seed) && type_is_float(seed->type))
        seed = graph_size(graph, value_integer(graph, given, "the seed"));
    if (seed->shape.rank > 0 || type_is_float(seed->type))
        VALUE_FAIL(graph, given, "the seed must be a single whole number");
    generator.seed = graph_cast(graph, seed, CLAVE_U64);
    if (graph->round_key)
        generator.seed = graph_binary(graph, &operation_add, generator.seed, graph->round_key);
    return generator;
}

static Node *bits(const Generator *generator, int64_t stream)
{
    return graph_add(generator->graph,
                     (Node){NODE_RANDOM, CLAVE_U32, generator->shape, &generator->seed, 1,
                            .stream = generator->first_stream + stream});
}

static Node *with(Graph *graph, const Operation *operation, Node *node, Number number)
{
    return graph_binary(graph, operation, node, graph_literal(graph, number));
}

/* The top bits, by way of i32, which every device converts in one instruction. */
static Node *top_bits(const Generator *generator, int64_t stream, int count)
{
    Graph *graph = generator->graph;
    Node *top =
        with(graph, &operation_shift_right, bits(generator, stream), number_integer(32 - count));
    return graph_cast(graph, graph_cast(graph, top, CLAVE_I32), CLAVE_F32);
}

static Node *uniform(const Generator *generator, int64_t stream)
{
    return with(generator->graph, &operation_multiply, top_bits(generator, stream, 24),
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
    Graph *graph = call->graph;
    Generator generator = start_generator(call);
    Node *level =
        with(graph, &operation_add, top_bits(&generator, STREAM_RADIUS, 31), number_float(0.5));
    level = graph_unary(graph, &operation_log,
                        with(graph, &operation_multiply, level, number_float(0x1p-31)));
    Node *radius = graph_unary(graph, &operation_sqrt,
                               with(graph, &operation_multiply, level, number_float(-2)));
    Node *angle = with(graph, &operation_multiply, uniform(&generator, STREAM_ANGLE),
                       number_float(2 * 3.141592653589793));
    return value_of(graph_binary(graph, &operation_multiply, radius,
                                 graph_unary(graph, &operation_cos, angle)));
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
