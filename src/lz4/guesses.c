#include "lz4/guesses.h"

#include "backend/kernel.h"
#include "backend/transfer.h"
#include "core/error.h"
#include "core/integer.h"
#include "lz4/format.h"

#include <stdlib.h>

enum { BLOCKS_IN_A_STRETCH = 8, LARGEST_GUESSED_BLOCK = 1 << 20 };

static clave_status run_kernel(Executor *executor, Kernel *kernel, Buffer *steps, ByteRange blocks,
                               const uint32_t sizes[3], size_t groups)
{
    TRY(kernel_set_buffer(executor, kernel, 0, steps));
    TRY(kernel_set_buffer(executor, kernel, 1, blocks.buffer));
    TRY(kernel_set_value(executor, kernel, 2, &blocks.offset, sizeof blocks.offset));
    TRY(kernel_set_value(executor, kernel, 3, &blocks.size, sizeof blocks.size));
    for (size_t i = 0; i < 3; i++)
        TRY(kernel_set_value(executor, kernel, 4 + i, &sizes[i], sizeof *sizes));
    int64_t group_size = min_i64(executor->tuning.target.group_size,
                                 (int64_t)kernel_largest_group(executor, kernel));
    return kernel_launch(executor, kernel, groups, (size_t)group_size);
}

clave_status guesses_make(Executor *executor, Guesses *guesses, ByteRange input, uint64_t start,
                          uint32_t largest, uint32_t overhead)
{
    uint32_t stretch = BLOCKS_IN_A_STRETCH * largest;
    if (guesses->steps || !input.buffer || input.buffer->host || largest > LARGEST_GUESSED_BLOCK ||
        input.size - start < stretch)
        return CLAVE_OK;
    ByteRange places = byte_range_part(input, start, input.size - start - (WORD_BYTES - 1));
    size_t count = (size_t)divide_up((int64_t)places.size, stretch);
    size_t bytes = count * GUESSED_STEPS * sizeof(Guess);
    *guesses = (Guesses){malloc(bytes), start, stretch};
    if (!guesses->steps)
        return FAIL_NO_MEMORY();
    Buffer *steps;
    TRY(buffer_acquire(executor, bytes, &steps));
    Kernel *kernel = NULL;
    clave_status status = lz4_kernel_create((Lz4Device){executor}, "guess_blocks", &kernel);
    if (status == CLAVE_OK)
        status = run_kernel(executor, kernel, steps, places,
                            (uint32_t[]){stretch, largest, overhead}, count);
    if (status == CLAVE_OK)
        status = transfer_download(steps, 0, guesses->steps, bytes);
    if (status == CLAVE_OK)
        guesses->stretch_count = count;
    kernel_release(executor, kernel);
    buffer_release(steps);
    return status;
}

bool guesses_find(const Guesses *guesses, uint64_t place, uint32_t *word)
{
    uint64_t distance = place - guesses->start;
    if (distance >= guesses->stretch * guesses->stretch_count)
        return false;
    const Guess *guess = guesses->steps + distance / guesses->stretch * GUESSED_STEPS;
    uint32_t wanted = (uint32_t)(distance % guesses->stretch);
    for (size_t half = GUESSED_STEPS / 2; half; half /= 2)
        guess += guess[half].place <= wanted ? half : 0;
    *word = guess->word;
    return guess->place == wanted;
}
