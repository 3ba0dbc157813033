/* The public calls on a formula that is compiled once and run many times. */
#include "api/formula.h"
#include "compiler/frontend/check.h"
#include "compiler/syntax/uses.h"
#include "runtime/explanation.h"
#include "runtime/handle.h"
#include "runtime/multi/shards.h"
#include "runtime/random_key.h"

#include <clave/unstable/evaluation.h>
#include <stdlib.h>
#include <string.h>

/* What an input owns. */
typedef struct Holding {
    const char *name;
    size_t index; /* among the inputs, if it is one of them */
    bool is_input;
    Array array;
    char *formula;
} Holding;

struct clave_formula {
    clave_context *context;
    clave_options options;
    Arena arena; /* all that lasts as long as the formula */
    const char *text;
    NameSet used_names, assigned_names, called_names;
    Map holdings;
    LIST(Input) inputs;   /* of which the first are in use, since clearing keeps the room */
    LIST(Holding *) held; /* for each of those */
    size_t input_count;
    LIST(const char *) result_names; /* its own, then those added */
    size_t own_result_count;
    LIST(clave_conversion) conversions;
    /* Room for a pointer to each result, so that a run allocates none. */
    LIST(Array *) new_arrays;
    LIST(const Layout *) output_layouts;
    Arena explanation;
    clave_cluster *cluster;    /* while its ranks are running it */
    Interruption interruption; /* with no check, unless one is set */
    bool wants_host, has_fixed_random_numbers, has_unknown_name;
};

/* Work on the formula's arena, and its result. */
typedef struct Edit {
    clave_formula *formula;
    const char *name, *text;
    Holding *holding;
} Edit;

static clave_status attempt(void (*work)(void *), Edit *edit)
{
    return arena_attempt(&edit->formula->arena, work, edit);
}

static void add_result_name(clave_formula *formula, const char *name)
{
    LIST_PUSH(&formula->arena, formula->new_arrays, NULL);
    LIST_PUSH(&formula->arena, formula->output_layouts, NULL);
    LIST_PUSH(&formula->arena, formula->conversions, NULL);
    LIST_PUSH(&formula->arena, formula->result_names, name);
}

/* ---- Creating -------------------------------------------------------------------------------- */

static void parse_main_formula(void *state)
{
    const Edit *edit = state;
    clave_formula *formula = edit->formula;
    formula->text = arena_text(&formula->arena, edit->text);
    Source source = {formula->text};
    const Syntax *block = syntax_parse(&formula->arena, &source);
    Uses uses = syntax_uses(&formula->arena, block, NULL, NULL);
    formula->used_names = uses.read;
    formula->assigned_names = uses.assigned;
    formula->called_names = uses.called;
    Syntax *const *results = syntax_results(block, &formula->own_result_count);
    for (size_t i = 0; i < formula->own_result_count; i++) {
        add_result_name(formula, results[i]->kind == SYNTAX_NAME
                                     ? results[i]->name
                                     : source_span_text(&formula->arena, results[i]->span));
    }
}

clave_status clave_formula_create(clave_context *context, const char *text,
                                  const clave_options *options, clave_formula **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    REQUIRE(text);
    clave_formula *formula = calloc(1, sizeof *formula);
    if (!formula)
        return FAIL_NO_MEMORY();
    formula->context = context_retain(context);
    formula->options = options_over(options, context->options);
    formula->holdings = (Map){&formula->arena};
    clave_status status = attempt(parse_main_formula, &(Edit){formula, .text = text});
    if (status == CLAVE_OK)
        *out = formula;
    else
        clave_formula_release(formula);
    return status;
}

static void let_go(clave_context *context, Holding *holding)
{
    free(holding->formula);
    holding->formula = NULL;
    if (holding->array.storage) {
        mutex_lock(&context->lock);
        array_release(&holding->array);
        mutex_unlock(&context->lock);
    }
}

void clave_formula_clear_inputs(clave_formula *formula)
{
    for (size_t i = 0; i < formula->input_count; i++) {
        let_go(formula->context, formula->held.items[i]);
        formula->held.items[i]->is_input = false;
    }
    formula->input_count = 0;
}

void clave_formula_release(clave_formula *formula)
{
    if (!formula)
        return;
    clave_formula_clear_inputs(formula);
    arena_free(&formula->arena);
    arena_free(&formula->explanation);
    clave_context_release(formula->context);
    free(formula);
}

clave_context *clave_formula_context(const clave_formula *formula)
{
    return formula->context;
}

/* ---- Inputs ---------------------------------------------------------------------------------- */

static void add_input(void *state)
{
    Edit *edit = state;
    clave_formula *formula = edit->formula;
    if (!edit->holding) {
        Holding *holding = ARENA_NEW(&formula->arena, Holding, 1);
        holding->name = arena_text(&formula->arena, edit->name);
        *map_place_of_name(&formula->holdings, holding->name) = edit->holding = holding;
    }
    if (formula->input_count == formula->held.count)
        LIST_PUSH(&formula->arena, formula->held, NULL);
    formula->held.items[formula->input_count] = edit->holding;
    if (formula->input_count == formula->inputs.count)
        LIST_PUSH(&formula->arena, formula->inputs, (Input){0});
    edit->holding->index = formula->input_count++;
    formula->inputs.items[edit->holding->index] = (Input){edit->holding->name};
    edit->holding->is_input = true;
}

static clave_status find_holding(clave_formula *formula, const char *name, Holding **out)
{
    if (!formula || !name)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the formula, or the name to set in it, is NULL");
    Edit edit = {formula, name, .holding = map_find_name(&formula->holdings, name)};
    if (!edit.holding || !edit.holding->is_input)
        TRY(attempt(add_input, &edit));
    *out = edit.holding;
    return CLAVE_OK;
}

static Input *reset_input(clave_formula *formula, Holding *holding, InputKind kind)
{
    let_go(formula->context, holding);
    Input *input = &formula->inputs.items[holding->index];
    *input = (Input){input->name, kind};
    return input;
}

clave_status clave_formula_offer_name(clave_formula *formula, const char *name)
{
    Holding *holding;
    return find_holding(formula, name, &holding);
}

clave_status clave_formula_set_array(clave_formula *formula, const char *name, clave_array *array)
{
    Holding *holding;
    TRY(find_holding(formula, name, &holding));
    TRY(handle_check(formula->context, array, name));
    Input *input = reset_input(formula, holding, INPUT_ARRAY);
    input->layout = &holding->array.layout;
    input->categories = array->array.storage->categories;
    input->time = array->array.storage->time;
    mutex_lock(&formula->context->lock);
    holding->array = array->array;
    holding->array.storage->references++;
    mutex_unlock(&formula->context->lock);
    return CLAVE_OK;
}

static clave_status set_number(clave_formula *formula, const char *name, Number number)
{
    Holding *holding;
    TRY(find_holding(formula, name, &holding));
    reset_input(formula, holding, INPUT_NUMBER)->number = number;
    return CLAVE_OK;
}

clave_status clave_formula_set_integer(clave_formula *formula, const char *name, int64_t value)
{
    return set_number(formula, name, number_integer(value));
}

clave_status clave_formula_set_float(clave_formula *formula, const char *name, double value)
{
    return set_number(formula, name, number_float(value));
}

typedef struct Parse {
    Arena arena; /* of its own, so that setting a name again and again takes no memory */
    clave_formula *formula;
    Source source;
    NameSet read;
} Parse;

static void parse_input_formula(void *state)
{
    Parse *parse = state;
    Arena *arena = &parse->arena;
    parse->read = syntax_uses(arena, syntax_parse(arena, &parse->source), NULL, NULL).read;
}

static void note_used_names(void *state)
{
    const Parse *parse = state;
    for (size_t i = 0; i < parse->read.list.count; i++)
        name_set_add(&parse->formula->used_names, parse->read.list.items[i]);
}

clave_status clave_formula_set_formula(clave_formula *formula, const char *name, const char *text)
{
    Holding *holding;
    TRY(find_holding(formula, name, &holding));
    REQUIRE(text);
    Parse parse = {.formula = formula, .source = {text, name}};
    clave_status status = arena_attempt(&parse.arena, parse_input_formula, &parse);
    if (status == CLAVE_OK)
        status = arena_attempt(&formula->arena, note_used_names, &parse);
    arena_free(&parse.arena);
    TRY(status);
    char *copy = malloc(strlen(text) + 1);
    if (!copy)
        return FAIL_NO_MEMORY();
    reset_input(formula, holding, INPUT_FORMULA)->formula = memcpy(copy, text, strlen(text) + 1);
    holding->formula = copy;
    return CLAVE_OK;
}

int32_t clave_formula_uses(const clave_formula *formula, const char *name)
{
    return formula && name && name_set_has(&formula->used_names, name);
}

int32_t clave_formula_calls(const clave_formula *formula, const char *function)
{
    return formula && function && name_set_has(&formula->called_names, function);
}

const char *clave_formula_input_name(const clave_formula *formula, size_t index)
{
    for (size_t i = 0; i < formula->used_names.list.count; i++) {
        const char *name = formula->used_names.list.items[i];
        if (!name_is_constant(name) && index-- == 0)
            return name;
    }
    return NULL;
}

/* ---- Results --------------------------------------------------------------------------------- */

static void add_result(void *state)
{
    const Edit *edit = state;
    clave_formula *formula = edit->formula;
    if (!name_set_has(&formula->assigned_names, edit->name))
        name_set_add(&formula->used_names, edit->name);
    add_result_name(formula, arena_text(&formula->arena, edit->name));
}

clave_status clave_formula_add_result(clave_formula *formula, const char *name)
{
    REQUIRE(formula);
    REQUIRE(name);
    return attempt(add_result, &(Edit){formula, name});
}

clave_status clave_formula_repeat_result(clave_formula *formula)
{
    return clave_formula_add_result(formula, FIRST_RESULT_AGAIN);
}

size_t clave_formula_result_count(const clave_formula *formula)
{
    return formula ? formula->result_names.count : 0;
}

const char *clave_formula_result_name(const clave_formula *formula, size_t index)
{
    return index < clave_formula_result_count(formula) ? formula->result_names.items[index] : NULL;
}

clave_status clave_formula_convert_result(clave_formula *formula, size_t index,
                                          clave_conversion conversion)
{
    if (index >= clave_formula_result_count(formula))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the formula has no result %zu", index);
    formula->conversions.items[index] = conversion;
    return CLAVE_OK;
}

void clave_formula_want_results_on_host(clave_formula *formula, int32_t wants)
{
    formula->wants_host = wants;
}

/* ---- Running --------------------------------------------------------------------------------- */

void clave_formula_fix_random_numbers(clave_formula *formula)
{
    formula->has_fixed_random_numbers = true;
}

void clave_formula_set_interrupt_check(clave_formula *formula, clave_interrupt_check check,
                                       void *state)
{
    interruption_open(&formula->interruption, check, state);
}

static Request request_of(clave_formula *formula)
{
    Interruption *interruption = &formula->interruption;
    interruption_open(interruption, interruption->check, interruption->state);
    formula->has_unknown_name = false;
    return (Request){formula->text,
                     formula->inputs.items,
                     formula->input_count,
                     formula->result_names.items + formula->own_result_count,
                     formula->result_names.count - formula->own_result_count,
                     formula->result_names.count,
                     .prefers_f32 = formula->options.f32 == SWITCH_ON,
                     .date_orders = formula->options.date_orders,
                     .is_fast_math = formula->options.fast_math == SWITCH_ON,
                     .conversions = formula->conversions.items,
                     .cluster = formula->cluster,
                     .wants_host = formula->wants_host,
                     .random_key.is_settled = formula->has_fixed_random_numbers,
                     .interruption = interruption->check ? interruption : NULL,
                     .has_unknown_name = &formula->has_unknown_name};
}

int32_t clave_formula_met_unknown_name(const clave_formula *formula)
{
    return formula && formula->has_unknown_name;
}

static clave_status check_inputs(const clave_formula *formula)
{
    for (size_t i = 0; !formula->cluster && i < formula->input_count; i++) {
        const Input *input = &formula->inputs.items[i];
        if (input->kind == INPUT_ARRAY && shards_of(array_of(input->layout)))
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "'%s' is in parts on several ranks, so only <clave/mpi.h> can run this",
                        input->name);
    }
    return CLAVE_OK;
}

static clave_status check_count(const clave_formula *formula, size_t count)
{
    if (!formula)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the formula to run is NULL");
    if (count != formula->result_names.count)
        return FAIL(
            CLAVE_ERROR_ARGUMENT, "the formula has %zu result%s, but the count given is %zu",
            formula->result_names.count, formula->result_names.count == 1 ? "" : "s", count);
    return check_inputs(formula);
}

static clave_status run_to_handles(clave_formula *formula, const Array *spare, size_t count,
                                   clave_array **results)
{
    Array **arrays = formula->new_arrays.items;
    for (size_t i = 0; i < count; i++) {
        results[i] = handle_create(formula->context);
        if (!results[i])
            return FAIL_NO_MEMORY();
        arrays[i] = &results[i]->array;
    }
    Request request = request_of(formula);
    if (request.cluster)
        TRY(random_key_agree(&request));
    mutex_lock(&formula->context->lock);
    clave_status status = run_to_new(formula->context, &request, spare, arrays);
    mutex_unlock(&formula->context->lock);
    return status;
}

clave_status formula_run_with_spare(clave_formula *formula, const Array *spare, size_t count,
                                    clave_array **results)
{
    memset(results, 0, count * sizeof *results);
    TRY(check_count(formula, count));
    clave_status status = run_to_handles(formula, spare, count, results);
    for (size_t i = 0; status != CLAVE_OK && i < count; i++) {
        clave_array_release(results[i]);
        results[i] = NULL;
    }
    return status;
}

clave_status clave_formula_run(clave_formula *formula, size_t count, clave_array **results)
{
    REQUIRE(results);
    return formula_run_with_spare(formula, NULL, count, results);
}

clave_status clave_cluster_run(clave_cluster *cluster, clave_formula *formula, size_t count,
                               clave_array **results)
{
    REQUIRE(formula);
    formula->cluster = cluster;
    clave_status status = clave_formula_run(formula, count, results);
    formula->cluster = NULL;
    return status;
}

clave_status clave_formula_run_into(clave_formula *formula, size_t count,
                                    clave_array *const *outputs)
{
    REQUIRE(outputs);
    TRY(check_count(formula, count));
    for (size_t i = 0; i < count; i++) {
        TRY(handle_check(formula->context, outputs[i], formula->result_names.items[i]));
        formula->output_layouts.items[i] = &outputs[i]->array.layout;
    }
    Request request = request_of(formula);
    request.outputs = formula->output_layouts.items;
    mutex_lock(&formula->context->lock);
    clave_status status = run_to_outputs(formula->context, &request);
    mutex_unlock(&formula->context->lock);
    return status;
}

clave_status clave_formula_explain(clave_formula *formula, const char **text)
{
    REQUIRE(formula);
    REQUIRE(text);
    *text = NULL;
    TRY(check_inputs(formula));
    arena_free(&formula->explanation);
    Request request = request_of(formula);
    Text explanation = {&formula->explanation};
    mutex_lock(&formula->context->lock);
    clave_status status = explain_request(formula->context, &request, &explanation);
    mutex_unlock(&formula->context->lock);
    if (status == CLAVE_OK)
        *text = text_string(&explanation);
    return status;
}
