#include "../command_line/commands.h"
#include "../formula/clock.h"
#include "../formula/job.h"
#include "../print/messages.h"
#include "../print/progress.h"
#include "../system/ranks.h"
#include "image_hints.h"
#include "many_files.h"

#include <clave/unstable/core.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void show_progress(void *progress, uint64_t done, uint64_t total)
{
    if (total)
        progress_show_fraction(progress, (double)done / (double)total);
    else
        progress_show_round(progress, done);
}

static clave_status run_with_progress(const FormulaJob *job, const FormulaResults *results)
{
    ProgressLine progress = progress_begin("computing");
    clave_formula *formula = job->readers.formula;
    clave_context_set_progress(
        job->context, ranks_is_first() && progress.is_wanted ? show_progress : NULL, &progress);
    clave_status status =
        ranks_cluster()
            ? clave_cluster_run(ranks_cluster(), formula, results->count, results->arrays)
            : clave_formula_run(formula, results->count, results->arrays);
    clave_context_set_progress(job->context, NULL, NULL);
    progress_end(&progress);
    for (size_t i = 0; clave_context_device_failure(job->context, i); i++)
        tell("%s", clave_context_device_failure(job->context, i));
    return status;
}

static clave_status compute(const FormulaJob *job, FormulaResults *results)
{
    TRY(results_prepare(results, job->readers.formula));
    TRY(job_check(job, run_with_progress(job, results)));
    return clave_context_wait(job->context);
}

static bool has_nan(clave_array *array)
{
    clave_type type = clave_array_type(array);
    const void *elements;
    if ((type != CLAVE_F32 && type != CLAVE_F64) || clave_array_map(array, &elements) != CLAVE_OK)
        return false;
    for (int64_t i = 0, count = clave_array_size(array); i < count; i++)
        if (isnan(type == CLAVE_F32 ? ((const float *)elements)[i] : ((const double *)elements)[i]))
            return true;
    return false;
}

static const Binding *find_missing_cells(const FormulaJob *job)
{
    for (size_t i = 0; i < job->inputs.binding_count; i++) {
        const Binding *binding = &job->inputs.bindings[i];
        if (binding->source && binding->source->table &&
            clave_table_missing_count(binding->source->table, binding->column) > 0 &&
            clave_formula_uses(job->readers.formula, binding->name) &&
            (clave_array_has_numerals(binding->source->arrays[binding->column]) ||
             has_nan(binding->source->arrays[binding->column])))
            return binding;
    }
    return NULL;
}

static void hint_at_nan_functions(const FormulaJob *job, const FormulaResults *results)
{
    const Binding *binding = find_missing_cells(job);
    for (size_t i = 0; binding && i < results->count; i++)
        if (has_nan(results->arrays[i])) {
            int64_t count = clave_table_missing_count(binding->source->table, binding->column);
            tell("the result has NaN, and '%s' has %" PRId64 " missing cell%s; nanmean, nansum and "
                 "the other nan functions skip them",
                 binding->name, count, count == 1 ? "" : "s");
            return;
        }
}

/* One slip in a column of numbers makes it text, which prints and sorts without complaint. */
static void tell_of_stray_words(const FormulaJob *job)
{
    for (size_t i = 0; i < job->inputs.binding_count; i++) {
        const Binding *binding = &job->inputs.bindings[i];
        const clave_table *table = binding->source ? binding->source->table : NULL;
        if (table && clave_table_stray_word(table, binding->column))
            tell("'%s' is taken for text, because %s", binding->name,
                 clave_table_stray_word(table, binding->column));
    }
}

static void report_chunks(clave_context *context)
{
    const clave_device_info *device;
    uint64_t chunks;
    for (size_t i = 0; (device = clave_context_member(context, i, &chunks)); i++)
        if (chunks)
            print_plain(stderr, "  chunks  %10" PRIu64 "     on %s\n", chunks, device->name);
}

static void report_time(const FormulaJob *job, clave_statistics statistics, double compute_seconds,
                        double write_seconds)
{
    bool is_all_on_host = statistics.host_launches == statistics.launches;
    tell("time on %s",
         is_all_on_host ? clave_host()->name : clave_context_device_name(job->context));
    fprintf(stderr, "  start   %10.3f ms\n", 1e3 * job->start_seconds);
    fprintf(stderr, "  read    %10.3f ms\n", 1e3 * job->read_seconds);
    fprintf(stderr, "  build   %10.3f ms  programs built: %" PRIu64 ", cached: %" PRIu64 "\n",
            1e3 * statistics.build_seconds, statistics.programs_built,
            statistics.programs_from_disk);
    fprintf(stderr, "  compute %10.3f ms  launches: %" PRIu64 ", peak device memory: %.1f MiB\n",
            1e3 * compute_seconds, statistics.launches,
            (double)statistics.peak_bytes_held / (1 << 20));
    fprintf(stderr, "  write   %10.3f ms\n", 1e3 * write_seconds);
    if (statistics.host_launches && !is_all_on_host)
        print_plain(stderr, "  launches%10" PRIu64 "     on %s\n", statistics.host_launches,
                    clave_host()->name);
    report_chunks(job->context);
}

static double build_seconds(const FormulaJob *job)
{
    clave_statistics statistics;
    clave_context_statistics(job->context, &statistics);
    return statistics.build_seconds;
}

static clave_status evaluate(FormulaJob *job, FormulaResults *results)
{
    TRY(ranks_agree(job_prepare(job, true)));
    double mask_build_seconds = build_seconds(job);
    job->read_seconds -= mask_build_seconds;
    TRY(ranks_agree(compute(job, results)));
    double compute_seconds = lap_seconds() - (build_seconds(job) - mask_build_seconds);
    TRY(hint_before_printing(job, results->arrays));
    TRY(outputs_draft(&job->outputs, &job->inputs, results->names, results->arrays));
    double write_seconds = lap_seconds();
    clave_statistics statistics;
    clave_context_statistics(job->context, &statistics);
    tell_of_stray_words(job);
    /* These hints go through whole results, which no one rank has. */
    if (!ranks_cluster()) {
        hint_at_nan_functions(job, results);
        hint_at_overexposure(job);
    }
    lap_seconds();
    TRY(outputs_commit(&job->outputs));
    if (job->arguments->flags[FLAG_TIME] && ranks_is_first())
        report_time(job, statistics, compute_seconds, write_seconds + lap_seconds());
    return CLAVE_OK;
}

static clave_status run_once_only(const Arguments *arguments)
{
    FormulaJob job = {.arguments = arguments};
    FormulaResults results = {0};
    clave_status status = evaluate(&job, &results);
    results_release(&results);
    job_release(&job);
    return status;
}

static clave_status run_eval(const Arguments *arguments)
{
    FileRuns runs = {0};
    clave_status status = pattern_expand(arguments, &runs);
    if (status == CLAVE_OK)
        status = runs.all.count ? run_many_files(arguments, runs.all.items, runs.all.count)
                                : run_once_only(arguments);
    arena_free(&runs.arena);
    return status;
}

const Command eval_command = {
    .name = "eval",
    .usage = "FORMULA [INPUT...] [OPTION...]",
    .summary = "Evaluate a formula, and print or save its results",
    .details =
        "Inputs:\n"
        "  data.csv               a table in text, Parquet or .npz: each column by its name\n"
        "  t=data.csv             the same, but each column is t.NAME\n"
        "  -                      a table from standard input\n"
        "  a=FILE                 an image, a sound, a .npy file or a one-column text file\n"
        "  a='photos/*.jpg'       each file in turn; other paths may have its {name} and {ext}\n"
        "  a=data.csv:COLUMN      one column, by name or by number from 1\n"
        "  a=FORMULA              such as k=2.5, a='[1,2,3]' or a='arange(100)'\n\n"
        "A formula may begin with a minus sign, and -- ends the options.\n\n"
        "Examples:\n"
        "  clave eval 'v1 + v2' v1='arange(100)' v2='2*arange(100)'\n"
        "  clave eval 'nanmean(body_mass_g / flipper_length_mm)' penguins.csv\n"
        "  clave eval 'kg = body_mass_g / 1000' penguins.csv --append --where 'year == 2009'\n"
        "  clave eval 'z = (a - mean(a)) / std(a); z*z' a=big.npy -o out.npy -o z=z.npy\n"
        "  clave eval 'contrast(gray(a), 1.2)' a=photo.jpg -o out.png\n"
        "  clave eval 'fit(a, 800)' a='photos/*.jpg' -o 'small/{name}.webp'\n"
        "  mpirun -n 4 clave eval --mpi 'sort(a)' a=big.npy -o sorted.npy\n",
    .flags = JOB_FLAGS | FLAG_BIT(FLAG_REPLACE) | FLAG_BIT(FLAG_MPI) | FLAG_BIT(FLAG_TIME),
    .max_words = SIZE_MAX,
    .run = run_eval,
};
