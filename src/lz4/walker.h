/* Walks the frames of an input that may come bit by bit, and finds their blocks and ends. */
#ifndef CLAVE_LZ4_WALKER_H
#define CLAVE_LZ4_WALKER_H

#include "core/error.h"
#include "lz4/guesses.h"

typedef struct Frame {
    uint64_t number; /* from 1 */
    uint64_t content_size;
    uint32_t largest_block;
    uint8_t flags;
    bool is_legacy;
} Frame;

typedef enum StepKind {
    STEP_WAIT, /* all the input so far is walked */
    STEP_BLOCK,
    STEP_END, /* of a frame */
} StepKind;

typedef struct Step {
    StepKind kind;
    Frame frame;
    uint64_t block; /* from 1; or 0 */
    uint64_t place; /* of a block's data, or of an end mark, counted over the whole input */
    uint32_t size, content_checksum;
    bool is_stored;
} Step;

/* How far the walk has come. A copy that is put back takes a step back. */
typedef struct Position {
    Frame frame;
    bool is_in_frame;
    uint64_t blocks, place;
} Position;

/* Starts as {queue}; release it afterwards. */
typedef struct Walker {
    Queue *queue;
    Window input;    /* the part that is at hand */
    uint64_t origin; /* the place of that part */
    bool is_last;    /* nothing follows it */
    Guesses guesses;
    Position position;
} Walker;

/* Only a block that is wholly at hand is a step. */
clave_status walker_step(Walker *walker, Step *step);

/* `place` counts over the whole input. The bytes are at hand, and valid until the next call. */
clave_status walker_look(Walker *walker, uint64_t place, uint64_t size, const uint8_t **out);

void walker_release(Walker *walker);

/* Puts the step's place before the last error. */
void step_locate_error(const Step *step);
#define FAIL_AT(step, ...)                                                                         \
    (error_format(__VA_ARGS__), step_locate_error(step), (clave_status)CLAVE_ERROR_DATA)

#endif
