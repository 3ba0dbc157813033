/* A user's source and its build settings, as they were given. */
#ifndef CLAVE_USER_KERNEL_SOURCE_BUILD_INPUT_H
#define CLAVE_USER_KERNEL_SOURCE_BUILD_INPUT_H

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
typedef struct BuildInput {
    char *path; /* NULL for a string */
    char *text;
    Setting *settings; /* in the order given */
    bool is_for_checker;
} BuildInput;

clave_status build_input_take_string(BuildInput *build_input, const char *source);
clave_status build_input_take_file(BuildInput *build_input, const char *path);

/* Checks the setting. It replaces one of the same kind and name. */
clave_status build_input_set(BuildInput *build_input, SettingKind kind, const char *name,
                             const char *text);

void build_input_free(BuildInput *build_input);

/* A source file as compilers like it: no byte-order mark, and \n at the ends of lines. The caller
 * frees it. */
clave_status build_input_read_file(const char *path, char **text);

#endif
