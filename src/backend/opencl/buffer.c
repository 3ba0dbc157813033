#include "backend/opencl/buffer.h"

#include "core/system.h"
#include "core/text.h"

#include <stdlib.h>

enum {
    MOST_IDLE_BUFFERS = 256,
    IDLE_BYTES = 16 << 20, /* what the pool may keep while memory is being added */
    SMALLEST_CAPACITY = 256,
    LARGEST_STEP = 1 << 20,
};

struct Farewell {
    void (*release)(void *);
    void *owner;
};

static void CL_CALLBACK say_farewell(cl_mem memory, void *argument)
{
    (void)memory;
    Farewell *farewell = argument;
    farewell->release(farewell->owner);
    free(farewell);
}

static clave_status create(Queue *queue, void *host, uint64_t bytes, Buffer **out)
{
    Buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return FAIL_NO_MEMORY();
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (host ? CL_MEM_USE_HOST_PTR : 0);
    *buffer = (Buffer){.capacity = bytes, .host = host};
    buffer->memory = queue->driver->clCreateBuffer(queue->context, flags, bytes, host, &status);
    clave_status result = opencl_check(status, "allocate a buffer");
    if (result == CLAVE_OK)
        *out = buffer;
    else
        free(buffer);
    return result;
}

static void destroy(Queue *queue, Buffer *buffer)
{
    if (buffer->is_pooled)
        queue->statistics.bytes_held -= buffer->capacity;
    if (buffer->farewell)
        queue_drain(queue);
    queue->driver->clReleaseMemObject(buffer->memory);
    if (buffer->farewell)
        say_farewell(NULL, buffer->farewell);
    free(buffer);
}

/* NVIDIA's driver accepts a buffer past its own limit without a word, so the check is ours. */
static clave_status check_size(const Queue *queue, uint64_t bytes)
{
    uint64_t largest = queue->device->info.largest_buffer_bytes;
    if (bytes <= largest && bytes <= SIZE_MAX)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_MEMORY,
                "an array of %s is larger than the largest buffer of %s, which is %s; work on it "
                "in pieces, or in a narrower type",
                byte_count(bytes).text, queue->device->name, byte_count(largest).text);
}

clave_status buffer_wrap(Queue *queue, void *host, uint64_t bytes, void (*release)(void *),
                         void *owner, Buffer **out)
{
    TRY(check_size(queue, bytes));
    TRY(create(queue, host, bytes, out));
    if (!release)
        return CLAVE_OK;
    Farewell *farewell = malloc(sizeof *farewell);
    if (!farewell) {
        destroy(queue, *out);
        *out = NULL;
        return FAIL_NO_MEMORY();
    }
    *farewell = (Farewell){release, owner};
    /* Wine has no callbacks. */
    if (queue->driver->clSetMemObjectDestructorCallback((*out)->memory, say_farewell, farewell) !=
        CL_SUCCESS)
        (*out)->farewell = farewell;
    return CLAVE_OK;
}

clave_status buffer_create_exact(Queue *queue, uint64_t bytes, Buffer **out)
{
    TRY(check_size(queue, bytes));
    return create(queue, NULL, bytes ? bytes : 1, out);
}

clave_status buffer_adopt(Queue *queue, cl_mem memory, Buffer **out)
{
    const Driver *driver = queue->driver;
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    size_t bytes = 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    driver->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    driver->clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (context != queue->context)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the cl_mem belongs to another cl_context; make the "
                                          "context with clave_context_from_native");
    if (type != CL_MEM_OBJECT_BUFFER)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the cl_mem is an image; copy it to a buffer");
    *out = malloc(sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    driver->clRetainMemObject(memory);
    **out = (Buffer){.memory = memory, .capacity = bytes};
    return CLAVE_OK;
}

uintptr_t buffer_address(const Queue *queue, const Buffer *buffer)
{
    void *host = NULL;
    queue->driver->clGetMemObjectInfo(buffer->memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
    return (uintptr_t)host;
}

void buffer_take_part(Queue *queue, const Buffer *whole, size_t offset, size_t bytes, Buffer **out)
{
    cl_uint alignment_bits = 0;
    queue->driver->clGetDeviceInfo(queue->device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                   sizeof alignment_bits, &alignment_bits, NULL);
    *out = alignment_bits && offset * 8 % alignment_bits == 0 ? calloc(1, sizeof **out) : NULL;
    if (!*out)
        return;
    (*out)->capacity = bytes;
    (*out)->memory = queue->driver->clCreateSubBuffer(
        whole->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){offset, bytes}, NULL);
    if (!(*out)->memory) {
        free(*out);
        *out = NULL;
    }
}

/* Keeps the most recently returned buffers that fit in both limits. */
static void trim_pool(Queue *queue, uint64_t bytes, size_t count)
{
    for (Buffer **link = &queue->pool; *link;) {
        Buffer *buffer = *link;
        if (count && buffer->capacity <= bytes) {
            count--;
            bytes -= buffer->capacity;
            link = &buffer->next_idle;
        } else {
            *link = buffer->next_idle;
            destroy(queue, buffer);
        }
    }
}

void buffer_empty_pool(Queue *queue)
{
    trim_pool(queue, 0, 0);
}

static Buffer *take_idle(Queue *queue, uint64_t capacity, uint64_t *idle_bytes)
{
    for (Buffer **link = &queue->pool; *link; link = &(*link)->next_idle) {
        Buffer *buffer = *link;
        if (buffer->capacity == capacity) {
            *link = buffer->next_idle;
            return buffer;
        }
        *idle_bytes += buffer->capacity;
    }
    return NULL;
}

static uint64_t memory_limit(const Queue *queue)
{
    uint64_t total = queue->device->info.memory_bytes;
    return queue->memory_limit && queue->memory_limit < total ? queue->memory_limit : total;
}

uint64_t buffer_room(const Queue *queue)
{
    uint64_t in_use = queue->statistics.bytes_held, limit = memory_limit(queue);
    for (const Buffer *idle = queue->pool; idle; idle = idle->next_idle)
        in_use -= idle->capacity;
    return in_use < limit ? limit - in_use : 0;
}

bool buffer_has_room(const Queue *queue, uint64_t bytes)
{
    return queue->statistics.bytes_held + bytes <= memory_limit(queue) ||
           bytes <= buffer_room(queue);
}

/* Allocation is lazy, so a driver would report a shortage only later, and less clearly. */
static clave_status make_room(Queue *queue, uint64_t capacity, uint64_t idle_bytes)
{
    const clave_statistics *statistics = &queue->statistics;
    uint64_t limit = memory_limit(queue);
    bool is_capped = limit == queue->memory_limit;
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
    trim_pool(queue, (ceiling < limit ? ceiling : limit) - in_use - capacity, MOST_IDLE_BUFFERS);
    return CLAVE_OK;
}

/* Where memory is shared it is Clave's own, so that it lies on huge pages at a known address. */
static clave_status allocate(Queue *queue, uint64_t capacity, Buffer **out)
{
    if (!queue->shares_memory)
        return create(queue, NULL, capacity, out);
    /* A CPU makes a load wait for any recent store at the same place in another page, as a
     * stencil's left neighbour would be. So each large buffer starts elsewhere in its page. */
    enum { PAGE = 4096, STAGGER = 1536, SMALLEST_STAGGERED = 16 * PAGE };
    size_t start = capacity < SMALLEST_STAGGERED ? 0 : ++queue->staggered_buffers * STAGGER % PAGE;
    char *host = system_allocate_pages(start + capacity);
    if (!host)
        return FAIL(CLAVE_ERROR_MEMORY, "out of memory for an array of %s",
                    byte_count(capacity).text);
    clave_status status = buffer_wrap(queue, host + start, capacity, system_free_pages, host, out);
    if (status != CLAVE_OK)
        system_free_pages(host);
    return status;
}

/* Sizes are rounded up a little, so that near ones share buffers. */
static uint64_t capacity_for(const Queue *queue, uint64_t bytes)
{
    uint64_t step = SMALLEST_CAPACITY;
    while (step < LARGEST_STEP && 16 * step <= bytes)
        step *= 2;
    uint64_t capacity = bytes ? (bytes + step - 1) / step * step : step;
    return capacity <= queue->device->info.largest_buffer_bytes ? capacity : bytes;
}

uint64_t buffers_capacity(uint64_t bytes, size_t count)
{
    uint64_t steps = count * (uint64_t)LARGEST_STEP;
    return bytes + count * SMALLEST_CAPACITY + (bytes / 8 < steps ? bytes / 8 : steps);
}

clave_status buffer_acquire(Queue *queue, uint64_t bytes, Buffer **out)
{
    TRY(check_size(queue, bytes));
    queue->is_resting = false;
    uint64_t capacity = capacity_for(queue, bytes), idle_bytes = 0;
    *out = take_idle(queue, capacity, &idle_bytes);
    if (*out)
        return CLAVE_OK;
    TRY(make_room(queue, capacity, idle_bytes));
    if (allocate(queue, capacity, out) != CLAVE_OK) {
        buffer_empty_pool(queue);
        TRY(queue_finish(queue));
        TRY(allocate(queue, capacity, out));
    }
    (*out)->is_pooled = true;
    clave_statistics *statistics = &queue->statistics;
    statistics->bytes_held += capacity;
    if (statistics->peak_bytes_held < statistics->bytes_held)
        statistics->peak_bytes_held = statistics->bytes_held;
    return CLAVE_OK;
}

void buffer_leave_pool(Queue *queue, Buffer *buffer)
{
    queue->statistics.bytes_held -= buffer->capacity;
    buffer->is_pooled = false;
}

void buffer_release(Queue *queue, Buffer *buffer)
{
    if (buffer && buffer->is_pooled && !queue->is_resting) {
        buffer->next_idle = queue->pool;
        queue->pool = buffer;
    } else if (buffer) {
        destroy(queue, buffer);
    }
}
