#include "compiler/partition/partition.h"

#include "compiler/compile.h"
#include "compiler/ir/algorithm.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "compiler/partition/sizing.h"
#include "core/integer.h"

enum { CHUNK_BYTES_FOR_EACH_FEW = 128, FEWS_IN_A_SHARE = 8, ALL_AXES = (1 << CLAVE_MAX_RANK) - 1 };

enum { TABLES_IN_A_CHUNK = 4, COPIES_WITH_SCRATCH = 4 };

typedef LIST(Node *) Nodes;

static void find_stand_ins(Partition *partition, Node *const *nodes, size_t count);

/* ---- Stand-ins ------------------------------------------------------------------------------- */

static StandIn stand_in_for(const Partition *partition, const Node *node)
{
    return node->id < partition->stand_ins.count ? partition->stand_ins.items[node->id]
                                                 : (StandIn){0};
}

static void set_stand_in(Partition *partition, const Node *node, Node *stand_in)
{
    while (partition->stand_ins.count <= node->id)
        LIST_PUSH(&partition->whole.arena, partition->stand_ins, (StandIn){0});
    partition->stand_ins.items[node->id] = (StandIn){stand_in, partition->phases.count};
}

const Node *partition_resolve(const Partition *partition, const Node *node, size_t phase)
{
    StandIn next = stand_in_for(partition, node);
    bool has_next = next.node && next.node != node && next.first_phase <= phase;
    return has_next ? partition_resolve(partition, next.node, phase) : node;
}

void partition_fail_too_deep(Arena *arena)
{
    source_span_fail(
        arena, (SourceSpan){0},
        "the formula does not fit the device, and is too deep to be run in chunks: the "
        "limit is %d operations in a chain",
        DEEPEST_CUT);
}

bool partition_lacks_room(const Partition *partition, int64_t count, int64_t bytes_for_each)
{
    return partition->grain.is_roomiest && saturated_product(count, bytes_for_each) >
                                               partition->grain.chunk_bytes / TABLES_IN_A_CHUNK;
}

bool partition_lacks_room_for(const Partition *partition, const Node *table)
{
    return partition_lacks_room(partition, shape_row_length(&table->shape),
                                COPIES_WITH_SCRATCH * type_info[table->type].size);
}

/* ---- What needs all of an axis --------------------------------------------------------------- */

const Combination *node_combination(const Node *node)
{
    bool has_room_for_chunks = node->shape.rank < CLAVE_MAX_RANK;
    for (size_t i = 1; i < node->operand_count; i++) {
        if (!shape_equal(&node->operands[i]->shape, &node->operands[0]->shape))
            return NULL;
    }
    return !has_room_for_chunks ? NULL
           : node->reducer      ? node->reducer->combination
                                : node->algorithm->combination;
}

static int64_t combined_axes(const Node *node)
{
    return node->reducer ? node->axes : INT64_C(1) << (node->operands[0]->shape.rank - 1);
}

/* Chunks run across the first axis, so a reduction along that is in all of them. */
static bool spans_chunks(const Partition *partition, const Node *node)
{
    if (node->kind == NODE_STORED)
        return node->variant;
    if (!node->reducer &&
        !(node->algorithm && (node->algorithm->combination || node->algorithm->divide)))
        return false;
    if (node->algorithm && node->algorithm->least_elements)
        return node->algorithm->least_elements(node) > partition->few_elements;
    const Shape *domain = &node->operands[0]->shape;
    int64_t combined = 1, rows = 1;
    for (int64_t axis = 0; axis < domain->rank; axis++) {
        if (combined_axes(node) >> axis & 1)
            combined *= domain->lengths[axis];
        else if (combined == 1)
            rows *= domain->lengths[axis];
    }
    return combined > partition->few_elements ||
           (rows == 1 && combined > 1 && node_combination(node));
}

/* Whether even one element of a view could come from anywhere in more than a chunk can hold. */
static bool reaches_too_far(const Partition *partition, const Node *node)
{
    if (node->kind != NODE_VIEW || node->operand_count == 1 || shape_size(&node->shape) == 0)
        return false;
    Box one = {node->shape};
    for (int64_t axis = 0; axis < one.shape.rank; axis++)
        one = box_along(one, axis, one.shape.lengths[axis] / 2, one.shape.lengths[axis] / 2 + 1);
    Box source = box_in_source(node, &one);
    return partition_lacks_room(partition, shape_size(&source.shape), type_info[node->type].size);
}

typedef struct Visit {
    int64_t largest;      /* the most elements in anything that it is made from; 0 until visited */
    bool waits;           /* for a stand-in, of its own or further down */
    int64_t largest_held; /* as `largest`, of those that take memory */
    bool follows_round;   /* of a loop inside a kernel, so that no phase can have it alone */
    bool jumps;           /* so that neighbours may come from far apart, as where `roll` wraps */
} Visit;

typedef struct Search {
    Partition *partition;
    Visit *visits; /* by node id */
    Nodes ready;   /* that need a stand-in, and wait for no other */
    Nodes stored;  /* that each chunk would compute into a buffer, or could not narrow down */
} Search;

static Visit visit(Search *search, const Node *given, size_t depth)
{
    Partition *partition = search->partition;
    Arena *arena = &partition->whole.arena;
    Node *node = (Node *)partition_resolve(partition, given, partition->phases.count);
    if (search->visits[node->id].largest)
        return search->visits[node->id];
    if (depth > DEEPEST_CUT)
        partition_fail_too_deep(arena);
    Visit own = {max_i64(1, shape_size(&node->shape))};
    if (node->kind == NODE_INPUT || node->kind == NODE_TABLE || node_needs_buffer(node))
        own.largest_held = own.largest;
    own.follows_round =
        node->kind == NODE_ROUND || node->kind == NODE_CARRIED || node->changes_in_kernel;
    own.jumps = node->kind == NODE_VIEW && node->operand_count > 1;
    bool gathers = false;
    for (size_t i = 0; node->kind != NODE_NUMBER && i < node->operand_count; i++) {
        Visit below = visit(search, node->operands[i], depth + 1);
        own = (Visit){max_i64(own.largest, below.largest), own.waits || below.waits,
                      max_i64(own.largest_held, below.largest_held),
                      own.follows_round || (below.follows_round && node->kind != NODE_LOOP),
                      own.jumps || (below.jumps && !node_needs_buffer(node))};
        if (node->algorithm && below.jumps && !below.follows_round &&
            below.largest_held > partition->few_elements)
            LIST_PUSH(arena, search->stored, node->operands[i]);
        gathers |= i == 0 && below.largest_held > partition->few_elements;
    }
    gathers = gathers && !own.follows_round && reaches_too_far(partition, node);
    bool is_large = own.largest > partition->few_elements;
    if (is_large && node_needs_buffer(node) && depth > 0)
        LIST_PUSH(arena, search->stored, node);
    if (is_large && !own.waits && !stand_in_for(partition, node).node &&
        (gathers || spans_chunks(partition, node))) {
        LIST_PUSH(arena, search->ready, node);
        own.waits = true;
    }
    return search->visits[node->id] = own;
}

static Search search_from(Partition *partition, Node *const *nodes, size_t count)
{
    Search search = {partition,
                     ARENA_NEW(&partition->whole.arena, Visit, partition->whole.graph.nodes.count)};
    for (size_t i = 0; i < count; i++)
        visit(&search, nodes[i], 0);
    return search;
}

/* ---- Phases ---------------------------------------------------------------------------------- */

static Phase *new_phase(Partition *partition, PhaseKind kind, const Shape *domain,
                        Node *const *nodes, size_t count)
{
    Phase *phase = ARENA_NEW(&partition->whole.arena, Phase, 1);
    *phase = (Phase){kind, *domain};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(&partition->whole.arena, phase->nodes, nodes[i]);
    return phase;
}

static _Noreturn void refuse(Partition *partition, const Node *node)
{
    Arena *arena = &partition->whole.arena;
    error_format("%s", node->span.source ? source_span_quote(arena, node->span) : "");
    arena_abandon(arena, CLAVE_ERROR_MEMORY);
}

/* If the chunks are too large, what they would compute on the way gets phases of its own first. */
static void insist_on(Partition *partition, Phase *phase)
{
    while (!phase_add(partition, phase, ALL_AXES)) {
        Node *first = phase->nodes.items[0];
        Nodes stored = phase->kind == PHASE_PACKED
                           ? search_from(partition, first->operands[0]->operands, 2).stored
                           : search_from(partition, phase->nodes.items, phase->nodes.count).stored;
        if (stored.count == 0)
            refuse(partition, first);
        Node *node = stored.items[stored.count - 1], *store = node;
        partition_store(partition, &store, 1);
        set_stand_in(partition, node, store);
    }
}

const Phase *partition_store(Partition *partition, Node **nodes, size_t count)
{
    find_stand_ins(partition, nodes, count);
    Phase *phase = new_phase(partition, PHASE_PLACED, &nodes[0]->shape, nodes, count);
    insist_on(partition, phase);
    for (size_t i = 0; i < count; i++)
        nodes[i] = phase->stores.items[i];
    return phase;
}

/* Partial results as long as the whole gain nothing where that is itself too long. */
static bool is_combined(const Partition *partition, const Node *node)
{
    return (node->reducer || node->algorithm) && node_combination(node) &&
           !(node->algorithm && node->algorithm->divide &&
             partition_lacks_room_for(partition, node));
}

static bool share_a_phase(const Partition *partition, const Node *a, const Node *b)
{
    return is_combined(partition, b) && combined_axes(a) == combined_axes(b) &&
           shape_equal(&a->operands[0]->shape, &b->operands[0]->shape);
}

static void combine(Partition *partition, const Nodes *ready)
{
    Builder *builder = &partition->builder;
    const Node *first = ready->items[0];
    Phase *phase = new_phase(partition, PHASE_PARTIAL, &first->operands[0]->shape, NULL, 0);
    for (size_t i = 0; i < ready->count; i++) {
        if (share_a_phase(partition, first, ready->items[i]))
            LIST_PUSH(builder->arena, phase->nodes, ready->items[i]);
    }
    bool fits = phase_add(partition, phase, combined_axes(first));
    Node *const *stores = phase->stores.items;
    for (size_t i = 0; i < phase->nodes.count; i++) {
        Node *node = phase->nodes.items[i];
        const Combination *combination = node_combination(node);
        builder->span = node->span;
        set_stand_in(partition, node, fits ? combination->merge(builder, node, stores) : node);
        if (fits)
            stores += combination->partial_count;
    }
}

/* An earlier phase finds where each element comes from, and the host then gathers a chunk's. */
static Node *gather_on_host(Partition *partition, const Node *view)
{
    Builder *builder = &partition->builder;
    Node *source = (Node *)partition_resolve(partition, view->operands[0], partition->phases.count);
    if (source->kind != NODE_INPUT || source->variant != FILLED_AS_IT_LIES) {
        const Node *computed = source;
        partition_store(partition, &source, 1);
        if (computed->kind != NODE_INPUT)
            set_stand_in(partition, computed, source);
    }
    Node *operands[CLAVE_MAX_RANK + 1] = {builder_positions(builder, &source->shape)};
    for (size_t i = 1; i < view->operand_count; i++)
        operands[i] = view->operands[i];
    Node *positions =
        builder_view(builder, operands, view->operand_count, &view->shape, *view->mapping);
    partition_store(partition, &positions, 1);
    return builder_add(builder, (Node){NODE_INPUT, view->type, view->shape, .settings = source,
                                       .input = positions->input, .variant = FILLED_BY_GATHERING});
}

static Node *stand_in_of(Partition *partition, Node *node)
{
    if (node->kind == NODE_VIEW)
        return gather_on_host(partition, node);
    if (node->kind != NODE_STORED)
        return node->algorithm && node->algorithm->divide ? node->algorithm->divide(partition, node)
                                                          : node;
    Node *store = node->operands[0];
    partition_store(partition, &store, 1);
    return store;
}

static void find_stand_ins(Partition *partition, Node *const *nodes, size_t count)
{
    for (Nodes ready; (ready = search_from(partition, nodes, count).ready).count;) {
        Node *node = ready.items[0];
        partition->builder.span = node->span;
        if (is_combined(partition, node))
            combine(partition, &ready);
        else
            set_stand_in(partition, node, stand_in_of(partition, node));
    }
}

/* ---- Results --------------------------------------------------------------------------------- */

/* A stage that selects has the count as its first result, and the values as its second. */
static size_t add_selection(Partition *partition)
{
    Result *results = partition->results;
    if (!partition->whole.graph.pause.has_size || partition->whole.output_count == 0 ||
        results[0].node->kind != NODE_BYPRODUCT)
        return 0;
    const Node *selection = results[0].node->operands[0];
    Phase *phase = new_phase(partition, PHASE_PACKED, &selection->operands[0]->shape,
                             (Node *[]){results[0].node, results[1].node}, 2);
    find_stand_ins(partition, selection->operands, selection->operand_count);
    insist_on(partition, phase);
    for (size_t i = 0; i < 2; i++)
        results[i].node = phase->stores.items[i];
    return 2;
}

static void add_results(Partition *partition, Result *results, size_t count)
{
    Arena *arena = &partition->whole.arena;
    Nodes pending = {0};
    bool *is_done = ARENA_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        is_done[i] = shape_size(&results[i].node->shape) == 0;
        if (!is_done[i])
            LIST_PUSH(arena, pending, results[i].node);
    }
    find_stand_ins(partition, pending.items, pending.count);
    for (size_t first = 0; first < count; first++) {
        Shape shape = results[first].node->shape;
        Nodes alike = {0};
        for (size_t i = first; !is_done[first] && i < count; i++) {
            if (shape_equal(&results[i].node->shape, &shape))
                LIST_PUSH(arena, alike, results[i].node);
        }
        if (alike.count)
            partition_store(partition, alike.items, alike.count);
        for (size_t i = first, next = 0; next < alike.count; i++) {
            if (!shape_equal(&results[i].node->shape, &shape))
                continue;
            results[i].node = alike.items[next++];
            is_done[i] = true;
        }
    }
}

static int64_t count_largest(const Graph *graph)
{
    int64_t largest = 0;
    for (size_t id = 0; id < graph->nodes.count; id++)
        largest = max_i64(largest, shape_size(&graph->nodes.items[id]->shape));
    return largest;
}

static int64_t count_few(const Partition *partition)
{
    int64_t few = partition->grain.chunk_bytes / CHUNK_BYTES_FOR_EACH_FEW;
    if (partition->grain.fewest_chunks > 1)
        few = min_i64(few, partition->largest_elements / partition->grain.fewest_chunks /
                               FEWS_IN_A_SHARE);
    return max_i64(16, few);
}

static void divide(void *state)
{
    Partition *partition = state;
    partition->largest_elements = count_largest(&partition->whole.graph);
    partition->few_elements = count_few(partition);
    size_t done = add_selection(partition);
    add_results(partition, partition->results + done, partition->whole.output_count - done);
}

clave_status partition_make(Partition *partition, Catalogue catalogue, const Target *target,
                            const Request *request, Grain grain)
{
    *partition = (Partition){.catalogue = catalogue,
                             .target = target,
                             .grain = grain,
                             .interruption = request->interruption,
                             .host_target = request->host_target,
                             .first_store = request->input_count + request->intermediate_count,
                             .smallest_bytes = INT64_MAX};
    TRY(plan_check(&partition->whole, &partition->builder, catalogue, request,
                   &partition->results));
    return arena_attempt(&partition->whole.arena, divide, partition);
}

void partition_free(Partition *partition)
{
    plan_free(&partition->whole);
}
