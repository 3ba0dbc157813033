#include "pipeline.h"

#include "../print/messages.h"
#include "../print/progress.h"
#include "../system/host.h"
#include "relay.h"

#include <clave/unstable/file_safety.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

typedef struct Pipeline {
    const PipelineSetup *setup;
    Relay read, made;
    atomic_bool is_stopping;
    int read_error;                     /* an errno */
    char write_error[MESSAGE_CAPACITY]; /* since the last error is each thread's own */
} Pipeline;

/* Less than a whole chunk only at the end. */
static size_t read_chunk(Pipeline *pipeline, char *chunk)
{
    const PipelineSetup *setup = pipeline->setup;
    size_t size = 0;
    while (size < setup->chunk_bytes && !pipeline->is_stopping && !pipeline->read_error) {
        ptrdiff_t count = host_read_soon(setup->input, chunk + size, setup->chunk_bytes - size);
        if (count == 0)
            break;
        if (count > 0)
            size += (size_t)count;
        else if (errno != EINTR && errno != EAGAIN)
            pipeline->read_error = errno;
    }
    return size;
}

static void read_chunks(void *state)
{
    Pipeline *pipeline = state;
    for (char *chunk; (chunk = relay_begin_filling(&pipeline->read));) {
        size_t size = read_chunk(pipeline, chunk);
        relay_end_filling(&pipeline->read, size);
        if (size < pipeline->setup->chunk_bytes)
            relay_close(&pipeline->read);
    }
}

static void write_chunks(void *state)
{
    Pipeline *pipeline = state;
    clave_output *output = pipeline->setup->output;
    size_t size;
    for (const char *chunk; (chunk = relay_begin_emptying(&pipeline->made, &size));) {
        if (clave_output_write_bytes(output, chunk, size) != CLAVE_OK)
            snprintf(pipeline->write_error, MESSAGE_CAPACITY, "%s", clave_last_error());
        if (*pipeline->write_error || clave_output_is_unwanted(output)) {
            pipeline->is_stopping = true;
            break;
        }
        relay_end_emptying(&pipeline->made);
    }
    relay_close(&pipeline->made);
}

static clave_status drain(Pipeline *pipeline, ProgressLine *progress, uint64_t done)
{
    const PipelineSetup *setup = pipeline->setup;
    size_t size = 1;
    for (char *chunk; size && (chunk = relay_begin_filling(&pipeline->made));) {
        TRY(clave_lz4_stream_read(setup->stream, chunk, setup->chunk_bytes, &size));
        if (size)
            relay_end_filling(&pipeline->made, size);
        progress_show_bytes(progress, done, setup->input_size);
    }
    return CLAVE_OK;
}

static clave_status convert(Pipeline *pipeline, ProgressLine *progress)
{
    const PipelineSetup *setup = pipeline->setup;
    uint64_t done = 0;
    size_t size;
    for (const char *chunk;
         !pipeline->is_stopping && (chunk = relay_begin_emptying(&pipeline->read, &size));) {
        TRY(clave_lz4_stream_feed(setup->stream, chunk, size));
        TRY(drain(pipeline, progress, done += size));
        relay_end_emptying(&pipeline->read);
    }
    if (pipeline->is_stopping)
        return CLAVE_OK;
    if (pipeline->read_error)
        return FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", setup->input_name,
                    strerror(pipeline->read_error));
    /* Before the frame's end, so that what a pipe has had does not pass for all of it. */
    TRY(clave_inputs_check(NULL));
    TRY(clave_lz4_stream_end(setup->stream));
    return drain(pipeline, progress, done);
}

static clave_status run_threads(Pipeline *pipeline)
{
    static const char no_thread[] = "cannot start a thread: out of memory or of processes";
    Thread reader = {read_chunks, pipeline}, writer = {write_chunks, pipeline};
    if (!thread_start(&reader))
        return FAIL(CLAVE_ERROR_MEMORY, "%s", no_thread);
    bool has_writer = thread_start(&writer);
    ProgressLine progress = progress_begin(pipeline->setup->label);
    clave_status status =
        has_writer ? convert(pipeline, &progress) : FAIL(CLAVE_ERROR_MEMORY, "%s", no_thread);
    pipeline->is_stopping = true;
    relay_close(&pipeline->read);
    relay_close(&pipeline->made);
    thread_join(&reader);
    if (has_writer)
        thread_join(&writer);
    progress_end(&progress);
    return *pipeline->write_error ? FAIL(CLAVE_ERROR_FILE, "%s", pipeline->write_error) : status;
}

clave_status pipeline_run(const PipelineSetup *setup)
{
    Pipeline pipeline = {setup};
    clave_status status = relay_create(&pipeline.read, setup->chunk_bytes);
    if (relay_create(&pipeline.made, setup->chunk_bytes) == CLAVE_OK && status == CLAVE_OK)
        status = run_threads(&pipeline);
    else
        status = CLAVE_ERROR_MEMORY;
    relay_destroy(&pipeline.read);
    relay_destroy(&pipeline.made);
    if (status == CLAVE_ERROR_DATA)
        error_format("cannot decompress '%s': %s", setup->input_name, clave_last_error());
    return status;
}
