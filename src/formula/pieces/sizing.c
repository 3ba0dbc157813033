#include "formula/pieces/sizing.h"

#include "base/integer.h"
#include "formula/pieces/piece.h"

/* Where pieces are long they start at round places, and so share aligned kernels. */
enum { STEPS_IN_A_PIECE = 8 };

/* A stretch that needs more than the rest, as where `roll` wraps, is narrowed down by halves. More
 * such halvings than this mean that the whole axis is like that. */
enum { MOST_HALVINGS = 1024 };

typedef struct Sizing {
    Partition *partition;
    Sweep *sweep;
    int64_t working_bytes; /* of the longest piece, beside its windows */
    size_t halvings;
} Sizing;

static void close_piece(Partition *partition, Piece *piece, clave_status status)
{
    piece_close(piece);
    if (status != CLAVE_OK)
        arena_abandon(&partition->whole.arena, status);
}

static int64_t measure(Sizing *sizing, int64_t start, int64_t end)
{
    Partition *partition = sizing->partition;
    Piece piece = {partition, sizing->sweep, sweep_box(sizing->sweep, start, end)};
    Plan plan;
    clave_status status = piece_open(&piece);
    if (status == CLAVE_OK)
        status = plan_compile(&plan, partition->catalogue, partition->target, &piece.request);
    int64_t windows = piece_window_bytes(&piece);
    if (status == CLAVE_OK) {
        sizing->working_bytes = plan_own_bytes(&plan);
        for (size_t i = 0; i < plan.output_count; i++)
            sizing->working_bytes += plan_buffer_bytes(plan.buffers.items[i]);
        plan_free(&plan);
    }
    close_piece(partition, &piece, status);
    return windows + sizing->working_bytes;
}

/* Of a piece well inside the axis, which has halos on both sides. 0 if none fits. */
static int64_t find_length(Sizing *sizing, int64_t whole)
{
    Partition *partition = sizing->partition;
    for (int64_t length = whole;;) {
        int64_t start = (whole - length) / 3 / length * length;
        int64_t bytes = measure(sizing, start, start + length);
        if (bytes <= partition->piece_bytes)
            return length;
        partition->smallest_bytes = lesser(partition->smallest_bytes, bytes);
        if (length == 1)
            return 0;
        double share = (double)partition->piece_bytes / (double)bytes;
        length = greater(1, (int64_t)((double)length * (share < 0.9 ? share : 0.9)));
        length -= length % power_of_two_within(length / STEPS_IN_A_PIECE);
    }
}

static int64_t note_windows(const Sizing *sizing, int64_t start, int64_t end)
{
    Partition *partition = sizing->partition;
    Piece piece = {partition, sizing->sweep, sweep_box(sizing->sweep, start, end)};
    clave_status status = piece_open(&piece);
    for (size_t i = 0; i < piece.windows.count; i++) {
        const Node *input = piece.windows.items[i].input;
        if ((size_t)input->input >= partition->first_store)
            partition->stores.items[(size_t)input->input - partition->first_store].last_sweep =
                sizing->sweep->number;
    }
    int64_t bytes = piece_window_bytes(&piece);
    close_piece(partition, &piece, status);
    return bytes;
}

static bool add_pieces(Sizing *sizing, int64_t start, int64_t end)
{
    Partition *partition = sizing->partition;
    if (note_windows(sizing, start, end) + sizing->working_bytes <= partition->piece_bytes) {
        LIST_PUSH(&partition->whole.arena, sizing->sweep->starts, start);
        return true;
    }
    if (end - start == 1 || ++sizing->halvings > MOST_HALVINGS) {
        partition->smallest_bytes = lesser(partition->smallest_bytes, measure(sizing, start, end));
        return false;
    }
    int64_t middle = start + (end - start) / 2;
    return add_pieces(sizing, start, middle) && add_pieces(sizing, middle, end);
}

static bool find_starts(Partition *partition, Sweep *sweep)
{
    Sizing sizing = {partition, sweep};
    int64_t whole = sweep->domain.rank ? sweep->domain.lengths[sweep->axis] : 1;
    int64_t length = find_length(&sizing, whole);
    /* Partial results of single rows would be no fewer than the rows. */
    if (length < (sweep->kind == SWEEP_PARTIAL ? 2 : 1))
        return false;
    sweep->starts.count = 0;
    for (int64_t start = 0; start < whole; start += length) {
        if (!add_pieces(&sizing, start, lesser(whole, start + length)))
            return false;
    }
    LIST_PUSH(&partition->whole.arena, sweep->starts, whole);
    return true;
}

static Shape store_shape(const Sweep *sweep, size_t index, const Shape *of_piece)
{
    if (sweep_places(sweep, index))
        return sweep->domain;
    Shape shape = {of_piece->rank + 1, {(int64_t)sweep_piece_count(sweep)}};
    for (int64_t axis = 0; axis < of_piece->rank; axis++)
        shape.lengths[axis + 1] = of_piece->lengths[axis];
    return shape;
}

typedef struct Stocking {
    Partition *partition;
    Sweep *sweep;
    Piece piece;
} Stocking;

static void add_stores(void *state)
{
    Stocking *stocking = state;
    Partition *partition = stocking->partition;
    Graph *graph = &partition->whole.graph;
    for (size_t i = 0; i < stocking->piece.request.result_count; i++) {
        const Node *result = stocking->piece.results[i].node;
        Node *store = graph_add(
            graph, (Node){NODE_INPUT, result->type, store_shape(stocking->sweep, i, &result->shape),
                          .input = (int64_t)(partition->first_store + partition->stores.count)});
        LIST_PUSH(graph->arena, partition->stores, (Store){store, SIZE_MAX});
        LIST_PUSH(graph->arena, stocking->sweep->stores, store);
    }
}

bool sweep_add(Partition *partition, Sweep *sweep, int64_t axes)
{
    bool fits = false;
    sweep->number = partition->sweeps.count;
    for (int64_t axis = 0; !fits && axis < greater(1, sweep->domain.rank); axis++) {
        sweep->axis = axis;
        fits = axes >> axis & 1 && find_starts(partition, sweep);
    }
    if (!fits)
        return false;
    Arena *arena = &partition->whole.arena;
    Stocking stocking = {
        partition, sweep, {partition, sweep, sweep_box(sweep, 0, sweep->starts.items[1])}};
    clave_status status = piece_open(&stocking.piece);
    if (status == CLAVE_OK)
        status = arena_attempt(arena, add_stores, &stocking);
    close_piece(partition, &stocking.piece, status);
    LIST_PUSH(arena, partition->sweeps, sweep);
    partition->smallest_bytes = INT64_MAX;
    return true;
}
