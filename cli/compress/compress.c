/* clave compress and clave decompress */
#include "compress.h"

#include "../command_line/commands.h"
#include "../formula/job.h"
#include "../print/messages.h"
#include "../system/host.h"
#include "../system/signals.h"
#include "pipeline.h"

#include <clave/unstable/file_safety.h>
#include <errno.h>
#include <string.h>

/* A CPU's chunks stay in its caches, and a GPU's are worth several threads on the bus. */
enum { CPU_CHUNK_BYTES = 1 << 20, GPU_CHUNK_BYTES = 16 << 20 };

static clave_status open_context(const Arguments *arguments, clave_context **out)
{
    FormulaJob job = {.arguments = arguments};
    clave_status status = job_make_options(&job);
    if (status == CLAVE_OK)
        status = clave_context_create_with_options(arguments->flags[FLAG_DEVICE], job.options, out);
    clave_options_release(job.options);
    signals_claim_lost_inputs();
    return status;
}

clave_status expand_input(const Arguments *arguments, clave_file *file)
{
    bool stays_on_device =
        clave_file_format(file) == CLAVE_FORMAT_NPY && !arguments->flags[FLAG_MEMORY_LIMIT];
    if (!clave_file_is_compressed(file) || stays_on_device)
        return CLAVE_OK;
    clave_context *context;
    TRY(open_context(arguments, &context));
    clave_status status = clave_file_expand(file, context);
    clave_context_release(context);
    return status;
}

static clave_status open_input(const char *path, PipelineSetup *setup, FileFacts *facts)
{
    bool is_standard = strcmp(path, "-") == 0;
    TRY(clave_file_check(path));
    setup->input_name = is_standard ? "standard input" : path;
    setup->input = host_open_input(is_standard ? NULL : path);
    if (setup->input < 0 || !host_describe_file(setup->input, facts))
        return FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", setup->input_name, strerror(errno));
    setup->input_size = facts->is_regular ? facts->size : 0;
    return setup->input_size ? clave_inputs_watch(path) : CLAVE_OK;
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static clave_status check_output(const char *path, const FileFacts *input, bool is_forced)
{
    FileFacts facts;
    bool is_standard = is_standard_output(path);
    if (!(is_standard ? host_describe_file(STANDARD_OUTPUT, &facts)
                      : host_describe_path(path, &facts)))
        return CLAVE_OK;
    if (facts.keeps_data && are_one_file(&facts, input))
        return FAIL(CLAVE_ERROR_FILE, "the output is the input itself; name another file");
    if (facts.keeps_data && !is_standard && !is_forced)
        return FAIL(CLAVE_ERROR_FILE, "'%s' exists already; --force replaces it", path);
    return CLAVE_OK;
}

static const clave_output *open_output;

static void abandon_output(void)
{
    clave_output_abandon(open_output);
}

static clave_status open_stream(const Arguments *arguments, bool compresses, PipelineSetup *setup)
{
    clave_context *context;
    TRY(open_context(arguments, &context));
    /* Bytes from the host stay there, unless a device is named, which is then the first member. */
    uint64_t chunks;
    bool is_gpu = strcmp(clave_context_member(context, 0, &chunks)->kind, "gpu") == 0;
    setup->chunk_bytes = is_gpu ? GPU_CHUNK_BYTES : CPU_CHUNK_BYTES;
    clave_status status = compresses
                              ? clave_lz4_stream_create_compressor(context, &setup->stream)
                              : clave_lz4_stream_create_decompressor(context, &setup->stream);
    clave_context_release(context);
    return status;
}

static clave_status pass_through(const Arguments *arguments, bool compresses, PipelineSetup *setup)
{
    const char *in = arguments->word_count ? arguments->words[0] : "-";
    const char *named = arguments->flags[compresses ? FLAG_PACKED_OUTPUT : FLAG_UNPACKED_OUTPUT];
    const char *out = named ? named : "-";
    bool is_forced = arguments->flags[FLAG_FORCE];
    FileFacts input;
    TRY(arguments_refuse_dashes(arguments, 0));
    TRY(open_input(in, setup, &input));
    if (!is_forced && compresses && is_standard_output(out) && host_is_terminal(STANDARD_OUTPUT))
        return FAIL(BAD_USAGE, "compressed bytes would garble the terminal; use -o FILE or a pipe");
    if (!is_forced && !compresses && host_is_terminal(setup->input))
        return FAIL(BAD_USAGE, "compressed bytes cannot be typed; name a file or use a pipe");
    TRY(check_output(out, &input, is_forced));
    TRY(clave_output_create_for_bytes(out, &setup->output));
    /* What is private stays so, whether it is compressed or expanded. */
    if (input.is_regular)
        clave_output_restrict(setup->output, input.mode);
    open_output = setup->output;
    TRY(open_stream(arguments, compresses, setup));
    signals_before_stopping(abandon_output);
    TRY(pipeline_run(setup));
    /* A file may have appeared there in the meantime. */
    TRY(check_output(out, &input, is_forced));
    signals_ignore_stopping();
    return clave_output_commit(setup->output);
}

static clave_status run(const Arguments *arguments)
{
    bool compresses = strcmp(arguments->command, compress_command.name) == 0;
    PipelineSetup setup = {compresses ? "compressing" : "decompressing", .input = -1};
    clave_status status = pass_through(arguments, compresses, &setup);
    signals_before_stopping(NULL);
    clave_output_release(setup.output);
    clave_lz4_stream_release(setup.stream);
    if (setup.input >= 0)
        host_close(setup.input);
    return status;
}

#define COMMON_FLAGS (FLAG_BIT(FLAG_FORCE) | FLAG_BIT(FLAG_DEVICE) | FLAG_BIT(FLAG_MEMORY_LIMIT))

const Command compress_command = {
    .name = "compress",
    .usage = "[IN] [-o OUT]",
    .summary = "Compress a file or a pipe to the LZ4 format",
    .details = "IN and OUT are standard input and output by default. IN is never removed.\n\n"
               "Examples:\n"
               "  clave compress data.npy -o data.npy.lz4\n"
               "  tar c results | clave compress > results.tar.lz4\n",
    .flags = COMMON_FLAGS | FLAG_BIT(FLAG_PACKED_OUTPUT),
    .max_words = 1,
    .run = run,
};

const Command decompress_command = {
    .name = "decompress",
    .usage = "[IN] [-o OUT]",
    .summary = "Expand a file or a pipe from the LZ4 format",
    .details = "IN and OUT are standard input and output by default. IN is never removed.\n\n"
               "Examples:\n"
               "  clave decompress data.npy.lz4 -o data.npy\n"
               "  clave decompress results.tar.lz4 | tar x\n",
    .flags = COMMON_FLAGS | FLAG_BIT(FLAG_UNPACKED_OUTPUT),
    .max_words = 1,
    .run = run,
};
