#include "user_kernel/source/recipe.h"

#include "core/error.h"
#include "core/file/file.h"
#include "user_kernel/source/lexemes.h"

#include <stdlib.h>
#include <string.h>

/* Makes every line end a line feed. Code copied from a web page also has no-break spaces, which
 * compilers refuse; only strings keep theirs. */
static clave_status tidy_copy(const char *bytes, size_t size, char **text)
{
    char *next = *text = malloc(size + 1);
    if (!next)
        return FAIL_NO_MEMORY();
    bool is_quoted = false, is_escaped = false;
    for (size_t i = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; i < size; i++) {
        char character = bytes[i];
        bool has_more = i + 1 < size;
        if (character == '\r') {
            character = '\n';
            i += has_more && bytes[i + 1] == '\n';
        } else if (!is_quoted && character == '\xC2' && has_more && bytes[i + 1] == '\xA0') {
            character = ' ';
            i++;
        }
        if (!is_escaped && (character == '"' || character == '\n'))
            is_quoted = character == '"' && !is_quoted;
        is_escaped = !is_escaped && character == '\\';
        *next++ = character;
    }
    *next = '\0';
    return CLAVE_OK;
}

clave_status recipe_read_file(const char *path, char **text)
{
    FileContents file;
    TRY(file_load(path, &file));
    /* Some tools end a file with a NUL, or with Ctrl-Z. */
    size_t size = file.size;
    while (size && (file.bytes[size - 1] == '\0' || file.bytes[size - 1] == '\x1A'))
        size--;
    clave_status status =
        size && memchr(file.bytes, '\0', size)
            ? FAIL(CLAVE_ERROR_FILE,
                   "'%s' is not OpenCL C: it is a binary file, or UTF-16; save it as UTF-8",
                   file_input_name(path))
            : tidy_copy(file.bytes, size, text);
    file_unload(&file);
    return status;
}

clave_status recipe_take_string(Recipe *recipe, const char *source)
{
    return tidy_copy(source, strlen(source), &recipe->text);
}

clave_status recipe_take_file(Recipe *recipe, const char *path)
{
    size_t bytes = strlen(path) + 1;
    recipe->path = malloc(bytes);
    if (!recipe->path)
        return FAIL_NO_MEMORY();
    memcpy(recipe->path, path, bytes);
    return recipe_read_file(path, &recipe->text);
}

static clave_status check_setting(SettingKind kind, const char *name, const char *text)
{
    size_t length = word_length(name);
    bool is_word = length && (*name < '0' || *name > '9');
    bool has_parameters = name[length] == '(' && strcspn(name, ")\n") + 1 == strlen(name);
    if (kind == SETTING_DEFINITION && (!is_word || (name[length] && !has_parameters)))
        return FAIL(CLAVE_ERROR_ARGUMENT, "'%s' is not a macro's name, such as SIZE or TWICE(x)",
                    name);
    if (kind == SETTING_DEFINITION && strpbrk(text, "\r\n"))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the text of the macro %s must be one line", name);
    if (kind == SETTING_SUBSTITUTION && (!*name || strpbrk(name, "[]")))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "'%s' is not a placeholder's key, which is written without its brackets", name);
    return CLAVE_OK;
}

clave_status recipe_set(Recipe *recipe, SettingKind kind, const char *name, const char *text)
{
    TRY(check_setting(kind, name, text));
    size_t name_bytes = strlen(name) + 1, text_bytes = strlen(text) + 1;
    Setting *setting = malloc(sizeof *setting + name_bytes + text_bytes);
    if (!setting)
        return FAIL_NO_MEMORY();
    Setting **link = &recipe->settings;
    while (*link && ((*link)->kind != kind || strcmp((*link)->name, name) != 0))
        link = &(*link)->next;
    setting->next = *link ? (*link)->next : NULL;
    setting->kind = kind;
    memcpy(setting->name, name, name_bytes);
    setting->text = memcpy(setting->name + name_bytes, text, text_bytes);
    free(*link);
    *link = setting;
    return CLAVE_OK;
}

void recipe_free(Recipe *recipe)
{
    while (recipe->settings) {
        Setting *setting = recipe->settings;
        recipe->settings = setting->next;
        free(setting);
    }
    free(recipe->path);
    free(recipe->text);
}
