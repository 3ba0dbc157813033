/* The checker: check.c walks the syntax, and names.c says what names mean. */
#ifndef CLAVE_COMPILER_FRONTEND_CHECKER_H
#define CLAVE_COMPILER_FRONTEND_CHECKER_H

#include "compiler/frontend/check.h"
#include "compiler/syntax/syntax.h"

/* The names of one formula: the main one, or one that stands for an input. */
typedef struct Scope {
    Map values, definitions; /* to a Value, and to the statement that defines a function */
    LIST(const char *) value_names, definition_names;
    bool has_variable_numbers;
    bool is_recipe; /* sees no inputs */
    /* While a definition is being inlined: */
    const Syntax *heading;
    const Value *arguments;
    const struct Scope *caller;
} Scope;

typedef struct Checker {
    Graph *graph;
    Arena *arena;
    Catalogue catalogue;
    const Request *request;
    Map input_values;
    Scope *scope;
} Checker;

Checker checker_start(Graph *graph);
Value checker_run_block(Checker *checker, Scope *scope, const Syntax *block);

/* With several results, the value is a sequence of them. */
Value checker_evaluate_formula(Checker *checker, Scope *scope, const char *text, const char *name,
                               size_t *result_count);

Value checker_input(Checker *checker, const Input *input);
Value checker_literal(Checker *checker, Number number);
void checker_assign(Checker *checker, const char *name, Value value);
/* A parameter, an assigned name, an input or a constant: the first that there is, if any. */
bool checker_find(Checker *checker, const char *name, Value *out);
/* The same, or else None or a type. */
Value checker_look_up(Checker *checker, const char *name);
_Noreturn void checker_fail_unknown_function(const Checker *checker, const Syntax *call);

void checker_repeat(Checker *checker, const Value *count, const Syntax *body);

#endif
