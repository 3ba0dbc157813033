/* Structured arrays, in and out. */
#include "io/npy/npy.h"

#include "core/text.h"
#include "io/common/file.h"
#include "io/lz4/lz4.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct Reading {
    clave_records records; /* first, since its address stands for the whole */
    Arena arena;
    const clave_file *file;
} Reading;

static void swap_slot(char *number, size_t bytes)
{
    for (char *low = number, *high = number + bytes - 1; low < high; low++, high--) {
        char byte = *low;
        *low = *high;
        *high = byte;
    }
}

/* Where the record that is `index` in row-major order lies in the file. */
static size_t stored_index(const NpyHeader *header, size_t index)
{
    size_t stored = 0;
    for (size_t axis = header->rank; header->is_fortran && axis-- > 0;) {
        size_t length = (size_t)header->shape[axis];
        stored = stored * length + index % length;
        index /= length;
    }
    return header->is_fortran ? stored : index;
}

static const char *arrange(Arena *arena, const NpyHeader *header, const char *stored)
{
    const NpySlot *slots = header->fields->slots.items;
    size_t count = header->data_size / header->item_bytes;
    char *data = arena_allocate(arena, count + 1, header->item_bytes), *record = data;
    for (size_t index = 0; index < count; index++, record += header->item_bytes) {
        memcpy(record, stored + stored_index(header, index) * header->item_bytes,
               header->item_bytes);
        for (const NpySlot *slot = slots; slot < slots + header->fields->slots.count; slot++) {
            if (slot->is_swapped)
                swap_slot(record + slot->place.offset, clave_type_size(slot->place.type));
        }
    }
    return data;
}

static void read_records(void *state)
{
    Reading *reading = state;
    Arena *arena = &reading->arena;
    const FileContents *contents = &reading->file->contents;
    NpyFields fields = {arena};
    NpyHeader header;
    if (npy_parse_with_fields(contents->bytes, contents->size, &fields, &header) != CLAVE_OK)
        arena_abandon(arena,
                      FAIL(CLAVE_ERROR_FILE, "'%s' %s", reading->file->name, clave_last_error()));
    if (!header.fields)
        return;
    clave_record_slot *slots = ARENA_NEW(arena, clave_record_slot, fields.slots.count);
    for (size_t i = 0; i < fields.slots.count; i++)
        slots[i] = fields.slots.items[i].place;
    reading->records = (clave_records){fields.slots.count, header.item_bytes, slots, header.rank};
    memcpy(reading->records.shape, header.shape, sizeof header.shape);
    reading->records.data = arrange(arena, &header, contents->bytes + header.data_offset);
}

clave_status clave_file_read_records(clave_file *file, clave_context *context, clave_records **out)
{
    *out = NULL;
    TRY(clave_file_expand(file, context));
    Reading *reading = calloc(1, sizeof *reading);
    if (!reading)
        return FAIL_NO_MEMORY();
    reading->file = file;
    clave_status status = arena_attempt(&reading->arena, read_records, reading);
    if (status == CLAVE_OK && reading->records.slots)
        *out = &reading->records;
    else
        clave_records_release(&reading->records);
    return status;
}

void clave_records_release(clave_records *records)
{
    if (records)
        arena_free(&((Reading *)records)->arena);
    free(records);
}

/* ---- Writing --------------------------------------------------------------------------------- */

static void describe_padding(Text *text, size_t bytes)
{
    if (bytes)
        text_add(text, "('', '|V%zu'), ", bytes);
}

static void describe_struct(Text *text, const clave_type_info *type, size_t bytes)
{
    size_t end = 0;
    text_add(text, "[");
    for (const clave_field_info *field = type->fields; field < type->fields + type->field_count;
         field++) {
        size_t width = field->type.width;
        size_t each = field->type.field_count ? field->type.bytes / width
                                              : clave_type_size(field->type.element);
        describe_padding(text, field->offset - end);
        text_add(text, "('%s', ", field->name);
        if (field->type.field_count)
            describe_struct(text, &field->type, each);
        else
            text_add(text, "%s", npy_type_text(field->type.element).text);
        if (width > 1)
            text_add(text, ", (%zu,)", width);
        text_add(text, "), ");
        end = field->offset + width * each;
    }
    describe_padding(text, bytes - end);
    text_add(text, "]");
}

typedef struct Description {
    Arena arena;
    const clave_type_info *type;
    const char *text;
} Description;

static void describe(void *state)
{
    Description *description = state;
    Text text = {&description->arena};
    describe_struct(&text, description->type, description->type->bytes);
    description->text = text_string(&text);
}

clave_status clave_output_write_records(clave_output *output, const clave_type_info *type,
                                        clave_array *bytes)
{
    if (output->is_compressed)
        TRY(lz4_filter_draft(output->draft, clave_array_context(bytes)));
    Description description = {.type = type};
    clave_status status = arena_attempt(&description.arena, describe, &description);
    if (status == CLAVE_OK)
        status = npy_write_dictionary(output->draft, description.text, clave_array_rank(bytes) - 1,
                                      clave_array_shape(bytes), &(uint64_t){0});
    arena_free(&description.arena);
    return status == CLAVE_OK ? npy_write_elements(output->draft, bytes) : status;
}
