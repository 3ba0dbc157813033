#include "core/terminal.h"

#include "core/windows/wide.h"

/* Asking a console for its mode needs the right to read it, which an output may lack. The null
 * device passes too, and loses nothing by that. */
bool native_is_terminal(Handle file)
{
    return GetFileType(windows_handle(file)) == FILE_TYPE_CHAR;
}
