/* Sorting on a CPU, with the kernels in runs/. The length of the rows picks one of three ways. */
#include "core/integer.h"
#include "ops/order/sort.h"

#include <inttypes.h>

enum {
    WIDTH = 16,
    LEAST_WORK = 1 << 14, /* items that pay for waking a core */
    SHARES_PER_UNIT = 4,  /* so that one slow core does not hold up the rest */

    LONGEST_NETWORK = 512,
    ALWAYS_NETWORK = 32, /* rows this short take one even if they are too few to fill its lanes */

    CAPACITY = 1 << 16,       /* the most items that are sorted in a core's own cache */
    OUTER_CAPACITY = 1 << 19, /* and in the one that cores share */
    BLOCK = 256,              /* items that move together when there are more */
    ITEMS_PER_SPARE = 16,

    SAMPLE_SORT_COST = 4, /* the cores that it needs to match one that sorts a row in its cache */
    BUCKET_BYTES = 128 << 10,
    SMALLEST_BUCKET = 4096,
    MAX_BUCKETS = 1024,
    SAMPLES_PER_BUCKET = 32,
    SLOTS_PER_BUCKET = 16,
    MAX_SCALE_BYTES = 48, /* of a Scale, in runs/guide.cl */
};

/* Room for keys and, if they are wanted, their positions. */
typedef struct Room {
    PlanBuffer *keys, *positions;
    clave_type origin_type; /* of a position while it travels with its key */
} Room;

/* For all the rows together. */
static int64_t count_workers(const Job *job, int64_t per_unit)
{
    return max_i64(
        1, min_i64(job->target->compute_units * per_unit, job->rows * job->length / LEAST_WORK));
}

static Room make_room(const Sort *sort, clave_type origin_type, int64_t count)
{
    PlanBuffer *keys = job_scratch(sort->job, sort->key_type, count);
    return (Room){keys, sort->has_positions ? job_scratch(sort->job, origin_type, count) : keys,
                  origin_type};
}

static void start_program(const Sort *sort)
{
    sort_start(sort, WIDTH);
    job_define_type(sort->job, "Result", sort->job->node->type);
    job_load_hook(sort->job, 0, "load_keys", HOOK_VECTOR);
    job_store_hook(sort->job, "store", HOOK_VECTOR);
}

/* What range.cl needs. */
static void define_range(Job *job, clave_type origin_type)
{
    job_define_type(job, "Origin", origin_type);
    job_define(job, "BLOCK", BLOCK);
}

static Step whole_rows(const Job *job, const char *kernel, const char *method)
{
    /* Each may need room for two rows, so beyond one to a core they must have many. */
    int64_t most = min_i64(job->rows, max_i64(job->target->compute_units, job->rows / 4));
    int64_t workers = min_i64(most, count_workers(job, SHARES_PER_UNIT));
    const char *summary = text_format(job->arena, "%s over %" PRId64 " rows of %" PRId64, method,
                                      job->rows, job->length);
    return (Step){kernel, workers, 1, summary, .loads = true, .stores = true};
}

/* ---- Rows that one worker sorts -------------------------------------------------------------- */

/* Past this, digits are quicker. Positions and 64-bit keys each make a comparison dearer. */
static int64_t longest_for_network(const Sort *sort)
{
    int cost = (sort->has_positions ? 8 : 1) * (sort->key_type == CLAVE_U64 ? 4 : 1);
    return max_i64(ALWAYS_NETWORK, LONGEST_NETWORK / cost);
}

static void sort_short_rows(const Sort *sort)
{
    Job *job = sort->job;
    start_program(sort);
    job_define(job, "LONGEST", longest_for_network(sort));
    job_include(job, "ops/order/runs/network.cl");
    job_launch(job, whole_rows(job, "sort_short_rows", "a sorting network"), &(LaunchArgument){0});
}

static void sort_cached_rows(const Sort *sort)
{
    Job *job = sort->job;
    start_program(sort);
    define_range(job, CLAVE_U16);
    job_include(job, "ops/order/runs/rows.cl");
    Step step = whole_rows(job, "sort_rows", "a radix sort in the cache");
    Room room = make_room(sort, CLAVE_U16, step.groups * 2 * job->length);
    JOB_LAUNCH(job, step, WITH_BUFFER("keys", room.keys), WITH_BUFFER("positions", room.positions));
}

/* ---- Long rows ------------------------------------------------------------------------------- */

/* The result's own buffer holds the keys, or else the positions, where its layout allows. */
static Room place_items(const Sort *sort)
{
    Job *job = sort->job;
    int64_t size = job->rows * job->length;
    PlanBuffer *keys = job_borrow_in_place(job, sort->key_type);
    PlanBuffer *positions = keys ? NULL : job_borrow_in_place(job, CLAVE_I64);
    Room room = {keys ? keys : job_scratch(job, sort->key_type, size), NULL, job->index_type};
    if (!sort->has_positions)
        room.positions = room.keys;
    else if (positions)
        room = (Room){room.keys, positions, CLAVE_I64};
    else
        room.positions = job_scratch(job, room.origin_type, size);
    return room;
}

/* In a row: enough for each to fit in the cache, and for every worker to get several. */
static int64_t count_buckets(const Job *job, int64_t item_size, int64_t portions)
{
    int64_t items_each = min_i64(BUCKET_BYTES / item_size, CAPACITY / 2);
    int64_t wanted = max_i64(divide_up(job->length, items_each), SHARES_PER_UNIT * portions);
    return min_i64(wanted, min_i64(MAX_BUCKETS, job->length / SMALLEST_BUCKET));
}

/* For each finisher. Once buckets can be no more, they grow, and to sort one whole in the outer
 * cache is quicker than to partition it again. Few are twice the mean. */
static int64_t count_spares(const Job *job, int64_t buckets, int64_t finishers)
{
    int64_t affordable = job->rows * job->length / ITEMS_PER_SPARE / finishers;
    return max_i64(CAPACITY,
                   min_i64(2 * job->length / buckets, min_i64(affordable, OUTER_CAPACITY)));
}

static void write_sample_sort(const Sort *sort, clave_type origin_type)
{
    Job *job = sort->job;
    start_program(sort);
    define_range(job, origin_type);
    job_define(job, "MAX_BUCKETS", MAX_BUCKETS);
    job_define(job, "SAMPLES_PER_BUCKET", SAMPLES_PER_BUCKET);
    job_define(job, "SLOTS_PER_BUCKET", SLOTS_PER_BUCKET);
    job_load_hook(job, 0, "load_key", HOOK_ELEMENT);
    job_include(job, "ops/order/runs/buckets.cl");
}

static void sort_long_rows(const Sort *sort)
{
    Job *job = sort->job;
    Room items = place_items(sort);
    write_sample_sort(sort, items.origin_type);

    int64_t size = job->rows * job->length, item_size = type_info[sort->key_type].size;
    item_size += sort->has_positions ? type_info[items.origin_type].size : 0;
    int64_t portions = divide_up(count_workers(job, SHARES_PER_UNIT), job->rows);
    int64_t buckets = count_buckets(job, item_size, portions), total = job->rows * buckets;
    int64_t finishers = count_workers(job, 1), bytes = size * item_size;
    int64_t spares = count_spares(job, buckets, finishers);
    Room spare = make_room(sort, items.origin_type, finishers * spares);
    LaunchArgument *arguments = (LaunchArgument[]){
        WITH_INDEX("step_number", 0),
        WITH_INDEX("buckets", buckets),
        WITH_INDEX("portions", portions),
        WITH_BUFFER("scales", job_scratch(job, CLAVE_U8, job->rows * MAX_SCALE_BYTES)),
        WITH_BUFFER("limits", job_scratch(job, sort->key_type, 2 * total)),
        WITH_BUFFER("tables", job_scratch(job, CLAVE_U16, total * SLOTS_PER_BUCKET)),
        WITH_BUFFER("counts", job_scratch(job, job->index_type, total * portions)),
        WITH_BUFFER("starts", job_scratch(job, job->index_type, total + job->rows)),
        WITH_BUFFER("goals", job_scratch(job, job->index_type, size / BLOCK)),
        WITH_BUFFER("keys", items.keys),
        WITH_BUFFER("positions", items.positions),
        WITH_BUFFER("spare_keys", spare.keys),
        WITH_BUFFER("spare_positions", spare.positions),
        WITH_INDEX("room", spares),
        WITH_BUFFER("tickets", job_scratch(job, CLAVE_U32, 1)),
        {0},
    };
    const char *kernel = "sample_sort";
    const char *draws = text_format(job->arena, "draws %" PRId64 " buckets from a sample", total);
    Step steps[] = {
        {kernel, job->rows, 1, draws},
        {kernel, job->rows * portions, 1, "counts each bucket's keys", .loads = true},
        {kernel, job->rows * portions, 1, "deals them out", .loads = true, .bytes_written = bytes},
        {kernel, finishers, 1, "sorts each bucket", .stores = true, .bytes_read = bytes},
    };
    for (size_t step_number = 0; step_number < COUNT_OF(steps); step_number++) {
        arguments[0].integer = (int64_t)step_number;
        job_launch(job, steps[step_number], arguments);
    }
}

void sort_in_runs(const Sort *sort)
{
    const Job *job = sort->job;
    bool fills_lanes = job->rows >= WIDTH;
    bool fills_units = job->rows * SAMPLE_SORT_COST >= job->target->compute_units;
    if (job->length <= (fills_lanes ? longest_for_network(sort) : ALWAYS_NETWORK))
        sort_short_rows(sort);
    else if (job->length <= (fills_units ? CAPACITY : CAPACITY / 2))
        sort_cached_rows(sort);
    else
        sort_long_rows(sort);
}
