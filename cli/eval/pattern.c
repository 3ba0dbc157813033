#include "pattern.h"

#include "../formula/inputs.h"
#include "../print/messages.h"
#include "../system/ranks.h"
#include "core/hash.h"
#include "core/path.h"
#include "core/text.h"

#include <stdlib.h>

typedef struct Expansion {
    const Arguments *arguments;
    FileRuns *runs;
    Arena *arena;
    size_t word; /* that has the pattern */
    Map readers; /* from a file's identity to the run that reads it, or to `shared` */
    Map writers; /* from an output's path to its run */
} Expansion;

static FileRun shared;

static void add_file(void *state, const char *path)
{
    Expansion *expansion = state;
    FileFacts facts;
    if (!host_describe_path(path, &facts) ? clave_format_of(path) == CLAVE_FORMAT_IMAGE
                                          : facts.is_regular)
        LIST_PUSH(expansion->arena, expansion->runs->all,
                  (FileRun){arena_text(expansion->arena, path)});
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(((const FileRun *)first)->path, ((const FileRun *)second)->path);
}

/* The word with {name} and {ext} as the file has them. */
static char *filled_in(Arena *arena, const char *word, const char *path)
{
    const char *name = path + path_folder_length(path), *point = strrchr(name, '.');
    point = point && point != name ? point : name + strlen(name);
    Text text = {arena};
    while (*word) {
        bool is_name = strncmp(word, "{name}", strlen("{name}")) == 0;
        if (!is_name && strncmp(word, "{ext}", strlen("{ext}")) != 0) {
            text_append(&text, word++, 1);
            continue;
        }
        text_add(&text, "%.*s", is_name ? (int)(point - name) : INT32_MAX,
                 is_name ? name : point + !!*point);
        word = strchr(word, '}') + 1;
    }
    return arena_text(arena, text_string(&text));
}

/* What follows its name, if it has one. */
static const char *value_in(Arena *arena, const char *word)
{
    char *copy = arena_text(arena, word), *value = split_name(&copy);
    return value ? value : word;
}

static void **place_of_file(Map *map, const FileFacts *facts)
{
    return map_place(map, (uint64_t[]){facts->device, facts->number}, 2 * sizeof(uint64_t));
}

static void note_input(Expansion *expansion, const char *path, FileRun *run)
{
    FileFacts facts;
    if (strcmp(path, "-") == 0)
        arena_abandon(
            expansion->arena,
            FAIL(BAD_USAGE, "standard input cannot be read again for each file of a pattern"));
    if (!host_describe_path(path, &facts))
        return;
    void **reader = place_of_file(&expansion->readers, &facts);
    *reader = *reader && *reader != run ? &shared : run;
}

/* A file's name goes only into other paths, where it can mean nothing else. */
static void write_command(Expansion *expansion, FileRun *run)
{
    Arena *arena = expansion->arena;
    const Arguments *given = expansion->arguments;
    Arguments *own = &run->arguments;
    *own = *given;
    own->words = ARENA_NEW(arena, char *, given->word_count);
    own->repeats = ARENA_NEW(arena, RepeatedFlag, given->repeat_count + 1);
    const char *formula_file = given->flags[FLAG_FORMULA_FILE];
    if (formula_file)
        note_input(expansion, formula_file, &shared);
    for (size_t i = 0; i < given->word_count; i++) {
        const char *word = given->words[i];
        bool is_formula = i == 0 && !formula_file;
        bool is_path = !is_formula && !strpbrk(word, "\"'") &&
                       clave_format_of(word) != CLAVE_FORMAT_UNKNOWN && strchr(word, '.');
        if (i == expansion->word)
            word =
                text_format(arena, "%.*s%s%s", (int)(strlen(word) - strlen(value_in(arena, word))),
                            word, path_folder_length(run->path) ? "" : "./", run->path);
        else if (is_path)
            word = filled_in(arena, word, run->path);
        own->words[i] = arena_text(arena, word);
        if (!is_formula)
            note_input(expansion, value_in(arena, word),
                       strcmp(word, given->words[i]) ? run : &shared);
    }
    for (size_t i = 0; i < given->repeat_count; i++) {
        RepeatedFlag *flag = &own->repeats[i];
        *flag = given->repeats[i];
        if (flag->flag != FLAG_OUTPUT)
            continue;
        const char *pattern = value_in(arena, flag->value),
                   *path = filled_in(arena, pattern, run->path);
        bool needs_folder = !path_folder_length(path) && strcmp(pattern, "-") != 0;
        flag->value = arena_text(arena, text_format(arena, "%.*s%s%s",
                                                    (int)(strlen(flag->value) - strlen(pattern)),
                                                    flag->value, needs_folder ? "./" : "", path));
        if (strcmp(pattern, "-") != 0)
            LIST_PUSH(arena, run->outputs, (PlannedOutput){path});
    }
}

static clave_status check_output(Expansion *expansion, FileRun *run, PlannedOutput *output)
{
    void **writer = map_place_of_name(&expansion->writers, output->path);
    if (*writer && *writer != run)
        return FAIL(BAD_USAGE,
                    "'%s' and '%s' would both be written to '%s'; tell them apart with {name} and "
                    "{ext}, as in -o 'out/{name}.{ext}'",
                    ((FileRun *)*writer)->path, run->path, output->path);
    *writer = run;
    if (!host_describe_path(output->path, &output->before))
        return CLAVE_OK;
    const FileRun *reader = *place_of_file(&expansion->readers, &output->before);
    if (reader && (reader != run || !expansion->arguments->flags[FLAG_REPLACE]))
        return FAIL(BAD_USAGE, "the output '%s' would replace an input; write to another folder%s",
                    output->path, reader == run ? ", or give --replace" : "");
    return CLAVE_OK;
}

static void expand(void *state)
{
    Expansion *expansion = state;
    const Arguments *arguments = expansion->arguments;
    Arena *arena = expansion->arena;
    const char *pattern = NULL;
    for (size_t i = !arguments->flags[FLAG_FORMULA_FILE]; i < arguments->word_count; i++) {
        const char *value = value_in(arena, arguments->words[i]);
        if (!is_pattern(value) || clave_file_check(arguments->words[i]) == CLAVE_OK)
            continue;
        if (pattern)
            arena_abandon(arena, FAIL(BAD_USAGE, "only one input may be a pattern; let the other "
                                                 "follow it, as in b='masks/{name}.png'"));
        pattern = value;
        expansion->word = i;
    }
    if (!pattern)
        return;
    if (ranks_cluster())
        arena_abandon(arena, FAIL(BAD_USAGE, "--mpi shares out one run, and a pattern makes many"));
    host_match_paths(pattern, add_file, expansion);
    FileRun *runs = expansion->runs->all.items;
    size_t count = expansion->runs->all.count;
    if (count == 0)
        arena_abandon(
            arena, FAIL(CLAVE_ERROR_FILE, "cannot read '%s': no file fits the pattern", pattern));
    qsort(runs, count, sizeof *runs, compare_paths);
    for (size_t i = 0; i < count; i++)
        write_command(expansion, &runs[i]);
    for (FileRun *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->outputs.count; i++) {
            clave_status status = check_output(expansion, run, &run->outputs.items[i]);
            if (status != CLAVE_OK)
                arena_abandon(arena, status);
        }
    }
}

clave_status pattern_expand(const Arguments *arguments, FileRuns *runs)
{
    Arena *arena = &runs->arena;
    return arena_attempt(arena, expand,
                         &(Expansion){arguments, runs, arena, .readers = {arena}, {arena}});
}
