/* --keys: presses at given frames, such as "10-40:left,50:space". */
#ifndef CLAVE_CLI_VIEW_SCRIPT_H
#define CLAVE_CLI_VIEW_SCRIPT_H

#include <clave/window.h>

/* Presses the keys that are down in this frame, and lets go of those that no longer are. The script
 * may be NULL. With no window, it is only checked. */
clave_status script_play(const char *script, clave_window *window, int64_t frame);

#endif
