/* Whether what is written is shown, and its control characters obeyed. */
#ifndef CLAVE_CORE_TERMINAL_H
#define CLAVE_CORE_TERMINAL_H

#include "core/native.h"

bool native_is_terminal(Handle file);

#endif
