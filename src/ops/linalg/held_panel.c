#include "ops/linalg/held_panel.h"

#include "core/integer.h"

enum {
    WIDEST = 64,
    USUAL_ROWS = 128,
    LARGEST_TEAM = 256,
    MAX_ROWS = 1 << 16, /* a pivot's key has two such numbers */
    SPARE_ROWS = 10,    /* the room that the rest takes in local memory */
};

/* A stack's groups must all run at once, if they are to wait for each other. */
static bool can_share(const Job *job, int64_t height, int64_t rows)
{
    return job->target->inline_ptx && height <= MAX_ROWS &&
           matrix_count(job->node) * divide_up(height, rows) <= job->target->compute_units;
}

static HeldPanel shape_for(const Job *job, Stack a)
{
    const Target *target = job->target;
    int64_t columns = min_i64(WIDEST, INT64_C(1) << bits_to_count(a.columns));
    int64_t team = min_i64(LARGEST_TEAM, target->largest_group);
    int64_t row_bytes = (columns + 1) * type_info[job->node->type].size;
    int64_t most = min_i64(team, target_declared_bytes(target) / row_bytes - SPARE_ROWS);
    int64_t whole = max_i64(columns, INT64_C(1) << bits_to_count(a.rows));
    if (target->long_runs || most < columns)
        return (HeldPanel){0};
    if (whole <= most && (matrix_count(job->node) > 1 || whole <= USUAL_ROWS))
        return (HeldPanel){columns, whole, min_i64(team, max_i64(WARP_SIZE, 2 * whole))};
    for (int64_t rows = min_i64(USUAL_ROWS, power_of_two_within(most)); rows <= most; rows *= 2) {
        if (can_share(job, a.rows, rows))
            return (HeldPanel){columns, rows, team};
    }
    return (HeldPanel){0};
}

HeldPanel held_panel_start(Blocked *blocked, Stack a)
{
    Job *job = blocked->job;
    HeldPanel held = shape_for(job, a);
    job_define(job, "HELD_COLUMNS", held.columns);
    job_define(job, "HELD_ROWS", held.rows);
    job_define(job, "HELD_TEAM", held.team);
    job_define(job, "SHARES_PANEL", held.rows < a.rows);
    return held;
}

static void clear_mail(Blocked *blocked, HeldPanel *held, int64_t groups)
{
    Job *job = blocked->job;
    /* Two rounds of boxes, for each group and one more. A message has up to two words. */
    int64_t words =
        groups > 1 ? matrix_count(job->node) * 2 * (groups + 1) * 2 * (held->columns + 1) : 1;
    held->mail = job_scratch(job, CLAVE_U64, words);
    if (groups > 1)
        JOB_LAUNCH(job, blocked_map_step(blocked, "clear_mail", words),
                   WITH_BUFFER("mail", held->mail), WITH_INDEX("words", words));
}

void held_panel_launch(Blocked *blocked, HeldPanel *held, const char *kernel, Stack a,
                       int64_t first, int64_t width, const LaunchArgument *more)
{
    Job *job = blocked->job;
    int64_t groups = divide_up(a.rows - first, held->rows);
    if (!held->mail)
        clear_mail(blocked, held, groups);
    LaunchArgument arguments[] = {WITH_STACK("a", a),         WITH_BUFFER("mail", held->mail),
                                  WITH_INDEX("first", first), WITH_INDEX("height", a.rows - first),
                                  WITH_INDEX("width", width), {0}};
    job_launch(job, blocked_step(blocked, kernel, matrix_count(job->node) * groups, held->team),
               job_join(job, arguments, more));
}
