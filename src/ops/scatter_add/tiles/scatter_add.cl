/* Groups add their parts to one table. The file before this one defines a kind of cell: what it
 * has, accumulator_of(a value) and store_cell.
 *
 * Atomics on one cell take turns. So a group has NEAR_CELLS in local memory, which it hands over
 * when it is done. They form lines of 2^copy_bits copies, among which neighbouring work-items
 * spread. Unless ALL_ARE_NEAR, a line stands for the first cell to ask, of those that map to it.
 * That is most likely a common one. */
#include "ops/scatter_add/places.cl"
#include "ops/scatter_add/tiles/atomics.cl"

/* The arrays of NEAR_CELLS words that lie in local memory. */
#define LOW_WORDS 0
#define HIGH_WORDS (2 * NEAR_CELLS)
#define PEAKS (4 * HAS_SUMS * NEAR_CELLS)
#define OWNERS (PEAKS + HAS_PEAKS * NEAR_CELLS)
#define NEAR_WORDS (OWNERS + !ALL_ARE_NEAR * NEAR_CELLS)

#define LINE_BITS (31 - clz(NEAR_CELLS) - (int)copy_bits)
/* Such cells need a second round only where the first met a peak. */
#define HAS_EXCEPTIONS (HAS_SUMS && HAS_PEAKS)

KERNEL(GROUP) void prepare(HOOKS, SHARED)
{
    EACH_TASK (cell, cells) {
        if (HAS_SUMS)
            sums[cell] = 0;
        if (HAS_PEAKS)
            peaks[cell] = 0;
#if ROUNDS == 2 && !HAS_EXCEPTIONS
        peaks[(size_t)cells + cell] = 0;
#endif
    }
#if HAS_EXCEPTIONS
    local uint note;
    const int id = get_local_id(0), round = 0;
    const bool is_first = get_group_id(0) == 0;
    if (id == 0)
        note = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int sample = id; is_first && sample < SAMPLES; sample += GROUP)
        atomic_max(&note, note_of_sample(HOOKED, TABLED, sample));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (Index i = id; is_first && i < 2 + (length - 1) / part_length; i += GROUP)
        notes[i] = i ? 0 : note;
#endif
}

/* All work-items call this together. Those with nothing to add give the place `cells`. */
INLINE void add_far(TABLE, Place place, Accumulator accumulator)
{
    const size_t first = round ? cells : 0;
    if (HAS_SUMS)
        add_to_sum(sums + first, place, cells, accumulator, CARRY);
    if (!HAS_PEAKS || place == cells || !accumulator.peak)
        return;
    const uint before = atomic_max(peaks + first + place, accumulator.peak);
    /* Few cells need a second round, so whoever finds out clears that cell. */
    if (HAS_EXCEPTIONS && !before)
        sums[(size_t)cells + place] = 0;
}

/* Mixes the upper bits of a place into the lower, and is its own inverse. */
INLINE Place scramble(TABLE, Place place)
{
    return place ^ ((uint)(place >> LINE_BITS) * 0x9E3779B1u >> (32 - LINE_BITS));
}

/* False if the cell's line stands for another. */
INLINE bool add_near(TABLE, local uint *near, Place place, Accumulator accumulator)
{
#if ALL_ARE_NEAR
    const uint line = place;
#else
    const uint line = scramble(TABLED, place) & ((1 << LINE_BITS) - 1);
    const uint own = (place >> LINE_BITS) + 1;
    /* An owner never changes, so a warp may look before it asks. */
    uint owner = INLINE_PTX ? ((volatile local uint *)near)[OWNERS + line] : 0;
    if (!owner)
        owner = atomic_cmpxchg(near + OWNERS + line, 0, own);
    if (owner && owner != own)
        return false;
#endif
    local uint *cell = near + (line << copy_bits | (get_local_id(0) & ((1 << copy_bits) - 1)));
    if (HAS_SUMS) {
        const bool has_wrapped = add_to_local_word(cell + LOW_WORDS, NEAR_CELLS, accumulator.low);
        add_to_local_word(cell + HIGH_WORDS, NEAR_CELLS,
                          accumulator.high + (has_wrapped ? CARRY : 0));
    }
    if (HAS_PEAKS && accumulator.peak)
        atomic_max(cell + PEAKS, accumulator.peak);
    return true;
}

/* A warp calls this together. Returns whether it met a peak. */
INLINE bool add_value(TABLE, local uint *near, Place place, Value value, int note)
{
    Accumulator accumulator = {0, 0, 0};
    if (place != cells)
        accumulator = accumulator_of(TABLED, value, place, note);
    const bool is_done = !(accumulator.low | accumulator.high | accumulator.peak) ||
                         add_near(TABLED, near, place, accumulator);
    if (!ALL_ARE_NEAR)
        add_far(TABLED, is_done ? cells : place, accumulator);
    return accumulator.peak != 0;
}

/* What a group holds in local memory. */
typedef struct {
    uint near[NEAR_WORDS];
#if HAS_STRETCHES
    Place places[GROUP * WIDTH];
    Value values[GROUP * WIDTH];
    uint packed; /* in all its tiles so far */
#endif
} Space;

#if HAS_STRETCHES
/* Most of a tile belongs to other stretches, and a warp spends as long on one value as on 32. So
 * the group first packs those of its own. */
INLINE bool add_vector(TABLE, local Space *space, WIDE(Place) places, WIDE(Value) values, int note)
{
    const Place each_place[WIDTH] = {COMPONENTS(places)};
    const Value each_value[WIDTH] = {COMPONENTS(values)};
    const uint id = get_local_id(0), earlier = space->packed;
    uint own = 0;
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        own += each_place[lane] - (Place)lowest < (Place)span;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint to = atomic_add(&space->packed, own) - earlier;
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
        if (each_place[lane] - (Place)lowest < (Place)span) {
            space->places[to] = each_place[lane];
            space->values[to++] = each_value[lane];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint count = space->packed - earlier;
    bool has_peak = false;
#pragma unroll 1
    for (uint i = id; i - id % 32 < count; i += GROUP)
        has_peak |= add_value(TABLED, space->near, i < count ? space->places[i] : cells,
                              i < count ? space->values[i] : 0, note);
    return has_peak;
}
#else
INLINE bool add_vector(TABLE, local Space *space, WIDE(Place) places, WIDE(Value) values, int note)
{
    bool has_peak = false;
    /* The vectors turn, so that the loop needs no unrolling. */
#pragma unroll 1
    for (int lane = 0; lane < WIDTH; lane++, places = places.s1230, values = values.s1230)
        has_peak |= add_value(TABLED, space->near, places.s0, values.s0, note);
    return has_peak;
}
#endif

INLINE Accumulator merge_copies(TABLE, local const uint *near, int line)
{
    Accumulator accumulator = {0, 0, 0};
    for (int copy = 0; copy < 1 << copy_bits; copy++) {
        /* Each line starts at another copy, and so in another bank. */
        local const uint *cell =
            near + (line << copy_bits | ((line + copy) & ((1 << copy_bits) - 1)));
        if (HAS_SUMS) {
            const ulong low = (ulong)cell[LOW_WORDS + NEAR_CELLS] << 32 | cell[LOW_WORDS];
            accumulator.low += low;
            accumulator.high += ((ulong)cell[HIGH_WORDS + NEAR_CELLS] << 32 | cell[HIGH_WORDS]) +
                                (accumulator.low < low ? CARRY : 0);
        }
        if (HAS_PEAKS)
            accumulator.peak = max(accumulator.peak, cell[PEAKS]);
    }
    return accumulator;
}

INLINE void hand_over(TABLE, local const uint *near)
{
    const int lines = ALL_ARE_NEAR ? cells : 1 << LINE_BITS;
    for (int first = 0; first < lines; first += GROUP) {
        const int line = first + get_local_id(0);
        Place place = cells;
        Accumulator accumulator = {0, 0, 0};
        const uint owner = line >= lines ? 0 : ALL_ARE_NEAR ? 1 : near[OWNERS + line];
        if (owner) {
            place = ALL_ARE_NEAR ? line : scramble(TABLED, (Place)(owner - 1) << LINE_BITS | line);
            accumulator = merge_copies(TABLED, near, line);
        }
        add_far(TABLED, place, accumulator);
    }
}

/* Tiles take the bits of a word in turn. Adds those that are `chosen`, and returns those in which
 * this work-item met a peak. */
INLINE uint add_part(HOOKS, TABLE, local Space *space, uint chosen)
{
    const Index first = (Index)get_group_id(0) * part_length;
    const Index stop = first + MIN(part_length, length - first);
    const int note = HAS_EXCEPTIONS ? notes[0] : 0;
    for (int i = get_local_id(0); i < NEAR_WORDS; i += GROUP)
        space->near[i] = 0;
#if HAS_STRETCHES
    if (get_local_id(0) == 0)
        space->packed = 0;
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    uint met = 0;
    for (Index tile = first; tile < stop; tile += GROUP * WIDTH) {
        const uint bit = 1u << (tile - first) / (GROUP * WIDTH) % 32;
        if (round && !(chosen & bit))
            continue;
        const Index at = tile + get_local_id(0) * WIDTH;
        WIDE(Place) places = (Place)cells;
        WIDE(Value) values = 0;
        if (at < stop) {
            places = load_places(HOOKED, cells, columns, at, MIN(stop - at, WIDTH));
            values = load_values(HOOKED, 0, at, MIN(stop - at, WIDTH));
        }
        if (add_vector(TABLED, space, places, values, note))
            met |= bit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    hand_over(TABLED, space->near);
    return met;
}

KERNEL(GROUP) void scatter_add(HOOKS, SHARED)
{
    local Space space;
    const int round = 0;
    const uint met = add_part(HOOKED, TABLED, &space, UINT_MAX);
    if (HAS_EXCEPTIONS && met)
        atomic_or(notes + 1 + get_group_id(0), met);
}

#if ROUNDS == 2
/* Oclgrind would count its local memory twice if another kernel's name began its own. */
KERNEL(GROUP) void scatter_again(HOOKS, SHARED)
{
    local Space space;
    const int round = 1;
    const uint chosen = HAS_EXCEPTIONS ? notes[1 + get_group_id(0)] : UINT_MAX;
    if (chosen)
        add_part(HOOKED, TABLED, &space, chosen);
}
#endif

KERNEL(GROUP) void finish(HOOKS, SHARED)
{
    const int round = 0;
    EACH_TASK (cell, cells)
        store_cell(HOOKED, TABLED, cell);
}
