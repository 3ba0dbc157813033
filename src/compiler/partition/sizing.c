#include "compiler/partition/sizing.h"

#include "compiler/compile.h"
#include "compiler/partition/chunk.h"
#include "core/integer.h"

/* Where chunks are long they start at round places, and so share aligned kernels. */
enum { STEPS_IN_A_CHUNK = 8, STEPS_IN_A_SHARE = 64 };

enum { TAPERING_HALVINGS = 4 };

/* What rounding may add to even the smallest buffer. The grain leaves room for the larger ones'. */
enum { SPARE_BYTES_IN_A_BUFFER = 256 };

/* A stretch that needs more than the rest, as where `roll` wraps, is narrowed down by halves. More
 * halves of halves than this mean that the whole axis is like that. */
enum { MAX_HALVINGS = 1024 };

typedef struct Sizing {
    Partition *partition;
    Phase *phase;
    /* Of the last chunk that was measured. */
    int64_t length, window_bytes, working_bytes;
    double work; /* its operations, and the bytes in and out */
    size_t halvings;
} Sizing;

static void close_chunk(Partition *partition, Chunk *chunk, clave_status status)
{
    chunk_close(chunk);
    if (status != CLAVE_OK)
        arena_abandon(&partition->whole.arena, status);
}

static int64_t measure(Sizing *sizing, int64_t start, int64_t end)
{
    Partition *partition = sizing->partition;
    Chunk chunk = {partition, sizing->phase, phase_box(sizing->phase, start, end)};
    Plan plan;
    clave_status status = chunk_open(&chunk);
    if (status == CLAVE_OK)
        status = plan_compile(&plan, partition->catalogue, partition->target, &chunk.request);
    int64_t windows = chunk_window_bytes(&chunk);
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
    close_chunk(partition, &chunk, status);
    return windows + sizing->working_bytes;
}

/* Well inside the axis, a chunk has halos on both sides. */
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
        if (bytes <= partition->grain.chunk_bytes)
            return length;
        partition->smallest_bytes = min_i64(partition->smallest_bytes, bytes);
        if (length == 1)
            return 0;
        double share = (double)partition->grain.chunk_bytes / (double)bytes;
        length = max_i64(1, (int64_t)((double)length * (share < 0.9 ? share : 0.9)));
        length -= length % power_of_two_within(length / STEPS_IN_A_CHUNK);
    }
}

static int64_t even_share(int64_t whole, int64_t count)
{
    int64_t length = divide_up(whole, count), step = power_of_two_within(length / STEPS_IN_A_SHARE);
    return max_i64(1, divide_up(length, step) * step);
}

/* Shortens chunks that fit, so that they can be shared out. Where each would do much of the work of
 * the whole, as for a wide halo, there are fewer. */
static int64_t find_shared_length(Sizing *sizing, int64_t whole, int64_t length)
{
    int64_t count = sizing->partition->grain.fewest_chunks;
    int64_t least = sizing->phase->kind == PHASE_PARTIAL ? 2 : 1;
    if (count > 1 && length < whole)
        return min_i64(
            length,
            max_i64(least, even_share(whole, divide_up(divide_up(whole, length), count) * count)));
    for (count = min_i64(count, whole / least); count > 1; count /= 2) {
        Sizing trial = *sizing;
        measure_inside(&trial, whole, even_share(whole, count));
        if (trial.work <= sizing->work * (count > 2 ? 2.0 / (double)count : 0.75))
            return even_share(whole, count);
    }
    return length;
}

static void note_read(const Sizing *sizing, const Node *input)
{
    Partition *partition = sizing->partition;
    if ((size_t)input->input >= partition->first_store)
        partition->stores.items[(size_t)input->input - partition->first_store].last_phase =
            sizing->phase->number;
}

static int64_t note_windows(const Sizing *sizing, int64_t start, int64_t end)
{
    Partition *partition = sizing->partition;
    Chunk chunk = {partition, sizing->phase, phase_box(sizing->phase, start, end)};
    clave_status status = chunk_open(&chunk);
    for (size_t i = 0; i < chunk.windows.count; i++) {
        const Node *input = chunk.windows.items[i].input;
        note_read(sizing, input);
        if (input->variant == FILLED_BY_GATHERING)
            note_read(sizing, input->settings);
    }
    int64_t bytes = chunk_window_bytes(&chunk);
    close_chunk(partition, &chunk, status);
    return bytes;
}

/* Planning is slow, so a chunk that looks like the last is taken to need as much. */
static int64_t find_bytes(Sizing *sizing, int64_t start, int64_t end)
{
    int64_t windows = note_windows(sizing, start, end);
    bool is_alike = end - start == sizing->length && windows == sizing->window_bytes;
    return is_alike ? windows + sizing->working_bytes : measure(sizing, start, end);
}

static bool add_chunks(Sizing *sizing, int64_t start, int64_t end, bool is_halved)
{
    Partition *partition = sizing->partition;
    int64_t bytes = find_bytes(sizing, start, end);
    if (bytes <= partition->grain.chunk_bytes) {
        LIST_PUSH(&partition->whole.arena, sizing->phase->starts, start);
        return true;
    }
    if (end - start == 1 || (is_halved && ++sizing->halvings > MAX_HALVINGS)) {
        partition->smallest_bytes = min_i64(partition->smallest_bytes, bytes);
        return false;
    }
    int64_t middle = start + (end - start) / 2;
    return add_chunks(sizing, start, middle, true) && add_chunks(sizing, middle, end, true);
}

static bool find_starts(Partition *partition, Phase *phase, bool must_be_shared)
{
    Sizing sizing = {partition, phase};
    int64_t whole = phase->domain.rank ? phase->domain.lengths[phase->axis] : 1;
    int64_t length = find_length(&sizing, whole);
    /* Partial results of single rows would be no fewer than the rows. */
    if (length < (phase->kind == PHASE_PARTIAL ? 2 : 1))
        return false;
    length = find_shared_length(&sizing, whole, length);
    if (must_be_shared && (length == whole || whole < partition->grain.fewest_chunks))
        return false;
    phase->starts.count = 0;
    int tapers = partition->grain.tapers && length < whole ? TAPERING_HALVINGS : 0;
    for (int64_t start = 0; start < whole; start += length) {
        if (tapers && whole - start < 2 * length && length > 1) {
            length -= length / 2;
            tapers--;
        }
        if (!add_chunks(&sizing, start, min_i64(whole, start + length), false))
            return false;
    }
    LIST_PUSH(&partition->whole.arena, phase->starts, whole);
    return true;
}

static Shape store_shape(const Phase *phase, size_t index, const Shape *of_chunk)
{
    if (phase_places(phase, index))
        return phase->domain;
    Shape shape = {of_chunk->rank + 1, {(int64_t)phase_chunk_count(phase)}};
    for (int64_t axis = 0; axis < of_chunk->rank; axis++)
        shape.lengths[axis + 1] = of_chunk->lengths[axis];
    return shape;
}

typedef struct Stocking {
    Partition *partition;
    Phase *phase;
    Chunk chunk;
} Stocking;

static void add_stores(void *state)
{
    Stocking *stocking = state;
    Partition *partition = stocking->partition;
    Builder *builder = &partition->builder;
    for (size_t i = 0; i < stocking->chunk.request.result_count; i++) {
        const Node *result = stocking->chunk.results[i].node;
        Node *store = builder_add(
            builder,
            (Node){NODE_INPUT, result->type, store_shape(stocking->phase, i, &result->shape),
                   .input = (int64_t)(partition->first_store + partition->stores.count)});
        LIST_PUSH(builder->arena, partition->stores, (Store){store, SIZE_MAX});
        LIST_PUSH(builder->arena, stocking->phase->stores, store);
    }
}

static bool find_axis(Partition *partition, Phase *phase, int64_t axes, bool must_be_shared)
{
    for (phase->axis = 0; phase->axis < max_i64(1, phase->domain.rank); phase->axis++) {
        if (axes >> phase->axis & 1 && find_starts(partition, phase, must_be_shared))
            return true;
    }
    return false;
}

bool phase_add(Partition *partition, Phase *phase, int64_t axes)
{
    phase->number = partition->phases.count;
    bool has_choice = partition->grain.fewest_chunks > 1 && phase->domain.rank > 1;
    if (!(has_choice && find_axis(partition, phase, axes, true)) &&
        !find_axis(partition, phase, axes, false))
        return false;
    Arena *arena = &partition->whole.arena;
    Stocking stocking = {partition, phase, chunk_of(partition, phase, 0)};
    clave_status status = chunk_open(&stocking.chunk);
    if (status == CLAVE_OK)
        status = arena_attempt(arena, add_stores, &stocking);
    close_chunk(partition, &stocking.chunk, status);
    LIST_PUSH(arena, partition->phases, phase);
    partition->smallest_bytes = INT64_MAX;
    return true;
}
