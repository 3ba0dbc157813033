/* How a function of the language is declared. The checker, `clave functions`, the reference page
 * and the test of every example all come from this one declaration. */
#ifndef CLAVE_COMPILER_FRONTEND_FUNCTION_H
#define CLAVE_COMPILER_FRONTEND_FUNCTION_H

#include "compiler/frontend/value.h"

enum { MAX_PARAMETERS = 16 };

typedef struct Function Function;

typedef struct Call {
    Builder *builder;
    const Function *function;
    Value arguments[MAX_PARAMETERS]; /* in the order of the parameters; None where left out */
    bool is_bound[MAX_PARAMETERS];   /* tells a None that was written from one left out */
} Call;

/* What a function does with text and times, which its `build` sees as codes and counts; see
 * categorical.h and temporal.h. */
typedef enum TextUse {
    TEXT_FIRST = 1, /* the arguments that may be text, all or none of them */
    TEXT_SECOND = 2,
    TEXT_THIRD = 4,
    TEXT_RESULT = 8, /* its result, or the first of several, is then made of their elements */
    TEXT_LEAST = 16, /* it seeks the earliest or the latest, so they must be dates or numerals */
    TEXT_GREATEST = 32,
    TEXT_DIFFERENCES = 64, /* it takes no text, but subtracts numerals from each other exactly */
    TEXT_KEPT = TEXT_FIRST | TEXT_RESULT,
} TextUse;

struct Function {
    const char *name;
    /* Such as "a, b=None, *, axis=None". Those after * need their keyword, and "name..." collects
     * the remaining positional arguments into a tuple, unless there is just one. A default is
     * there to be read: `build` supplies it. */
    const char *parameters;
    const char *help, *example, *prints;
    Value (*build)(const Call *call); /* the type and shape rule, and the lowering */
    const void *detail;               /* for a `build` that several functions share */
    const char *alias;
    unsigned text; /* TextUses */
};

typedef struct ComplexForm ComplexForm; /* see complex_call.h */

typedef struct FunctionGroup {
    const char *name;
    const Function *functions;
    size_t count;
    const ComplexForm *complex_forms; /* for the functions of any group; or NULL */
} FunctionGroup;

/* It points into the declaration, where nothing ends it. */
typedef struct FunctionParameter {
    const char *name;
    size_t length;
    const char *equals_sign; /* before its default; NULL if it is required */
    bool needs_keyword, collects;
} FunctionParameter;

/* Fills in up to MAX_PARAMETERS, and returns how many. */
size_t function_parameters(const Function *function, FunctionParameter *parameters);

/* NULL if the function has no such parameter. */
const Value *call_argument(const Call *call, const char *name);

/* Whether its arguments ask for the greatest first. */
bool call_descends(const Call *call);

const Function *function_find(Catalogue catalogue, const char *name);
void function_suggest(Catalogue catalogue, Suggestion *suggestion);

typedef struct Argument {
    Value value;
    const char *keyword; /* or NULL */
    SourceSpan keyword_span;
} Argument;

/* With its arguments bound. It turns text, times and complex numbers into what `build` takes. */
Value call_build(Call *call);

Value function_call(Builder *builder, const Function *function, const Argument *arguments,
                    size_t count);

#endif
