#include "tape/inference.h"

#include "compiler/compile.h"
#include "compiler/ir/algorithm.h"
#include "compiler/ir/builder/builder.h"
#include "runtime/complex_pairs.h"
#include "tape/transcript.h"

#include <stdlib.h>
#include <string.h>

struct Inference {
    Prospect prospect;
    size_t length;
    char key[];
};

typedef struct Inquiry {
    clave_tape *tape;
    const char *formula;
    size_t count;
    const Term *terms;
    size_t result_count;
    Arena arena;
    Text key;
    Request request;
} Inquiry;

static void make_key(void *state)
{
    Inquiry *inquiry = state;
    Text *key = &inquiry->key;
    text_append(key, inquiry->formula, strlen(inquiry->formula) + 1);
    text_append(key, (const char *)&inquiry->result_count, sizeof inquiry->result_count);
    for (size_t i = 0; i < inquiry->count; i++) {
        const View *view = &inquiry->terms[i].view;
        char traits[] = {(char)view->type, (char)view->rank, (char)view->is_weak,
                         (char)!inquiry->terms[i].entry};
        text_append(key, traits, sizeof traits);
        text_append(key, (const char *)view->shape, view->rank * sizeof *view->shape);
        if (view->is_weak)
            text_append(key, (const char *)&view->number, (size_t)type_info[view->type].size);
    }
}

/* Each array is a new one with no memory. */
static void make_request(void *state)
{
    Inquiry *inquiry = state;
    Arena *arena = &inquiry->arena;
    Term *terms = ARENA_NEW(arena, Term, inquiry->count);
    for (size_t i = 0; i < inquiry->count; i++) {
        terms[i] = inquiry->terms[i];
        if (!terms[i].entry)
            continue;
        Shape shape = view_shape(&terms[i].view);
        Entry *blank = ARENA_NEW(arena, Entry, 1);
        blank->array =
            (Array){layout_dense(terms[i].view.type, &shape), ARENA_NEW(arena, Storage, 1)};
        blank->size = shape_size(&shape);
        terms[i] = term_of_whole(blank);
    }
    Transcript transcript = {{arena}};
    transcript_end(&transcript, inquiry->formula, inquiry->count, terms, NULL, 0);
    inquiry->request = transcript_request(&transcript, inquiry->tape, inquiry->result_count);
}

static bool can_fault(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->deferred_error || (node->kind == NODE_ALGORITHM && node->algorithm->can_fault))
            return true;
    }
    return false;
}

typedef struct Checked {
    Plan plan;
    Result *results;
    Prospect prospect;
} Checked;

static void find_prospect(void *state)
{
    Checked *checked = state;
    const Plan *plan = &checked->plan;
    Prospect *prospect = &checked->prospect;
    Effort effort = effort_find(&plan->graph, checked->results, plan->output_count);
    prospect->operations = effort_operations(&effort);
    prospect->cannot_wait = plan_pauses(plan) || plan->output_count != 1 ||
                            plan->graph.random_streams || can_fault(&plan->graph);
    if (prospect->cannot_wait)
        return;
    const Node *result = checked->results->node;
    Array array = {layout_dense(result->type, &result->shape)};
    if (plan->gives_pairs[0])
        array_join_pairs(&array);
    prospect->type = array.layout.type;
    prospect->shape = array.layout.shape;
}

static clave_status check(Inquiry *inquiry, Prospect *out)
{
    TRY(arena_attempt(&inquiry->arena, make_request, inquiry));
    TRY(request_pass_pairs(&inquiry->request, &inquiry->arena));
    Checked checked = {0};
    clave_status status =
        plan_check(&checked.plan, &(Builder){0}, inquiry->tape->host->plans.catalogue,
                   &inquiry->request, &checked.results);
    if (status == CLAVE_OK)
        status = arena_attempt(&checked.plan.arena, find_prospect, &checked);
    plan_free(&checked.plan);
    *out = checked.prospect;
    return status;
}

/* Each set has the last made first. */
static clave_status recall_or_check(Inquiry *inquiry, Prospect *out)
{
    TRY(arena_attempt(&inquiry->arena, make_key, inquiry));
    const Text *key = &inquiry->key;
    Inference **set =
        inquiry->tape->inferences[hash_bytes(key->characters, key->length) % HISTORY_SETS];
    for (size_t way = 0; way < HISTORY_WAYS && set[way]; way++) {
        if (set[way]->length == key->length &&
            memcmp(set[way]->key, key->characters, key->length) == 0) {
            *out = set[way]->prospect;
            return CLAVE_OK;
        }
    }
    TRY(check(inquiry, out));
    Inference *made = malloc(sizeof *made + key->length);
    if (made) {
        *made = (Inference){*out, key->length};
        memcpy(made->key, key->characters, key->length);
        free(set[HISTORY_WAYS - 1]);
        memmove(set + 1, set, (HISTORY_WAYS - 1) * sizeof(Inference *));
        *set = made;
    }
    return CLAVE_OK;
}

clave_status inference_find(clave_tape *tape, const char *formula, size_t count, const Term *terms,
                            size_t result_count, Prospect *out)
{
    Inquiry inquiry = {tape, formula, count, terms, result_count, .key.arena = &inquiry.arena};
    clave_status status = recall_or_check(&inquiry, out);
    arena_free(&inquiry.arena);
    return status;
}

void inferences_free(clave_tape *tape)
{
    for (size_t set = 0; set < HISTORY_SETS; set++) {
        for (size_t way = 0; way < HISTORY_WAYS; way++)
            free(tape->inferences[set][way]);
    }
}
