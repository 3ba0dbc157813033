/* Everything that a plan depends on, apart from the target. */
#ifndef CLAVE_COMPILER_IR_REQUEST_H
#define CLAVE_COMPILER_IR_REQUEST_H

#include "compiler/ir/graph.h"
#include "compiler/ir/interruption.h"
#include "compiler/ir/target.h"

#include <clave/unstable/core.h>

typedef enum InputKind {
    INPUT_OFFERED, /* only a name, to suggest; or a gap among the intermediates */
    INPUT_ARRAY,
    INPUT_NUMBER,
    INPUT_FORMULA,
} InputKind;

typedef struct Input {
    const char *name;
    InputKind kind;
    bool is_double_bits; /* see doubles.h */
    bool is_complex;     /* the layout is that of its pairs; see complex.h */
    const Layout *layout;
    Number number;
    const char *formula;
    const Categories *categories; /* of an array of text */
    TimeType time;
} Input;

/* Among the added results, it stands for the formula's first. No name in a formula has a line
 * break. */
#define FIRST_RESULT_AGAIN "\n"

/* The functions that a formula may call, in groups; see frontend/function.h. Ends with NULL. */
typedef const struct FunctionGroup *const *Catalogue;

typedef struct Builder Builder;

/* Builds a graph with no text to parse, and returns its results. */
typedef Result *(*GraphSource)(Builder *builder, const void *state);

/* For the random numbers that have no seed. It reaches kernels as the number input with this index,
 * so no plan depends on it. */
enum { RANDOM_KEY_INPUT = -2 };
typedef struct RandomKey {
    uint64_t bits, evaluation;
    bool is_settled;
} RandomKey;

typedef struct Request {
    const char *text;
    const Input *inputs;
    size_t input_count;
    const char *const *added_results; /* names */
    size_t added_count;
    size_t result_count;          /* that the caller expects */
    const Layout *const *outputs; /* one for each result, or NULL for new arrays */
    bool prefers_f32, is_fast_math;
    DateOrders date_orders;    /* in which its strings may be dates; 0 for any */
    size_t intermediate_count; /* nameless inputs, after the others; see await.h */
    /* The functions of a formula that Clave itself has written; NULL for those of the language. */
    Catalogue catalogue;
    const clave_conversion *conversions; /* NULL, or one for each result, each of which may be */
    /* Unless NULL, it takes the place of the text. The plan cache cannot tell two of these
     * apart. */
    GraphSource source;
    const void *source_state;
    const bool *outputs_are_double_bits; /* NULL, or one for each; see doubles.h */
    const bool *outputs_are_complex;     /* the same, as for an Input */
    bool takes_single_rounds;            /* so that no stage has several rounds of a loop */
    int64_t room_for_doubles;            /* bytes, on the way to results that have none; or 0 */
    /* No plan depends on these. */
    struct clave_cluster *cluster; /* the ranks that run it together, or NULL */
    struct Engine *engine;         /* where it must run; NULL leaves that to the runtime */
    bool wants_host;               /* for new results, so leaving them there costs nothing */
    const Target *host_target;     /* for the steps in f64, if the device has none */
    RandomKey random_key;
    Interruption *interruption; /* or NULL */
    bool *has_unknown_name;     /* unless NULL, set if it fails at one */
} Request;

static inline Number request_number(const Request *request, int64_t input)
{
    return input == RANDOM_KEY_INPUT ? number_integer((int64_t)request->random_key.bits)
                                     : request->inputs[input].number;
}

#endif
