#include "../command_line/commands.h"
#include "../print/messages.h"
#include "../system/signals.h"
#include "player.h"
#include "script.h"

#include <clave/gl.h>
#include <clave/unstable/window.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* These two have no EGL, and draw offscreen in a hidden window. */
#if defined(_WIN32) || defined(__APPLE__)
#define OFFSCREEN_ADVICE ""
#else
#define OFFSCREEN_ADVICE "\nWith --offscreen, no window is needed."
#endif

typedef struct View {
    Player player;
    int64_t width, height; /* 0 for those of the first picture */
    clave_output *output;  /* or NULL */
} View;

/* Moves past a whole number, and gives 0 if there is none. */
static int64_t take_number(const char **text)
{
    char *end;
    int64_t number = isdigit((unsigned char)**text) ? strtoll(*text, &end, 10) : 0;
    *text = number ? end : *text;
    return number;
}

static clave_status parse_size(const char *text, View *view)
{
    const char *at = text;
    view->width = take_number(&at);
    if (*at == 'x') {
        at++;
        view->height = take_number(&at);
    }
    if (*at || !view->width || !view->height || view->width > CLAVE_WINDOW_LONGEST_SIDE ||
        view->height > CLAVE_WINDOW_LONGEST_SIDE)
        return FAIL(BAD_USAGE, "--size takes WIDTHxHEIGHT, each from 1 to %d; not '%s'",
                    CLAVE_WINDOW_LONGEST_SIDE, text);
    return CLAVE_OK;
}

static clave_status parse_flags(const Arguments *arguments, View *view)
{
    const char *const *flags = arguments->flags;
    if (flags[FLAG_SIZE])
        TRY(parse_size(flags[FLAG_SIZE], view));
    const char *frames = flags[FLAG_FRAMES];
    view->player.frame_limit = frames ? take_number(&frames) : flags[FLAG_OFFSCREEN] != NULL;
    if (frames && (*frames || !view->player.frame_limit))
        return FAIL(BAD_USAGE, "--frames takes a whole number from 1 up, not '%s'",
                    flags[FLAG_FRAMES]);
    const char *path = flags[FLAG_LAST_FRAME];
    if (path && clave_format_of(path) != CLAVE_FORMAT_IMAGE)
        return FAIL(BAD_USAGE, "-o takes an image's file here, such as a .png, not '%s'", path);
    return script_play(flags[FLAG_KEYS], NULL, 0);
}

static clave_status open_window(View *view)
{
    Player *player = &view->player;
    const char *const *flags = player->arguments->flags;
    if (flags[FLAG_OFFSCREEN])
        return clave_window_open_offscreen(flags[FLAG_DEVICE], view->width, view->height,
                                           &player->window);
    /* A file has a size of its own, but a formula's may be a simulation's few cells. */
    if (!view->width && !scene_has_files(player->scene)) {
        view->width = CLAVE_WINDOW_WIDTH;
        view->height = CLAVE_WINDOW_HEIGHT;
    }
    clave_status status =
        clave_window_open(player->meter.subject, view->width, view->height, &player->window);
    return status == CLAVE_OK ? status : FAIL(status, "%s%s", clave_last_error(), OFFSCREEN_ADVICE);
}

static clave_status save_last_frame(const View *view)
{
    clave_array *pixels;
    TRY(clave_window_read(view->player.window, view->player.context, &pixels));
    clave_status status = clave_output_write(view->output, 1, (const char *[]){"frame"}, &pixels);
    clave_array_release(pixels);
    return status == CLAVE_OK ? clave_output_commit(view->output) : status;
}

static void report_costs(clave_context *context)
{
    clave_statistics statistics;
    clave_context_statistics(context, &statistics);
    fprintf(stderr, "  plans     %" PRIu64 "\n  programs  %" PRIu64 "\n", statistics.plans_made,
            statistics.programs_built + statistics.programs_from_disk);
    fprintf(stderr, "  launches  %" PRIu64 "\n  memory    %" PRIu64 " bytes at the peak\n",
            statistics.launches, statistics.peak_bytes_held);
}

/* Takes the quick steps first, so that most mistakes show before any window does. */
static clave_status show(View *view)
{
    Player *player = &view->player;
    const char *const *flags = player->arguments->flags;
    TRY(parse_flags(player->arguments, view));
    player->watch = watch_start(flags[FLAG_FORMULA_FILE]);
    TRY(scene_open(player->arguments, &player->scene));
    player->meter.subject =
        flags[FLAG_FORMULA_FILE] ? flags[FLAG_FORMULA_FILE] : player->arguments->words[0];
    signals_ask_to_stop();
    if (flags[FLAG_LAST_FRAME])
        TRY(clave_output_create(flags[FLAG_LAST_FRAME], &view->output));
    TRY(open_window(view));
    TRY(clave_gl_context_create(flags[FLAG_DEVICE], scene_options(player->scene),
                                &player->context));
    signals_claim_lost_inputs();
    TRY(scene_load(player->scene, player->context));
    TRY(player_run(player));
    if (player->frame_limit || flags[FLAG_TIME])
        meter_report(&player->meter, player->window, player->context);
    if (flags[FLAG_TIME])
        report_costs(player->context);
    return view->output ? save_last_frame(view) : CLAVE_OK;
}

static clave_status run_view(const Arguments *arguments)
{
    View view = {{arguments}};
    clave_status status = show(&view);
    clave_output_release(view.output);
    moment_restart(&view.player.moment);
    scene_release(view.player.scene);
    clave_context_release(view.player.context);
    clave_window_close(view.player.window);
    return status;
}

const Command view_command = {
    .name = "view",
    .usage = "FORMULA [INPUT...] [OPTION...]",
    .summary = "Show a formula live in a window, or a picture's file",
    .details =
        "Inputs are as for eval. The formula may also read:\n"
        "  x, y                   each pixel's column and row, from the top left\n"
        "  width, height          the window's size\n"
        "  t, frame               the seconds and the frames so far\n"
        "  mouse_x, mouse_y       the pointer's place in the picture\n"
        "  mouse_down             1 while the left button is down, or else 0\n"
        "  prev                   the last frame's result; zeros at first\n"
        "  prev_NAME              the last frame's value of the variable NAME; 0 at first\n"
        "  key_left, key_a ...    1 while that key is down, or else 0\n"
        "  pressed_space ...      1 in the frame in which it goes down\n\n"
        "A formula's file is read again whenever it is saved.\n"
        "Keys: space pauses, R restarts, S saves a screenshot, and Q or Escape ends,\n"
        "unless the formula reads that key.\n\n"
        "Examples:\n"
        "  clave view 'sin(hypot(x - mouse_x, y - mouse_y) / 9 - 5*t)'\n"
        "  clave view photo.png\n"
        "  clave view 'rotate(a, 30*t)' a=photo.png\n"
        "  clave view -f tunnel.clave --offscreen --size 1920x1080 --frames 600 -o last.png\n",
    .flags = INPUT_FLAGS | FLAG_BIT(FLAG_FORMULA_FILE) | FLAG_BIT(FLAG_FAST_MATH) |
             FLAG_BIT(FLAG_SIZE) | FLAG_BIT(FLAG_FRAMES) | FLAG_BIT(FLAG_OFFSCREEN) |
             FLAG_BIT(FLAG_KEYS) | FLAG_BIT(FLAG_LAST_FRAME) | FLAG_BIT(FLAG_TIME),
    .max_words = SIZE_MAX,
    .run = run_view,
};
