#include "gl/keyboard.h"

#include "core/error.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_IN_A_RUN = 14 };

/* Each run starts at a code of GLFW's, and goes up from there. */
static const struct {
    int first;
    const char *names[MAX_IN_A_RUN];
} runs[] = {
    {32, {"space"}},
    {256,
     {"escape", "enter", "tab", "backspace", "insert", "delete", "right", "left", "down", "up",
      "page_up", "page_down", "home", "end"}},
    {290, {"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"}},
    {335, {"enter"}},
    {340, {"shift", "control", "alt", NULL, "shift", "control", "alt"}},
};

static const char *name_of(int code, const char *typed)
{
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        int place = code - runs[i].first;
        if (place >= 0 && place < MAX_IN_A_RUN && runs[i].names[place])
            return runs[i].names[place];
    }
    return typed;
}

void keyboard_note(Keyboard *keyboard, int code, const char *typed, bool is_down)
{
    const char *name = name_of(code, typed);
    if (code < 0 || code >= KEY_CODES)
        return;
    *keyboard->held[code] = '\0';
    if (!name || !is_down)
        return;
    snprintf(keyboard->held[code], KEY_NAME_CAPACITY, "%s", name);
    snprintf(keyboard->presses[keyboard->pressed++ % MAX_PRESSES], KEY_NAME_CAPACITY, "%s", name);
    if (keyboard->pressed - keyboard->taken > MAX_PRESSES)
        keyboard->taken++;
}

static bool is_named_key(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(runs) * MAX_IN_A_RUN; i++) {
        const char *known = runs[i / MAX_IN_A_RUN].names[i % MAX_IN_A_RUN];
        if (known && strcmp(known, name) == 0)
            return true;
    }
    return false;
}

clave_status keyboard_check_name(const char *name)
{
    uint32_t code_point;
    size_t length = text_code_point((const unsigned char *)name, &code_point);
    if (is_named_key(name) ||
        (length && code_point > ' ' && !name[length] && (*name < 'A' || *name > 'Z')))
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "no key is called '%.40s'; use what it types without shift, such as a or 7, or one "
                "of: space escape "
                "enter tab backspace insert delete left right up down page_up page_down home end "
                "shift control alt f1 to f12",
                name);
}

/* No real key has a code under that of space. */
void keyboard_pretend(Keyboard *keyboard, const char *name, bool is_down)
{
    int code = 0;
    while (code + 1 < runs[0].first && strcmp(keyboard->held[code], name) != 0)
        code++;
    bool is_held = strcmp(keyboard->held[code], name) == 0;
    while (!is_held && code > 0 && *keyboard->held[code])
        code--;
    if (is_held != is_down)
        keyboard_note(keyboard, code, name, is_down);
}

const char *keyboard_take_press(Keyboard *keyboard)
{
    return keyboard->taken < keyboard->pressed ? keyboard->presses[keyboard->taken++ % MAX_PRESSES]
                                               : NULL;
}

bool keyboard_holds(const Keyboard *keyboard, const char *name)
{
    for (size_t code = 0; *name && code < KEY_CODES; code++) {
        if (strcmp(keyboard->held[code], name) == 0)
            return true;
    }
    return false;
}
