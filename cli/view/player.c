#include "player.h"

#include "../print/messages.h"
#include "../system/signals.h"
#include "core/system.h"
#include "script.h"

#include <clave/image.h>
#include <clave/unstable/window.h>
#include <stdio.h>
#include <string.h>

enum { OFFSCREEN_FRAMES_A_SECOND = 60 };

/* How long a still window sleeps before it looks at its file and for Ctrl-C. */
static const double idle_seconds = 0.05;

/* ---- Frames ---------------------------------------------------------------------------------- */

/* A fault empties the queue, so that the frames behind it do not report it again. */
static clave_status show_all_but(Player *player, size_t left)
{
    clave_status status = CLAVE_OK;
    for (; player->queued > (status == CLAVE_OK ? left : 0); player->queued--) {
        clave_status shown = clave_window_show_next(player->window);
        if (shown == CLAVE_OK)
            meter_count(&player->meter, player->window);
        else
            status = shown;
    }
    return status;
}

/* Time stands still while nothing is shown, and while a first frame's kernels are built. */
static void tick(Player *player)
{
    double now = system_seconds();
    if (player->arguments->flags[FLAG_OFFSCREEN])
        player->moment.seconds = (double)player->moment.frame / OFFSCREEN_FRAMES_A_SECOND;
    else if (!player->is_stale)
        player->moment.seconds += now - player->last_tick;
    player->last_tick = now;
}

/* Frames stay queued so that the device works while OpenGL draws. A second lets a GPU switch
 * between the two less often, but on a screen it would only make the mouse lag. */
static size_t frames_ahead(const Player *player)
{
    return player->is_stale ? 0 : player->arguments->flags[FLAG_OFFSCREEN] ? 2 : 1;
}

static clave_status make_frame(Player *player)
{
    tick(player);
    TRY(scene_queue(player->scene, player->window, &player->moment));
    player->frames++;
    player->queued++;
    TRY(show_all_but(player, frames_ahead(player)));
    if (player->is_stale)
        player->last_tick = system_seconds();
    player->is_stale = player->is_broken = false;
    return CLAVE_OK;
}

static bool wants_frame(const Player *player)
{
    return player->is_stale || (!player->is_paused && !player->is_broken &&
                                (player->frame_limit || scene_moves(player->scene)));
}

/* A mistake in a file that the user is editing leaves the last good picture up. */
static clave_status survive(Player *player, clave_status status)
{
    bool is_edited = player->watch.path && (player->is_reloaded || !player->frame_limit);
    if (status == CLAVE_OK || !is_edited || player->meter.frames == 0)
        return status;
    tell("%s", clave_last_error());
    player->is_broken = true;
    player->is_stale = false;
    /* The fault would live on in whatever is computed from `prev`. */
    if (show_all_but(player, 0) != CLAVE_OK || status == CLAVE_ERROR_DATA)
        moment_restart(&player->moment);
    return CLAVE_OK;
}

static clave_status advance(Player *player)
{
    if (wants_frame(player))
        return make_frame(player);
    TRY(show_all_but(player, 0));
    if (!player->is_broken || !player->frame_limit)
        return CLAVE_OK;
    /* The last good picture stands in for a frame, so that the run ends. */
    player->frames++;
    return clave_window_show_next(player->window);
}

/* ---- The user -------------------------------------------------------------------------------- */

static clave_status reload(Player *player)
{
    player->is_reloaded = true;
    ViewScene *scene;
    clave_status status = scene_open(player->arguments, &scene);
    if (status == CLAVE_OK)
        status = scene_load(scene, player->context);
    scene_release(status == CLAVE_OK ? player->scene : scene);
    TRY(status);
    player->scene = scene;
    player->is_stale = true;
    return CLAVE_OK;
}

static void save_screenshot(const Player *player)
{
    char path[32];
    int number = 0;
    do
        snprintf(path, sizeof path, "clave-%d.png", ++number);
    while (clave_file_check(path) == CLAVE_OK);
    clave_array *pixels;
    clave_status status = clave_window_read(player->window, player->context, &pixels);
    if (status == CLAVE_OK)
        status = clave_image_write(pixels, path, 0);
    clave_array_release(pixels);
    if (status == CLAVE_OK)
        tell("saved %s", path);
    else
        tell("%s", clave_last_error());
}

static void obey(Player *player, const char *key)
{
    if (scene_takes_key(player->scene, key)) {
        moment_note_press(&player->moment, key);
    } else if (strcmp(key, "escape") == 0 || strcmp(key, "q") == 0) {
        player->is_finished = true;
    } else if (strcmp(key, "space") == 0) {
        player->is_paused = !player->is_paused;
    } else if (strcmp(key, "s") == 0) {
        save_screenshot(player);
    } else if (strcmp(key, "r") == 0 && (!player->is_broken || player->moment.memories.count)) {
        moment_restart(&player->moment);
        player->is_stale = true;
    }
}

static clave_status heed_keys(Player *player)
{
    TRY(script_play(player->arguments->flags[FLAG_KEYS], player->window, player->ticks++));
    for (const char *key; (key = clave_window_next_key(player->window));)
        obey(player, key);
    /* Nobody is there to end a pause. */
    player->is_finished |= player->arguments->flags[FLAG_OFFSCREEN] &&
                           player->ticks > player->frame_limit && player->is_paused;
    return CLAVE_OK;
}

static clave_status heed_user(Player *player, bool is_idle)
{
    int64_t before[2], after[2];
    clave_window_size(player->window, &before[0], &before[1]);
    player->is_finished = !clave_window_poll(player->window, is_idle ? idle_seconds : 0) ||
                          signals_have_asked_to_stop();
    clave_window_size(player->window, &after[0], &after[1]);
    player->is_stale |= !player->is_broken && memcmp(before, after, sizeof after) != 0;
    TRY(heed_keys(player));
    return watch_has_changed(&player->watch) ? reload(player) : CLAVE_OK;
}

/* NULL while frames are being made. */
static const char *state_of(const Player *player)
{
    if (wants_frame(player))
        return NULL;
    return player->is_broken ? "error" : player->is_paused ? "paused" : "still";
}

clave_status player_run(Player *player)
{
    player->is_stale = true;
    TRY(heed_keys(player));
    while (!player->is_finished && (!player->frame_limit || player->frames < player->frame_limit)) {
        TRY(survive(player, advance(player)));
        const char *state = state_of(player);
        bool is_idle = state && player->queued == 0;
        if (is_idle || !state)
            meter_show(&player->meter, player->window, state);
        TRY(survive(player, heed_user(player, is_idle)));
        if (is_idle)
            player->last_tick = system_seconds();
    }
    TRY(survive(player, show_all_but(player, 0)));
    clave_window_wait(player->window);
    return CLAVE_OK;
}
