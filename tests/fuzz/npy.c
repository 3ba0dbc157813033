#include "io/npy/npy.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    NpyHeader header;
    if (npy_parse_header((const char *)bytes, size, &header) != CLAVE_OK)
        return 0;
    ENSURE(header.rank <= CLAVE_MAX_RANK && header.data_offset <= size);
    uint64_t expected = clave_type_size(header.type);
    for (size_t axis = 0; axis < header.rank; axis++) {
        ENSURE(header.shape[axis] >= 0);
        ENSURE(!header.data_size || (uint64_t)header.shape[axis] <= size / expected);
        expected *= (uint64_t)header.shape[axis];
    }
    ENSURE(header.data_size == expected && header.data_size <= size - header.data_offset);
    return 0;
}
