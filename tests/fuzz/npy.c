#include "io/npy/npy.h"

#include "fuzz.h"

typedef struct Trial {
    Arena arena;
    const char *bytes;
    size_t size;
} Trial;

static void parse(void *state)
{
    Trial *trial = state;
    size_t size = trial->size;
    NpyFields fields = {&trial->arena};
    NpyHeader header;
    if (npy_parse_with_fields(trial->bytes, size, &fields, &header) != CLAVE_OK)
        return;
    for (size_t i = 0; header.fields && i < fields.slots.count; i++) {
        const clave_record_slot *slot = &fields.slots.items[i].place;
        ENSURE(slot->offset + clave_type_size(slot->type) <= header.item_bytes);
    }
    ENSURE(header.rank <= CLAVE_MAX_RANK && header.data_offset <= size);
    uint64_t expected = header.item_bytes;
    for (size_t axis = 0; axis < header.rank; axis++) {
        ENSURE(header.shape[axis] >= 0);
        ENSURE(!header.data_size || (uint64_t)header.shape[axis] <= size / expected);
        expected *= (uint64_t)header.shape[axis];
    }
    ENSURE(header.data_size == expected && header.data_size <= size - header.data_offset);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Trial trial = {.bytes = (const char *)bytes, size};
    arena_attempt(&trial.arena, parse, &trial);
    arena_free(&trial.arena);
    return 0;
}
