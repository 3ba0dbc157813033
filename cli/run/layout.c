#include "layout.h"

#include "../print/messages.h"
#include "records.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The slots of a type
 * --------------------------------------------------------------------- */

static clave_status add_slot(ItemLayout *layout, ItemSlot slot)
{
    ItemSlot *slots = realloc(layout->slots, (layout->slot_count + 1) * sizeof *slots);
    if (!slots)
        return FAIL_NO_MEMORY();
    layout->slots = slots;
    slots[layout->slot_count++] = slot;
    return CLAVE_OK;
}

/* `outer` has the name and the offset of the struct that the field is part of. */
static clave_status add_slots(ItemLayout *layout, const ItemSlot *outer,
                              const clave_field_info *field)
{
    const clave_type_info *type = &field->type;
    size_t step = type->field_count ? type->bytes / type->width : clave_type_size(type->element);
    for (size_t i = 0; i < type->width; i++) {
        ItemSlot slot = {type->element, outer->offset + field->offset + i * step};
        snprintf(slot.name, sizeof slot.name,
                 type->width > 1 ? "%.100s%s%.60s[%zu]" : "%.100s%s%.60s", outer->name,
                 *outer->name ? "." : "", field->name, i);
        if (!type->field_count)
            TRY(add_slot(layout, slot));
        for (size_t k = 0; k < type->field_count; k++)
            TRY(add_slots(layout, &slot, &type->fields[k]));
    }
    return CLAVE_OK;
}

static clave_status describe_vector(ItemLayout *layout, clave_type type, size_t width, size_t bytes)
{
    *layout = (ItemLayout){.item_bytes = bytes, .storage = type};
    return add_slots(layout, &(ItemSlot){0},
                     &(clave_field_info){"", 0, {.element = type, .width = width}});
}

static clave_status describe_scalar(ItemLayout *layout, clave_type type)
{
    return describe_vector(layout, type, 1, clave_type_size(type));
}

static bool has_plain_fields(const clave_type_info *type)
{
    for (size_t i = 0; i < type->field_count; i++) {
        bool is_in_union = i > 0 && type->fields[i].offset == 0;
        const clave_type_info *inner = &type->fields[i].type;
        if (is_in_union || (inner->element < 0 && !has_plain_fields(inner)))
            return false;
    }
    return type->field_count > 0;
}

static clave_status describe_struct(ItemLayout *layout, const clave_type_info *type)
{
    *layout = (ItemLayout){.item_bytes = type->bytes, .storage = CLAVE_U8, .has_fields = true};
    for (size_t i = 0; i < type->field_count; i++)
        TRY(add_slots(layout, &(ItemSlot){0}, &type->fields[i]));
    return CLAVE_OK;
}

/* A float3 takes the room of a float4. An array of them comes in threes where its last axis says
 * so, and otherwise as it lies in memory. An RGB picture comes in threes for vectors of 4 too. */
static size_t given_width(const clave_parameter_info *parameter, const GivenNumbers *numbers)
{
    const ValueShape *shape = &numbers->shape;
    bool is_in_threes = shape->rank > 0 && shape->lengths[shape->rank - 1] == 3;
    if (parameter->type.width == 4 && numbers->is_picture && is_in_threes)
        return 3;
    is_in_threes |= parameter->kind == CLAVE_PARAMETER_VALUE;
    return parameter->type.width == 3 && !is_in_threes ? 4 : parameter->type.width;
}

/* The library gives an image any type that always fits. Others go by their values. */
static clave_type type_for_image(clave_type given, clave_type pixel_type)
{
    if (pixel_type < 0)
        return clave_type_size(given) == 8 ? CLAVE_F32 : given;
    bool fits = given == CLAVE_F16                        ? pixel_type == CLAVE_F32
                : given == CLAVE_I8 || given == CLAVE_I16 ? pixel_type == CLAVE_I32
                                                          : clave_type_size(given) <= 2;
    return fits && given != CLAVE_BOOL ? given : pixel_type;
}

static clave_status describe_given(ItemLayout *layout, const clave_parameter_info *parameter,
                                   clave_type pixel_type, const GivenNumbers *numbers)
{
    const clave_type_info *type = &parameter->type;
    clave_type given = numbers->array ? numbers->type : CLAVE_F64;
    if (numbers->records)
        return has_plain_fields(type)
                   ? describe_struct(layout, type)
                   : FAIL(CLAVE_ERROR_ARGUMENT,
                          "it is given records, but is no struct whose fields are plain to see");
    if (parameter->kind == CLAVE_PARAMETER_IMAGE)
        return describe_scalar(layout, type_for_image(given, pixel_type));
    if (type->element >= 0)
        return describe_vector(layout, type->element, given_width(parameter, numbers), type->bytes);
    if (has_plain_fields(type) && given != CLAVE_U8)
        return describe_struct(layout, type);
    if (numbers->array && (given == CLAVE_U8 || type->bytes == 0 || clave_type_size(given) < 8))
        return describe_scalar(layout, given);
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "the types inside it are not plain to see; give its bytes as a u8 array, or its "
                "numbers with a cast such as f32([1, 2])");
}

/* ---- Fitting numbers to items ---------------------------------------------------------------- */

static clave_status fail_to_fill(const ItemLayout *layout, bool takes_one, int64_t count)
{
    error_format("it takes %zu number%s", layout->slot_count, layout->slot_count == 1 ? "" : "s");
    for (size_t i = 0; layout->has_fields && i < layout->slot_count; i++)
        error_format("%s%s%s%s", clave_last_error(), i ? ", " : " (", layout->slots[i].name,
                     i + 1 == layout->slot_count ? ")" : "");
    return FAIL(CLAVE_ERROR_ARGUMENT, "%s%s, but is given %" PRId64, clave_last_error(),
                takes_one ? "" : " for each element", count);
}

clave_status layout_for_numbers(ItemLayout *layout, const clave_parameter_info *parameter,
                                clave_type pixel_type, const GivenNumbers *numbers)
{
    TRY(describe_given(layout, parameter, pixel_type, numbers));
    ValueShape *shape = &layout->shape;
    *shape = numbers->shape;
    layout->is_picture = numbers->is_picture;
    layout->has_records = numbers->records != NULL;
    if (layout->has_records)
        shape->lengths[shape->rank++] = (int64_t)layout->slot_count;
    int64_t count = shape_size(shape), slots = (int64_t)layout->slot_count;
    bool is_opaque = parameter->type.element < 0 && !layout->has_fields;
    bool takes_one = parameter->kind == CLAVE_PARAMETER_VALUE && !is_opaque;
    layout->item_count = count / slots;
    /* A row holds whole items, or else a matrix with a column too few could pass. */
    if (!takes_one && shape->rank > 1 &&
        (shape->lengths[shape->rank - 1] > 1 || layout->is_picture))
        count = shape->lengths[shape->rank - 1];
    bool fills = takes_one ? count == slots : count % slots == 0;
    return fills ? CLAVE_OK : fail_to_fill(layout, takes_one, count);
}

clave_status layout_for_items(ItemLayout *layout, const clave_parameter_info *parameter,
                              clave_type pixel_type, ValueShape items)
{
    const clave_type_info *type = &parameter->type;
    if (parameter->kind == CLAVE_PARAMETER_IMAGE)
        TRY(describe_vector(layout, pixel_type < 0 ? CLAVE_F32 : pixel_type, 4, 4 * sizeof(float)));
    else if (type->element >= 0)
        TRY(describe_vector(layout, type->element, type->width, type->bytes));
    else if (has_plain_fields(type))
        TRY(describe_struct(layout, type));
    else if (type->bytes)
        TRY(describe_vector(layout, CLAVE_U8, type->bytes, type->bytes));
    else
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "its elements have no size; give it a value, as in %s='zeros(100, dtype=f32)'",
                    parameter->name);
    layout->item_count = shape_size(&items);
    if (layout->slot_count > 1)
        items.lengths[items.rank++] = (int64_t)layout->slot_count;
    layout->shape = items;
    return CLAVE_OK;
}

size_t layout_bytes(const ItemLayout *layout)
{
    return (size_t)layout->item_count * layout->item_bytes;
}

/* ---- Moving numbers -------------------------------------------------------------------------- */

static bool is_packed(const ItemLayout *layout, clave_type type)
{
    return type == layout->storage && !layout->has_fields &&
           layout->slot_count * clave_type_size(type) == layout->item_bytes;
}

/* Every item gets an opaque alpha after its three slots. */
static clave_status add_alpha(const ItemLayout *layout, const GivenNumbers *numbers, char *memory)
{
    uint64_t white = numbers->type == CLAVE_U8    ? UINT8_MAX
                     : numbers->type == CLAVE_U16 ? UINT16_MAX
                                                  : 1;
    size_t size = clave_type_size(layout->storage);
    char alpha[sizeof white];
    TRY(number_convert(CLAVE_U64, &white, layout->storage, alpha));
    for (int64_t item = 0; item < layout->item_count; item++, memory += layout->item_bytes)
        memcpy(memory + 3 * size, alpha, size);
    return CLAVE_OK;
}

clave_status layout_pack(const ItemLayout *layout, const GivenNumbers *numbers, char *memory)
{
    if (numbers->records)
        return records_pack(layout, numbers->records, memory);
    if (layout->item_count && numbers->array && is_packed(layout, numbers->type)) {
        memcpy(memory, numbers->elements, layout_bytes(layout));
        return CLAVE_OK;
    }
    if (layout->is_picture && layout->slot_count == 3 && !layout->has_fields)
        TRY(add_alpha(layout, numbers, memory));
    int64_t index = 0;
    for (int64_t item = 0; item < layout->item_count; item++, memory += layout->item_bytes)
        for (const ItemSlot *slot = layout->slots; slot < layout->slots + layout->slot_count;
             slot++) {
            if (numbers_convert(numbers, index++, slot->type, memory + slot->offset) == CLAVE_OK)
                continue;
            if (numbers->shape.rank > 0)
                error_format("at element %" PRId64 ", %s", index - 1, clave_last_error());
            return CLAVE_ERROR_ARGUMENT;
        }
    return CLAVE_OK;
}

clave_type layout_common_type(const ItemLayout *layout)
{
    for (size_t i = 1; i < layout->slot_count; i++)
        if (layout->slots[i].type != layout->slots[0].type)
            return CLAVE_F64;
    return layout->slots[0].type;
}

clave_status layout_unpack(const ItemLayout *layout, const char *memory, size_t first, size_t count,
                           clave_type type, char *elements)
{
    if (count == layout->slot_count && is_packed(layout, type)) {
        memcpy(elements, memory, layout_bytes(layout));
        return CLAVE_OK;
    }
    for (int64_t item = 0; item < layout->item_count; item++, memory += layout->item_bytes)
        for (const ItemSlot *slot = layout->slots + first; slot < layout->slots + first + count;
             slot++) {
            TRY(number_convert(slot->type, memory + slot->offset, type, elements));
            elements += clave_type_size(type);
        }
    return CLAVE_OK;
}

void layout_release(ItemLayout *layout)
{
    free(layout->slots);
}
