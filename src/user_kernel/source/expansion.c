/* Conditions are not evaluated: every include that can be found is written out, and the compiler
 * skips those that it should. One that is not found stays, and is an error only if it is reached.
 */
#include "user_kernel/source/expansion.h"

#include "compiler/codegen/embedded.h"
#include "core/file/file.h"
#include "core/hash.h"
#include "core/path.h"
#include "core/system.h"
#include "core/text.h"
#include "user_kernel/source/lexemes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REENTRIES = 2,       /* of a file that includes itself, directly or not */
    LONGEST_TEXT = 16 << 20, /* a web of headers multiplies when each include is written out */
    MAX_LEVELS = 200,
};

typedef struct Expander {
    Arena *arena;
    const BuildInput *build_input;
    Expansion out;
    Text text, folders; /* the second as options, should the compiler have to find files */
    Map files, used_keys;
    bool has_unfound, has_delegated;
} Expander;

/* A file being written out. */
typedef struct Nesting Nesting;

struct Nesting {
    const Nesting *outer;
    const SourceFile *file;
    const char *folder; /* "" or ending in a separator */
};

/* ---- Files ----------------------------------------------------------------------------------- */

static const Setting *substitution_at(const BuildInput *build_input, const char *bracket)
{
    for (const Setting *setting = build_input->settings; setting; setting = setting->next) {
        size_t length = strlen(setting->name);
        if (setting->kind == SETTING_SUBSTITUTION &&
            strncmp(bracket + 1, setting->name, length) == 0 && bracket[1 + length] == ']')
            return setting;
    }
    return NULL;
}

static const char *substitute(Expander *expander, const char *text)
{
    Text out = {expander->arena};
    for (const char *bracket = strchr(text, '['); bracket; bracket = strchr(bracket + 1, '[')) {
        const Setting *setting = substitution_at(expander->build_input, bracket);
        if (!setting)
            continue;
        *map_place_of_name(&expander->used_keys, setting->name) = expander;
        text_add(&out, "%.*s%s", (int)(bracket - text), text, setting->text);
        text = bracket + strlen(setting->name) + 2;
    }
    text_add(&out, "%s", text);
    return text_string(&out);
}

static SourceFile *add_file(Expander *expander, const char *name, const char *text)
{
    SourceFile *file = ARENA_NEW(expander->arena, SourceFile, 1);
    /* Oclgrind and Mesa call the whole text that, so a file of that name must differ. */
    if (strcmp(name, "input.cl") == 0)
        name = "./input.cl";
    char *plain = arena_text(expander->arena, name);
    for (char *odd = plain; (odd = strpbrk(odd, "\\\"\n"));)
        *odd = *odd == '\\' ? '/' : '_'; /* so that it needs no escapes in a #line */
    *file = (SourceFile){plain, text};
    LIST_PUSH(expander->arena, expander->out.files, *file);
    return file;
}

static const SourceFile *open_file(Expander *expander, const char *path)
{
    void **known = map_place_of_name(&expander->files, path);
    if (*known || strcmp(path, "-") == 0 || file_check_readable(path) != CLAVE_OK)
        return *known;
    char *text;
    clave_status status = build_input_read_file(path, &text);
    if (status != CLAVE_OK)
        arena_abandon(expander->arena, status);
    const char *copy = arena_text(expander->arena, text);
    free(text);
    return *known = add_file(expander, path, substitute(expander, copy));
}

static const char *folder_of(Arena *arena, const char *path)
{
    return arena_string(arena, path, path_folder_length(path));
}

static const SourceFile *find_file(Expander *expander, const Nesting *nesting, const char *name)
{
    Arena *arena = expander->arena;
    const SourceFile *file = NULL;
    bool is_relative = !path_is_absolute(name);
    if (is_relative && *nesting->folder)
        file = open_file(expander, text_format(arena, "%s%s", nesting->folder, name));
    else if (is_relative && expander->build_input->path)
        file = open_file(expander, name);
    for (const Setting *setting = expander->build_input->settings; setting;
         setting = setting->next) {
        if (!file && is_relative && setting->kind == SETTING_FOLDER && *setting->name)
            file = open_file(expander, text_format(arena, "%s/%s", setting->name, name));
    }
    return file ? file : open_file(expander, name);
}

/* ---- Includes -------------------------------------------------------------------------------- */

static void write_file(Expander *expander, const Nesting *outer, const SourceFile *file);

static void mark_line(Expander *expander, const SourceFile *file, size_t line)
{
    text_add(&expander->text, "#line %zu \"%s\"\n", line, file->name);
}

static void add_folder_option(Expander *expander, const char *folder)
{
    const char *quote = strchr(folder, ' ') ? "\"" : "";
    const char *option = text_format(expander->arena, " -I %s%s%s", quote, folder, quote);
    if (*folder && !strstr(text_string(&expander->folders), option))
        text_add(&expander->folders, "%s", option);
}

/* The compiler is to seek files itself, so it needs the folders. */
static void delegate(Expander *expander, const Nesting *nesting)
{
    expander->has_delegated = true;
    add_folder_option(expander, nesting->folder);
}

/* The name between quotes or angle brackets; NULL where a macro gives it. */
static const char *included_name(Arena *arena, const Lexeme *first)
{
    size_t length = strcspn(first->start + (first->length > 0), "\">\n");
    if (first->kind != LEXEME_STRING && !lexeme_is(first, "<"))
        return NULL;
    char *name = arena_string(arena, first->start + 1, length);
    for (char *separator = name; (separator = strchr(separator, '\\'));)
        *separator = '/';
    return name;
}

/* False if the directive is left to the compiler. */
static bool write_include(Expander *expander, const Nesting *nesting, const Lexeme *first)
{
    const char *name = included_name(expander->arena, first);
    const SourceFile *file = name ? find_file(expander, nesting, name) : NULL;
    if (!name || (file && expander->text.length > LONGEST_TEXT)) {
        delegate(expander, nesting);
        return false;
    }
    expander->has_unfound |= !file;
    if (!file)
        return false;
    size_t entries = 0, levels = 0;
    for (const Nesting *level = nesting; level; level = level->outer, levels++)
        entries += strcmp(level->file->text, file->text) == 0;
    if (entries < MAX_REENTRIES && levels < MAX_LEVELS)
        write_file(expander, nesting, file);
    else
        text_add(&expander->text, "#error \"%s includes itself; give it an include guard\"\n",
                 file->name);
    return true;
}

static bool is_directive(const Lexeme *lexeme, const char *name)
{
    return lexeme->kind == LEXEME_DIRECTIVE && lexeme_is(lexeme + 1, name);
}

static bool has_pragma_once(const Lexeme *lexeme)
{
    for (; lexeme->kind != LEXEME_END; lexeme++) {
        if (is_directive(lexeme, "pragma") && lexeme_is(lexeme + 2, "once"))
            return true;
    }
    return false;
}

/* A #line counts only where it is not skipped, so after an include each branch has its own. */
static void write_lines(Expander *expander, const Nesting *nesting, const Lexeme *lexeme)
{
    const char *written = nesting->file->text;
    bool has_included = false;
    for (; lexeme->kind != LEXEME_END; lexeme++) {
        bool is_include = is_directive(lexeme, "include");
        bool is_branch = is_directive(lexeme, "else") || is_directive(lexeme, "elif") ||
                         is_directive(lexeme, "endif");
        if (!is_include && !(is_branch && has_included))
            continue;
        const Lexeme *end = lexeme_end_of_directive(lexeme);
        text_append(&expander->text, written, (size_t)(lexeme->start - written));
        if (is_include && write_include(expander, nesting, lexeme + 2))
            has_included = true;
        else
            text_add(&expander->text, "%.*s\n", (int)(end->start - lexeme->start), lexeme->start);
        mark_line(expander, nesting->file, end->line + 1);
        written = end->start + end->length;
    }
    /* The second line end is for a last line that ends in a backslash. */
    text_add(&expander->text, "%s\n\n", written);
}

static void write_file(Expander *expander, const Nesting *outer, const SourceFile *file)
{
    Nesting nesting = {outer, file, folder_of(expander->arena, file->name)};
    const Lexeme *lexemes = lexemes_of(expander->arena, file->text);
    if (strstr(file->text, "__has_include"))
        delegate(expander, &nesting);
    bool is_once = has_pragma_once(lexemes);
    uint64_t hash = hash_bytes(file->text, strlen(file->text));
    if (is_once)
        text_add(&expander->text,
                 "#ifndef CLAVE_ONCE_%" PRIx64 "\n#define CLAVE_ONCE_%" PRIx64 "\n", hash, hash);
    mark_line(expander, file, 1);
    write_lines(expander, &nesting, lexemes);
    if (is_once)
        text_add(&expander->text, "#endif\n");
}

/* ---- Settings -------------------------------------------------------------------------------- */

static void write_definitions(Expander *expander)
{
    Text lines = {expander->arena};
    for (const Setting *setting = expander->build_input->settings; setting;
         setting = setting->next) {
        if (setting->kind == SETTING_DEFINITION)
            text_add(&lines, "#define %s %s\n", setting->name, setting->text);
    }
    if (lines.length)
        write_file(expander, NULL, add_file(expander, "<definitions>", text_string(&lines)));
}

static void add_checker_prelude(Expander *expander)
{
    const char *prelude = embedded_text(expander->arena, "user_kernel/checker/images.cl");
    expander->out.prelude_length = strlen(prelude);
    expander->out.text = text_format(expander->arena, "%s%s", prelude, expander->out.text);
}

static void check_keys(const Expander *expander)
{
    for (const Setting *setting = expander->build_input->settings; setting;
         setting = setting->next) {
        if (setting->kind == SETTING_SUBSTITUTION &&
            !map_find_name(&expander->used_keys, setting->name))
            arena_abandon(expander->arena,
                          FAIL(CLAVE_ERROR_KERNEL, "%s has no placeholder [%s] to replace",
                               expander->out.name, setting->name));
    }
}

static void choose_options(Expander *expander)
{
    Text options = {expander->arena};
    text_add(&options, ARGUMENT_INFO_OPTION "-w");
    for (const Setting *setting = expander->build_input->settings; setting;
         setting = setting->next) {
        if (setting->kind == SETTING_FLAGS)
            text_add(&options, " %s", setting->name);
        if (setting->kind == SETTING_FOLDER)
            add_folder_option(expander, setting->name);
    }
    bool has_own_folders = strstr(text_string(&options), " -I") != NULL;
    expander->out.is_whole =
        !expander->has_delegated && !(expander->has_unfound && has_own_folders);
    /* The time keeps a driver's own cache from answering. */
    if (!expander->out.is_whole)
        text_add(&options, "%s -I . -D CLAVE_BUILD_TIME=%" PRId64, text_string(&expander->folders),
                 (int64_t)(1e9 * system_seconds()));
    expander->out.options = text_string(&options);
}

Expansion expansion_of(Arena *arena, const BuildInput *build_input)
{
    Expander expander = {arena,
                         build_input,
                         .text = {arena},
                         .folders = {arena},
                         .files = {arena},
                         .used_keys = {arena}};
    write_definitions(&expander);
    const char *name = build_input->path ? file_input_name(build_input->path) : "<string>";
    const SourceFile *first = add_file(&expander, name, substitute(&expander, build_input->text));
    expander.out.name = first->name;
    write_file(&expander, NULL, first);
    expander.out.text = text_string(&expander.text);
    if (build_input->is_for_checker && strstr(expander.out.text, "image"))
        add_checker_prelude(&expander);
    choose_options(&expander);
    check_keys(&expander);
    return expander.out;
}

/* ---- Back from the whole text ---------------------------------------------------------------- */

/* Reads what mark_line wrote. */
static FileLine marked_place(const Expansion *expansion, const char *text)
{
    static const char directive[] = "#line ";
    if (strncmp(text, directive, strlen(directive)) != 0)
        return (FileLine){0};
    char *rest;
    size_t line = strtoul(text + strlen(directive), &rest, 10);
    for (size_t i = 0; i < expansion->files.count && strncmp(rest, " \"", 2) == 0; i++) {
        const SourceFile *file = &expansion->files.items[i];
        size_t length = strlen(file->name);
        if (strncmp(rest + 2, file->name, length) == 0 && rest[2 + length] == '"')
            return (FileLine){file, line};
    }
    return (FileLine){0};
}

FileLine expansion_place_of(const Expansion *expansion, size_t line)
{
    FileLine place = {0};
    const char *text = expansion->text;
    for (; line > 1 && *text; line--) {
        FileLine marked = marked_place(expansion, text);
        place = marked.file ? marked : (FileLine){place.file, place.line + 1};
        text += strcspn(text, "\n") + 1;
    }
    return place;
}
