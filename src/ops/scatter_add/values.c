/* The plans for sums, totals and peaks. On a CPU each part adds to a table of its own, and a last
 * kernel merges those. On a GPU all parts add to one table, with atomics on integers. */
#include "core/integer.h"
#include "ops/scatter_add/plan.h"

enum {
    LONGEST_WIDE_PART = 1 << 26, /* keeps the errors of runs/wide_sum.cl small */

    RUN_WIDTH = 16,
    NEAREST_CACHE_BYTES = 16 << 10,
    CORE_CACHE_BYTES = 256 << 10,
    MAX_SPARE_TABLE_BYTES = 4 << 20,
    RUN_COPIES = 4,

    TILE_WIDTH = 4,
    USUAL_NEAR_CELLS = 1024,
    MAX_TILE_COPIES = 32,
    MAX_STRETCHES = 5,
    MAX_COUNT_BITS_WITHOUT_CARRY = 26, /* leaves f32 a range of 2^25 in the first round */
};

static void start_program(const ScatterAdd *scatter, int width, int64_t group)
{
    Job *job = scatter->job;
    bool has_columns = scatter->columns > 1;
    job_start(job, width);
    job_define(job, "GROUP", group);
    job_define(job, "HAS_COLUMNS", has_columns);
    job_define(job, "ONLY_TOTALS", scatter->kind == SCATTER_TOTALS);
    job_define_type(job, "Value", scatter->type);
    job_define_type(job, "Place", job->node->operands[1]->type);
    job_load_hook(job, 0, "load_values", HOOK_ALIGNED_VECTOR);
    job_load_hook(job, 1, "load_slots", has_columns ? HOOK_VECTOR : HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ELEMENT);
}

static const char *usual_cell(const ScatterAdd *scatter)
{
    return scatter->kind == SCATTER_PEAKS ? "peak"
           : type_is_float(scatter->type) ? "float_sum"
                                          : "integer_sum";
}

static void include_kernels(Job *job, const char *folder, const char *cell)
{
    job_include(job, text_format(job->arena, "ops/scatter_add/%s/%s.cl", folder, cell));
    job_include(job, text_format(job->arena, "ops/scatter_add/%s/scatter_add.cl", folder));
}

/* ---- A table for each run -------------------------------------------------------------------- */

void scatter_plan_runs(ScatterAdd *scatter)
{
    Job *job = scatter->job;
    bool is_plain = scatter->kind == SCATTER_TOTALS && job->target->has_double;
    bool is_float = type_is_float(scatter->type) && !is_plain; /* with an error to bound */
    bool is_wide = is_float && job->target->has_double &&
                   scatter->cells <= CORE_CACHE_BYTES / (4 * scatter->size);
    int64_t cell_bytes = is_plain ? 8
                                  : scatter->size * (is_wide                          ? 4
                                                     : scatter->kind == SCATTER_PEAKS ? 1
                                                                                      : 2);
    int64_t copies =
        scatter->cells <= NEAREST_CACHE_BYTES / RUN_COPIES / cell_bytes ? RUN_COPIES : 1;
    int64_t table = (scatter->cells + 1) * copies;
    int64_t parts = max_i64(MAX_SPARE_TABLE_BYTES / cell_bytes / table, job->target->compute_units);
    parts = min_i64(min_i64(parts, job_busy_groups(job)), divide_up(job->length, 2 * table));
    if (is_wide)
        parts = max_i64(parts, divide_up(job->length, LONGEST_WIDE_PART));
    scatter_cut_into_parts(scatter, parts, RUN_WIDTH);

    start_program(scatter, RUN_WIDTH, 1);
    job_define(job, "FETCHES_AHEAD",
               job->target->prefetch_bytes && table > CORE_CACHE_BYTES / cell_bytes);
    if (is_plain)
        job_define_type(job, "Sum", type_is_float(scatter->type) ? CLAVE_F64 : CLAVE_U64);
    include_kernels(job, "runs", is_plain ? "total" : is_wide ? "wide_sum" : usual_cell(scatter));

    int64_t bytes = scatter->parts * table * cell_bytes;
    LaunchArgument tables = WITH_BUFFER("tables", job_scratch(job, CLAVE_U8, bytes));
    LaunchArgument totals =
        WITH_BUFFER("totals", job_scratch(job, CLAVE_U8, is_float && !is_wide ? bytes : 1));
    int64_t aside_values = is_float ? 2 * scatter->parts * (scatter->cells + 1) : 1;
    LaunchArgument aside = WITH_BUFFER("aside", job_scratch(job, scatter->type, aside_values));
    LaunchArgument cells = WITH_INDEX("cells", scatter->cells);
    Step add = scatter_step(scatter, 1);
    add.bytes_written = bytes;
    JOB_LAUNCH(job, add, tables, totals, aside, cells, WITH_INDEX("copies", copies),
               WITH_INDEX("columns", scatter->columns),
               WITH_INDEX("part_length", scatter->part_length));
    int64_t groups = job_groups(job, scatter->cells, SHORTEST_PART / scatter->parts + 1);
    Step finish = {"finish", groups, 1, "merges the tables", .stores = true, .bytes_read = bytes};
    JOB_LAUNCH(job, finish, tables, totals, aside, cells, WITH_INDEX("copies", copies),
               WITH_INDEX("parts", scatter->parts));
}

/* ---- One table for all tiles ----------------------------------------------------------------- */

/* A group's cells in local memory: see tiles/scatter_add.cl. */
typedef struct Near {
    int64_t cells, copies;
    bool has_all;
} Near;

static Near measure_near(const ScatterAdd *scatter, int64_t bytes)
{
    int64_t words = scatter->kind == SCATTER_PEAKS ? 1 : type_is_float(scatter->type) ? 5 : 4;
    int64_t room = bytes / 4;
    int64_t most = power_of_two_within(room / words);
    if (scatter->cells > most)
        return (Near){min_i64(USUAL_NEAR_CELLS, power_of_two_within(room / (words + 1))), 1};
    int64_t needed = INT64_C(1) << bits_to_count(scatter->cells);
    int64_t cells = max_i64(needed, min_i64(USUAL_NEAR_CELLS, most));
    return (Near){cells, min_i64(MAX_TILE_COPIES, cells / needed), true};
}

/* Atomics are several times faster in the cache, which pays for reading the elements once for each
 * stretch of the table that fits there. A group then packs its tiles in local memory. */
static int64_t count_stretches(const ScatterAdd *scatter, int64_t bytes)
{
    const Job *job = scatter->job;
    const Target *target = job->target;
    int64_t count = target->cache_bytes ? divide_up(bytes, target->cache_bytes) : 1;
    int64_t packed = target->group_size * TILE_WIDTH *
                     (scatter->size + type_info[job->node->operands[1]->type].size);
    bool pays = count <= MAX_STRETCHES && job->length >= scatter->cells;
    return pays && packed <= target->tile_bytes / 2 ? count : 1;
}

/* The last two arguments say which stretch. */
static void launch_by_stretches(const ScatterAdd *scatter, LaunchArgument *arguments, int64_t count)
{
    Job *job = scatter->job;
    LaunchArgument *stretch = arguments;
    while (stretch[2].name)
        stretch++;
    for (int64_t i = 0; i < count; i++) {
        stretch[0].integer = share_start(scatter->cells, i, count);
        stretch[1].integer = share_start(scatter->cells, i + 1, count) - stretch[0].integer;
        job_launch(job, scatter_step(scatter, job->target->group_size), arguments);
    }
    stretch[0].integer = 0;
    stretch[1].integer = scatter->cells;
}

void scatter_plan_tiles(ScatterAdd *scatter)
{
    Job *job = scatter->job;
    int64_t group = job->target->group_size, cells = scatter->cells;
    bool is_float = type_is_float(scatter->type), has_sums = scatter->kind != SCATTER_PEAKS;
    int64_t rounds = (has_sums ? is_float : scatter->size == 8) ? 2 : 1;
    int64_t sums = has_sums ? 2 * cells : 0, peaks = has_sums && !is_float ? 0 : cells;
    int64_t bytes = 8 * sums + 4 * peaks, stretches = count_stretches(scatter, bytes);
    /* Beside a packed tile the near cells get less room, or fewer groups would run at once. */
    Near near = measure_near(scatter, job->target->tile_bytes / (stretches > 1 ? 4 : 1));
    /* Each group hands all its near cells over, so there are fewer than usual. */
    scatter_cut_into_parts(scatter, divide_up(job_busy_groups(job), 2), group * TILE_WIDTH);

    start_program(scatter, TILE_WIDTH, group);
    job_define(job, "NEAR_CELLS", near.cells);
    job_define(job, "ALL_ARE_NEAR", near.has_all);
    job_define(job, "HAS_STRETCHES", stretches > 1);
    job_define(job, "ROUNDS", rounds);
    int64_t count_bits = bits_to_count(job->length / scatter->columns + 1);
    job_define(job, "NEVER_CARRIES",
               !is_float || (scatter->size == 4 && !near.has_all &&
                             count_bits <= MAX_COUNT_BITS_WITHOUT_CARRY));
    if (is_float)
        job_load_hook(job, 0, "load_value", HOOK_ELEMENT);
    include_kernels(job, "tiles", usual_cell(scatter));

    LaunchArgument *arguments = (LaunchArgument[]){
        WITH_BUFFER("sums", job_scratch(job, CLAVE_U64, max_i64(1, rounds * sums))),
        WITH_BUFFER("peaks", job_scratch(job, CLAVE_U32, max_i64(1, rounds * peaks))),
        WITH_BUFFER("notes", job_scratch(job, CLAVE_U32, 1 + scatter->parts)),
        WITH_INDEX("cells", cells),
        WITH_INDEX("columns", scatter->columns),
        WITH_INDEX("part_length", scatter->part_length),
        WITH_INDEX("copy_bits", bits_to_count(near.copies)),
        WITH_INDEX("count_bits", count_bits),
        WITH_INDEX("lowest", 0),
        WITH_INDEX("span", cells),
        {0},
    };
    int64_t groups = divide_up(cells, group);
    job_launch(job, (Step){"prepare", groups, group, "clears the cells", .bytes_written = bytes},
               arguments);
    launch_by_stretches(scatter, arguments, stretches);
    const char *again = has_sums ? "adds any values of unusual size" : "settles the lower halves";
    if (rounds == 2)
        job_launch(job, (Step){"scatter_again", scatter->parts, group, again, .loads = !has_sums},
                   arguments);
    Step finish = {"finish", groups, group, "reads the cells", .stores = true, .bytes_read = bytes};
    job_launch(job, finish, arguments);
}
