/* The checker: check.c walks the syntax, and the files that are named below do the rest. */
#ifndef CLAVE_COMPILER_FRONTEND_CHECKER_H
#define CLAVE_COMPILER_FRONTEND_CHECKER_H

#include "compiler/frontend/check.h"
#include "compiler/syntax/uses.h"

/* The names of one formula: the main one, or one that stands for an input. */
typedef struct Scope {
    const Syntax *formula;
    Map values, definitions; /* to a Value, and to the statement that defines a function */
    LIST(const char *) value_names, definition_names;
    LIST(const Node *) intermediates; /* of its loops, which only its names can reach */
    bool has_variable_numbers;
    bool is_decomposition; /* sees no inputs */
    /* While a definition is being inlined: */
    const Syntax *heading;
    const Value *arguments;
    const struct Scope *caller;
} Scope;

typedef struct Checker {
    Builder *builder;
    Arena *arena;
    Catalogue catalogue;
    const Request *request;
    Map input_values;
    Scope *scope;
} Checker;

Checker checker_start(Builder *builder);
Value checker_evaluate(Checker *checker, const Syntax *syntax);
Value checker_run_block(Checker *checker, Scope *scope, const Syntax *block);

/* With several results, the value is a sequence of them. */
Value checker_evaluate_formula(Checker *checker, Scope *scope, const char *text, const char *name,
                               size_t *result_count);

/* names.c: what names stand for */

Value checker_input(Checker *checker, const Input *input);
Value checker_literal(Checker *checker, Number number);
void checker_assign(Checker *checker, const char *name, Value value);
/* A parameter, an assigned name, an input or a constant: the first that there is, if any. */
bool checker_find(Checker *checker, const char *name, Value *out);
/* The same, or else None or a type. */
Value checker_look_up(Checker *checker, const char *name);
_Noreturn void checker_fail_unknown_function(const Checker *checker, const Syntax *call);

/* assign.c, branch.c and repeat.c: statements */

/* Returns the value on its right. */
Value checker_run_assignment(Checker *checker, const Syntax *assignment);
void checker_run_if(Checker *checker, const Syntax *branch);
void checker_run_loop(Checker *checker, const Syntax *loop);

/* A bool: a number, or an array with no axes. */
Node *checker_condition(Checker *checker, const Syntax *expression);
/* The plan then depends on the answer, for which the host may have to wait. */
bool checker_decide(Checker *checker, Node *condition);

/* ragged.c: a call, or a chain of operators, that may be a sum over slices whose length a loop
 * changes. If it is, and one plan can serve many lengths, gives its value. */
bool checker_pad_sum(Checker *checker, const Syntax *syntax, Value *out);

/* trial.c: checking statements in a way that may not work out */

/* What the scope has for each of the names: a copy of its Value, or NULL. */
Value **checker_save_names(Checker *checker, const NameSet *names);
void checker_restore_names(Checker *checker, const NameSet *names, Value *const *saved);
/* Does work that uses these names, and may not pause. Returns false, with the names as they
 * were, if it gives up or meets a mistake. */
bool checker_try(Checker *checker, const Uses *uses, void (*work)(void *state), void *state);
_Noreturn void checker_give_up(Checker *checker);

#endif
