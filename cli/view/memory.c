#include "memory.h"

#include "../print/messages.h"

#include <clave/unstable/core.h>
#include <string.h>

clave_status memories_request(Memories *wanted, clave_formula *formula, const char *name)
{
    const char *variable = name + strlen(MEMORY_PREFIX);
    if (wanted->count == MAX_MEMORIES || strlen(name) > LONGEST_MEMORY_NAME)
        return FAIL(CLAVE_ERROR_FORMULA,
                    "a formula may remember up to %d variables, with names of up to 120 bytes; put "
                    "numbers together in arrays",
                    MAX_MEMORIES);
    TRY(clave_formula_add_result(formula, variable));
    snprintf(wanted->names[wanted->count++], sizeof *wanted->names, "%s", name);
    return CLAVE_OK;
}

static clave_array *value_of(const Memories *kept, const char *name)
{
    for (size_t i = 0; i < kept->count; i++) {
        if (strcmp(kept->names[i], name) == 0)
            return kept->values[i];
    }
    return NULL;
}

bool memories_are_kept(const Memories *wanted, const Memories *kept)
{
    for (size_t i = 0; i < wanted->count; i++) {
        if (!value_of(kept, wanted->names[i]))
            return false;
    }
    return true;
}

clave_status memories_recall(const Memories *wanted, const Memories *kept, clave_formula *formula)
{
    for (size_t i = 0; i < wanted->count; i++) {
        clave_array *value = value_of(kept, wanted->names[i]);
        TRY(value ? clave_formula_set_array(formula, wanted->names[i], value)
                  : clave_formula_set_integer(formula, wanted->names[i], 0));
    }
    return CLAVE_OK;
}

void memories_keep(Memories *kept, const Memories *wanted, clave_array *const *values)
{
    memories_forget(kept);
    *kept = *wanted;
    memcpy(kept->values, values, wanted->count * sizeof *values);
}

void memories_forget(Memories *kept)
{
    while (kept->count)
        clave_array_release(kept->values[--kept->count]);
}
