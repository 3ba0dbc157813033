#include "script.h"

#include "../print/messages.h"

#include <clave/unstable/window.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Press {
    int64_t first, last;
    char key[32];
} Press;

static clave_status take_press(const char **text, Press *press)
{
    char *end;
    press->first = press->last = strtoll(*text, &end, 10);
    if (*end == '-')
        press->last = strtoll(end + 1, &end, 10);
    if (!isdigit((unsigned char)**text) || *end != ':' || !end[1] || press->last < press->first)
        return FAIL(BAD_USAGE,
                    "--keys takes FRAME:KEY or FIRST-LAST:KEY, with commas between; not '%s'",
                    *text);
    size_t length = 1 + strcspn(end + 2, ", ");
    snprintf(press->key, sizeof press->key, "%.*s", (int)length, end + 1);
    *text = end + 1 + length;
    *text += strspn(*text, ", ");
    return clave_window_set_key(NULL, press->key, 0) == CLAVE_OK ? CLAVE_OK : BAD_USAGE;
}

/* Letting go comes first, so that one press may follow another at once. */
clave_status script_play(const char *script, clave_window *window, int64_t frame)
{
    for (int is_down = 0; script && is_down <= 1; is_down++) {
        for (const char *at = script; *at;) {
            Press press;
            TRY(take_press(&at, &press));
            if (is_down ? frame >= press.first && frame <= press.last : frame - 1 == press.last)
                TRY(clave_window_set_key(window, press.key, is_down));
        }
    }
    return CLAVE_OK;
}
