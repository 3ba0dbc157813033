/* Frames must give the same steps whether they come whole or a few bytes at a time. */
#include "fuzz.h"
#include "lz4/walker.h"

typedef struct Walk {
    clave_status status;
    uint64_t digest;
} Walk;

static Walk walk(const uint8_t *bytes, size_t size, size_t stride)
{
    Walker walker = {.input.range.host = bytes};
    Walk result = {CLAVE_OK};
    while (result.status == CLAVE_OK && !walker.is_last) {
        uint64_t *at_hand = &walker.input.range.size;
        walker.is_last = size - *at_hand <= stride;
        *at_hand = walker.is_last ? size : *at_hand + stride;
        WalkStep step;
        while ((result.status = walker_step(&walker, &step)) == CLAVE_OK &&
               step.kind != STEP_WAIT) {
            ENSURE(step.place + (step.kind == STEP_BLOCK ? step.size : 0) <= *at_hand);
            result.digest = 31 * result.digest + step.kind + step.place + step.block;
        }
    }
    walker_release(&walker);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Walk whole = walk(bytes, size, size), gradual = walk(bytes, size, 3);
    ENSURE(whole.status == gradual.status && whole.digest == gradual.digest);
    return 0;
}
