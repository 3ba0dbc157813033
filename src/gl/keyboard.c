#include "gl/keyboard.h"

#include "core/error.h"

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
