#include "runtime/explanation.h"

#include "compiler/compile.h"
#include "compiler/explain.h"
#include "runtime/choice.h"
#include "runtime/random_key.h"
#include "runtime/run.h"

typedef struct Explanation {
    Evaluation evaluation;
    Text *text;
    Map stages, programs; /* that have been shown */
    bool is_new, is_last; /* the stage at hand */
    Plan plan;
} Explanation;

static void note_stage(void *state)
{
    Explanation *explanation = state;
    const Key *key = &explanation->evaluation.engine->plans.key;
    void **known = map_place(&explanation->stages, key->bytes, key->length);
    explanation->is_new = !*known || explanation->is_last;
    *known = explanation;
}

static void write_plan(void *state)
{
    Explanation *explanation = state;
    plan_explain(&explanation->plan, &explanation->evaluation.request,
                 explanation->evaluation.engine->executor.device->name, &explanation->programs,
                 explanation->text);
}

static clave_status explain_stage(Explanation *explanation)
{
    TRY(choice_for_stage(&explanation->evaluation, &(Executable *){NULL}));
    Engine *engine = explanation->evaluation.engine;
    const Request *request = &explanation->evaluation.request;
    TRY(plan_cache_describe(&engine->plans, request));
    TRY(arena_attempt(explanation->text->arena, note_stage, explanation));
    if (!explanation->is_new)
        return CLAVE_OK;
    TRY(plan_compile(&explanation->plan, engine->plans.catalogue, &engine->executor.tuning.target,
                     request));
    clave_status status = arena_attempt(explanation->text->arena, write_plan, explanation);
    explanation->is_last = !plan_pauses(&explanation->plan);
    plan_free(&explanation->plan);
    return status;
}

static clave_status explain_stages(Explanation *explanation)
{
    TRY(explain_stage(explanation));
    while (!explanation->is_last) {
        /* What follows a `while` has the key of its rounds, so only running tells them apart. */
        TRY(run_stage(&explanation->evaluation, &explanation->is_last));
        TRY(explain_stage(explanation));
    }
    return CLAVE_OK;
}

clave_status explain_request(clave_context *context, const Request *request, Text *text)
{
    Explanation explanation = {.text = text, {text->arena}, {text->arena}};
    clave_status status = evaluation_open(&explanation.evaluation, context, request);
    random_key_foresee(&explanation.evaluation.request);
    if (status == CLAVE_OK)
        status = explain_stages(&explanation);
    evaluation_release(&explanation.evaluation);
    return status;
}
