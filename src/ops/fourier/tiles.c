#include "ops/fourier/tiles.h"

#include "core/integer.h"

enum {
    PORTABLE_BYTES = 16384,
    USUAL_BYTES = 16384, /* that a group takes, if its lines are short; across memory, twice that */
    NEIGHBOUR_BYTES = 64, /* that it takes together, where its lines lie across memory */
    FEWEST_CELLS_EACH = 8,
    LARGEST_TEAM_BYTES = 2048, /* an element for each work-item */
    BANKS = 16,                /* counted in cells */
    SHORTEST_PADDED = 64,      /* line, to a whole row of banks */
    SPARE_CELLS = 64,          /* no line is padded by more */
};

/* A large radix needs its cells twice. */
static int64_t most_cells(const Target *target, int64_t cell_bytes, int64_t prime)
{
    int64_t bytes = target ? target_declared_bytes(target) : PORTABLE_BYTES;
    return bytes / cell_bytes / (radix_is_large(target, prime) ? 2 : 1);
}

int64_t tile_longest(const Target *target, clave_type complex, int64_t largest_prime,
                     bool is_strided)
{
    int64_t size = type_info[complex].size, lines = is_strided ? NEIGHBOUR_BYTES / size : 1;
    return max_i64(LARGEST_RADIX, most_cells(target, size, largest_prime) / lines - SPARE_CELLS);
}

/* Where work-items lie across lines, those of one access share the banks out among them. */
static int64_t pitch_for(int64_t padded, int64_t together, bool is_along)
{
    if (is_along || together == 1)
        return padded;
    return padded < SHORTEST_PADDED || together >= BANKS
               ? padded | 1
               : round_up(padded, BANKS) + BANKS / together;
}

static const char *pass_text(Arena *arena, Pass pass)
{
    return text_format(arena, "((Pass){%d, %d, %d, %d})", pass.radix, pass.stride, pass.twiddles,
                       pass.roots);
}

/* Whether the last pass also stores, or filters. */
static bool ends_in_a_pass(const Job *job, const Tables *tables, bool stores_along)
{
    const Transform *transform = job->node->settings;
    int32_t radix = tables->passes.items[tables->passes.count - 1].radix;
    if (transform->is_filtered)
        return !transform->is_real;
    return tables->passes.count > 1 && (transform->is_inverse || !transform->is_real) &&
           !radix_is_large(job->target, radix) &&
           (!stores_along || transform->length / radix >= FEWEST_NEIGHBOURS);
}

static void define_passes(Job *job, const Tables *tables, bool has_end)
{
    const Pass *passes = tables->passes.items;
    size_t count = tables->passes.count, end = count - has_end;
    Text forwards = {job->arena}, backwards = {job->arena};
    for (size_t i = 1; i < end; i++) {
        text_add(&forwards, " f(%s)", pass_text(job->arena, passes[i]));
        text_add(&backwards, " f(%s)", pass_text(job->arena, passes[end - i]));
    }
    job_define(job, "ENDS_IN_A_PASS", has_end);
    job_define_text(job, "FIRST_PASS", pass_text(job->arena, passes[0]));
    job_define_text(job, "LAST_PASS", pass_text(job->arena, passes[count - 1]));
    job_define_text(job, "MIDDLE_PASSES(f)", text_string(&forwards));
    job_define_text(job, "MIDDLE_PASSES_BACKWARDS(f)", text_string(&backwards));
}

/* Returns the largest that is not a large one. */
static int64_t define_radices(Job *job, const Tables *tables)
{
    uint64_t radices = 0, bases = 0; /* a bit for each */
    for (size_t i = 0; i < tables->passes.count; i++) {
        int32_t radix = tables->passes.items[i].radix, rows = radix_rows(radix);
        if (!radix_is_large(job->target, radix)) {
            radices |= UINT64_C(1) << radix;
            bases |= UINT64_C(1) << rows | UINT64_C(1) << radix / rows;
        }
    }
    Text all = {job->arena}, odd = {job->arena}, matrices = {job->arena};
    int32_t largest = 1;
    for (int32_t radix = 2; radix < 64; radix++) {
        if (radix % 2 && bases >> radix & 1)
            text_add(&odd, " f(%d)", radix);
        if (!(radices >> radix & 1))
            continue;
        largest = radix;
        text_add(&all, " f(%d)", radix);
        if (radix_rows(radix) > 1)
            text_add(&matrices, " f(%d, %d, %d)", radix, radix_rows(radix),
                     radix / radix_rows(radix));
    }
    job_define_text(job, "RADICES(f)", text_string(&all));
    job_define_text(job, "ODD_RADICES(f)", text_string(&odd));
    job_define_text(job, "MATRIX_RADICES(f)", text_string(&matrices));
    job_define(job, "LARGEST_RADIX", largest);
    return largest;
}

static void define_roots(Job *job, const Tables *tables)
{
    Text text = {job->arena};
    const RootTable *roots = &tables->roots;
    for (int64_t i = 0; i < 2 * tables->radix_roots; i++) {
        double part =
            (double)(i % 2 ? roots->list.items[i / 2].imaginary : roots->list.items[i / 2].real);
        text_add(&text, i % 2 ? ", %s%s)," : " (JOIN(ELEMENT, 2))(%s%s",
                 number_text(number_float(part)).text, roots->type == CLAVE_F32 ? "f" : "");
    }
    job_define_text(job, "RADIX_ROOTS", text_string(&text));
}

/* Whole warps, which take the butterflies of the largest radix in as few turns as may be. */
static int64_t team_for(const Job *job, int64_t butterflies)
{
    int64_t most =
        min_i64(job->target->largest_group, LARGEST_TEAM_BYTES / type_info[job->node->type].size);
    return min_i64(most, round_up(divide_up(butterflies, divide_up(butterflies, most)), WARP_SIZE));
}

Tile tile_define(Job *job, const Tables *tables, int64_t lines, int32_t *places)
{
    const Transform *transform = job->node->settings;
    const Target *target = job->target;
    int64_t length = transform->length, prime = largest_prime_factor(length);
    int64_t size = 2 * type_info[job->node->type].size, most = most_cells(target, size, prime);
    bool is_along = transform->axis == job->node->shape.rank - 2 && !transform->is_second_step;
    /* An odd stride keeps the last pass, which runs along the first digit, apart in the banks. */
    Pass first = tables->passes.items[0];
    int64_t block = first.stride | 1, padded = first.radix * block;
    int64_t neighbours = is_along ? 1 : NEIGHBOUR_BYTES / size;
    int64_t together =
        power_of_two_within(max_i64(neighbours, USUAL_BYTES / size * (is_along ? 1 : 2) / length));
    while (together > 1 &&
           (together * pitch_for(padded, together, is_along) > most || together / 2 >= lines ||
            (together > neighbours && lines / together < target->compute_units)))
        together /= 2;
    if (padded > most)
        source_span_fail(job->arena, job->node->span,
                         "the device has too little local memory for this transform");
    int64_t largest = max_i64(define_radices(job, tables), FEWEST_CELLS_EACH);
    Tile tile = {together, team_for(job, divide_up(together * length, largest))};
    for (int64_t k = 0; k < length; k++)
        places[k] += (int32_t)(places[k] / first.stride * (block - first.stride));
    job_define(job, "LENGTH", length);
    job_define(job, "TOGETHER", together);
    job_define(job, "TEAM", tile.group_size);
    job_define(job, "FIRST_STRIDE", first.stride);
    job_define(job, "PITCH", pitch_for(padded, together, is_along));
    job_define(job, "WHOLE_LEGS",
               job->node->operands[0]->shape.lengths[transform->axis] / first.stride);
    job_define(job, "STORES_ALL", transform->kept >= length);
    define_roots(job, tables);
    define_passes(job, tables, ends_in_a_pass(job, tables, is_along));
    return tile;
}
