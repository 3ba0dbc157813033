#include "scene.h"

#include "../print/messages.h"
#include "previous.h"

#include <clave/unstable/window.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ViewScene {
    Arguments arguments; /* with words of its own, since opening inputs splits them in place */
    FormulaJob job;
    int64_t width, height; /* as the formula has them; 0 at first */
    Memories memories;
    bool reads_keys;
};

#define HELD_PREFIX "key_"
#define PRESSED_PREFIX "pressed_"

/* ---- Opening --------------------------------------------------------------------------------- */

static clave_status add_word(Arguments *arguments, const char *prefix, const char *word)
{
    char *copy = malloc(strlen(prefix) + strlen(word) + 1);
    if (!copy)
        return FAIL_NO_MEMORY();
    sprintf(copy, "%s%s", prefix, word);
    arguments->words[arguments->word_count++] = copy;
    return CLAVE_OK;
}

static bool names_picture(const Arguments *arguments)
{
    if (arguments->flags[FLAG_FORMULA_FILE] || arguments->word_count == 0)
        return false;
    clave_format format = clave_format_of(arguments->words[0]);
    return format == CLAVE_FORMAT_IMAGE || format == CLAVE_FORMAT_NPY;
}

/* A file in the formula's place stands for: picture picture=FILE */
static clave_status copy_arguments(const Arguments *given, Arguments *copy)
{
    *copy = *given;
    copy->flags[FLAG_F32] = "";
    copy->word_count = 0;
    copy->words = calloc(given->word_count + 1, sizeof *copy->words);
    if (!copy->words)
        return FAIL_NO_MEMORY();
    bool is_picture = names_picture(given);
    if (is_picture)
        TRY(add_word(copy, "", "picture"));
    copy->words_before_end += is_picture;
    for (size_t i = 0; i < given->word_count; i++)
        TRY(add_word(copy, is_picture && i == 0 ? "picture=" : "", given->words[i]));
    return CLAVE_OK;
}

clave_status scene_open(const Arguments *arguments, ViewScene **out)
{
    ViewScene *scene = *out = calloc(1, sizeof *scene);
    if (!scene)
        return FAIL_NO_MEMORY();
    scene->job.arguments = &scene->arguments;
    TRY(copy_arguments(arguments, &scene->arguments));
    TRY(job_make_options(&scene->job));
    return job_read_text_and_open_inputs(&scene->job);
}

const clave_options *scene_options(const ViewScene *scene)
{
    return scene->job.options;
}

bool scene_has_files(const ViewScene *scene)
{
    return scene->job.inputs.source_count > 0;
}

/* An input of the user's hides a name of ours. */
static bool is_ours(const ViewScene *scene, const char *name)
{
    return !inputs_find_binding(&scene->job.inputs, name);
}

static bool reads(const ViewScene *scene, const char *name)
{
    return is_ours(scene, name) && clave_formula_uses(scene->job.readers.formula, name);
}

/* The rest of a name of ours that starts so, or NULL. */
static const char *after_prefix(const ViewScene *scene, const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 && is_ours(scene, name)
               ? name + strlen(prefix)
               : NULL;
}

static const char *key_in(const ViewScene *scene, const char *name)
{
    const char *held = after_prefix(scene, name, HELD_PREFIX);
    return held ? held : after_prefix(scene, name, PRESSED_PREFIX);
}

static clave_status find_keys_and_memories(ViewScene *scene)
{
    clave_formula *formula = scene->job.readers.formula;
    const char *name;
    for (size_t i = 0; (name = clave_formula_input_name(formula, i)); i++) {
        if (after_prefix(scene, name, MEMORY_PREFIX))
            TRY(memories_request(&scene->memories, formula, name));
        if (key_in(scene, name) && clave_window_set_key(NULL, key_in(scene, name), 0) != CLAVE_OK)
            return FAIL(CLAVE_ERROR_FORMULA, "unknown name '%s': %s", name, clave_last_error());
        scene->reads_keys |= key_in(scene, name) != NULL;
    }
    return CLAVE_OK;
}

clave_status scene_load(ViewScene *scene, clave_context *context)
{
    FormulaJob *job = &scene->job;
    job->context = context;
    TRY(job_create_formulas(job));
    size_t count = clave_formula_result_count(job->readers.formula);
    if (count != 1)
        return FAIL(CLAVE_ERROR_FORMULA,
                    "the formula has %zu results, but one picture is needed; to make them its "
                    "channels, write stack([red, green, blue], axis=2)",
                    count);
    TRY(job_load_inputs(job));
    TRY(clave_formula_offer_name(job->readers.formula, "prev"));
    if (reads(scene, "prev"))
        TRY(previous_request(job->readers.formula));
    return find_keys_and_memories(scene);
}

void scene_release(ViewScene *scene)
{
    if (!scene)
        return;
    scene->job.context = NULL; /* it was only lent */
    job_release(&scene->job);
    for (size_t i = 0; i < scene->arguments.word_count; i++)
        free(scene->arguments.words[i]);
    free(scene->arguments.words);
    free(scene);
}

/* ---- Frames ---------------------------------------------------------------------------------- */

bool scene_moves(const ViewScene *scene)
{
    static const char *const moving[] = {"t", "frame", "prev", "mouse_x", "mouse_y", "mouse_down"};
    for (size_t i = 0; i < COUNT_OF(moving); i++)
        if (reads(scene, moving[i]))
            return true;
    return scene->reads_keys || scene->memories.count;
}

bool scene_takes_key(const ViewScene *scene, const char *key)
{
    const char *name;
    for (size_t i = 0; (name = clave_formula_input_name(scene->job.readers.formula, i)); i++) {
        if (key_in(scene, name) && strcmp(key_in(scene, name), key) == 0)
            return true;
    }
    return false;
}

/* As a formula, so that it takes no memory. */
static clave_status set_indices(const ViewScene *scene, const char *name, int64_t length,
                                const char *subscript)
{
    char text[128];
    snprintf(text, sizeof text,
             "f32(arange(%" PRId64 "))%s + zeros([%" PRId64 ", %" PRId64 "], dtype=f32)", length,
             subscript, scene->height, scene->width);
    return is_ours(scene, name) ? clave_formula_set_formula(scene->job.readers.formula, name, text)
                                : CLAVE_OK;
}

/* A tap that is over within one frame still counts as held in it. */
static clave_status set_keys(const ViewScene *scene, const clave_window *window,
                             const Moment *moment)
{
    clave_formula *formula = scene->job.readers.formula;
    const char *name;
    for (size_t i = 0; scene->reads_keys && (name = clave_formula_input_name(formula, i)); i++) {
        const char *key = key_in(scene, name);
        if (!key)
            continue;
        char word[32];
        snprintf(word, sizeof word, " %s ", key);
        bool is_held =
            after_prefix(scene, name, HELD_PREFIX) && clave_window_key_is_down(window, key);
        TRY(clave_formula_set_integer(formula, name, is_held || strstr(moment->presses, word)));
    }
    return CLAVE_OK;
}

static clave_status set_numbers(const ViewScene *scene, const clave_window *window,
                                const Moment *moment)
{
    clave_formula *formula = scene->job.readers.formula;
    double mouse_x, mouse_y;
    bool is_down = clave_window_mouse(window, &mouse_x, &mouse_y) & CLAVE_MOUSE_LEFT;
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"width", (double)scene->width},
                   {"height", (double)scene->height},
                   {"t", moment->seconds},
                   {"mouse_x", mouse_x},
                   {"mouse_y", mouse_y},
                   {"mouse_down", is_down}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (is_ours(scene, numbers[i].name))
            TRY(clave_formula_set_float(formula, numbers[i].name, numbers[i].value));
    TRY(set_keys(scene, window, moment));
    TRY(memories_recall(&scene->memories, &moment->memories, formula));
    return is_ours(scene, "frame") ? clave_formula_set_integer(formula, "frame", moment->frame)
                                   : CLAVE_OK;
}

/* The formula reads `prev` if the moment has one. The results are the picture's place, that, and
 * the memories. */
static clave_status queue(const ViewScene *scene, clave_window *window, const Moment *moment,
                          clave_array **results)
{
    clave_formula *formula = scene->job.readers.formula;
    TRY(set_numbers(scene, window, moment));
    if (moment->previous)
        TRY(clave_formula_set_array(formula, "prev", moment->previous));
    return job_check(
        &scene->job,
        clave_window_queue_formula(window, formula, clave_formula_result_count(formula), results));
}

/* The moment changes only on success, so that a slip in an edit does not end a simulation. */
static clave_status queue_and_move_on(const ViewScene *scene, clave_window *window, Moment *moment,
                                      bool is_resized)
{
    bool reads_previous = reads(scene, "prev");
    Moment now = *moment;
    now.previous = reads_previous ? moment->previous : NULL;
    clave_array *zeros = NULL, *results[2 + MAX_MEMORIES] = {0};
    if (reads_previous && (is_resized || !now.previous)) {
        TRY(set_numbers(scene, window, &now));
        TRY(previous_settle(scene->job.readers.formula, scene->width, scene->height, now.previous,
                            &zeros));
    }
    /* A simulation that loses its state starts again from frame 0, where it can seed itself. */
    if (zeros || !memories_are_kept(&scene->memories, &now.memories)) {
        now.frame = 0;
        now.previous = zeros ? zeros : now.previous;
        now.memories.count = 0;
    }
    clave_status status = queue(scene, window, &now, results);
    clave_array_release(zeros);
    TRY(status);
    clave_array_release(moment->previous);
    moment->frame = now.frame + 1;
    moment->previous = reads_previous ? results[1] : NULL;
    *moment->presses = '\0';
    memories_keep(&moment->memories, &scene->memories, results + 1 + reads_previous);
    return CLAVE_OK;
}

clave_status scene_queue(ViewScene *scene, clave_window *window, Moment *moment)
{
    int64_t width = scene->width, height = scene->height;
    clave_window_size(window, &scene->width, &scene->height);
    bool is_resized = width != scene->width || height != scene->height;
    if (is_resized) {
        TRY(set_indices(scene, "x", scene->width, ""));
        TRY(set_indices(scene, "y", scene->height, "[:, None]"));
    }
    return queue_and_move_on(scene, window, moment, is_resized);
}

void moment_note_press(Moment *moment, const char *key)
{
    size_t length = strlen(moment->presses);
    snprintf(moment->presses + length, sizeof moment->presses - length, " %s ", key);
}

void moment_restart(Moment *moment)
{
    memories_forget(&moment->memories);
    clave_array_release(moment->previous);
    *moment = (Moment){0};
}
