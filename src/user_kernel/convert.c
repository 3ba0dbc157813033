/* The rule by which a number becomes an argument, for the command to fill whole arrays by. */
#include "user_kernel/analysis/matching.h"

#include "core/error.h"

#include <clave/unstable/core.h>
#include <string.h>

clave_status clave_element_convert(clave_type from, const void *source, clave_type to,
                                   void *destination)
{
    Parameter scalar = {.info.type = {.element = to, .width = 1, .bytes = clave_type_size(to)}};
    unsigned char value[MOST_VALUE_BYTES];
    TRY(match_numbers(&scalar, from, 1, source, value));
    memcpy(destination, value, scalar.info.type.bytes);
    return CLAVE_OK;
}
