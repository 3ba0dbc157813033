#include "compiler/partition/sizing.h"

#include "compiler/compile.h"
#include "compiler/partition/piece.h"
#include "core/integer.h"

/* Where pieces are long they start at round places, and so share aligned kernels. */
enum { STEPS_IN_A_PIECE = 8, STEPS_IN_A_SHARE = 64 };

enum { TAPERING_HALVINGS = 4 };

/* What rounding may add to even the smallest buffer. The grain leaves room for the larger ones'. */
enum { SPARE_BYTES_IN_A_BUFFER = 256 };

/* A stretch that needs more than the rest, as where `roll` wraps, is narrowed down by halves. More
 * halves of halves than this mean that the whole axis is like that. */
enum { MOST_HALVINGS = 1024 };

typedef struct Sizing {
    Partition *partition;
    Sweep *sweep;
    /* Of the last piece that was measured. */
    int64_t length, window_bytes, working_bytes;
    double work; /* its operations, and the bytes in and out */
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
        int64_t results = 0;
        for (size_t i = 0; i < plan.output_count; i++)
            results += plan_buffer_bytes(plan.buffers.items[i]);
        sizing->length = end - start;
        sizing->window_bytes = windows;
        sizing->working_bytes =
            plan_own_bytes(&plan) + results + SPARE_BYTES_IN_A_BUFFER * (int64_t)plan.buffers.count;
        sizing->work = effort_operations(&plan.effort) + (double)windows + (double)results;
        plan_free(&plan);
    }
    close_piece(partition, &piece, status);
    return windows + sizing->working_bytes;
}

/* Well inside the axis, a piece has halos on both sides. */
static int64_t measure_inside(Sizing *sizing, int64_t whole, int64_t length)
{
    int64_t start = (whole - length) / 3 / length * length;
    return measure(sizing, start, start + length);
}

/* 0 if none fits. */
static int64_t find_length(Sizing *sizing, int64_t whole)
{
    Partition *partition = sizing->partition;
    for (int64_t length = whole;;) {
        int64_t bytes = measure_inside(sizing, whole, length);
        if (bytes <= partition->grain.piece_bytes)
            return length;
        partition->smallest_bytes = lesser(partition->smallest_bytes, bytes);
        if (length == 1)
            return 0;
        double share = (double)partition->grain.piece_bytes / (double)bytes;
        length = greater(1, (int64_t)((double)length * (share < 0.9 ? share : 0.9)));
        length -= length % power_of_two_within(length / STEPS_IN_A_PIECE);
    }
}

static int64_t even_share(int64_t whole, int64_t count)
{
    int64_t length = divide_up(whole, count), step = power_of_two_within(length / STEPS_IN_A_SHARE);
    return greater(1, divide_up(length, step) * step);
}

/* Shortens pieces that fit, so that they can be shared out. Where each would do much of the work of
 * the whole, as for a wide halo, there are fewer. */
static int64_t find_shared_length(Sizing *sizing, int64_t whole, int64_t length)
{
    int64_t count = sizing->partition->grain.fewest_pieces;
    int64_t least = sizing->sweep->kind == SWEEP_PARTIAL ? 2 : 1;
    if (count > 1 && length < whole)
        return lesser(
            length,
            greater(least, even_share(whole, divide_up(divide_up(whole, length), count) * count)));
    for (count = lesser(count, whole / least); count > 1; count /= 2) {
        Sizing trial = *sizing;
        measure_inside(&trial, whole, even_share(whole, count));
        if (trial.work <= sizing->work * (count > 2 ? 2.0 / (double)count : 0.75))
            return even_share(whole, count);
    }
    return length;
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

/* Planning is slow, so a piece that looks like the last is taken to need as much. */
static int64_t find_bytes(Sizing *sizing, int64_t start, int64_t end)
{
    int64_t windows = note_windows(sizing, start, end);
    bool is_alike = end - start == sizing->length && windows == sizing->window_bytes;
    return is_alike ? windows + sizing->working_bytes : measure(sizing, start, end);
}

static bool add_pieces(Sizing *sizing, int64_t start, int64_t end, bool is_halved)
{
    Partition *partition = sizing->partition;
    int64_t bytes = find_bytes(sizing, start, end);
    if (bytes <= partition->grain.piece_bytes) {
        LIST_PUSH(&partition->whole.arena, sizing->sweep->starts, start);
        return true;
    }
    if (end - start == 1 || (is_halved && ++sizing->halvings > MOST_HALVINGS)) {
        partition->smallest_bytes = lesser(partition->smallest_bytes, bytes);
        return false;
    }
    int64_t middle = start + (end - start) / 2;
    return add_pieces(sizing, start, middle, true) && add_pieces(sizing, middle, end, true);
}

static bool find_starts(Partition *partition, Sweep *sweep, bool must_be_shared)
{
    Sizing sizing = {partition, sweep};
    int64_t whole = sweep->domain.rank ? sweep->domain.lengths[sweep->axis] : 1;
    int64_t length = find_length(&sizing, whole);
    /* Partial results of single rows would be no fewer than the rows. */
    if (length < (sweep->kind == SWEEP_PARTIAL ? 2 : 1))
        return false;
    length = find_shared_length(&sizing, whole, length);
    if (must_be_shared && (length == whole || whole < partition->grain.fewest_pieces))
        return false;
    sweep->starts.count = 0;
    int tapers = partition->grain.tapers && length < whole ? TAPERING_HALVINGS : 0;
    for (int64_t start = 0; start < whole; start += length) {
        if (tapers && whole - start < 2 * length && length > 1) {
            length -= length / 2;
            tapers--;
        }
        if (!add_pieces(&sizing, start, lesser(whole, start + length), false))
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

static bool find_axis(Partition *partition, Sweep *sweep, int64_t axes, bool must_be_shared)
{
    for (sweep->axis = 0; sweep->axis < greater(1, sweep->domain.rank); sweep->axis++) {
        if (axes >> sweep->axis & 1 && find_starts(partition, sweep, must_be_shared))
            return true;
    }
    return false;
}

bool sweep_add(Partition *partition, Sweep *sweep, int64_t axes)
{
    sweep->number = partition->sweeps.count;
    bool has_choice = partition->grain.fewest_pieces > 1 && sweep->domain.rank > 1;
    if (!(has_choice && find_axis(partition, sweep, axes, true)) &&
        !find_axis(partition, sweep, axes, false))
        return false;
    Arena *arena = &partition->whole.arena;
    Stocking stocking = {partition, sweep, piece_of(partition, sweep, 0)};
    clave_status status = piece_open(&stocking.piece);
    if (status == CLAVE_OK)
        status = arena_attempt(arena, add_stores, &stocking);
    close_piece(partition, &stocking.piece, status);
    LIST_PUSH(arena, partition->sweeps, sweep);
    partition->smallest_bytes = INT64_MAX;
    return true;
}
