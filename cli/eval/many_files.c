#include "many_files.h"

#include "../formula/job.h"
#include "../print/messages.h"
#include "../print/progress.h"
#include "../system/signals.h"
#include "core/path.h"
#include "core/system.h"

#include <clave/unstable/evaluation.h>
#include <stdlib.h>

/* Each holds a picture and its result. */
enum { MAX_WORKERS = 16 };

typedef struct Workshop {
    FileRun *runs;
    size_t count;
    clave_context *context;
    Mutex lock; /* for all that follows, and for replacing files */
    size_t next, done, failed;
    bool is_hopeless;
    ProgressLine progress;
} Workshop;

static void make_folders(const char *path)
{
    char folder[MESSAGE_CAPACITY];
    for (size_t length = 1; length < path_folder_length(path) && length < sizeof folder; length++) {
        if (strchr(HOST_SEPARATORS, path[length])) {
            snprintf(folder, sizeof folder, "%.*s", (int)length, path);
            host_make_folder(folder);
        }
    }
}

/* Two paths may be one file in a way that shows only once it is there, as on a disk that ignores
 * case. */
static clave_status commit(const FileRun *run, const Outputs *outputs)
{
    for (size_t i = 0; i < run->outputs.count; i++) {
        const PlannedOutput *output = &run->outputs.items[i];
        FileFacts now;
        if (host_describe_path(output->path, &now) && !are_one_file(&now, &output->before))
            return FAIL(CLAVE_ERROR_FILE,
                        "'%s' has just been written under another name, and is not replaced",
                        output->path);
    }
    return outputs_commit(outputs);
}

static clave_status save(Workshop *workshop, const FileRun *run, FormulaJob *job,
                         const FormulaResults *results)
{
    for (size_t i = 0; i < run->outputs.count; i++)
        make_folders(run->outputs.items[i].path);
    job->outputs.is_one_of_many = true;
    TRY(outputs_open(&job->outputs));
    if (job->outputs.count > run->outputs.count) {
        progress_end(&workshop->progress);
        print_plain(stdout, "%s\t", run->path);
        fflush(stdout);
    }
    TRY(outputs_draft(&job->outputs, &job->inputs, results->names, results->arrays));
    mutex_lock(&workshop->lock);
    clave_status status = commit(run, &job->outputs);
    mutex_unlock(&workshop->lock);
    return status;
}

static clave_status process(Workshop *workshop, const FileRun *run, FormulaJob *job,
                            FormulaResults *results)
{
    TRY(outputs_parse(&job->outputs, job->arguments, true));
    TRY(job_read_text_and_open_inputs(job));
    TRY(job_create_formulas(job));
    TRY(outputs_request(&job->outputs, job->readers.formula));
    TRY(job_load_inputs(job));
    TRY(results_prepare(results, job->readers.formula));
    TRY(job_check(job, clave_formula_run(job->readers.formula, results->count, results->arrays)));
    for (size_t i = 0; i < results->count; i++)
        TRY(clave_array_wait(results->arrays[i]));
    return save(workshop, run, job, results);
}

/* A name that one picture does not bring, none will. */
static bool would_always_fail(const FileRun *run, const FormulaJob *job, clave_status status)
{
    return status == BAD_USAGE || (clave_formula_met_unknown_name(job->readers.formula) &&
                                   clave_format_of(run->path) == CLAVE_FORMAT_IMAGE);
}

static void report(Workshop *workshop, const FileRun *run, clave_status status)
{
    const char *message = clave_last_error();
    workshop->done++;
    workshop->failed += status != CLAVE_OK;
    if (status != CLAVE_OK && !workshop->is_hopeless) {
        progress_end(&workshop->progress);
        bool names_file = strstr(message, run->path);
        tell("%s%s%s", names_file ? "" : run->path, names_file ? "" : ": ", message);
    }
    progress_show_fraction(&workshop->progress, (double)workshop->done / (double)workshop->count);
}

static void work(void *state, size_t worker)
{
    (void)worker;
    Workshop *workshop = state;
    mutex_lock(&workshop->lock);
    while (workshop->next < workshop->count && !workshop->is_hopeless &&
           !signals_have_asked_to_stop()) {
        const FileRun *run = &workshop->runs[workshop->next++];
        mutex_unlock(&workshop->lock);
        FormulaJob job = {&run->arguments, .context = workshop->context};
        FormulaResults results = {0};
        clave_status status = process(workshop, run, &job, &results);
        bool is_hopeless = would_always_fail(run, &job, status);
        results_release(&results);
        job.context = NULL; /* it was only lent */
        job_release(&job);
        mutex_lock(&workshop->lock);
        report(workshop, run, status);
        workshop->is_hopeless |= is_hopeless;
    }
    mutex_unlock(&workshop->lock);
}

/* What would fail for every file fails here, once. */
static clave_status prepare(FormulaJob *job, bool *prints)
{
    TRY(job_make_options(job));
    TRY(outputs_parse(&job->outputs, job->arguments, true));
    for (size_t i = 0; i < job->outputs.count; i++)
        *prints |= target_prints(&job->outputs.targets[i]);
    TRY(job_read_text(job));
    TRY(job_create_context(job));
    signals_claim_lost_inputs();
    return job_create_formulas(job);
}

clave_status run_many_files(const Arguments *arguments, FileRun *runs, size_t count)
{
    FormulaJob job = {arguments};
    bool prints = false;
    clave_status status = prepare(&job, &prints);
    Workshop workshop = {runs, count, job.context, MUTEX_INITIALIZER,
                         .progress = progress_begin("converting")};
    size_t workers = prints ? 1 : system_threads_for(count, 1, MAX_WORKERS);
    signals_ask_to_stop();
    if (status == CLAVE_OK)
        system_run_parallel(workers + (!prints && count > workers), work, &workshop);
    progress_end(&workshop.progress);
    job_release(&job);
    TRY(status);
    if (workshop.done < count)
        return FAIL(CLAVE_ERROR_FILE, "stopped with %zu of %zu files done",
                    workshop.done - workshop.failed, count);
    if (workshop.failed)
        return FAIL(CLAVE_ERROR_FILE, "%zu of %zu files failed", workshop.failed, count);
    return CLAVE_OK;
}
