/* The keys of one window, by the names that <clave/window.h> gives them. */
#ifndef CLAVE_GL_KEYBOARD_H
#define CLAVE_GL_KEYBOARD_H

#include <clave/clave.h>
#include <stdbool.h>
#include <stddef.h>

enum { KEY_CODES = 349, KEY_NAME_CAPACITY = 12, MAX_PRESSES = 64 };

/* Starts as all zeros. */
typedef struct Keyboard {
    char held[KEY_CODES][KEY_NAME_CAPACITY];      /* by GLFW's code; empty while a key is up */
    char presses[MAX_PRESSES][KEY_NAME_CAPACITY]; /* a ring, which drops the oldest */
    size_t pressed, taken;
} Keyboard;

/* `typed` is what the key types in the user's layout, or NULL. */
void keyboard_note(Keyboard *keyboard, int code, const char *typed, bool is_down);

clave_status keyboard_check_name(const char *name);
/* The same for a key that nobody touches. */
void keyboard_pretend(Keyboard *keyboard, const char *name, bool is_down);

const char *keyboard_take_press(Keyboard *keyboard);
bool keyboard_holds(const Keyboard *keyboard, const char *name);

#endif
