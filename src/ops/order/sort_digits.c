/* Sorting long rows on a GPU, by LSD radix sort: one stable pass for each digit of the keys, the
 * lowest first.
 *
 * A pass must know where each tile's keys of each digit go. With inline PTX, every digit is counted
 * once beforehand and tiles then look back at each other, so a pass reads and writes the data once.
 * The portable twin counts each tile's digits before every pass. */
#include "core/integer.h"
#include "ops/order/sort.h"

#include <inttypes.h>

enum {
    /* A group has a work-item for each value of a digit. */
    MIN_DIGIT_BITS = 5,
    MAX_DIGIT_BITS = 8,
    WARP = 32,
    SCAN_SPACE_PER_TEAM = 16,
    MAX_ITEMS_WITH_POSITIONS = 32, /* more would take too many registers */
    COUNTERS_PER_UNIT = 4,         /* groups that count */
    /* Below this, smaller tiles fill the device better. */
    SHORTEST_FOR_LARGE_TILES = 1 << 21,
    /* A tile's state keeps two bits for itself. */
    LONGEST_FOR_NARROW_COUNTS = (1 << 30) - 1,
};

typedef struct Side {
    Region keys, positions;
} Side;

typedef struct Radix {
    const Sort *sort;
    Job *job;
    int64_t group, bits, passes, items;
    int64_t tiles, parts, tiles_per_part; /* in a row; a part is what one group counts */
    int64_t bytes;                        /* of all the keys, and their positions */
    clave_type count_type;
    PlanBuffer *starts, *states, *notes;
    Side sides[2]; /* the last pass reads the first of these */
} Radix;

static int64_t items_each(const Radix *radix)
{
    const Sort *sort = radix->sort;
    const Target *target = radix->job->target;
    int64_t size = max_i64(4, type_info[sort->key_type].size);
    if (sort->has_positions)
        size = max_i64(size, type_info[radix->job->node->type].size);
    /* The other local arrays of digit_pass.cl. */
    int64_t tables = radix->group / WARP * (target->inline_ptx ? 1 : 2);
    int64_t others = ((4 * tables + type_info[radix->job->index_type].size) << radix->bits) +
                     SCAN_SPACE_PER_TEAM * radix->group / (target->inline_ptx ? WARP : 1);
    int64_t items =
        min_i64(target->sort_bytes, (target->tile_bytes - others) / radix->group) / size;
    if (sort->has_positions)
        items = min_i64(items, MAX_ITEMS_WITH_POSITIONS);
    return max_i64(1, radix->job->length < SHORTEST_FOR_LARGE_TILES ? items / 2 : items);
}

static Radix measure(const Sort *sort)
{
    Job *job = sort->job;
    Radix radix = {sort, job, job->target->group_size};
    radix.bits = max_i64(MIN_DIGIT_BITS, min_i64(MAX_DIGIT_BITS, bits_to_count(radix.group)));
    radix.passes = divide_up(8 * type_info[sort->key_type].size, radix.bits);
    radix.items = items_each(&radix);
    radix.tiles = divide_up(job->length, radix.group * radix.items);
    int64_t wanted_parts = divide_up(job->target->compute_units * COUNTERS_PER_UNIT, job->rows);
    radix.tiles_per_part = divide_up(radix.tiles, wanted_parts);
    radix.parts = divide_up(radix.tiles, radix.tiles_per_part);
    radix.count_type = job->length <= LONGEST_FOR_NARROW_COUNTS ? CLAVE_U32 : CLAVE_U64;
    radix.bytes = job->rows * job->length *
                  (type_info[sort->key_type].size +
                   (sort->has_positions ? type_info[job->node->type].size : 0));
    return radix;
}

static void find_memory(Radix *radix)
{
    Job *job = radix->job;
    const Sort *sort = radix->sort;
    int64_t size = job->rows * job->length, digits = job->rows << radix->bits;
    int64_t tables = job->target->inline_ptx ? radix->passes : radix->parts;
    radix->starts = job_scratch(job, radix->count_type, digits * tables);
    radix->states = job_scratch(job, radix->count_type, digits * radix->tiles);
    radix->notes = job_scratch(job, CLAVE_U32, 2 * radix->passes);
    /* What no pass needs still has to be some buffer. */
    Region unused = {radix->starts};
    Side *sides = radix->sides;
    sides[0] = sides[1] = (Side){unused, unused};
    if (radix->passes > 1)
        sides[0].keys.buffer = job_scratch(job, sort->key_type, size);
    if (radix->passes > 1 && sort->has_positions)
        sides[0].positions.buffer = job_scratch(job, job->node->type, size);
    if (radix->passes > 2)
        sides[1].keys = job_borrow(job, sort->key_type, size);
    if (radix->passes > 2 && sort->has_positions)
        sides[1].positions = job_borrow(job, job->node->type, size);
}

static void write_program(const Radix *radix)
{
    Job *job = radix->job;
    sort_start(radix->sort, type_info[radix->sort->key_type].size == 8 ? 2 : 4);
    job_define(job, "GROUP", radix->group);
    job_define(job, "DIGIT_BITS", radix->bits);
    job_define(job, "ITEMS", radix->items);
    job_define_type(job, "Count", radix->count_type);
    job_load_hook(job, 0, "load_key", HOOK_ELEMENT);
    if (job->target->inline_ptx)
        job_load_hook(job, 0, "load_keys", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, "ops/order/digit.cl");
    job_include(job, job->target->inline_ptx ? "ops/order/digit_onesweep.cl"
                                             : "ops/order/digit_portable.cl");
    job_include(job, "ops/order/digit_pass.cl");
}

static void count_every_digit(const Radix *radix)
{
    Job *job = radix->job;
    int64_t tables = job->rows * radix->passes;
    JOB_LAUNCH(job, ((Step){"clear_starts", tables, radix->group, "clears the counts"}),
               WITH_BUFFER("starts", radix->starts), WITH_BUFFER("notes", radix->notes));
    Step count = {"count_digits", job->rows * radix->parts, radix->group, "counts every digit",
                  .loads = true};
    JOB_LAUNCH(job, count, WITH_BUFFER("starts", radix->starts),
               WITH_BUFFER("states", radix->states), WITH_INDEX("tiles", radix->tiles),
               WITH_INDEX("parts", radix->parts),
               WITH_INDEX("tiles_per_part", radix->tiles_per_part));
}

static void count_one_digit(const Radix *radix, int64_t pass, const Side *from)
{
    Job *job = radix->job;
    int64_t key_bytes = job->rows * job->length * type_info[radix->sort->key_type].size;
    Step count = {"count_digits",     job->rows * radix->parts, radix->group,
                  "counts one digit", .loads = pass == 0,       .bytes_read = pass ? key_bytes : 0};
    JOB_LAUNCH(job, count, WITH_BUFFER("starts", radix->starts),
               WITH_BUFFER("states", radix->states), WITH_INDEX("tiles", radix->tiles),
               WITH_INDEX("parts", radix->parts),
               WITH_INDEX("tiles_per_part", radix->tiles_per_part), WITH_INDEX("pass", pass),
               WITH_BUFFER("from", from->keys.buffer));
}

static void find_starts(const Radix *radix, int64_t groups, int64_t tables_each)
{
    Step step = {"find_starts", groups, radix->group, "turns counts into starting places"};
    JOB_LAUNCH(radix->job, step, WITH_BUFFER("starts", radix->starts),
               WITH_INDEX("tables", tables_each), WITH_BUFFER("notes", radix->notes));
}

static void move_keys(const Radix *radix, int64_t pass, const Side *from, const Side *to)
{
    Job *job = radix->job;
    bool is_first = pass == 0, is_last = pass == radix->passes - 1;
    const char *summary =
        text_format(job->arena, "sorts by digit %" PRId64 " of %" PRId64 ", in tiles of %" PRId64,
                    pass + 1, radix->passes, radix->group * radix->items);
    Step step = {"sort_by_digit",
                 job->rows * radix->tiles,
                 radix->group,
                 summary,
                 is_first,
                 is_last,
                 is_first ? 0 : radix->bytes,
                 is_last ? 0 : radix->bytes};
    JOB_LAUNCH(job, step, WITH_BUFFER("starts", radix->starts),
               WITH_BUFFER("states", radix->states), WITH_BUFFER("notes", radix->notes),
               WITH_INDEX("tiles", radix->tiles),
               WITH_INDEX("tiles_per_part", radix->tiles_per_part), WITH_INDEX("pass", pass),
               WITH_BUFFER("from", from->keys.buffer), WITH_BUFFER("to", to->keys.buffer),
               WITH_BUFFER("from_positions", from->positions.buffer),
               WITH_INDEX("from_first", from->positions.first),
               WITH_BUFFER("to_positions", to->positions.buffer),
               WITH_INDEX("to_first", to->positions.first));
}

void sort_by_digits(const Sort *sort)
{
    Radix radix = measure(sort);
    Job *job = sort->job;
    write_program(&radix);
    find_memory(&radix);
    if (job->target->inline_ptx) {
        count_every_digit(&radix);
        find_starts(&radix, job->rows * radix.passes, 1);
    }
    for (int64_t pass = 0; pass < radix.passes; pass++) {
        int64_t later = radix.passes - 1 - pass;
        const Side *from = &radix.sides[later % 2], *to = &radix.sides[1 - later % 2];
        if (!job->target->inline_ptx) {
            count_one_digit(&radix, pass, from);
            find_starts(&radix, job->rows, radix.parts);
        }
        move_keys(&radix, pass, from, to);
    }
}
