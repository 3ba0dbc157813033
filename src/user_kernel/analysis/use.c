/* The kernel is read once from top to bottom, as if every branch were taken and every loop ran one
 * round, with a Gist for each value. Only expressions are parsed: a type or a keyword reads as a
 * variable of which nothing is known, and a block as a list. */
#include "user_kernel/analysis/use.h"

#include "core/error.h"
#include "user_kernel/analysis/gist.h"
#include "user_kernel/source/functions.h"
#include "user_kernel/source/preprocessor.h"

#include <stdlib.h>
#include <string.h>

/* After so many calls, a function is read only if it has not been. */
enum { MOST_CALLS = 4096, DEEPEST_CALL = 64 };

#define INDEX_TYPES "int uint unsigned long ulong size_t"
#define DIMENSION_QUESTIONS                                                                        \
    "get_global_id get_group_id get_local_id get_global_size get_local_size get_num_groups "       \
    "get_enqueued_local_size get_global_offset"

typedef struct Survey {
    Arena *arena;
    SourceFunctions functions;
    Map constants; /* the Gists of names outside functions */
    size_t call_count;
    ParameterUse *parameters;
    size_t *plain_counts; /* for each, how often the kernel itself has `a[get_global_id(0)]` */
    KernelUse use;
} Survey;

/* One call of a function. */
typedef struct Frame {
    Survey *survey;
    SourceFunction *function; /* NULL outside them */
    size_t depth;
    const Lexeme *at;
    Map variables;
    Gist result;
} Frame;

typedef LIST(Gist) Gists;

static Gist take_expression(Frame *frame);
static Gist take_operand(Frame *frame);

/* ---- Variables ------------------------------------------------------------------------------- */

/* NULL if it has no value yet. */
static const Gist *find_variable(Frame *frame, const Lexeme *name)
{
    const Gist *own = *map_place(&frame->variables, name->start, name->length);
    return own ? own : *map_place(&frame->survey->constants, name->start, name->length);
}

static Gist variable_value(Frame *frame, const Lexeme *name)
{
    const Gist *found = find_variable(frame, name);
    return found ? *found : (Gist){0};
}

/* A value is exact only in a variable that nothing else assigns to. */
static void set_variable(Frame *frame, const Lexeme *name, Gist value, size_t own_changes)
{
    bool is_fixed =
        !frame->function || source_function_mentions(frame->function, name).changes == own_changes;
    value.is_constant &= is_fixed;
    value.is_id = value.is_id && is_fixed && lexeme_is_among(name - 1, INDEX_TYPES) &&
                  !find_variable(frame, name) && !lexeme_is_among(name - 2, "short char");
    Gist *kept = ARENA_NEW(frame->survey->arena, Gist, 1);
    *kept = value;
    *map_place(&frame->variables, name->start, name->length) = kept;
}

/* From the operator on. `place` is that of a vector's part, or negative for the whole variable. */
static Gist take_assignment(Frame *frame, const Lexeme *name, int place)
{
    char mark = *frame->at->start;
    while (!lexeme_is(frame->at++, "="))
        continue;
    Gist value = take_expression(frame), old = variable_value(frame, name);
    if (place >= 0 && mark != '+' && mark != '-')
        value = gist_with_part(old, place, mark == '=' ? value : (Gist){0});
    else if (mark != '=')
        value = gist_of_operation(mark, old, place < 0 ? value : (Gist){0});
    set_variable(frame, name, value, 1);
    return (Gist){0};
}

/* ---- Calls ----------------------------------------------------------------------------------- */

/* From an opening bracket past the one that closes it. An item that is more than one expression,
 * as a statement or a declaration may be, has the value of the last. */
static Gists take_list(Frame *frame)
{
    Gists items = {0};
    Gist item = {0};
    const Lexeme *first = ++frame->at;
    for (; frame->at->kind != LEXEME_END; frame->at++) {
        while (frame->at->kind != LEXEME_END && !lexeme_is_mark(frame->at, ",;)]}")) {
            const Lexeme *start = frame->at;
            item = take_expression(frame);
            frame->at += frame->at == start;
        }
        bool is_closed = !lexeme_is_mark(frame->at, ",;");
        if (frame->at > first && !lexeme_is(frame->at, ";"))
            LIST_PUSH(frame->survey->arena, items, item);
        if (is_closed)
            break;
    }
    frame->at += frame->at->kind != LEXEME_END;
    return items;
}

static Gist read_function(const Frame *caller, SourceFunction *function, Gists arguments)
{
    Survey *survey = caller->survey;
    if (caller->depth > DEEPEST_CALL || (++survey->call_count > MOST_CALLS && function->is_visited))
        return (Gist){0};
    function->is_visited = true;
    Frame frame = {survey, function, caller->depth + 1, function->body, {survey->arena}};
    for (size_t i = 0; i < arguments.count; i++)
        set_variable(&frame, function->parameters.items[i], arguments.items[i], 0);
    take_list(&frame);
    frame.result.is_id = false;
    return frame.result;
}

static Gist ask_dimension(KernelUse *use, const Lexeme *name, Gist dimension)
{
    Gist answer = {.follows_local_id = lexeme_is(name, "get_local_id")};
    use->asks_offset |= lexeme_is(name, "get_global_offset");
    use->asks_group_size |=
        lexeme_is_among(name, "get_local_size get_enqueued_local_size get_num_groups");
    use->has_open_dimension |= !dimension.is_constant;
    if (!dimension.is_constant || dimension.constant < 0 || dimension.constant >= 3)
        return answer;
    if (use->dimensions <= (size_t)dimension.constant)
        use->dimensions = (size_t)dimension.constant + 1;
    if (lexeme_is(name, "get_global_id"))
        answer.levels[dimension.constant] = LEVEL_ITEM;
    if (lexeme_is(name, "get_group_id"))
        answer.levels[dimension.constant] = LEVEL_GROUP;
    answer.is_id = answer.levels[0] == LEVEL_ITEM;
    return answer;
}

static void touch_image(const Lexeme *name, Gists arguments)
{
    ParameterUse *image = arguments.items[0].array;
    bool is_written = *name->start == 'w';
    const char *end = name->start + name->length;
    image->pixels |= end[-1] != 'i'   ? PIXELS_FLOAT
                     : end[-2] == 'u' ? PIXELS_UNSIGNED
                                      : PIXELS_SIGNED;
    gist_note_index(image, arguments.items[is_written || arguments.count == 2 ? 1 : 2], is_written);
}

static Gist call_built_in(KernelUse *use, const Lexeme *name, Gists arguments)
{
    use->asks_dimensions |= lexeme_is(name, "get_work_dim");
    if (arguments.count == 0)
        return (Gist){0};
    const Gist *first = arguments.items, *last = first + arguments.count - 1;
    if (lexeme_is_among(name, DIMENSION_QUESTIONS))
        return ask_dimension(use, name, *first);
    if (lexeme_begins(name, "convert_") || lexeme_is_among(name, "clamp min max"))
        return gist_of_operation('+', *first, (Gist){0});
    if (lexeme_is_among(name, "mul24 mad24") && first < last)
        return gist_of_operation('+', gist_of_operation('*', *first, first[1]),
                                 arguments.count == 3 ? *last : (Gist){0});
    if (first->array && lexeme_is(name, "get_image_channel_data_type"))
        first->array->asks_format = true;
    else if (first->array && first < last &&
             (lexeme_begins(name, "read_image") || lexeme_begins(name, "write_image")))
        touch_image(name, arguments);
    else if (first < last && (lexeme_begins(name, "vload") || lexeme_begins(name, "vstore")))
        gist_note_index(last->array,
                        gist_of_operation('+', *last, gist_of_operation('*', last[-1], (Gist){0})),
                        name->start[1] == 's');
    else if (lexeme_begins(name, "atom"))
        gist_note_index(first->array, *first, true);
    return (Gist){0};
}

static Gist take_call(Frame *frame, const Lexeme *name)
{
    Gists arguments = take_list(frame);
    if (!frame->function)
        return (Gist){0}; /* a prototype */
    SourceFunction *function =
        source_function_named(&frame->survey->functions, name->start, name->length);
    Gist result = function ? (Gist){0} : call_built_in(&frame->survey->use, name, arguments);
    for (; function; function = function->overload) {
        if (function->parameters.count == arguments.count)
            result = read_function(frame, function, arguments);
    }
    return result;
}

/* ---- Expressions ----------------------------------------------------------------------------- */

/* From the brace on. */
static void take_enumeration(Frame *frame)
{
    Gist value = {.is_constant = true};
    while (lexeme_is_mark(frame->at, "{,") && frame->at[1].kind == LEXEME_WORD) {
        const Lexeme *name = frame->at + 1;
        bool is_given = lexeme_is(name + 1, "=");
        frame->at = name + 1 + is_given;
        if (is_given)
            value = take_expression(frame);
        set_variable(frame, name, value, is_given);
        value.constant++;
    }
    frame->at += lexeme_is(frame->at, ",");
    frame->at += lexeme_is(frame->at, "}");
}

static Gist take_word(Frame *frame)
{
    const Lexeme *word = frame->at++, *next = frame->at;
    if (lexeme_is(word, "return")) {
        frame->result = take_expression(frame);
        frame->result.is_constant &=
            frame->function && source_function_mentions(frame->function, word).count == 1;
        return (Gist){0};
    }
    if (lexeme_is(word, "enum") && lexeme_is(next + (next->kind == LEXEME_WORD), "{")) {
        frame->at += next->kind == LEXEME_WORD;
        take_enumeration(frame);
        return (Gist){0};
    }
    if (lexeme_is(next, "("))
        return take_call(frame, word);
    if (lexeme_begins_assignment(next))
        return take_assignment(frame, word, -1);
    if (lexeme_is(next, ".") && lexeme_is_among(next + 1, "x y z w s0 s1 s2 s3") &&
        lexeme_begins_assignment(next + 2)) {
        frame->at += 2;
        return take_assignment(frame, word, gist_place_named(next[1].start[next[1].length - 1]));
    }
    return variable_value(frame, word);
}

/* The lexeme after the cast that begins here; NULL if this is no cast. */
static const Lexeme *cast_end(Frame *frame)
{
    const Lexeme *at = frame->at + 1;
    if (!lexeme_is(frame->at, "(") || at->kind != LEXEME_WORD || find_variable(frame, at))
        return NULL;
    while (at->kind == LEXEME_WORD || lexeme_is(at, "*"))
        at++;
    return lexeme_is(at, ")") && (word_length(at[1].start) || lexeme_is_mark(at + 1, "({")) ? at + 1
                                                                                            : NULL;
}

static Gist take_cast(Frame *frame, const Lexeme *end)
{
    bool keeps_id = end == frame->at + 3 && lexeme_is_among(frame->at + 1, INDEX_TYPES);
    frame->at = end;
    Gist value = take_operand(frame);
    value.is_id &= keeps_id;
    value.array = NULL;
    return value;
}

static Gist take_primary(Frame *frame)
{
    const Lexeme *first = frame->at;
    if (first->kind == LEXEME_WORD)
        return take_word(frame);
    if (lexeme_is_mark(first, "({")) {
        Gists items = take_list(frame);
        Gist vector = {0};
        for (size_t i = 0; i < items.count; i++)
            vector = gist_with_part(vector, vector.width, items.items[i]);
        return items.count == 1 && *first->start == '(' ? items.items[0] : vector;
    }
    if (first->kind != LEXEME_OTHER || !word_length(first->start))
        return (Gist){0};
    if (lexeme_is(++frame->at, ".")) {
        frame->at += 1 + (word_length(frame->at->start + 1) > 0);
        return (Gist){0};
    }
    return (Gist){.is_constant = true, .constant = (int32_t)strtoul(first->start, NULL, 0)};
}

static void take_subscript(Frame *frame, Gist pointer)
{
    const Lexeme *name = frame->at - 1;
    Gists items = take_list(frame);
    frame->survey->use.indexes_by_local_id |= items.count == 1 && items.items[0].follows_local_id;
    if (!pointer.array || items.count != 1)
        return;
    const Lexeme *after = frame->at;
    while (lexeme_is(after, ".") && after[1].kind == LEXEME_WORD)
        after += 2;
    gist_note_index(pointer.array, gist_of_operation('+', pointer, items.items[0]),
                    lexeme_begins_assignment(after));
    size_t position = (size_t)(pointer.array - frame->survey->parameters);
    if (frame->depth != 1 || !items.items[0].is_id || lexeme_may_be_addressed(name))
        return;
    const Lexeme *own = frame->function->parameters.items[position];
    frame->survey->plain_counts[position] +=
        name->length == own->length && memcmp(name->start, own->start, own->length) == 0;
}

static Gist take_operand(Frame *frame)
{
    const Lexeme *end = cast_end(frame);
    if (end)
        return take_cast(frame, end);
    if (lexeme_is_mark(frame->at, "+-!~&*")) {
        bool is_access = lexeme_is(frame->at++, "*");
        Gist value = take_operand(frame);
        if (is_access)
            gist_note_index(value.array, value, lexeme_begins_assignment(frame->at));
        return (Gist){0};
    }
    for (Gist value = take_primary(frame);;) {
        const Lexeme *at = frame->at;
        bool is_arrow = lexeme_is(at, "-") && lexeme_is(at + 1, ">");
        if (lexeme_is(at, "[")) {
            take_subscript(frame, value);
            value = (Gist){0};
        } else if ((is_arrow || lexeme_is(at, ".")) && at[1 + is_arrow].kind == LEXEME_WORD) {
            frame->at += 2 + is_arrow;
            value = gist_of_swizzle(value, frame->at[-1].start, frame->at[-1].length);
        } else {
            return value;
        }
    }
}

/* Operations of this precedence and above. */
static Gist take_operations(Frame *frame, size_t precedence)
{
    static const char *const marks[] = {"<>=!&|^?:", "+-", "*/%"};
    if (precedence == COUNT_OF(marks))
        return take_operand(frame);
    Gist value = take_operations(frame, precedence + 1);
    while (lexeme_is_mark(frame->at, marks[precedence])) {
        char mark = *frame->at++->start;
        value = gist_of_operation(mark, value, take_operations(frame, precedence + 1));
    }
    return value;
}

static Gist take_expression(Frame *frame)
{
    return take_operations(frame, 0);
}

/* ---- The kernel ------------------------------------------------------------------------------ */

/* For a kernel that cannot be found, as when a file that only the compiler sees defines it. */
static bool may_ask_further_dimensions(const Lexeme *at)
{
    for (; at->kind != LEXEME_END; at++) {
        if (lexeme_is_among(at, DIMENSION_QUESTIONS) && lexeme_is(at + 1, "(") &&
            !lexeme_is(at + 2, "0"))
            return true;
    }
    return false;
}

KernelUse kernel_use(Arena *arena, const Expansion *expansion, const Signature *signature,
                     ParameterUse *parameters)
{
    size_t count = signature->parameters.count;
    Preprocessed source = preprocess(arena, expansion);
    Survey survey = {arena,
                     source_functions(arena, source.lexemes),
                     {arena},
                     .parameters = parameters,
                     ARENA_NEW(arena, size_t, count + 1)};
    SourceFunction *kernel =
        source_function_named(&survey.functions, signature->name, strlen(signature->name));
    if (!kernel || kernel->parameters.count != count)
        return (KernelUse){.has_open_dimension = may_ask_further_dimensions(
                               lexemes_of(arena, expansion->text + expansion->prelude_length))};
    Frame outside = {&survey, .at = survey.functions.rest, .variables = {arena}};
    while (outside.at->kind != LEXEME_END) {
        const Lexeme *start = outside.at;
        take_expression(&outside);
        outside.at += outside.at == start;
    }
    survey.constants = outside.variables;
    Gists arguments = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_array = signature->parameters.items[i].info.kind != CLAVE_PARAMETER_VALUE;
        LIST_PUSH(arena, arguments, (Gist){.array = is_array ? &parameters[i] : NULL});
    }
    read_function(&outside, kernel, arguments);
    for (size_t i = 0; i < count; i++)
        parameters[i].is_confined =
            source.is_sure && signature->parameters.items[i].info.type.element >= 0 &&
            survey.plain_counts[i] ==
                source_function_mentions(kernel, kernel->parameters.items[i]).count;
    return survey.use;
}
