#include "user_kernel/source/preprocessor.h"

#include "core/hash.h"
#include "core/text.h"
#include "user_kernel/source/condition.h"

#include <string.h>

/* Past these, macros are left as they are. */
enum { MOST_REPLACED_LEXEMES = 1 << 21, MOST_LEVELS = 100 };

typedef struct Macro {
    const Lexeme *parameters; /* their opening bracket, or NULL */
    const Lexeme *body, *end;
    bool is_open; /* its replacement is being read, where it does not count */
} Macro;

typedef struct Preprocessor {
    Arena *arena;
    Map macros;
    size_t replaced_count, level;
    bool is_sure;
} Preprocessor;

typedef LIST(Lexemes) MacroArguments;

static const Lexeme the_end = {LEXEME_END, ""};

static void **macro_place(Preprocessor *self, const Lexeme *name)
{
    return map_place(&self->macros, name->start, name->length);
}

/* ---- Replacing macros ------------------------------------------------------------------------ */

/* What is still to be read, last first. A LEXEME_END there has the name of a macro that it closes.
 */
typedef struct Pending {
    Lexeme *items;
    size_t count, capacity;
} Pending;

static void put_back(Preprocessor *self, Pending *pending, const Lexeme *first, size_t count)
{
    if (pending->count + count > pending->capacity) {
        pending->capacity = 2 * (pending->count + count);
        Lexeme *items = ARENA_NEW(self->arena, Lexeme, pending->capacity);
        for (size_t i = 0; i < pending->count; i++)
            items[i] = pending->items[i];
        pending->items = items;
    }
    while (count)
        pending->items[pending->count++] = first[--count];
}

static const Lexeme *peek(Preprocessor *self, Pending *pending)
{
    for (; pending->count; pending->count--) {
        const Lexeme *next = &pending->items[pending->count - 1];
        if (next->kind != LEXEME_END)
            return next;
        ((Macro *)*macro_place(self, next))->is_open = false;
    }
    return &the_end;
}

static Lexeme take(Preprocessor *self, Pending *pending)
{
    Lexeme next = *peek(self, pending);
    pending->count -= next.kind != LEXEME_END;
    return next;
}

/* SIZE_MAX for a lexeme that is none. The dots of a variadic macro go by __VA_ARGS__. */
static size_t parameter_index(const Macro *macro, const Lexeme *name)
{
    size_t index = 0;
    for (const Lexeme *at = macro->parameters; at && at < macro->body; at++) {
        index += lexeme_is(at, ",");
        bool is_same =
            at->length == name->length && memcmp(at->start, name->start, at->length) == 0;
        if (lexeme_is(at, ".") ? lexeme_is(name, "__VA_ARGS__")
                               : is_same && at->kind == LEXEME_WORD)
            return index;
    }
    return SIZE_MAX;
}

static MacroArguments take_arguments(Preprocessor *self, Pending *pending, const Macro *macro)
{
    static const char rest[] = "__VA_ARGS__";
    size_t variadic = parameter_index(macro, &(Lexeme){LEXEME_WORD, rest, strlen(rest)}), depth = 0;
    MacroArguments arguments = {0};
    for (Lexeme next; (next = take(self, pending)).kind != LEXEME_END;) {
        if (lexeme_is(&next, ")") && --depth == 0)
            break;
        if (arguments.count == 0 ||
            (depth == 1 && lexeme_is(&next, ",") && arguments.count <= variadic))
            LIST_PUSH(self->arena, arguments, (Lexemes){0});
        else
            LIST_PUSH(self->arena, arguments.items[arguments.count - 1], next);
        depth += lexeme_is(&next, "(");
    }
    return arguments;
}

static void replace_macros(Preprocessor *self, Lexemes source, Lexemes *out);

/* Adds lexemes, of which the first may be pasted to the last that is there. */
static void append(Preprocessor *self, Lexemes *out, const Lexeme *next, size_t count, bool pastes)
{
    for (size_t i = 0; i < count; i++) {
        Lexeme *last = pastes && i == 0 ? &out->items[out->count - 1] : NULL;
        if (!last || last->kind == LEXEME_STRING || !word_length(last->start)) {
            LIST_PUSH(self->arena, *out, next[i]);
            continue;
        }
        last->start = text_format(self->arena, "%.*s%.*s", (int)last->length, last->start,
                                  (int)next->length, next->start);
        last->length += next->length;
    }
}

static Lexemes replacement_of(Preprocessor *self, const Macro *macro, MacroArguments arguments)
{
    Lexemes out = {0};
    size_t word_start = 0;
    for (const Lexeme *at = macro->body; at < macro->end; at++) {
        bool is_pasted = lexeme_is(at - 1, "##");
        size_t index = parameter_index(macro, at);
        Lexemes given = index < arguments.count ? arguments.items[index] : (Lexemes){0};
        if (lexeme_is(at, "##"))
            continue;
        if (!is_pasted)
            word_start = out.count;
        if (index == SIZE_MAX)
            append(self, &out, at, 1, out.count > word_start);
        else if (is_pasted || lexeme_is(at + 1, "##"))
            append(self, &out, given.items, given.count, out.count > word_start);
        else if (!lexeme_is(at - 1, "#"))
            replace_macros(self, given, &out);
    }
    return out;
}

static void replace_macros(Preprocessor *self, Lexemes source, Lexemes *out)
{
    Pending pending = {0};
    put_back(self, &pending, source.items, source.count);
    self->level++;
    for (Lexeme next; (next = take(self, &pending)).kind != LEXEME_END;) {
        Macro *macro = next.kind == LEXEME_WORD ? *macro_place(self, &next) : NULL;
        bool is_spent = self->replaced_count > MOST_REPLACED_LEXEMES || self->level > MOST_LEVELS;
        self->is_sure &= !is_spent;
        if (!macro || macro->is_open || is_spent ||
            (macro->parameters && !lexeme_is(peek(self, &pending), "("))) {
            LIST_PUSH(self->arena, *out, next);
            continue;
        }
        Lexemes replacement = replacement_of(
            self, macro,
            macro->parameters ? take_arguments(self, &pending, macro) : (MacroArguments){0});
        self->replaced_count += replacement.count + 1;
        macro->is_open = true;
        put_back(self, &pending, &(Lexeme){LEXEME_END, next.start, next.length}, 1);
        put_back(self, &pending, replacement.items, replacement.count);
    }
    self->level--;
}

/* ---- Directives ------------------------------------------------------------------------------ */

static void define(Preprocessor *self, const Lexeme *name)
{
    Macro *macro = ARENA_NEW(self->arena, Macro, 1);
    *macro = (Macro){.body = name + 1, lexeme_end_of_directive(name)};
    if (name->start[name->length] == '(') {
        macro->parameters = name + 1;
        while (macro->body < macro->end && !lexeme_is(macro->body++, ")"))
            continue;
    }
    *macro_place(self, name) = macro;
}

/* A source that asks for an extension is taken to have it. */
static bool is_defined(Preprocessor *self, const Lexeme *name)
{
    if (*macro_place(self, name))
        return true;
    bool is_extension = lexeme_begins(name, "cl_khr_") || lexeme_begins(name, "__opencl_c_");
    self->is_sure &= !lexeme_begins(name, "_") && !lexeme_begins(name, "cl_") &&
                     !lexeme_begins(name, "CL_") && !lexeme_begins(name, "FP_");
    return is_extension;
}

/* `at` is the directive's word, such as ifdef. */
static bool holds(Preprocessor *self, const Lexeme *at)
{
    if (lexeme_is_among(at, "ifdef ifndef"))
        return is_defined(self, at + 1) == lexeme_is(at, "ifdef");
    if (lexeme_is(at, "else"))
        return true;
    Lexemes line = {0}, replaced = {0};
    for (const Lexeme *end = lexeme_end_of_directive(at++); at < end; at++) {
        size_t brackets = lexeme_is(at + 1, "(");
        bool is_question = lexeme_is(at, "defined") && at + 1 + 2 * brackets < end;
        bool answer =
            at->kind == LEXEME_WORD && is_defined(self, at + is_question * (1 + brackets));
        self->is_sure &= !lexeme_is_among(at, "__OPENCL_VERSION__ __OPENCL_C_VERSION__");
        LIST_PUSH(self->arena, line,
                  is_question ? (Lexeme){LEXEME_OTHER, answer ? "1" : "0", 1} : *at);
        at += is_question * (1 + 2 * brackets);
    }
    replace_macros(self, line, &replaced);
    LIST_PUSH(self->arena, replaced, the_end);
    return condition_value(replaced.items) != 0;
}

/* From a conditional directive, to the next of the same #if: its #elif, #else or #endif. */
static const Lexeme *next_branch(const Lexeme *at)
{
    for (size_t depth = 0; (++at)->kind != LEXEME_END;) {
        if (at->kind != LEXEME_DIRECTIVE)
            continue;
        if (depth == 0 && lexeme_is_among(at + 1, "elif else endif"))
            break;
        depth += lexeme_is_among(at + 1, "if ifdef ifndef");
        depth -= lexeme_is(at + 1, "endif");
    }
    return at;
}

/* Returns where reading goes on. Reading reaches an #elif or an #else only from a branch that was
 * taken. */
static const Lexeme *follow_conditions(Preprocessor *self, const Lexeme *at)
{
    bool is_decided = lexeme_is_among(at + 1, "elif else");
    if (is_decided || lexeme_is_among(at + 1, "if ifdef ifndef")) {
        while (at->kind != LEXEME_END && !lexeme_is(at + 1, "endif") &&
               (is_decided || !holds(self, at + 1)))
            at = next_branch(at);
    }
    return at->kind == LEXEME_END ? at : lexeme_end_of_directive(at) + 1;
}

/* The macros that the compiler starts with. */
static const char *first_definitions(Arena *arena, const char *options)
{
    const char *standard = strstr(options, "-cl-std=CL");
    const char *version = standard && strlen(standard) >= strlen("-cl-std=CL1.2")
                              ? standard + strlen("-cl-std=CL")
                              : "1.2";
    Text text = {arena};
    text_add(
        &text,
        "#define __OPENCL_C_VERSION__ %c%c0\n#define __OPENCL_VERSION__ __OPENCL_C_VERSION__\n"
        "#define __IMAGE_SUPPORT__ 1\n#define __ENDIAN_LITTLE__ 1\n#define CL_VERSION_1_0 100\n"
        "#define CL_VERSION_1_1 110\n#define CL_VERSION_1_2 120\n#define CL_VERSION_2_0 200\n"
        "#define CL_VERSION_3_0 300\n",
        version[0], version[2]);
    while ((options = strstr(options, " -D"))) {
        options += strlen(" -D") + strspn(options + strlen(" -D"), " ");
        int name = (int)strcspn(options, "= "), whole = (int)strcspn(options, " ");
        text_add(&text, "#define %.*s %.*s\n", name, options, name < whole ? whole - name - 1 : 1,
                 name < whole ? options + name + 1 : "1");
    }
    return text_string(&text);
}

Preprocessed preprocess(Arena *arena, const Expansion *expansion)
{
    Preprocessor self = {arena, {arena}, .is_sure = expansion->is_whole};
    const Lexeme *at =
        lexemes_of(arena, text_format(arena, "%s%s", first_definitions(arena, expansion->options),
                                      expansion->text + expansion->prelude_length));
    Lexemes waiting = {0}, out = {0}; /* the first since the macros last changed */
    while (at->kind != LEXEME_END) {
        if (at->kind != LEXEME_DIRECTIVE) {
            LIST_PUSH(arena, waiting, *at++);
            continue;
        }
        if (lexeme_is_among(at + 1, "define undef") && at[2].kind == LEXEME_WORD) {
            replace_macros(&self, waiting, &out);
            waiting = (Lexemes){0};
            *macro_place(&self, at + 2) = NULL;
            if (lexeme_is(at + 1, "define"))
                define(&self, at + 2);
        }
        at = follow_conditions(&self, at);
    }
    replace_macros(&self, waiting, &out);
    LIST_PUSH(arena, out, the_end);
    return (Preprocessed){out.items, self.is_sure};
}
