#include "core/terminal.h"

#include <unistd.h>

bool native_is_terminal(Handle file)
{
    return isatty((int)file);
}
