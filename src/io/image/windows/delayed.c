/* libpng and libjpeg are linked so as to load at their first call, which has no way to fail. It
 * finds them loaded once these have been called. */
#include "core/system.h"
#include "io/image/codec.h"

#ifdef CLAVE_DELAYS_CODECS

bool load_png(void)
{
    return system_load_library("libpng16.dll");
}

bool load_jpeg(void)
{
    return system_load_library("jpeg8.dll");
}

#endif
