/* The formula to show as it was last read, with its inputs and the names that `view` gives it. */
#ifndef CLAVE_CLI_VIEW_SCENE_H
#define CLAVE_CLI_VIEW_SCENE_H

#include "../formula/job.h"
#include "memory.h"

#include <clave/window.h>

/* What outlasts a reload. Starts as all zeros. */
typedef struct Moment {
    int64_t frame;
    double seconds;
    clave_array *previous; /* or NULL */
    Memories memories;
    char presses[256]; /* the keys that have gone down since the last frame, each between spaces */
} Moment;

typedef struct ViewScene ViewScene;

/* Reads the formula and opens its inputs, for which no device is needed. */
clave_status scene_open(const Arguments *arguments, ViewScene **out);
const clave_options *scene_options(const ViewScene *scene);
bool scene_has_files(const ViewScene *scene);
clave_status scene_load(ViewScene *scene, clave_context *context);

/* Whether one frame may differ from the last, at the same size. */
bool scene_moves(const ViewScene *scene);

/* Whether the formula reads the key, which is then no command. */
bool scene_takes_key(const ViewScene *scene, const char *key);

/* Queues the moment's frame, and moves the frame number and `prev` on. */
clave_status scene_queue(ViewScene *scene, clave_window *window, Moment *moment);

void scene_release(ViewScene *scene);

void moment_note_press(Moment *moment, const char *key);

/* The next frame is then the first again. */
void moment_restart(Moment *moment);

#endif
