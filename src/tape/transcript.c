#include "tape/transcript.h"

#include "tape/numbers.h"

#include <string.h>

/* ---- Words ----------------------------------------------------------------------------------- */

/* These two are several times as quick as a format, and most of a small job's time is here. */
static void put(Text *text, const char *words)
{
    text_append(text, words, strlen(words));
}

static void put_count(Text *text, const char *before, int64_t count)
{
    char digits[20], *end = digits + sizeof digits, *start = end;
    do
        *--start = (char)('0' + count % 10);
    while (count /= 10);
    put(text, before);
    text_append(text, start, (size_t)(end - start));
}

static void open_call(Text *text, const char *function)
{
    put(text, function);
    put(text, "(");
}

static void close_with_list(Text *text, const int64_t *items, int64_t count)
{
    put(text, ", [");
    for (int64_t i = 0; i < count; i++)
        put_count(text, i ? ", " : "", items[i]);
    put(text, "])");
}

static void put_slices(Text *text, const Slicing *slicing)
{
    for (int64_t axis = 0; axis < slicing->whole.rank; axis++) {
        int64_t start = slicing->starts[axis], step = slicing->steps[axis];
        int64_t stop = start + step * slicing->part.lengths[axis];
        put_count(text, axis ? ", " : "[", start);
        if (stop >= 0)
            put_count(text, ":", stop);
        put(text, step > 0 ? "" : stop >= 0 ? ":-1" : "::-1");
    }
    put(text, "]");
}

/* ---- Inputs ---------------------------------------------------------------------------------- */

Array term_as_array(const Term *term)
{
    Array array = entry_view(term->entry, &term->view);
    Layout *layout = &array.layout;
    layout->slides =
        view_size(&term->view) && !entry_is_sliced_in(term->entry, &term->view, &(Slicing){0});
    if (layout->slides)
        layout->alignment = (int32_t)type_info[layout->type].size;
    return array;
}

static void put_input(Transcript *transcript, Input input)
{
    Text *text = &transcript->text;
    size_t start = text->length;
    put_count(text, input.kind == INPUT_ARRAY ? "_a" : "_n", (int64_t)transcript->inputs.count);
    input.name = arena_string(text->arena, text->characters + start, text->length - start);
    LIST_PUSH(text->arena, transcript->inputs, input);
}

static void put_array(Transcript *transcript, const Array *array)
{
    for (size_t i = 0; i < transcript->inputs.count; i++) {
        const Input *input = &transcript->inputs.items[i];
        if (input->kind == INPUT_ARRAY && array->storage &&
            array_of(input->layout)->storage == array->storage &&
            memcmp(input->layout, &array->layout, sizeof(Layout)) == 0) {
            put(&transcript->text, input->name);
            return;
        }
    }
    Array *kept = ARENA_NEW(transcript->text.arena, Array, 1);
    *kept = *array;
    put_input(transcript, (Input){.kind = INPUT_ARRAY, .layout = &kept->layout});
}

static void put_number(Transcript *transcript, const View *view)
{
    View wide = *view;
    Lane lane = lane_of(view->type);
    number_convert(&wide, lane_types[lane]);
    const clave_number *value = &wide.number;
    Number number = view->type == CLAVE_BOOL && view->is_weak ? number_bool(value->i64)
                    : lane == LANE_I64                        ? number_integer(value->i64)
                    : lane == LANE_U64                        ? number_unsigned(value->u64)
                                                              : number_float(value->f64[0]);
    put(&transcript->text, lane == LANE_C128 ? "complex(" : "");
    put_input(transcript, (Input){.kind = INPUT_NUMBER, .number = number});
    if (lane == LANE_C128) {
        put(&transcript->text, ", ");
        put_input(transcript, (Input){.kind = INPUT_NUMBER, .number = number_float(value->f64[1])});
        put(&transcript->text, ")");
    }
}

/* ---- Terms ----------------------------------------------------------------------------------- */

static void put_whole(Transcript *transcript, const Entry *entry, const Shape *shape)
{
    Text *text = &transcript->text;
    bool is_reshaped = !shape_equal(shape, &entry->array.layout.shape);
    if (!entry_is_pending(entry)) {
        View whole;
        view_make_whole(&whole, entry->array.layout.type, shape);
        Array array = entry_view(entry, &whole);
        put_array(transcript, &array);
        return;
    }
    put_count(text, is_reshaped ? "reshape(_t" : "_t", (int64_t)entry->name);
    if (is_reshaped)
        close_with_list(text, shape->lengths, shape->rank);
}

static void put_slicing(Transcript *transcript, const Term *term, const Slicing *slicing)
{
    Text *text = &transcript->text;
    const View *view = &term->view;
    Shape shape = view_shape(view), unspread = shape;
    for (size_t axis = 0; axis < view->rank; axis++)
        unspread.lengths[axis] = view->strides[axis] ? view->shape[axis] : 1;
    bool is_spread = !shape_equal(&shape, &unspread);
    bool gains_axes = shape.rank != slicing->whole.rank;
    put(text, is_spread ? "broadcast_to(" : "");
    put(text, gains_axes ? "reshape(" : "");
    put(text, slicing->is_transposed ? "transpose(" : "");
    put_whole(transcript, term->entry, &slicing->whole);
    if (slicing->is_sliced)
        put_slices(text, slicing);
    if (slicing->is_transposed)
        close_with_list(text, slicing->order, slicing->whole.rank);
    if (gains_axes)
        close_with_list(text, unspread.lengths, shape.rank);
    if (is_spread)
        close_with_list(text, shape.lengths, shape.rank);
}

static void put_value(Transcript *transcript, const Term *term)
{
    const Entry *entry = term->entry;
    Shape shape = view_shape(&term->view);
    Slicing slicing;
    if (!entry) {
        put_number(transcript, &term->view);
    } else if (entry_is_whole_in(entry, &term->view)) {
        put_whole(transcript, entry, &shape);
    } else if (entry_is_sliced_in(entry, &term->view, &slicing)) {
        put_slicing(transcript, term, &slicing);
    } else {
        Array array = term_as_array(term);
        put_array(transcript, &array);
    }
}

/* As block_convert does it, so a float that is out of range wraps. NO_TYPE is the term's own. */
static void put_term(Transcript *transcript, const Term *term, clave_type type)
{
    Text *text = &transcript->text;
    clave_type own = term->view.type;
    type = type == NO_TYPE ? own : type;
    bool is_cast = term->entry ? type != own : !term->view.is_weak;
    bool is_real_part = type_is_complex(own) && !type_is_complex(type) && type != CLAVE_BOOL;
    bool goes_by_i64 =
        type_info[own].kind >= KIND_FLOAT && type_is_integer(type) && type_info[type].size < 8;
    const char *calls[] = {is_cast ? type_info[type].name : NULL, goes_by_i64 ? "i64" : NULL,
                           is_real_part ? "real" : NULL};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (calls[i])
            open_call(text, calls[i]);
    }
    put_value(transcript, term);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        put(text, calls[i] ? ")" : "");
}

/* ---- Statements ------------------------------------------------------------------------------ */

typedef struct Operands {
    size_t count;
    const Term *terms;
    const Application *application; /* or NULL */
} Operands;

static void put_formula(Transcript *transcript, const char *start, const char *end,
                        const Operands *operands)
{
    Text *text = &transcript->text;
    for (const char *sign; (sign = memchr(start, '$', (size_t)(end - start)));) {
        text_append(text, start, (size_t)(sign - start));
        size_t index = 0;
        for (start = sign + 1; *start >= '0' && *start <= '9' && index < operands->count; start++)
            index = 10 * index + (size_t)(*start - '0');
        if (start == sign + 1 || index >= operands->count)
            arena_abandon(text->arena,
                          FAIL(CLAVE_ERROR_ARGUMENT,
                               "each $ in a formula needs the number of one of its %zu operands",
                               operands->count));
        put_term(transcript, &operands->terms[index],
                 operands->application ? application_operand_type(operands->application, index)
                                       : NO_TYPE);
    }
    text_append(text, start, (size_t)(end - start));
}

/* Returns the last statement, which it leaves out. */
static const char *put_preamble(Transcript *transcript, const char *formula,
                                const Operands *operands)
{
    const char *last = strrchr(formula, ';');
    if (!last)
        return formula;
    put_formula(transcript, formula, last, operands);
    put(&transcript->text, "\n");
    return last + 1;
}

void transcript_add_entry(Transcript *transcript, Entry *entry)
{
    Text *text = &transcript->text;
    const Application *application = &entry->recipe.application;
    const Layout *layout = &entry->array.layout;
    Operands operands = {entry->term_count, entry->terms, application->ufunc ? application : NULL};
    const char *last = put_preamble(
        transcript, application->ufunc ? application->ufunc->formula : entry->recipe.formula,
        &operands);
    bool is_spread =
        application->ufunc == UFUNC_COPY && (view_size(&entry->terms->view) != entry->size ||
                                             entry->terms->view.rank != (size_t)layout->shape.rank);
    entry->name = transcript->statements++;
    put_count(text, "_t", (int64_t)entry->name);
    put(text, is_spread ? " = broadcast_to(" : " = ");
    open_call(text, type_info[layout->type].name);
    put_formula(transcript, last, last + strlen(last), &operands);
    put(text, ")");
    if (is_spread)
        close_with_list(text, layout->shape.lengths, layout->shape.rank);
    put(text, "\n");
}

void transcript_end(Transcript *transcript, const char *formula, size_t count, const Term *terms,
                    Entry *const *entries, size_t entry_count)
{
    if (formula) {
        Operands operands = {count, terms};
        const char *last = put_preamble(transcript, formula, &operands);
        put_formula(transcript, last, last + strlen(last), &operands);
    }
    for (size_t i = 0; i < entry_count; i++)
        put_count(&transcript->text, i || formula ? ", _t" : "_t", (int64_t)entries[i]->name);
}

Request transcript_request(const Transcript *transcript, const clave_tape *tape,
                           size_t result_count)
{
    return (Request){text_string(&transcript->text), transcript->inputs.items,
                     transcript->inputs.count, .result_count = result_count,
                     .is_fast_math = tape->context->options.fast_math == SWITCH_ON};
}

const char *transcript_of_update(Arena *arena, const Slicing *slicing)
{
    Text text = {arena};
    put(&text, "_u = $0; _u");
    put_slices(&text, slicing);
    put(&text, " = $1; _u");
    return text_string(&text);
}
