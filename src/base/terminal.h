/* Whether what is written is shown, and its control characters obeyed. */
#ifndef CLAVE_BASE_TERMINAL_H
#define CLAVE_BASE_TERMINAL_H

#include "base/native.h"

bool native_is_terminal(Handle file);

#endif
