#include "lz4/kernels.h"

#include "backend/kernel.h"
#include "backend/opencl/kernel.h"
#include "backend/transfer.h"
#include "compiler/codegen/paste.h"
#include "core/integer.h"
#include "core/text.h"

#include <string.h>

enum {
    TEAM_SIZE = 32,
    WARPS_IN_A_GROUP = 2,
    SMALL_BLOCK = 64 << 10,
    TEAMS_TO_FILL_A_UNIT = 16,
};

bool lz4_uses_teams(const Executor *executor)
{
    return !executor->tuning.target.long_runs && executor->tuning.target.group_size >= TEAM_SIZE;
}

static int teams_in_a_group(const Target *target)
{
    return target->inline_ptx ? (int)min_i64(WARPS_IN_A_GROUP, target->group_size / TEAM_SIZE) : 1;
}

bool lz4_needs_groups(const Executor *executor, const Lz4Block *blocks, size_t block_count)
{
    int64_t large = 0;
    for (size_t i = 0; i < block_count; i++)
        large += blocks[i].room > SMALL_BLOCK;
    return lz4_uses_teams(executor) && large &&
           large < TEAMS_TO_FILL_A_UNIT * executor->tuning.target.compute_units;
}

uint64_t lz4_batch_room(const Executor *executor)
{
    return (uint64_t)min_i64((int64_t)(buffer_room(executor) / 3),
                             (int64_t)executor->device->info.largest_buffer_bytes);
}

uint64_t lz4_stream_batch(const Executor *executor)
{
    int64_t for_each_unit = lz4_uses_teams(executor) ? 1 << 19 : 1 << 21;
    return (uint64_t)min_i64(executor->tuning.target.compute_units * for_each_unit, 64 << 20);
}

typedef struct Writing {
    Lz4Device device;
    Text text;
} Writing;

static void add_file(Text *text, const char *folder, const char *name)
{
    paste_file(text, text_format(text->arena, "%s/%s.cl", folder, name), NULL, NULL);
}

static void write_source(void *state)
{
    Writing *writing = state;
    Text *text = &writing->text;
    const Target *target = &writing->device.executor->tuning.target;
    bool uses_teams = lz4_uses_teams(writing->device.executor);
    bool compresses = writing->device.compresses;
    text_add(text,
             "#define COMPRESSES %d\n#define CLANG_BUILTINS %d\n#define INLINE_PTX %d\n"
             "#define TEAMS %d\n#define TABLE_BITS %d\n#define GUESSED_STEPS %d\n"
             "#define GROUP %d\ntypedef uint Index;\n",
             compresses, (int)target->clang_builtins, (int)target->inline_ptx,
             teams_in_a_group(target), (int)target->lz4_table_bits, GUESSED_STEPS,
             (int)target->largest_group);
    add_file(text, "lz4", "block");
    if (uses_teams && target->inline_ptx)
        add_file(text, "ops/scan", "warp");
    if (uses_teams)
        add_file(text, "lz4/teams", target->inline_ptx ? "warp" : "team");
    const char *shape = uses_teams ? "lz4/teams" : "lz4/runs";
    add_file(text, shape, "bytes");
    add_file(text, shape, compresses ? "compress" : "decompress");
    add_file(text, "lz4", "framing");
    if (uses_teams && !compresses)
        add_file(text, shape, "decompress_large");
    if (!compresses)
        add_file(text, "lz4", "guess");
}

clave_status lz4_kernel_create(Lz4Device device, const char *name, Kernel **out)
{
    Arena arena = {0};
    Writing writing = {device, {&arena}};
    Program *program;
    clave_status status = arena_attempt(&arena, write_source, &writing);
    if (status == CLAVE_OK)
        status =
            program_find(device.executor, text_string(&writing.text), (ProgramTraits){0}, &program);
    arena_free(&arena);
    return status == CLAVE_OK ? kernel_create(device.executor, program, name, out) : status;
}

static Grid grid_for(const Executor *executor, const Lz4Launch *launch, uint32_t count)
{
    int64_t group = 1, blocks_in_a_group = 1;
    if (launch->taker == TAKER_GROUP) {
        group = executor->tuning.target.largest_group;
    } else if (lz4_uses_teams(executor)) {
        int64_t teams = teams_in_a_group(&executor->tuning.target);
        group = launch->taker == TAKER_ITEM ? TEAM_SIZE : teams * TEAM_SIZE;
        blocks_in_a_group = launch->taker == TAKER_ITEM ? TEAM_SIZE : teams;
    }
    size_t size = (size_t)(divide_up(count, blocks_in_a_group) * group);
    return (Grid){.dimensions = 1, .size = {size}, .group = {(size_t)group}};
}

static clave_status launch_kernel(Executor *executor, Kernel *kernel, const Lz4Launch *launch,
                                  const Buffer *table, uint32_t count)
{
    TRY(kernel_set_buffer(executor, kernel, 0, table));
    TRY(kernel_set_value(executor, kernel, 1, &count, sizeof count));
    for (size_t i = 0; i < COUNT_OF(launch->buffers) && launch->buffers[i]; i++)
        TRY(kernel_set_buffer(executor, kernel, 2 + i, launch->buffers[i]));
    Grid grid = grid_for(executor, launch, count);
    if (executor->device->is_host)
        return kernel_launch(executor, kernel, grid.size[0], 1);
    return kernel_launch_in(executor, queues_main(executor), kernel, &grid, NULL);
}

/* In the main queue, where the caller has found them their place. */
static clave_status launch_all(Lz4Device device, const Buffer *table, size_t block_count,
                               const Lz4Launch *launches, size_t launch_count)
{
    clave_status status = CLAVE_OK;
    for (size_t i = 0; i < launch_count && status == CLAVE_OK; i++) {
        Kernel *kernel = NULL;
        status = lz4_kernel_create(device, launches[i].name, &kernel);
        if (status == CLAVE_OK)
            status =
                launch_kernel(device.executor, kernel, &launches[i], table, (uint32_t)block_count);
        kernel_release(device.executor, kernel);
    }
    return status;
}

static clave_status upload_table(Executor *executor, const Lz4Block *blocks, size_t count,
                                 Buffer **table)
{
    TRY(buffer_acquire(executor, count * sizeof *blocks, table));
    return transfer_upload(*table, 0, blocks, count * sizeof *blocks);
}

clave_status lz4_launch(Lz4Device device, const Lz4Block *blocks, size_t block_count,
                        const Lz4Launch *launches, size_t launch_count)
{
    if (block_count == 0)
        return CLAVE_OK;
    Buffer *table = NULL;
    clave_status status = upload_table(device.executor, blocks, block_count, &table);
    if (status == CLAVE_OK && !device.executor->device->is_host)
        status = queues_join(device.executor);
    if (status == CLAVE_OK)
        status = launch_all(device, table, block_count, launches, launch_count);
    buffer_release(table);
    return status;
}

/* The launches take a ticket, as a user's do, so a transfer follows them only if it must. */
clave_status lz4_start(Lz4Device device, const Lz4Block *blocks, size_t block_count,
                       const Lz4Launch *launches, size_t launch_count, Buffer **table)
{
    *table = NULL;
    if (block_count == 0)
        return CLAVE_OK;
    Executor *executor = device.executor;
    TRY(upload_table(executor, blocks, block_count, table));
    /* A transfer that had earlier work to follow would have to follow the whole queue. */
    TRY(executor_finish(executor));
    clave_status status = launch_all(device, *table, block_count, launches, launch_count);
    if (executor->device->is_host)
        return status;
    queues_take_ticket(executor, queues_main(executor));
    queues_note_use(executor, queues_main(executor), *table, true);
    for (const Lz4Launch *launch = launches; launch < launches + launch_count; launch++)
        for (size_t i = 0; i < COUNT_OF(launch->buffers) && launch->buffers[i]; i++)
            queues_note_use(executor, queues_main(executor), launch->buffers[i], true);
    return status == CLAVE_OK ? executor_flush(executor) : status;
}

clave_status lz4_collect(Buffer *table, Lz4Block *blocks, size_t block_count)
{
    return table ? transfer_download(table, 0, blocks, block_count * sizeof *blocks) : CLAVE_OK;
}
