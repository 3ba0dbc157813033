/* Sorting on a CPU, with the kernels in runs/. The length of the rows picks one of three ways. */
#include "base/integer.h"
#include "ops/order/sort.h"

#include <inttypes.h>

enum {
    WIDTH = 16,
    LEAST_WORK = 1 << 14, /* items that pay for waking a core */
    SHARES_PER_UNIT = 4,  /* so that one slow core does not hold up the rest */

    LONGEST_NETWORK = 512,
    ALWAYS_NETWORK = 32, /* rows this short take one even if they are too few to fill its lanes */

    CAPACITY = 1 << 16, /* the most items that are sorted in the cache */
    BLOCK = 256,        /* items that move together when there are more */

    BUCKET_BYTES = 128 << 10,
    SMALLEST_BUCKET = 4096,
    MOST_BUCKETS = 2048,
    SAMPLES_PER_BUCKET = 32,
    SLOTS_PER_BUCKET = 16,
    SCALE_KEYS = 6, /* the size of a Scale */
};

_Static_assert(MOST_BUCKETS *SAMPLES_PER_BUCKET <= CAPACITY, "a sample is sorted in the cache");

/* Room for keys and, if they are wanted, their positions. */
typedef struct Room {
    PlanBuffer *keys, *positions;
} Room;

static int64_t item_bytes(const Sort *sort, clave_type origin_type)
{
    return type_info[sort->key_type].size + (sort->has_positions ? type_info[origin_type].size : 0);
}

/* For all the rows together. */
static int64_t count_workers(const Job *job, int64_t per_unit)
{
    return greater(
        1, lesser(job->target->compute_units * per_unit, job->rows * job->length / LEAST_WORK));
}

static Room make_room(const Sort *sort, clave_type origin_type, int64_t count)
{
    PlanBuffer *keys = job_scratch(sort->job, sort->key_type, count);
    return (Room){keys, sort->has_positions ? job_scratch(sort->job, origin_type, count) : keys};
}

static void start_program(const Sort *sort)
{
    sort_start(sort, WIDTH);
    job_define_type(sort->job, "Result", sort->job->node->type);
    job_load_hook(sort->job, 0, "load_keys", HOOK_VECTOR);
    job_store_hook(sort->job, "store", HOOK_VECTOR);
}

/* What range.cl needs. An Origin holds a position while it travels with its key. */
static void define_range(Job *job, clave_type origin_type)
{
    job_define_type(job, "Origin", origin_type);
    job_define(job, "CAPACITY", CAPACITY);
    job_define(job, "BLOCK", BLOCK);
}

static Step whole_rows(const Job *job, const char *kernel, const char *method)
{
    int64_t workers = lesser(job->rows, count_workers(job, SHARES_PER_UNIT));
    const char *summary = text_format(job->arena, "%s over %" PRId64 " rows of %" PRId64, method,
                                      job->rows, job->length);
    return (Step){kernel, workers, 1, summary, .loads = true, .stores = true};
}

/* ---- Rows that one worker sorts -------------------------------------------------------------- */

/* Past this, digits are quicker. Positions and 64-bit keys each make a comparison dearer. */
static int64_t longest_for_network(const Sort *sort)
{
    int64_t cost = (sort->has_positions ? 8 : 1) * (sort->key_type == CLAVE_U64 ? 4 : 1);
    return greater(ALWAYS_NETWORK, LONGEST_NETWORK / cost);
}

static void sort_short_rows(const Sort *sort)
{
    Job *job = sort->job;
    start_program(sort);
    job_define(job, "LONGEST", longest_for_network(sort));
    job_load_hook(job, 0, "load_key", HOOK_ELEMENT);
    job_store_hook(job, "store_one", HOOK_ELEMENT);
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

typedef struct Buckets {
    const Sort *sort;
    clave_type origin_type;
    Room items;
    int64_t bytes;         /* of all the items */
    int64_t count, chunks; /* in a row; a chunk is what one worker deals out */
    PlanBuffer *starts, *tickets;
} Buckets;

/* The result's own buffer holds the keys or the positions, if either can take its elements' size.
 */
static void place_items(Buckets *buckets)
{
    const Sort *sort = buckets->sort;
    Job *job = sort->job;
    int64_t size = job->rows * job->length;
    PlanBuffer *keys = job_borrow_in_place(job, sort->key_type);
    PlanBuffer *wide = keys || !sort->has_positions ? NULL : job_borrow_in_place(job, CLAVE_I64);
    buckets->origin_type = wide ? CLAVE_I64 : job->index_type;
    buckets->bytes = size * item_bytes(sort, buckets->origin_type);
    buckets->items.keys = keys ? keys : job_scratch(job, sort->key_type, size);
    if (!sort->has_positions)
        buckets->items.positions = buckets->items.keys;
    else
        buckets->items.positions = wide ? wide : job_scratch(job, job->index_type, size);
}

static void fill_buckets(const Buckets *buckets)
{
    const Sort *sort = buckets->sort;
    Job *job = sort->job;
    int64_t total = job->rows * buckets->count, workers = job->rows * buckets->chunks;
    LaunchArgument scales = WITH_BUFFER("scales",
                                        job_scratch(job, sort->key_type, job->rows * SCALE_KEYS)),
                   limits = WITH_BUFFER("limits", job_scratch(job, sort->key_type, 2 * total)),
                   tables =
                       WITH_BUFFER("tables", job_scratch(job, CLAVE_U16, total * SLOTS_PER_BUCKET)),
                   counts = WITH_BUFFER("counts",
                                        job_scratch(job, job->index_type, total * buckets->chunks)),
                   count = WITH_INDEX("buckets", buckets->count),
                   chunks = WITH_INDEX("chunks", buckets->chunks),
                   keys = WITH_BUFFER("keys", buckets->items.keys),
                   positions = WITH_BUFFER("positions", buckets->items.positions);

    const char *summary = text_format(job->arena, "draws %" PRId64 " buckets from a sample", total);
    JOB_LAUNCH(job, ((Step){"make_guides", job->rows, 1, summary}), scales, limits, tables, count,
               keys, positions, WITH_BUFFER("tickets", buckets->tickets));
    Step counting = {"count_buckets", workers, 1, "counts each bucket's keys", .loads = true};
    JOB_LAUNCH(job, counting, scales, limits, tables, count, chunks, counts);
    Step filling = {"fill_buckets",       workers,       1,
                    "deals the keys out", .loads = true, .bytes_written = buckets->bytes};
    JOB_LAUNCH(job, filling, scales, limits, tables, count, chunks, counts,
               WITH_BUFFER("starts", buckets->starts), keys, positions);
}

static void sort_buckets(const Buckets *buckets)
{
    Job *job = buckets->sort->job;
    Step step = {"sort_buckets", count_workers(job, 1),       1, "sorts each bucket in the cache",
                 .stores = true, .bytes_read = buckets->bytes};
    Room spare = make_room(buckets->sort, buckets->origin_type, step.groups * CAPACITY);
    PlanBuffer *goals = job_scratch(job, job->index_type, job->rows * job->length / BLOCK);
    JOB_LAUNCH(job, step, WITH_INDEX("buckets", buckets->count),
               WITH_BUFFER("starts", buckets->starts), WITH_BUFFER("keys", buckets->items.keys),
               WITH_BUFFER("positions", buckets->items.positions),
               WITH_BUFFER("spare_keys", spare.keys),
               WITH_BUFFER("spare_positions", spare.positions), WITH_BUFFER("goals", goals),
               WITH_BUFFER("tickets", buckets->tickets));
}

static void sort_long_rows(const Sort *sort)
{
    Job *job = sort->job;
    Buckets buckets = {sort, .chunks = divide_up(count_workers(job, SHARES_PER_UNIT), job->rows)};
    place_items(&buckets);
    int64_t for_cache = divide_up(buckets.bytes / job->rows, BUCKET_BYTES);
    int64_t wanted = greater(greater(for_cache, job->length / (CAPACITY / 2)), 4 * buckets.chunks);
    buckets.count = lesser(wanted, lesser(MOST_BUCKETS, job->length / SMALLEST_BUCKET));
    buckets.starts = job_scratch(job, job->index_type, job->rows * buckets.count);
    buckets.tickets = job_scratch(job, CLAVE_U32, 1);

    start_program(sort);
    define_range(job, buckets.origin_type);
    job_define(job, "MOST_BUCKETS", MOST_BUCKETS);
    job_define(job, "SAMPLES_PER_BUCKET", SAMPLES_PER_BUCKET);
    job_define(job, "SLOTS_PER_BUCKET", SLOTS_PER_BUCKET);
    job_load_hook(job, 0, "load_key", HOOK_ELEMENT);
    job_include(job, "ops/order/runs/buckets.cl");
    fill_buckets(&buckets);
    sort_buckets(&buckets);
}

void sort_in_runs(const Sort *sort)
{
    const Job *job = sort->job;
    bool fills_lanes = job->rows >= WIDTH, fills_units = job->rows >= job->target->compute_units;
    if (job->length <= (fills_lanes ? longest_for_network(sort) : ALWAYS_NETWORK))
        sort_short_rows(sort);
    else if (job->length <= (fills_units ? CAPACITY : CAPACITY / 2))
        sort_cached_rows(sort);
    else
        sort_long_rows(sort);
}
