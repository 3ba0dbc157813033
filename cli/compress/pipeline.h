/* Passes a file through an LZ4 stream. Reading, converting and writing have a thread each. */
#ifndef CLAVE_CLI_COMPRESS_PIPELINE_H
#define CLAVE_CLI_COMPRESS_PIPELINE_H

#include <clave/lz4.h>
#include <clave/unstable/io.h>

typedef struct PipelineSetup {
    const char *label, *input_name;
    int input;
    uint64_t input_size; /* 0 if it is not known */
    size_t chunk_bytes;  /* read or written at once */
    clave_lz4_stream *stream;
    clave_output *output;
} PipelineSetup;

/* It stops early, and that is no failure, if the output's reader leaves. */
clave_status pipeline_run(const PipelineSetup *setup);

#endif
