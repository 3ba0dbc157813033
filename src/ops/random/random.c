/* The functions that draw random numbers. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/random/generator.h"

#include <inttypes.h>
#include <math.h>

/* ---- Floats ---------------------------------------------------------------------------------- */

static clave_type float_type_of(const Call *call)
{
    const Value *given = call_argument(call, "dtype");
    clave_type type = value_type(call->builder, given, CLAVE_F32);
    if (type != CLAVE_F32 && type != CLAVE_F64)
        VALUE_FAIL(call->builder, given, "%s gives f32 or f64; for integers, use randint",
                   call->function->name);
    return type;
}

static Value build_random(const Call *call)
{
    Shape shape = value_shape(call->builder, &call->arguments[0], false);
    Generator generator = generator_start(call, &shape);
    return value_of(generator_uniform(&generator, STREAM_UNIFORM, float_type_of(call)));
}

/* Box and Muller's transform. The radius never sees 0, and reaches 6.6 sigma, or 8.5 in f64. */
static Value build_randn(const Call *call)
{
    Builder *builder = call->builder;
    Shape shape = value_shape(builder, &call->arguments[0], false);
    Generator generator = generator_start(call, &shape);
    clave_type type = float_type_of(call);
    bool is_double = type == CLAVE_F64;
    Node *top = generator_top_bits(&generator, STREAM_RADIUS, is_double ? 53 : 31, type);
    Node *u =
        DECOMPOSE(builder, is_double ? "(top + 1) * 2^-53" : "(top + 0.5) * 2^-31", {"top", top});
    return value_of(DECOMPOSE(builder, "sqrt(log(u) * -2) * cos(v * (2 * pi))", {"u", u},
                              {"v", generator_uniform(&generator, STREAM_ANGLE, type)}));
}

/* ---- Integers -------------------------------------------------------------------------------- */

/* From 0 to `most`, as u64: the whole part of a random fraction times the number of values, by long
 * multiplication. The fraction has 64 bits more than that number, so no value's chance is out by a
 * factor of more than 1 + 2^-64. Unlike rejection, that takes the same time for every element. */
static Node *draw_up_to(const Generator *generator, Node *most)
{
    Builder *builder = generator->builder;
    bool is_narrow = node_is_number(most) && builder_holds(builder, most, &operation_less, 0x1p32);
    const char *step = is_narrow ? "(u64(word) * (most + 1) + carry) >> 32"
                                 : "w = u64(word); half = 2^32 - 1\n"
                                   "low = w * (most & half) + w + (carry & half)\n"
                                   "w * (most >> 32) + (carry >> 32) + (low >> 32)";
    Node *carry = builder_literal(builder, number_integer(0));
    for (int word = is_narrow ? 3 : 4; word--;)
        carry = DECOMPOSE(builder, step, {"word", generator_word(generator, STREAM_CHOICE, word)},
                          {"most", most}, {"carry", carry});
    return carry;
}

/* A whole float such as 1e9 will do, as it does for a size. */
static Node *bound_of(Builder *builder, const Value *given)
{
    Node *bound = value_node(builder, given);
    if (!type_is_float(bound->type))
        return bound;
    if (!node_is_number(bound))
        VALUE_FAIL(builder, given, "the bounds must be integers, not %s; cast them with i64()",
                   type_info[bound->type].name);
    Number number = builder_guard(builder, bound);
    if (number.real != floor(number.real) || number.real < -0x1p63 || number.real >= 0x1p64)
        VALUE_FAIL(builder, given, "a bound must be a whole number of up to 64 bits, not %s",
                   number_text(number).text);
    return builder_variable(builder, number_cast(number, number.real < 0 ? CLAVE_I64 : CLAVE_U64));
}

/* high - 1 - low, once the bounds are known to be sound. */
static Node *greatest_offset(Builder *builder, Node *low, Node *high, clave_type type)
{
    bool is_signed = type_info[type].kind == KIND_SIGNED;
    int64_t bits = type == CLAVE_BOOL ? 1 : 8 * type_info[type].size - is_signed;
    const char *problem =
        text_format(builder->arena, "randint needs low < high, and values between that %s can hold",
                    type_info[type].name);
    Node *greatest = builder_literal(builder, number_unsigned(UINT64_MAX >> (64 - bits)));
    Node *are_sound = DECOMPOSE(
        builder,
        "-signed * (greatest + signed) <= low < high and (high <= 0 or high - 1 <= greatest)",
        {"low", low}, {"high", high}, {"greatest", greatest},
        {"signed", builder_literal(builder, number_integer(is_signed))});
    if (!node_is_number(are_sound))
        return builder_require(
            builder, DECOMPOSE(builder, "u64(high) - u64(low) - 1", {"low", low}, {"high", high}),
            are_sound, problem);
    if (!builder_guard(builder, are_sound).magnitude)
        BUILDER_FAIL(builder, "%s", problem);
    return DECOMPOSE(builder, "high - 1 - low", {"low", low}, {"high", high});
}

static Value build_randint(const Call *call)
{
    enum { LOW, HIGH, SIZE, SEED, DTYPE };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *bounds[] = {builder_literal(builder, number_integer(0)), bound_of(builder, &given[LOW])};
    if (value_is_given(&given[HIGH])) {
        bounds[LOW] = bounds[HIGH];
        bounds[HIGH] = bound_of(builder, &given[HIGH]);
    }
    clave_type type = value_type(builder, &given[DTYPE], CLAVE_I64);
    if (type_is_float(type))
        VALUE_FAIL(builder, &given[DTYPE], "randint gives integers; for floats, use random");
    Shape own = builder_common_shape(builder, bounds, 2);
    Shape shape = value_is_given(&given[SIZE]) ? value_shape(builder, &given[SIZE], false) : own;
    if (!shape_spreads_to(&own, &shape))
        VALUE_FAIL(builder, &given[SIZE], "the bounds have shape %s, and do not broadcast to %s",
                   shape_text(&own).text, shape_text(&shape).text);
    Generator generator = generator_start(call, &shape);
    Node *offsets =
        draw_up_to(&generator, greatest_offset(builder, bounds[LOW], bounds[HIGH], type));
    Node *values =
        DECOMPOSE(builder, "u64(low) + offsets", {"low", bounds[LOW]}, {"offsets", offsets});
    return value_of(builder_cast(builder, values, type));
}

/* ---- Sampling -------------------------------------------------------------------------------- */

/* The rows to draw from: those of an array, or the integers below a number. */
static Node *population_of(Builder *builder, const Value *given)
{
    Node *rows = value_node(builder, given);
    if (rows->shape.rank > 0)
        return rows;
    Shape shape = value_shape(builder, given, false);
    return builder_positions(builder, &shape);
}

static Node *random_order(const Call *call, int64_t count)
{
    Generator generator = generator_start(call, &(Shape){1, {count}});
    return DECOMPOSE(call->builder, "argsort(keys)",
                     {"keys", generator_long_word(&generator, STREAM_UNIFORM, 2)});
}

static Node *rows_at(Builder *builder, Node *rows, Node *places)
{
    if (rows == builder_positions(builder, &rows->shape) && rows->shape.rank == 1)
        return places;
    return DECOMPOSE(builder, "rows[places]", {"rows", rows}, {"places", places});
}

static Value build_permutation(const Call *call)
{
    Node *rows = population_of(call->builder, &call->arguments[0]);
    return value_of(rows_at(call->builder, rows, random_order(call, rows->shape.lengths[0])));
}

enum { POPULATION, SIZE, REPLACE, CHANCES };

/* With replacement, by inverting the distribution. Without, by Efraimidis and Spirakis's race: each
 * row waits an exponential time at its own rate, and the first to finish are taken. */
static Node *weighted_places(const Call *call, int64_t count, int64_t wanted, bool replaces)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[CHANCES];
    clave_type type = builder->graph->default_float;
    Node *p = builder_cast(builder, value_array(builder, given), type);
    if (!shape_equal(&p->shape, &(Shape){1, {count}}))
        VALUE_FAIL(builder, given,
                   "p needs a chance for each of the %" PRId64 " rows, not shape %s", count,
                   shape_text(&p->shape).text);
    Generator generator = generator_start(call, &(Shape){1, {replaces ? wanted : count}});
    Node *u = generator_uniform(&generator, STREAM_CHOICE, type);
    Node *n = builder_size(builder, wanted);
    Node *places =
        DECOMPOSE(builder,
                  replaces ? "ends = cumsum(p); searchsorted(ends[:-1], u * ends[-1], \"right\")"
                           : "argsort(log(-log1p(-u)) - log(p) + where(p > 0, 0, nan))[:n]",
                  {"p", p}, {"u", u}, {"n", n});
    places = builder_require(
        builder, places, DECOMPOSE(builder, "all(p >= 0) and abs(sum(p) - 1) < 1e-4", {"p", p}),
        "the chances in p must add up to 1, with none negative; for weights, write p=w / sum(w)");
    if (replaces)
        return places;
    return builder_require(builder, places,
                           DECOMPOSE(builder, "count_nonzero(p) >= n", {"p", p}, {"n", n}),
                           "with replace=false, too few rows have a chance above 0 in p");
}

static Value build_choice(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *rows = population_of(builder, &given[POPULATION]), *places;
    Shape shape =
        value_is_given(&given[SIZE]) ? value_shape(builder, &given[SIZE], false) : (Shape){0};
    bool replaces = value_flag(builder, &given[REPLACE], "replace", true);
    int64_t count = rows->shape.lengths[0], wanted = shape_size(&shape);
    if (wanted > count && (count == 0 || !replaces))
        BUILDER_FAIL(builder, "cannot choose %" PRId64 " out of %" PRId64 "%s", wanted, count,
                     count ? " with replace=false" : "");
    if (wanted == 0) {
        places = builder_positions(builder, &shape);
        generator_start(call, &shape);
    } else if (value_is_given(&given[CHANCES])) {
        places = weighted_places(call, count, wanted, replaces);
    } else if (replaces) {
        Generator generator = generator_start(call, &shape);
        places = draw_up_to(&generator, builder_size(builder, count - 1));
    } else {
        places = DECOMPOSE(builder, "order[:n]", {"order", random_order(call, count)},
                           {"n", builder_size(builder, wanted)});
    }
    places = builder_reshape(builder, builder_cast(builder, places, CLAVE_I64), &shape);
    return value_of(rows_at(builder, rows, places));
}

#define FLOATS "shape, *, seed=None, dtype=f32"

static const Function functions[] = {
    {"random", FLOATS,
     "Uniform values from 0 up to 1, of 24 bits or in f64 of 53: new in each evaluation unless "
     "seeded, and the same on every device.",
     "round(mean(random(1e6, seed=1)), 2)", "0.5", build_random},
    {"randn", FLOATS, "Normal values, with mean 0 and deviation 1.", "round(std(randn(1e6)), 2)",
     "1.0", build_randn},
    {"randint", "low, high=None, size=None, *, seed=None, dtype=i64",
     "Uniform integers from low up to but without high; from 0 if there is one bound.",
     "randint(1, 7, 5, seed=1)", "4 6 6 1 3", build_randint},
    {"permutation", "a, *, seed=None", "The rows of an array, or arange(a), in a random order.",
     "permutation(5, seed=1)", "4 1 3 0 2", build_permutation, .text = TEXT_KEPT},
    {"choice", "a, size=None, replace=true, p=None, *, seed=None",
     "Rows drawn from an array, or from arange(a): evenly, or with the chances p.",
     "choice([10, 20, 30], 5, seed=1)", "20 30 30 10 20", build_choice, .text = TEXT_KEPT},
};

const FunctionGroup random_functions = {"Random", functions, COUNT_OF(functions)};
