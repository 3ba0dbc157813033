#include "records.h"

#include "../print/messages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* PyOpenCL keeps a vector as a record of x, y, z and w. */
static bool names_slot(const char *given, const char *wanted)
{
    size_t stem = strlen(wanted) > 3 ? strlen(wanted) - 3 : 0;
    char index = wanted[stem + 1];
    if (stem && wanted[stem] == '[' && index >= '0' && index <= '3' &&
        strncmp(given, wanted, stem) == 0 && given[stem] == '.')
        return given[stem + 1] == "xyzw"[index - '0'] && !given[stem + 2];
    return strcmp(given, wanted) == 0;
}

/* NumPy calls fields f0, f1 and so on if they are given no names. */
static bool are_nameless(const clave_records *records)
{
    for (size_t i = 0; i < records->slot_count; i++) {
        const char *name = records->slots[i].name;
        if (*name != 'f' || !strspn(name + 1, "0123456789"))
            return false;
    }
    return true;
}

static clave_status find_slot(const ItemLayout *layout, const clave_records *records, size_t index,
                              size_t *found)
{
    for (*found = 0; *found < records->slot_count; ++*found)
        if (names_slot(records->slots[*found].name, layout->slots[index].name))
            return CLAVE_OK;
    *found = index;
    if (records->slot_count == layout->slot_count && are_nameless(records))
        return CLAVE_OK;
    error_format("its records have no field '%s'; they have", layout->slots[index].name);
    for (size_t i = 0; i < records->slot_count && i < 20; i++)
        error_format("%s%s %s", clave_last_error(), i ? "," : "", records->slots[i].name);
    return CLAVE_ERROR_ARGUMENT;
}

/* Records that are laid out for the device may spell out its padding as fields. */
static bool is_padding(const ItemLayout *layout, const clave_records *records,
                       const clave_record_slot *given)
{
    for (const ItemSlot *slot = layout->slots; slot < layout->slots + layout->slot_count; slot++)
        if (slot->offset < given->offset + clave_type_size(given->type) &&
            given->offset < slot->offset + clave_type_size(slot->type))
            return false;
    return records->record_bytes == layout->item_bytes;
}

/* `sources` gets the record's slot for each of the struct's. */
static clave_status match_slots(const ItemLayout *layout, const clave_records *records,
                                size_t *sources)
{
    for (size_t i = 0; i < layout->slot_count; i++)
        TRY(find_slot(layout, records, i, &sources[i]));
    for (size_t given = 0; given < records->slot_count; given++) {
        size_t i = 0;
        while (i < layout->slot_count && sources[i] != given)
            i++;
        if (i == layout->slot_count && !is_padding(layout, records, &records->slots[given]))
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "its records have a field '%s', which the struct lacks",
                        records->slots[given].name);
    }
    return CLAVE_OK;
}

static clave_status convert_records(const ItemLayout *layout, const clave_records *records,
                                    const size_t *sources, char *memory)
{
    const char *record = records->data;
    for (int64_t item = 0; item < layout->item_count; item++) {
        for (size_t i = 0; i < layout->slot_count; i++) {
            const clave_record_slot *given = &records->slots[sources[i]];
            const ItemSlot *slot = &layout->slots[i];
            if (number_convert(given->type, record + given->offset, slot->type,
                               memory + slot->offset) != CLAVE_OK)
                return FAIL(CLAVE_ERROR_ARGUMENT, "in '%s' of record %" PRId64 ", %s", slot->name,
                            item, clave_last_error());
        }
        record += records->record_bytes;
        memory += layout->item_bytes;
    }
    return CLAVE_OK;
}

clave_status records_pack(const ItemLayout *layout, const clave_records *records, char *memory)
{
    size_t *sources = calloc(layout->slot_count, sizeof *sources);
    clave_status status = sources ? match_slots(layout, records, sources) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = convert_records(layout, records, sources, memory);
    free(sources);
    return status;
}

clave_status records_stand_in(const clave_records *records, clave_context *context,
                              const char *path, clave_array **out)
{
    char origin[MESSAGE_CAPACITY];
    snprintf(origin, sizeof origin, "'%s' holds records, of which a formula can use only the shape",
             path);
    clave_array *one;
    TRY(clave_array_create_text(context, 1, (const char *[]){"record"}, 1, &(int32_t){0}, origin,
                                &one));
    const int64_t strides[CLAVE_MAX_RANK] = {0};
    clave_status status = clave_array_view(one, records->rank, records->shape, strides, 0, out);
    clave_array_release(one);
    return status;
}
