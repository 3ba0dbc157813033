/* A series is cut into stretches, each for one vector lane on a CPU or one work-item on a GPU. One
 * launch summarizes them, a tree of joins finds what comes before each, and a last launch resumes
 * the recurrence from there. Series that are many enough, or short, need only that last launch. */
#include "ops/recurrence/monoid.h"

#include "core/integer.h"

#include <inttypes.h>

enum {
    /* On a CPU: */
    OWN_VECTOR_BYTES = 64,
    OWN_BATCH_BYTES = 256,
    OWN_FAN_BITS = 7,
    OWN_SHORTEST_STRETCH = 512,
    TASKS_PER_CORE = 4,
    NARROWEST_BAND = 8, /* in vectors */
    WIDEST_BAND = 64,
    /* On a GPU: */
    SHARED_VECTOR_BYTES = 16,
    SHARED_BATCH_BYTES = 128,
    SHARED_FAN_BITS = 3,
    SHARED_SHORTEST_STRETCH = 64,
    LARGEST_GROUP = 128,
    ROWS_AHEAD = 8,
    LOCAL_BYTES_PER_ITEM = 160,
    MAX_LEVELS = 24,
    SECTOR_BYTES = 32,
    ROW_ROOM_GRAIN = 16,
    /* For summaries that are joined one by one: */
    ONE_FAMILY_BITS = 30,
    MAX_PARTS_IN_TURN = 256,
};

static const struct {
    const char *path;
    int64_t numbers, numbers_per_order; /* in a summary */
    const char *fold, *identity;
} monoids[] = {
    [MONOID_GREATEST] = {"ops/recurrence/fold.cl", 1, 0, "GREATER", "FACT(Number, LEAST)"},
    [MONOID_LEAST] = {"ops/recurrence/fold.cl", 1, 0, "LESSER", "FACT(Number, GREATEST)"},
    [MONOID_WRAPPING_PRODUCT] = {"ops/recurrence/fold.cl", 1, 0, "PRODUCT", "1"},
    [MONOID_WRAPPING_SUM] = {"ops/recurrence/fold.cl", 1, 0, "SUM", "0"},
    [MONOID_FLOAT_SUM] = {"ops/recurrence/sum.cl", 2},
    [MONOID_FLOAT_PRODUCT] = {"ops/recurrence/product.cl", 6},
    [MONOID_AVERAGE] = {"ops/recurrence/average.cl", 6},
    [MONOID_FILTER] = {"ops/recurrence/filter.cl", 0, 3},
};

/* An average with a small alpha would stall in f32, where each step is lost to rounding. */
static clave_type number_type(const Recurrence *recurrence, const Target *target)
{
    bool widens =
        recurrence->monoid == MONOID_AVERAGE && target->has_double && !recurrence->shuns_double;
    return widens ? CLAVE_F64 : (clave_type)recurrence->type;
}

int64_t summary_words(const Recurrence *recurrence, const Target *target)
{
    int64_t numbers = monoids[recurrence->monoid].numbers +
                      monoids[recurrence->monoid].numbers_per_order * recurrence->order;
    return numbers * type_info[number_type(recurrence, target)].size / 4;
}

typedef struct Walk {
    Job *job;
    const Recurrence *recurrence;
    bool has_vectors; /* of stretches, as a CPU has */
    int64_t width, batch, group, fan_bits, words;
    int64_t columns, band; /* in ROLE_COLUMNS: how many there are, and how many a task takes */
    int64_t stretch, parts;
    int64_t row_room; /* in local memory, if walk_short_rows.cl is the walk */
} Walk;

/* ---- Cutting --------------------------------------------------------------------------------- */

static Walk walk_for(Job *job)
{
    const Target *target = job->target;
    const Recurrence *recurrence = job->node->settings;
    int64_t size = type_info[recurrence->type].size;
    Walk walk = {job, recurrence,  true, OWN_VECTOR_BYTES / size, OWN_BATCH_BYTES / size,
                 1,   OWN_FAN_BITS};
    if (!target->long_runs) {
        int64_t fits = power_of_two_within(target->tile_bytes / LOCAL_BYTES_PER_ITEM);
        walk = (Walk){job,
                      recurrence,
                      false,
                      SHARED_VECTOR_BYTES / size,
                      SHARED_BATCH_BYTES / size,
                      min_i64(min_i64(LARGEST_GROUP, fits), target->group_size),
                      SHARED_FAN_BITS};
    }
    if (recurrence->monoid == MONOID_FLOAT_SUM)
        walk.fan_bits = ONE_FAMILY_BITS;
    walk.words = summary_words(recurrence, target);
    return walk;
}

static int64_t widest_band(const Walk *walk)
{
    return walk->has_vectors ? max_i64(1, WIDEST_BAND / divide_up(walk->recurrence->order + 1, 8))
                             : 1;
}

static void choose_band(Walk *walk)
{
    const Job *job = walk->job;
    int64_t vectors = job->rows / (walk->width * job->target->compute_units * 2);
    int64_t widest = min_i64(widest_band(walk), max_i64(NARROWEST_BAND, vectors));
    walk->columns = shape_row_length(&job->node->shape);
    int64_t bands = divide_up(walk->columns, widest * walk->width);
    walk->band =
        walk->has_vectors ? divide_up(walk->columns, bands * walk->width) * walk->width : 1;
}

/* Work-items, for series in so many parts. */
static int64_t count_tasks(const Walk *walk, int64_t parts)
{
    int64_t series = walk->job->rows;
    if (walk->columns)
        return series / walk->columns * divide_up(walk->columns, walk->band) * parts;
    return divide_up(series * parts, walk->has_vectors ? walk->width : 1);
}

/* Cutting doubles the arithmetic, so it must more than double what runs at once. */
static int64_t count_wanted_parts(const Walk *walk)
{
    const Job *job = walk->job;
    int64_t cores = job->target->compute_units;
    int64_t wanted = walk->has_vectors ? cores : job_busy_groups(job) * walk->group;
    int64_t lanes = walk->has_vectors && !walk->columns ? walk->width : 1;
    int64_t whole = walk->columns ? count_tasks(walk, 1) : job->rows;
    if (walk->has_vectors ? 3 * whole >= 2 * wanted * lanes : 4 * whole >= wanted)
        return 1;
    return divide_up(wanted * lanes * (walk->has_vectors ? TASKS_PER_CORE : 1), whole);
}

/* A filter's join costs as much as many steps, and more with each order. Stretches are an odd
 * number of batches long, so that neighbours fall in different sets of a cache. */
static int64_t choose_stretch(const Walk *walk)
{
    int64_t length = walk->job->length;
    int64_t shortest = (walk->has_vectors ? OWN_SHORTEST_STRETCH : SHARED_SHORTEST_STRETCH) *
                       max_i64(1, walk->recurrence->order);
    if (walk->fan_bits == ONE_FAMILY_BITS)
        shortest = max_i64(shortest, divide_up(length, MAX_PARTS_IN_TURN));
    int64_t wanted = max_i64(shortest, divide_up(length, count_wanted_parts(walk)));
    return min_i64(length, (divide_up(wanted, walk->batch) | 1) * walk->batch);
}

/* Short rows are worth a group of half the size. */
static void consider_short_rows(Walk *walk)
{
    const Job *job = walk->job;
    int64_t size = type_info[walk->recurrence->type].size;
    int64_t room = divide_up(job->length, ROW_ROOM_GRAIN) * ROW_ROOM_GRAIN + 1;
    int64_t fits = job->target->tile_bytes / size / room;
    if (walk->has_vectors || walk->parts > 1 || job->length * size % SECTOR_BYTES == 0 ||
        fits < divide_up(walk->group, 2))
        return;
    walk->group = min_i64(walk->group, power_of_two_within(fits));
    walk->row_room = room;
}

/* ---- The program ----------------------------------------------------------------------------- */

static void define_settings(const Walk *walk)
{
    Job *job = walk->job;
    const Recurrence *recurrence = walk->recurrence;
    job_define(job, "HAS_VECTORS", walk->has_vectors);
    job_define(job, "GROUP", walk->group);
    job_define(job, "ROW_ROOM", walk->row_room);
    job_define(job, "BATCH", walk->batch);
    job_define(job, "WIDEST_BAND", widest_band(walk));
    /* A filter is bound by arithmetic, and columns that are cut have enough loads in flight. */
    job_define(job, "ROWS_AHEAD", recurrence->order || walk->parts > 1 ? 1 : ROWS_AHEAD);
    job_define(job, "FAN_BITS", walk->fan_bits);
    job_define(job, "WORDS", walk->words);
    job_define(job, "ORDER", recurrence->order);
    job_define_type(job, "Value", (clave_type)recurrence->type);
    job_define_type(job, "Number", number_type(recurrence, job->target));
    if (monoids[recurrence->monoid].fold) {
        job_define_text(job, "FOLD", monoids[recurrence->monoid].fold);
        job_define_text(job, "IDENTITY", monoids[recurrence->monoid].identity);
    }
}

static void define_hooks(const Walk *walk)
{
    Job *job = walk->job;
    Role role = (Role)walk->recurrence->role;
    bool is_by_element = walk->row_room || (walk->columns && !walk->has_vectors);
    HookKind values = is_by_element ? HOOK_ELEMENT : HOOK_ALIGNED_VECTOR;
    if (role != ROLE_JOIN)
        job_load_hook(job, role == ROLE_COLUMNS, "load", values);
    if (role == ROLE_JOIN || role == ROLE_RESUME)
        job_load_hook(job, role == ROLE_RESUME, "load_word", HOOK_ELEMENT);
    if (role == ROLE_JOIN || role == ROLE_SUMMARIZE)
        job_store_hook(job, "store_word", HOOK_ELEMENT);
    else
        job_store_hook(job, "store", values);
    for (size_t first = first_weight(walk->recurrence), i = 0; first + i < job->node->operand_count;
         i++) {
        job_define(job, text_format(job->arena, "WEIGHT_COUNT_%zu", i),
                   shape_size(&job->node->operands[first + i]->shape));
        job_load_hook(job, first + i, text_format(job->arena, "load_weight_%zu", i), HOOK_ELEMENT);
    }
}

static void write_program(const Walk *walk)
{
    Job *job = walk->job;
    Role role = (Role)walk->recurrence->role;
    job_start(job, (int)walk->width);
    define_settings(walk);
    job_define(job, "LOADS_WORDS", role == ROLE_JOIN || role == ROLE_RESUME);
    job_define(job, "STORES_WORDS", role == ROLE_JOIN || role == ROLE_SUMMARIZE);
    define_hooks(walk);
    job_include(job, monoids[walk->recurrence->monoid].path);
    job_include(job, "ops/recurrence/summaries.cl");
    if (role != ROLE_JOIN)
        job_include(job, walk->columns       ? "ops/recurrence/walk_columns.cl"
                         : walk->has_vectors ? "ops/recurrence/walk_runs.cl"
                         : walk->row_room    ? "ops/recurrence/walk_short_rows.cl"
                                             : "ops/recurrence/walk_tiles.cl");
}

/* ---- Launches -------------------------------------------------------------------------------- */

static Step step_for(const Walk *walk, const char *kernel, int64_t tasks, const char *summary)
{
    int64_t groups =
        walk->has_vectors ? job_groups(walk->job, tasks, 1) : divide_up(tasks, walk->group);
    return (Step){kernel, groups, walk->group, summary};
}

static PlanBuffer *make_summaries(const Walk *walk, int64_t count)
{
    return job_scratch(walk->job, CLAVE_U64, divide_up(count * walk->words, 2));
}

static void launch_walk(const Walk *walk, PlanBuffer *summaries, bool resumes)
{
    Job *job = walk->job;
    const char *summary = text_format(job->arena, "%" PRId64 " elements, in stretches of %" PRId64,
                                      job->rows * job->length, walk->stretch);
    Step step =
        step_for(walk, resumes ? "resume_stretches" : "summarize_stretches",
                 count_tasks(walk, walk->parts), resumes ? summary : "summarizes each stretch");
    step.loads = true;
    step.stores = resumes;
    bool has_summaries = walk->parts > 1 || walk->recurrence->role == ROLE_RESUME;
    LaunchArgument none = {0};
    JOB_LAUNCH(job, step, WITH_BUFFER("summaries", summaries),
               WITH_INDEX("has_summaries", has_summaries), WITH_INDEX("parts", walk->parts),
               WITH_INDEX("stretch", walk->stretch),
               walk->columns ? WITH_INDEX("columns", walk->columns) : none,
               WITH_INDEX("band", walk->band));
}

/* Blelloch's two sweeps, over a tree in which each summary has 2^fan_bits children. They replace
 * each stretch's summary by that of all before it. */
static void launch_joins(const Walk *walk, PlanBuffer *summaries)
{
    Job *job = walk->job;
    int64_t counts[MAX_LEVELS] = {walk->parts}, top = 0;
    PlanBuffer *levels[MAX_LEVELS] = {summaries};
    do {
        counts[top + 1] = divide_up(counts[top], INT64_C(1) << walk->fan_bits);
        top++;
        levels[top] = make_summaries(walk, counts[top] > 1 ? job->rows * counts[top] : 1);
    } while (counts[top] > 1);
    /* A leap is less than two summaries. */
    LaunchArgument leaps = WITH_BUFFER("leaps", make_summaries(walk, 2 * top));
    if (walk->recurrence->monoid == MONOID_FILTER)
        JOB_LAUNCH(job, step_for(walk, "find_leaps", 1, "finds how a state fades over a stretch"),
                   leaps, WITH_INDEX("stretch", walk->stretch), WITH_INDEX("levels", top));
    for (int64_t turn = 1 - top; turn < top; turn++) {
        int64_t level = top - 1 - magnitude(turn);
        JOB_LAUNCH(job,
                   step_for(walk, "join_summaries", job->rows * counts[level + 1],
                            turn < 0 ? "joins summaries" : "finds what comes before each"),
                   WITH_BUFFER("children", levels[level]),
                   WITH_BUFFER("parents", levels[level + 1]), leaps, WITH_INDEX("level", level),
                   WITH_INDEX("count", counts[level]), WITH_INDEX("descends", turn >= 0));
    }
}

static void launch_copy(const Walk *walk, PlanBuffer *summaries, bool stores)
{
    int64_t words = walk->parts * walk->words;
    Step step = step_for(walk, stores ? "store_summaries" : "load_summaries",
                         walk->job->rows * words, "copies the summaries");
    step.stores = stores;
    JOB_LAUNCH(walk->job, step, WITH_BUFFER("words", summaries), WITH_INDEX("count", words));
}

void plan_recurrence(Job *job)
{
    Walk walk = walk_for(job);
    Role role = (Role)walk.recurrence->role;
    bool is_whole = role == ROLE_ROWS || role == ROLE_COLUMNS;
    if (role == ROLE_COLUMNS)
        choose_band(&walk);
    walk.stretch = is_whole ? choose_stretch(&walk) : walk.recurrence->stretch;
    walk.parts = divide_up(job->length, role == ROLE_JOIN ? walk.words : walk.stretch);
    if (role == ROLE_ROWS)
        consider_short_rows(&walk);
    write_program(&walk);

    bool is_uncut = is_whole && walk.parts == 1;
    PlanBuffer *summaries = make_summaries(&walk, is_uncut ? 1 : job->rows * walk.parts);
    if (role == ROLE_JOIN || role == ROLE_RESUME)
        launch_copy(&walk, summaries, false);
    else if (!is_uncut)
        launch_walk(&walk, summaries, false);
    if (role == ROLE_JOIN || (is_whole && !is_uncut))
        launch_joins(&walk, summaries);
    if (role == ROLE_JOIN || role == ROLE_SUMMARIZE)
        launch_copy(&walk, summaries, true);
    else
        launch_walk(&walk, summaries, true);
}
