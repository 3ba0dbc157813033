#include "backend/buffer.h"

#include "core/system.h"
#include "core/text.h"

enum {
    MAX_IDLE_BUFFERS = 256,
    IDLE_BYTES = 16 << 20, /* what the pool may keep while memory is being added */
    SMALLEST_CAPACITY = 256,
    LARGEST_STEP = 1 << 20,
};

static void destroy(Buffer *buffer)
{
    Executor *executor = buffer->executor;
    if (buffer->is_pooled)
        executor->statistics.bytes_held -= buffer->capacity;
    executor->backend->destroy_buffer(executor, buffer);
}

/* NVIDIA's driver accepts a buffer past its own limit without a word, so the check is ours. */
static clave_status check_size(const Executor *executor, uint64_t bytes)
{
    uint64_t largest = executor->device->info.largest_buffer_bytes;
    if (bytes <= largest && bytes <= SIZE_MAX)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_MEMORY,
                "an array of %s is larger than the largest buffer of %s, which is %s; work on it "
                "in chunks, or in a narrower type",
                byte_count(bytes).text, executor->device->name, byte_count(largest).text);
}

clave_status buffer_wrap(Executor *executor, void *host, uint64_t bytes, void (*release)(void *),
                         void *owner, Buffer **out)
{
    TRY(check_size(executor, bytes));
    return executor->backend->create_buffer(executor, host, bytes, release, owner, out);
}

clave_status buffer_create_exact(Executor *executor, uint64_t bytes, Buffer **out)
{
    TRY(check_size(executor, bytes));
    return executor->backend->create_buffer(executor, NULL, bytes ? bytes : 1, NULL, NULL, out);
}

/* Keeps the most recently returned buffers that fit in both limits. */
static void trim_pool(Executor *executor, uint64_t bytes, size_t count)
{
    for (Buffer **link = &executor->pool; *link;) {
        Buffer *buffer = *link;
        if (count && buffer->capacity <= bytes) {
            count--;
            bytes -= buffer->capacity;
            link = &buffer->next_idle;
        } else {
            *link = buffer->next_idle;
            destroy(buffer);
        }
    }
}

void buffer_empty_pool(Executor *executor)
{
    trim_pool(executor, 0, 0);
}

static Buffer *take_idle(Executor *executor, uint64_t capacity, uint64_t *idle_bytes)
{
    for (Buffer **link = &executor->pool; *link; link = &(*link)->next_idle) {
        Buffer *buffer = *link;
        if (buffer->capacity == capacity) {
            *link = buffer->next_idle;
            return buffer;
        }
        *idle_bytes += buffer->capacity;
    }
    return NULL;
}

uint64_t buffer_memory_limit(const Executor *executor)
{
    uint64_t total = executor->device->info.memory_bytes;
    return executor->memory_limit && executor->memory_limit < total ? executor->memory_limit
                                                                    : total;
}

uint64_t buffer_room(const Executor *executor)
{
    uint64_t in_use = executor->statistics.bytes_held, limit = buffer_memory_limit(executor);
    for (const Buffer *idle = executor->pool; idle; idle = idle->next_idle)
        in_use -= idle->capacity;
    return in_use < limit ? limit - in_use : 0;
}

bool buffer_has_room(const Executor *executor, uint64_t bytes)
{
    return executor->statistics.bytes_held + bytes <= buffer_memory_limit(executor) ||
           bytes <= buffer_room(executor);
}

/* Allocation is lazy, so a driver would report a shortage only later, and less clearly. */
static clave_status make_room(Executor *executor, uint64_t capacity, uint64_t idle_bytes)
{
    const clave_statistics *statistics = &executor->statistics;
    uint64_t limit = buffer_memory_limit(executor);
    bool is_capped = limit == executor->memory_limit;
    uint64_t in_use = statistics->bytes_held - idle_bytes;
    if (in_use + capacity > limit)
        return FAIL(CLAVE_ERROR_MEMORY,
                    "out of device memory: %s more is needed, with %s in use and %s %s; %s",
                    byte_count(capacity).text, byte_count(in_use).text,
                    is_capped ? "a limit of" : "a total of", byte_count(limit).text,
                    is_capped ? "raise --memory-limit" : "use smaller arrays or a narrower type");
    /* Idle buffers give way rather than raise the peak. */
    uint64_t ceiling = in_use + capacity + IDLE_BYTES;
    if (ceiling < statistics->peak_bytes_held)
        ceiling = statistics->peak_bytes_held;
    trim_pool(executor, (ceiling < limit ? ceiling : limit) - in_use - capacity, MAX_IDLE_BUFFERS);
    return CLAVE_OK;
}

/* Where memory is shared it is Clave's own, so that it lies on huge pages at a known address. */
static clave_status allocate(Executor *executor, uint64_t capacity, Buffer **out)
{
    if (!executor->shares_memory)
        return executor->backend->create_buffer(executor, NULL, capacity, NULL, NULL, out);
    /* A CPU makes a load wait for any recent store at the same place in another page, as a
     * stencil's left neighbour would be. So each large buffer starts elsewhere in its page. */
    enum { PAGE = 4096, STAGGER = 1536, SMALLEST_STAGGERED = 16 * PAGE };
    size_t start =
        capacity < SMALLEST_STAGGERED ? 0 : ++executor->staggered_buffers * STAGGER % PAGE;
    char *host = system_allocate_pages(start + capacity);
    if (!host)
        return FAIL(CLAVE_ERROR_MEMORY, "out of memory for an array of %s",
                    byte_count(capacity).text);
    clave_status status =
        buffer_wrap(executor, host + start, capacity, system_free_pages, host, out);
    if (status != CLAVE_OK)
        system_free_pages(host);
    return status;
}

/* Sizes are rounded up a little, so that near ones share buffers. */
static uint64_t capacity_for(const Executor *executor, uint64_t bytes)
{
    uint64_t step = SMALLEST_CAPACITY;
    while (step < LARGEST_STEP && 16 * step <= bytes)
        step *= 2;
    uint64_t capacity = bytes ? (bytes + step - 1) / step * step : step;
    return capacity <= executor->device->info.largest_buffer_bytes ? capacity : bytes;
}

uint64_t buffers_capacity(uint64_t bytes, size_t count)
{
    uint64_t steps = count * (uint64_t)LARGEST_STEP;
    return bytes + count * SMALLEST_CAPACITY + (bytes / 8 < steps ? bytes / 8 : steps);
}

clave_status buffer_acquire(Executor *executor, uint64_t bytes, Buffer **out)
{
    TRY(check_size(executor, bytes));
    executor->is_resting = false;
    uint64_t capacity = capacity_for(executor, bytes), idle_bytes = 0;
    *out = take_idle(executor, capacity, &idle_bytes);
    if (*out)
        return CLAVE_OK;
    TRY(make_room(executor, capacity, idle_bytes));
    if (allocate(executor, capacity, out) != CLAVE_OK) {
        buffer_empty_pool(executor);
        TRY(executor_finish(executor));
        TRY(allocate(executor, capacity, out));
    }
    (*out)->is_pooled = true;
    clave_statistics *statistics = &executor->statistics;
    statistics->bytes_held += capacity;
    if (statistics->peak_bytes_held < statistics->bytes_held)
        statistics->peak_bytes_held = statistics->bytes_held;
    return CLAVE_OK;
}

void buffer_leave_pool(Buffer *buffer)
{
    buffer->executor->statistics.bytes_held -= buffer->capacity;
    buffer->is_pooled = false;
}

void buffer_release(Buffer *buffer)
{
    if (buffer && buffer->is_pooled && !buffer->executor->is_resting) {
        buffer->next_idle = buffer->executor->pool;
        buffer->executor->pool = buffer;
    } else if (buffer) {
        destroy(buffer);
    }
}
