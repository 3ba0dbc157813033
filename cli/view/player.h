/* Showing a scene frame after frame, and heeding its user. */
#ifndef CLAVE_CLI_VIEW_PLAYER_H
#define CLAVE_CLI_VIEW_PLAYER_H

#include "meter.h"
#include "scene.h"
#include "watch.h"

typedef struct Player {
    const Arguments *arguments;
    int64_t frame_limit; /* 0 for none */
    clave_window *window;
    clave_context *context;
    ViewScene *scene;
    Watch watch;
    Moment moment;
    Meter meter;
    int64_t frames;   /* made so far, whatever the moment says */
    int64_t ticks;    /* the same, but with those that a pause has left out */
    size_t queued;    /* of those, the ones not shown yet */
    double last_tick; /* the clock when the moment last moved on */
    bool is_stale;    /* what is shown is of another formula or size, or there is nothing */
    bool is_paused, is_broken, is_reloaded, is_finished;
} Player;

/* Returns with the last frame drawn. */
clave_status player_run(Player *player);

#endif
