/* The public calls on options. */
#include "core/decimal/decimal.h"
#include "runtime/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

clave_status clave_options_create(clave_options **out)
{
    REQUIRE(out);
    *out = calloc(1, sizeof **out);
    return *out ? CLAVE_OK : FAIL_NO_MEMORY();
}

void clave_options_release(clave_options *options)
{
    free(options);
}

static clave_status set_switch(Switch *setting, const char *name, const char *value)
{
    bool is_on = strcmp(value, "true") == 0;
    if (!is_on && strcmp(value, "false") != 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s is true or false, not '%s'", name, value);
    *setting = is_on ? SWITCH_ON : SWITCH_OFF;
    return CLAVE_OK;
}

static clave_status set_bytes(uint64_t *setting, const char *name, const char *value)
{
    static const char units[] = "kmgt";
    double bytes = 0;
    const char *rest = decimal_parse(value, value + strlen(value), &bytes);
    rest += strspn(rest, " ");
    const char *unit = *rest ? strchr(units, *rest | 0x20) : NULL;
    if (unit) {
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
        rest += 1 + (rest[1] == 'i');
    }
    rest += (*rest | 0x20) == 'b';
    if (*rest || !(bytes >= 1 && bytes < 0x1p63))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s is a size such as 512M or 1.5G, not '%s'", name,
                    value);
    *setting = (uint64_t)bytes;
    return CLAVE_OK;
}

static clave_status set_order(DateOrders *setting, const char *name, const char *value)
{
    for (size_t i = 0; date_order_names[i]; i++) {
        if (strcmp(value, date_order_names[i]) == 0) {
            *setting = 1U << i;
            return CLAVE_OK;
        }
    }
    return FAIL(CLAVE_ERROR_ARGUMENT, "%s is dmy, mdy or ymd, not '%s'", name, value);
}

clave_status clave_options_set(clave_options *options, const char *name, const char *value)
{
    REQUIRE(options);
    REQUIRE(name);
    REQUIRE(value);
    if (strcmp(name, "f32") == 0)
        return set_switch(&options->f32, name, value);
    if (strcmp(name, "fast-math") == 0)
        return set_switch(&options->fast_math, name, value);
    if (strcmp(name, "memory-limit") == 0)
        return set_bytes(&options->memory_limit, name, value);
    if (strcmp(name, "date-order") == 0)
        return set_order(&options->date_orders, name, value);
    return FAIL(
        CLAVE_ERROR_ARGUMENT,
        "there is no option '%s'; the options are f32, fast-math, memory-limit and date-order",
        name);
}
