#include "tape/job.h"

#include "core/integer.h"
#include "runtime/explanation.h"
#include "runtime/run.h"
#include "tape/residence.h"
#include "tape/transcript.h"

/* What the host's loops take, and a kernel that has a plan before it does anything. */
static const double CALL_SECONDS = 2e-7, ELEMENT_SECONDS = 3e-10, MISS_SECONDS = 3e-9;
static const double OPERATION_SECONDS = 5e-11, RUN_SECONDS = 3e-6;
enum { CACHE_LINE = 64 };

typedef struct Job {
    clave_tape *tape;
    /* Unless NULL, a formula whose results come before the stored entries. */
    const Recipe *ending;
    size_t term_count;
    const Term *terms;
    size_t result_count;
    Array *results;
    const Term *destination; /* that takes the place of those, or NULL */
    Entry *written;          /* whose value it will have, and which then need not be stored */

    Arena arena;
    LIST(Entry *) entries, stored; /* in the tape's order */
    Load load;
    uint64_t kind, shapes; /* hashes */
    double heat;           /* see is_cold */
    bool needs_kernels, has_shared, has_spoilt;
    Engine *engine;
    Request request;
    Array **arrays; /* for each of the request's results */
    Text *explanation;
} Job;

/* ---- Gathering ------------------------------------------------------------------------------- */

static bool is_in_job(const clave_tape *tape, const Entry *entry)
{
    return entry && entry->job == tape->jobs;
}

static void include(clave_tape *tape, Entry *entry)
{
    if (!is_in_job(tape, entry)) {
        entry->job = tape->jobs;
        entry->readers = entry->is_wanted = 0;
    }
}

void job_want(clave_tape *tape, Entry *entry)
{
    if (entry_is_pending(entry)) {
        include(tape, entry);
        entry->is_wanted = true;
    }
}

/* Before a job is gathered, an entry's name is free to say whether it is made from the source. */
void job_want_held(clave_tape *tape, const Entry *source)
{
    for (Entry *entry = tape->first; entry; entry = entry->later) {
        entry->name = !source;
        for (size_t i = 0; i < entry->term_count; i++) {
            const Entry *operand = entry->terms[i].entry;
            entry->name |= operand == source || (entry_is_pending(operand) && operand->name);
        }
        if (entry->name && entry->holders)
            job_want(tape, entry);
    }
}

static void add_term(Job *job, const Term *term)
{
    Entry *entry = term->entry;
    const View *view = &term->view;
    if (!entry)
        return;
    if (!entry_is_pending(entry) && !is_in_job(job->tape, entry)) {
        LIST_PUSH(&job->arena, job->load.arrays, entry);
        job->has_shared |= entry_is_shared(entry);
    }
    include(job->tape, entry);
    int64_t size = view_size(view), step = 0;
    for (size_t axis = 0; axis < view->rank; axis++) {
        step = view->shape[axis] > 1 ? magnitude(view->strides[axis]) : step;
        job->shapes = history_mix(job->shapes, (uint64_t)view->shape[axis] ^ (uint64_t)step << 24);
    }
    job->kind = history_mix(job->kind, (uint64_t)view->type << 8 | view->rank);
    load_add_view(&job->load, view->type, size);
    bool misses = step * type_info[view->type].size >= CACHE_LINE;
    job->load.seconds += (double)size * (misses ? MISS_SECONDS : ELEMENT_SECONDS);
}

static bool has_exact_loop(const Entry *entry)
{
    const Application *application = &entry->recipe.application;
    const View *operands[MAX_ARITY];
    for (size_t i = 0; application->ufunc && i < entry->term_count; i++)
        operands[i] = &entry->terms[i].view;
    return application->ufunc
               ? application_is_exact(application) && application_has_loop(application, operands)
               : entry->recipe.selects;
}

static void add_recipe(Job *job, const Recipe *recipe, int64_t size)
{
    job->kind = history_mix(job->kind, recipe_hash(recipe));
    job->shapes = history_mix(job->shapes, (uint64_t)size);
    job->load.operations += recipe->operations;
    job->load.seconds +=
        CALL_SECONDS + (double)size * ELEMENT_SECONDS + recipe->operations * OPERATION_SECONDS;
}

static void add_entry(Job *job, Entry *entry)
{
    if (entry->recipe.is_lost)
        arena_abandon(
            &job->arena,
            FAIL(CLAVE_ERROR_MEMORY,
                 "the array is lost: it was yet to be computed from another, when a write "
                 "to that ran out of memory or lost its device"));
    for (size_t i = 0; i < entry->term_count; i++) {
        add_term(job, &entry->terms[i]);
        if (entry->terms[i].entry)
            entry->terms[i].entry->readers++;
    }
    add_recipe(job, &entry->recipe, entry->size);
    load_add_view(&job->load, entry->array.layout.type, entry->size);
    job->needs_kernels = job->needs_kernels || !has_exact_loop(entry);
}

static bool is_constant(const Entry *entry)
{
    return entry->recipe.application.ufunc == UFUNC_COPY && !entry->terms->entry;
}

static void gather(void *state)
{
    Job *job = state;
    clave_tape *tape = job->tape;
    for (size_t i = 0; i < job->term_count; i++)
        add_term(job, &job->terms[i]);
    if (job->destination)
        add_term(job, job->destination);
    else if (job->ending)
        add_recipe(job, job->ending, 0);
    job->needs_kernels = job->ending && !job->destination;
    Entry *first = NULL;
    for (Entry *entry = tape->last; entry; entry = entry->earlier) {
        if (is_in_job(tape, entry))
            add_entry(job, first = entry);
    }
    for (Entry *entry = first; entry; entry = entry->later) {
        if (!is_in_job(tape, entry))
            continue;
        LIST_PUSH(&job->arena, job->entries, entry);
        bool is_held = entry->references > entry->readers && !is_constant(entry);
        if (entry != job->written && (entry->is_wanted || is_held))
            LIST_PUSH(&job->arena, job->stored, entry);
    }
}

/* ---- By the host's loops --------------------------------------------------------------------- */

/* Loops give the same bits as kernels, so it does no harm that this depends on what went before. */
static bool is_cold(const Job *job)
{
    double limit = (double)job->tape->tuning->interpret_us * 1e-6;
    return limit > 0 && job->heat < limit;
}

static bool can_interpret(const Job *job)
{
    bool can = job->engine == job->tape->host && !job->needs_kernels && is_cold(job);
    for (size_t i = 0; can && i < job->load.arrays.count; i++)
        can = entry_reach(job->tape, job->load.arrays.items[i]);
    return can;
}

static clave_status interpret_entry(clave_tape *tape, Entry *entry)
{
    const Layout *layout = &entry->array.layout;
    Array array;
    TRY(array_allocate(&tape->host->executor, layout->type, &layout->shape, &array));
    View whole;
    view_make_whole(&whole, layout->type, &layout->shape);
    Stream streams[MAX_STREAMS] = {{array_host_address(&array), &whole}};
    for (size_t i = 0; i < entry->term_count; i++)
        term_reach(tape, &entry->terms[i], &streams[i + 1]);
    if (entry->recipe.selects)
        blocks_select(streams[0], streams[1], streams[2]);
    else
        application_loop(&entry->recipe.application, streams);
    entry_settle(tape, entry, &array);
    return CLAVE_OK;
}

static clave_status interpret(const Job *job)
{
    for (size_t i = 0; i < job->entries.count; i++)
        TRY(interpret_entry(job->tape, job->entries.items[i]));
    Stream to, from;
    if (job->destination && term_reach(job->tape, job->destination, &to) &&
        term_reach(job->tape, job->terms, &from))
        return blocks_assign(to, from);
    return CLAVE_OK;
}

/* ---- By kernels ------------------------------------------------------------------------------ */

static void transcribe(void *state)
{
    Job *job = state;
    Arena *arena = &job->arena;
    Transcript transcript = {{arena}};
    for (size_t i = 0; i < job->entries.count; i++)
        transcript_add_entry(&transcript, job->entries.items[i]);
    transcript_end(&transcript, job->ending ? job->ending->formula : NULL, job->term_count,
                   job->terms, job->stored.items, job->stored.count);
    size_t count = job->result_count + job->stored.count;
    job->request = transcript_request(&transcript, job->tape, count);
    job->request.engine = job->engine;
    Array *arrays = ARENA_NEW(arena, Array, count);
    job->arrays = ARENA_NEW(arena, Array *, count);
    for (size_t i = 0; i < count; i++)
        job->arrays[i] = job->results ? &job->results[i] : &arrays[i];
}

static clave_status run_into_destination(Job *job)
{
    *job->arrays[0] = term_as_array(job->destination);
    for (size_t i = 0; i < job->stored.count; i++) {
        const Layout *layout = &job->stored.items[i]->array.layout;
        TRY(array_allocate(&job->engine->executor, layout->type, &layout->shape,
                           job->arrays[i + 1]));
    }
    job->request.outputs = (const Layout *const *)job->arrays;
    const Storage *storage = job->arrays[0]->storage;
    size_t writes = storage->writes_begun;
    clave_status status = run_to_outputs(job->tape->context, &job->request);
    job->has_spoilt = status != CLAVE_OK && storage->writes_begun != writes;
    return status;
}

static clave_status launch(Job *job)
{
    Executor *executor = &job->engine->executor;
    uint64_t plans_made = executor->statistics.plans_made;
    TRY(job->destination ? run_into_destination(job)
                         : run_to_new(job->tape->context, &job->request, NULL, job->arrays));
    if (job->engine == job->tape->host)
        return CLAVE_OK;
    residence_note(job->tape, &job->load, executor->statistics.plans_made - plans_made);
    return job->has_shared && executor->shares_memory ? executor_finish(executor) : CLAVE_OK;
}

static clave_status run_kernels(Job *job)
{
    tape_pause(job->tape);
    TRY(arena_attempt(&job->arena, transcribe, job));
    clave_status status = launch(job);
    for (size_t i = 0; i < job->stored.count; i++) {
        Array *array = job->arrays[job->result_count + i];
        if (status == CLAVE_OK)
            entry_settle(job->tape, job->stored.items[i], array);
        array_release(array);
    }
    if (status == CLAVE_OK && job->written)
        entry_redirect(job->tape, job->written, job->destination);
    if (job->has_spoilt)
        entry_lose_readers(job->tape, job->destination->entry);
    return status;
}

/* ---- Jobs ------------------------------------------------------------------------------------ */

static void show_formula(void *state)
{
    const Job *job = state;
    text_add(job->explanation, "%s\n\n", job->request.text);
}

static clave_status execute(Job *job)
{
    TRY(arena_attempt(&job->arena, gather, job));
    if (!job->entries.count && !job->ending)
        return CLAVE_OK;
    History *history = &job->tape->history;
    bool is_new;
    Memory *memory = history_recall(history, history_mix(job->kind, job->shapes), &is_new);
    job->heat = memory->seconds += job->load.seconds - RUN_SECONDS;
    job->load.wanders = history_wanders(history, job->kind, job->shapes, is_new);
    job->engine = residence_choose(job->tape, &job->load);
    TRY(residence_move(job->tape, &job->load, job->engine));
    if (job->explanation) {
        TRY(arena_attempt(&job->arena, transcribe, job));
        TRY(arena_attempt(job->explanation->arena, show_formula, job));
        return explain_request(job->tape->context, &job->request, job->explanation);
    }
    return can_interpret(job) ? interpret(job) : run_kernels(job);
}

static clave_status finish(Job *job)
{
    clave_status status = execute(job);
    arena_free(&job->arena);
    return status;
}

static Entry *next_due_selection(const clave_tape *tape)
{
    Entry *entry = tape->first;
    while (entry && !entry->is_due)
        entry = entry->later;
    return entry;
}

/* Each selection has a job of its own, after that of its operands. */
clave_status job_run(clave_tape *tape)
{
    for (Entry *entry = tape->first; entry; entry = entry->later) {
        entry->is_due = entry->recipe.selects && is_in_job(tape, entry);
        if (entry->is_due) {
            entry->job = 0;
            job_want(tape, entry->terms[0].entry);
            job_want(tape, entry->terms[1].entry);
        }
    }
    TRY(finish(&(Job){tape}));
    for (Entry *entry; (entry = next_due_selection(tape));) {
        job_begin(tape);
        job_want(tape, entry);
        TRY(finish(&(Job){tape}));
    }
    return CLAVE_OK;
}

clave_status job_explain(clave_tape *tape, Text *text)
{
    return finish(&(Job){tape, .explanation = text});
}

clave_status job_compute(clave_tape *tape, Entry *entry)
{
    if (!entry_is_pending(entry))
        return CLAVE_OK;
    job_begin(tape);
    job_want(tape, entry);
    return job_run(tape);
}

clave_status job_compute_all(clave_tape *tape, size_t count, const Term *terms)
{
    bool is_any_pending = false;
    job_begin(tape);
    for (size_t i = 0; i < count; i++) {
        job_want(tape, terms[i].entry);
        is_any_pending |= entry_is_pending(terms[i].entry);
    }
    return is_any_pending ? job_run(tape) : CLAVE_OK;
}

clave_status job_compute_selections(clave_tape *tape, size_t count, const Term *terms)
{
    for (size_t i = 0; i < count; i++) {
        if (entry_selects(terms[i].entry))
            TRY(job_compute(tape, terms[i].entry));
    }
    return CLAVE_OK;
}

clave_status job_compute_readers(clave_tape *tape, const Entry *entry)
{
    if (entry->references == entry->holders)
        return CLAVE_OK;
    job_begin(tape);
    job_want_held(tape, entry);
    return job_run(tape);
}

clave_status job_write(clave_tape *tape, const Term *destination, const Term *source, Entry *spared)
{
    static const Recipe copy = {.formula = "$0"};
    Job job = {tape, &copy, 1, source, 1, .destination = destination};
    Shape shape = view_shape(&destination->view);
    Entry *entry = source->entry;
    if (entry_is_pending(entry) && entry_is_whole_in(entry, &source->view) &&
        shape_equal(&shape, &entry->array.layout.shape) && !entry_is_shared(destination->entry))
        job.written = entry;
    job_begin(tape);
    if (destination->entry->references > 1)
        job_want_held(tape, destination->entry);
    if (spared)
        spared->job = 0;
    job_want(tape, entry);
    return finish(&job);
}

clave_status job_call(clave_tape *tape, const Recipe *recipe, size_t count, const Term *terms,
                      size_t result_count, Array *results)
{
    job_begin(tape);
    TRY(finish(&(Job){tape, recipe, count, terms, result_count, results}));
    for (size_t i = 0; i < result_count; i++)
        TRY(faults_check(&tape->context->faults, &results[i].storage->deferred));
    return CLAVE_OK;
}
