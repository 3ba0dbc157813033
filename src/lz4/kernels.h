/* Launching the LZ4 kernels. Callers do the locking. */
#ifndef CLAVE_LZ4_KERNELS_H
#define CLAVE_LZ4_KERNELS_H

#include "backend/buffer.h"

/* These are as in block.cl. */
enum { BLOCK_IS_STORED = 1, BLOCK_HAS_CHECKSUM = 2 };
enum { BLOCK_FAULT_CUT = 1, BLOCK_FAULT_OFFSET, BLOCK_FAULT_OVERFLOW, BLOCK_FAULT_CHECKSUM };

typedef struct Lz4Block {
    uint64_t from, to;
    uint32_t size, room, flags;
    uint32_t fault, result;
    uint32_t padding;
} Lz4Block;

enum { GUESSED_STEPS = 128 };

/* There is a program for each direction, so that a user builds only the one that is needed. */
typedef struct Lz4Device {
    Executor *executor;
    bool compresses;
} Lz4Device;

/* Whether a block goes to a team of work-items, whose buffers must be the pool's. */
bool lz4_uses_teams(const Executor *executor);

/* Whether the blocks to decode are so large and few that each should have a work-group. */
bool lz4_needs_groups(const Executor *executor, const Lz4Block *blocks, size_t block_count);

/* The device memory that one batch of blocks may take, between its input and its output. */
uint64_t lz4_batch_room(const Executor *executor);

/* Bytes of content that keep the device busy for a batch, and a CPU within its caches. */
uint64_t lz4_stream_batch(const Executor *executor);

clave_status lz4_kernel_create(Lz4Device device, const char *name, Kernel **out);

/* What takes a block: the device's usual choice, one work-item, or a large work-group. */
typedef enum Lz4Taker { TAKER_USUAL, TAKER_ITEM, TAKER_GROUP } Lz4Taker;

typedef struct Lz4Launch {
    const char *name;
    Buffer *buffers[3]; /* the arguments after the blocks and their count */
    Lz4Taker taker;
} Lz4Launch;

/* Queues the launches over the blocks, in turn with all other work. */
clave_status lz4_launch(Lz4Device device, const Lz4Block *blocks, size_t block_count,
                        const Lz4Launch *launches, size_t launch_count);

/* As lz4_launch, but transfers of other buffers go on while these run. The caller releases `table`,
 * the device's copy of the blocks, even after a failure. */
clave_status lz4_start(Lz4Device device, const Lz4Block *blocks, size_t block_count,
                       const Lz4Launch *launches, size_t launch_count, Buffer **table);

/* Waits for what lz4_start began, and updates the blocks. */
clave_status lz4_collect(Buffer *table, Lz4Block *blocks, size_t block_count);

#endif
