/* A user's source and its build settings, as they were given. */
#ifndef CLAVE_USER_KERNEL_SOURCE_RECIPE_H
#define CLAVE_USER_KERNEL_SOURCE_RECIPE_H

#include "core/arena.h"

#include <stdbool.h>

typedef enum SettingKind {
    SETTING_DEFINITION,   /* a macro's name, and its text */
    SETTING_SUBSTITUTION, /* a placeholder's key, and its text */
    SETTING_FOLDER,       /* a path, and no text */
    SETTING_FLAGS         /* options, and no text */
} SettingKind;

typedef struct Setting Setting;

struct Setting {
    Setting *next;
    SettingKind kind;
    const char *text;
    char name[];
};

/* Starts as all zeros. */
typedef struct Recipe {
    char *path; /* NULL for a string */
    char *text;
    Setting *settings; /* in the order given */
    bool is_for_checker;
} Recipe;

clave_status recipe_take_string(Recipe *recipe, const char *source);
clave_status recipe_take_file(Recipe *recipe, const char *path);

/* Checks the setting. It replaces one of the same kind and name. */
clave_status recipe_set(Recipe *recipe, SettingKind kind, const char *name, const char *text);

void recipe_free(Recipe *recipe);

/* A source file as compilers like it: no byte-order mark, and \n at the ends of lines. The caller
 * frees it. */
clave_status recipe_read_file(const char *path, char **text);

#endif
