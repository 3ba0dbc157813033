/* The compiler's stages, in order. */
#include "compiler/compile.h"

#include "compiler/codegen/emit.h"
#include "compiler/frontend/check.h"
#include "compiler/ir/builder/complex.h"

enum {
    /* Compilers take more than linear time, so a kernel is kept to about so many operations. */
    MAX_KERNEL_WEIGHT = 1000,
    MIN_KERNEL_LEAVES = 4,
    /* The text of each takes about 200 KB to make. */
    MAX_GROUPS = 16384,
};

typedef struct Compilation {
    Plan *plan;
    Catalogue catalogue;
    const Target *target;
    const Request *request;
    Builder *builder;
    Result *results;
    Patches patches;
    bool *ends_group; /* see FusionRules */
    Unrolling wanted, best;
} Compilation;

static void add_outputs(const Compilation *compilation)
{
    const Request *request = compilation->request;
    for (size_t i = 0; i < request->result_count; i++) {
        const Node *result = compilation->results[i].node;
        PlanBuffer *output = plan_add_buffer(
            compilation->plan, BUFFER_OUTPUT, i,
            request->outputs ? *request->outputs[i] : layout_dense(result->type, &result->shape));
        output->categories = compilation->results[i].categories;
        output->time = compilation->results[i].time;
    }
}

static bool arguments_fit(const Plan *plan, const Target *target)
{
    for (size_t i = 0; i < plan->launches.count; i++) {
        if ((int64_t)plan->launches.items[i]->arguments.count * 8 > target->parameter_bytes)
            return false;
    }
    return true;
}

static bool needs_host(const Compilation *compilation, const FusionGroups *groups)
{
    return groups->has_doubles && !compilation->target->has_double;
}

static bool emit_groups(const Compilation *compilation, const FusionGroups *groups, Nest *nests,
                        const Tiles *tiles)
{
    Plan *plan = compilation->plan;
    ProgramText programs[] = {{plan, compilation->target, {&plan->arena}},
                              {plan, compilation->request->host_target, {&plan->arena}}};
    bool is_complete = true;
    for (size_t i = 0, chains = 0; i < groups->count; i++) {
        const FusionGroup *group = &groups->items[i];
        Nest *nest = &nests[group->first_nest];
        bool is_on_host =
            needs_host(compilation, groups) && fusion_group_has_doubles(groups, group);
        ProgramText *program = &programs[is_on_host];
        /* A launch takes the number of the next program to be finished. */
        program_finish(&programs[!is_on_host]);
        size_t first = plan->launches.count;
        if (group->algorithm)
            emit_algorithm(program, group, nest);
        else if (!nest->is_in_tile)
            is_complete &= emit_nest(program, nest, compilation->ends_group);
        else if (!nest->earlier_in_tile)
            emit_tiles(program, &tiles->list.items[chains++]);
        bool is_plain = !group->algorithm && !nest->is_in_tile && nest->axis_count <= 2;
        for (; first < plan->launches.count; first++) {
            plan->launches.items[first]->is_plain = is_plain;
            plan->launches.items[first]->is_on_host = is_on_host;
        }
    }
    program_finish(&programs[0]);
    program_finish(&programs[1]);
    return is_complete;
}

/* Returns false if it has learnt that some loop must be stored, or some group divided, and so has
 * to start again. */
static bool make_launches(Compilation *compilation, Cost limit)
{
    Plan *plan = compilation->plan;
    plan->buffers.count = plan->programs.count = plan->launches.count = 0;
    plan->hazards.count = plan->deferred_errors.count = 0;
    plan->faults = plan->halt = plan->arrivals = NULL;
    add_outputs(compilation);
    FusionRules rules = {limit, compilation->target->fuse, compilation->ends_group};
    FusionGroups groups = fusion_groups_find(plan, compilation->request, compilation->results,
                                             &compilation->patches, rules);
    if (groups.count > MAX_GROUPS)
        source_span_fail(
            &plan->arena, (SourceSpan){0},
            "the formula is past the limit of %d kernels; write what repeats as a loop",
            MAX_GROUPS);

    /* Last first: a reduction's result is stored only if some later group reads it. */
    Nest *nests = ARENA_NEW(&plan->arena, Nest, groups.nest_count);
    for (size_t i = groups.count; i--;)
        nest_lower(&nests[groups.items[i].first_nest], &groups, i);
    if (nest_store_repeated_loops(&groups, nests))
        return false;
    Tiles tiles = needs_host(compilation, &groups)
                      ? (Tiles){.best_unrolling = {1}}
                      : tiles_find(&groups, nests, compilation->target, compilation->wanted);
    compilation->best = tiles.best_unrolling;
    if (compilation->request->outputs)
        nest_find_hazards(&groups, nests);
    return emit_groups(compilation, &groups, nests, &tiles);
}

static void check(void *state)
{
    Compilation *compilation = state;
    Plan *plan = compilation->plan;
    const Request *request = compilation->request;
    builder_start(compilation->builder, &plan->graph, &plan->arena, compilation->catalogue,
                  request);
    compilation->builder->target = compilation->target;
    compilation->builder->rounds_wanted = compilation->wanted.rounds;
    compilation->results = request->source
                               ? request->source(compilation->builder, request->source_state)
                               : check_formula(compilation->builder);
}

static void aim_at_pause(Compilation *compilation)
{
    Plan *plan = compilation->plan;
    const Pause *pause = &plan->graph.pause;
    Request *request = ARENA_NEW(&plan->arena, Request, 1);
    *request = *compilation->request;
    request->result_count = 0;
    request->outputs = NULL;
    compilation->request = request;
    compilation->results = ARENA_NEW(&plan->arena, Result, pause->nodes.count);
    for (size_t i = 0; i < pause->nodes.count; i++) {
        Node *node = pause->nodes.items[i];
        if (node && node->kind != NODE_NUMBER)
            compilation->results[request->result_count++].node = node;
    }
}

static void aim(void *state)
{
    Compilation *compilation = state;
    if (plan_pauses(compilation->plan))
        aim_at_pause(compilation);
    Plan *plan = compilation->plan;
    plan->output_count = compilation->request->result_count;
    plan->gives_pairs = ARENA_NEW(&plan->arena, bool, plan->output_count);
    for (size_t i = 0; i < plan->output_count; i++) {
        Node **result = &compilation->results[i].node;
        plan->gives_pairs[i] = node_is_complex(*result);
        if (plan->gives_pairs[i])
            *result = complex_interleaved(compilation->builder, *result);
    }
}

static clave_status check_and_aim(Compilation *compilation)
{
    Plan *plan = compilation->plan;
    *plan = (Plan){.is_fast_math = compilation->request->is_fast_math};
    TRY(arena_attempt(&plan->arena, check, compilation));
    return arena_attempt(&plan->arena, aim, compilation);
}

clave_status plan_check(Plan *plan, Builder *builder, Catalogue catalogue, const Request *request,
                        Result **results)
{
    Compilation compilation = {plan, catalogue, .request = request, builder};
    clave_status status = check_and_aim(&compilation);
    *results = compilation.results;
    return status;
}

static void compile(void *state)
{
    Compilation *compilation = state;
    Plan *plan = compilation->plan;
    Patches *patches = &compilation->patches;
    *patches = patches_find(plan, compilation->request, compilation->results);
    plan->has_patches = patches->list.count > 0;
    plan->effort = effort_find(&plan->graph, patches->needs.items, patches->needs.count);
    compilation->ends_group = ARENA_NEW(&plan->arena, bool, plan->graph.nodes.count);
    /* Only emitting shows how many strides and sizes a kernel takes, so guess and go down. */
    Cost limit = {MAX_KERNEL_WEIGHT, compilation->target->parameter_bytes / 8 - 8};
    for (; limit.leaves >= MIN_KERNEL_LEAVES; limit = (Cost){limit.weight / 2, limit.leaves / 2}) {
        while (!make_launches(compilation, limit))
            ;
        if (arguments_fit(plan, compilation->target))
            return;
    }
    source_span_fail(&plan->arena, (SourceSpan){0},
                     "the formula needs more kernel arguments than the device allows; split it up");
}

static clave_status compile_stage(Compilation *compilation)
{
    TRY(check_and_aim(compilation));
    return arena_attempt(&compilation->plan->arena, compile, compilation);
}

clave_status plan_compile(Plan *plan, Catalogue catalogue, const Target *target,
                          const Request *request)
{
    Builder builder;
    Compilation one = {plan, catalogue, target, request, &builder}, several = one;
    clave_status status = compile_stage(&one);
    /* One round of a loop shows how many should share a tile. */
    if (status == CLAVE_OK && one.best.rounds > 1) {
        plan_free(plan);
        several.wanted = one.best;
        status = compile_stage(&several);
    }
    if (status != CLAVE_OK)
        plan_free(plan);
    return status;
}
