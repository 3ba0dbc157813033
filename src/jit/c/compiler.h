/* Turns OpenCL C into SSA form.
 *
 * There is no syntax tree. A function is compiled straight from its tokens, anew at each call that
 * is inlined and each turn of a loop that is unrolled, so that constants flow through both. The
 * source is Clave's own and has passed a driver's compiler, so little of it is checked. */
#ifndef CLAVE_JIT_C_COMPILER_H
#define CLAVE_JIT_C_COMPILER_H

#include "jit/c/front_end.h"
#include "jit/c/tokens.h"

/* ---- Types ----------------------------------------------------------------------------------- */

typedef enum TypeKind {
    TYPE_VOID,
    TYPE_ANY, /* `auto`: a parameter takes its argument's type, and a result the first one's */
    TYPE_HALF,
    TYPE_NUMBER, /* a scalar or a vector */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
} TypeKind;

typedef struct Type Type;

typedef struct Member {
    const Name *name; /* NULL for a record whose members count as the outer one's */
    const Type *type;
    size_t offset;
} Member;

/* One of the scalars and vectors that a type is made of. */
typedef struct Leaf {
    Form form;
    size_t offset;
} Leaf;

struct Type {
    TypeKind kind;
    Form form; /* of a number or a pointer; a vector of 3 has 4 lanes */
    bool is_signed, is_bool, is_union;
    size_t count; /* of lanes or elements */
    size_t bytes, alignment, leaf_count;
    const Type *element; /* or what it points to */
    LIST(Member) members;
};

/* ---- Variables ------------------------------------------------------------------------------- */

/* A variable's leaves are cells, which hold SSA values, until its address is seen to be needed.
 * Then its declaration is noted and the function compiled again, with that variable in memory. */
typedef struct Object {
    const Token *declaration;
    const Type *type;
    Leaf *leaves;
    size_t first_cell;
    uint32_t loop_depth; /* of the innermost loop in which it may change */
    bool is_const, is_pointed_to, changes_in_loop;
} Object;

typedef struct Function {
    const Token *name; /* its parameters and body follow */
    const Type *result;
    bool is_outlined;
    size_t group_size;
    Routine *routine;
} Function;

struct Symbol {
    const Type *type;
    bool is_type;
    Value *address;    /* of a variable in a function */
    Object *object;    /* if that has cells */
    const void *table; /* of a constant that is outside any */
    int64_t number;    /* of an enumerator */
    Function *function;

    Name *name;
    Symbol *hidden, *previous;
    size_t activation;
};

/* What an expression gives. */
typedef struct Operand {
    const Type *type;
    Value *value;   /* or the address of a place */
    Value **leaves; /* instead, for an array or a record that is no place */
    bool is_place;
    bool cannot_wrap;   /* it is a sum of ints, which C does not let overflow */
    const Type *vector; /* if the place is some lanes of one */
    uint8_t lanes[16];
    Value *factors[2]; /* if it is a product that may be contracted */
} Operand;

/* ---- Control --------------------------------------------------------------------------------- */

/* A point in the program. The block is NULL where nothing can reach. */
typedef struct Path {
    Block *block;
    Value **cells;
    Value **results; /* the leaves that it brings to a label */
} Path;

/* Where paths meet. */
typedef struct Label {
    size_t cell_count, result_count, first_value;
    LIST(Path) paths;
} Label;

typedef struct Scope {
    Symbol *symbols;
    size_t cell_count, object_count, frame_bytes;
} Scope;

/* A call in progress. */
typedef struct Activation {
    size_t number;
    const Type *result;
    Label *on_return, *on_break, *on_continue;
} Activation;

/* What all of a program's functions share. */
typedef struct Unit {
    Arena *arena;
    const Translator *translator;
    Names names;
    Type *numbers[LANE_KINDS][2][WIDEST_VECTOR + 1];
    Map in_memory; /* the declarations of variables that need an address */
    size_t activation_count;
} Unit;

typedef struct Compiler {
    Unit *unit;
    Arena *arena;
    Ssa *ssa;
    const Token *token; /* the next */
    Block *block;
    Values cells;
    LIST(Object *) objects;
    Symbol *symbols; /* the newest */
    size_t frame_bytes;
    uint32_t loop_depth;
    Activation activation; /* its number is 0 outside functions */
    bool is_skimming;      /* only types matter */
    bool must_restart;
} Compiler;

static inline _Noreturn void reject(const Compiler *c, const char *problem)
{
    token_fail(c->unit->arena, c->token, problem);
}

static inline bool accept(Compiler *c, int word)
{
    bool is_next = c->token->word == word;
    c->token += is_next;
    return is_next;
}

static inline void expect(Compiler *c, int word)
{
    if (!accept(c, word))
        reject(c, "bad syntax");
}

static inline const Token *after_bracket(const Token *open)
{
    return open + open->span + 1;
}

static inline bool is_aggregate(const Type *type)
{
    return type->kind >= TYPE_ARRAY;
}

static inline bool is_vector(const Type *type)
{
    return type->form.count > 1;
}

static inline Operand operand_of(const Type *type, Value *value)
{
    return (Operand){type, value};
}

static inline Operand place_at(const Type *type, Value *address)
{
    return (Operand){type, address, .is_place = true};
}

/* ---- types.c --------------------------------------------------------------------------------- */

extern const Type void_type;
const Type *number_type(const Compiler *c, Lane lane, bool is_signed, size_t count);
const Type *int_type(const Compiler *c);
const Type *size_type(const Compiler *c);
const Type *with_lanes(const Compiler *c, const Type *number, size_t count);
const Type *pointer_to(const Compiler *c, const Type *target);
const Type *array_of(const Compiler *c, const Type *element, size_t count);
void add_member(const Compiler *c, Type *record, Member member, size_t alignment);
/* Its type is NULL if there is none. */
Member find_member(const Type *record, const Name *name);
Leaf *leaves_of(const Compiler *c, const Type *type);
/* The built-in type that is so spelled, or NULL. */
const Type *type_spelled(const Compiler *c, const char *text, size_t length);

/* ---- declarations.c -------------------------------------------------------------------------- */

typedef struct Specifiers {
    const Type *type;
    size_t alignment, group_size;
    bool is_typedef, is_kernel, is_const, is_constant, is_local, is_packed, is_outlined;
} Specifiers;

typedef struct Declarator {
    const Type *type;
    const Token *name; /* or NULL */
    bool is_const;
} Declarator;

bool starts_type(const Compiler *c, const Token *token);
Specifiers read_specifiers(Compiler *c);
Declarator read_declarator(Compiler *c, Specifiers *specifiers);
const Type *read_type_name(Compiler *c);
/* After the specifiers, and up to the semicolon's end. */
void compile_declarators(Compiler *c, Specifiers specifiers);

/* ---- initializers.c -------------------------------------------------------------------------- */

/* Completes an array that has no length, from the initializer that is next. */
const Type *completed_type(const Compiler *c, const Type *type);
void compile_initializer(Compiler *c, Operand place);

/* ---- scopes.c -------------------------------------------------------------------------------- */

Scope open_scope(const Compiler *c);
void close_scope(Compiler *c, Scope scope);
Symbol *declare(Compiler *c, Name *name, const Type *type);
Symbol *look_up(const Compiler *c, Name *name);
Value *reserve_memory(Compiler *c, size_t bytes, size_t alignment);
Value *reserve_shared_memory(const Compiler *c, const Type *type);
/* With any contents. */
Operand new_variable(Compiler *c, const Token *declaration, const Type *type);
Symbol *declare_variable(Compiler *c, const Token *name, const Type *type);
Object *object_at(Value *address, int64_t *offset);
void move_to_memory(Compiler *c, const Object *object);

/* ---- places.c -------------------------------------------------------------------------------- */

Value *load_from(Compiler *c, Form form, Value *address);
void store_to(Compiler *c, Value *address, Value *value);
/* The value in a place; an array becomes a pointer. */
Operand fetch(Compiler *c, Operand operand);
/* Lanes of a vector that follow each other have an address of their own. */
Operand plain_place(const Compiler *c, Operand place);
/* Returns what was stored. */
Operand assign(Compiler *c, Operand place, Operand source);
Value **leaf_values(const Compiler *c, Operand fetched);
Operand from_leaves(const Type *type, Value **leaves);
Operand zero_of(const Compiler *c, const Type *type);

/* ---- flow.c ---------------------------------------------------------------------------------- */

Path save_path(const Compiler *c);
void resume_path(Compiler *c, Path path);
Label new_label(const Compiler *c);
/* Each of these ends the path, or the part of it where the condition is 0. */
void jump_to(Compiler *c, Label *label, Value **results);
void jump_unless(Compiler *c, Value *condition, Label *label);
/* Goes on where the condition holds, and returns the other path. */
Path branch_on(Compiler *c, Value *condition);
/* Goes on from the label, which the present path must have left. Returns the results. */
Value **land_at(Compiler *c, Label *label);

/* Whatever is compiled between these two leaves no trace. */
typedef struct Rehearsal {
    Path path;
    Scope scope;
    size_t block_count;
    bool was_skimming;
} Rehearsal;

Rehearsal start_rehearsal(Compiler *c, bool is_skimming);
void end_rehearsal(Compiler *c, Rehearsal rehearsal);

/* ---- operators.c ----------------------------------------------------------------------------- */

Operand int_operand(const Compiler *c, const Type *type, int64_t number);
Operand cast_to(Compiler *c, Operand operand, const Type *type);
/* As a comparison would give it; `by_sign` takes a vector's top bits. */
Value *truth_of(Compiler *c, Operand operand, bool by_sign);
const Type *common_type(const Compiler *c, const Type *a, const Type *b);
const Type *mask_type(const Compiler *c, const Type *type);
Operand apply_unary(Compiler *c, int word, Operand operand);
Operand apply_binary(Compiler *c, int word, Operand a, Operand b, bool may_contract);

/* ---- expressions.c and terms.c --------------------------------------------------------------- */

Operand compile_expression(Compiler *c);
Operand compile_assignment(Compiler *c);
int64_t compile_constant(Compiler *c);
/* With its casts and its unary and postfix operators. */
Operand compile_term(Compiler *c);

/* ---- statements.c and loops.c ---------------------------------------------------------------- */

void compile_statement(Compiler *c);
const Token *statement_end(const Token *token);
void compile_loop(Compiler *c);

/* ---- functions.c and builtins.c, each at the bracket after a name ---------------------------- */

typedef LIST(Operand) Operands;

Operands read_arguments_of_call(Compiler *c);
Operand compile_call(Compiler *c, Function *function);
Operand compile_builtin(Compiler *c, const char *name);
const Routine *routine_of(Unit *unit, Function *function);

#endif
