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

/* A CPU's pieces stay in its caches, and a GPU's are worth several threads on the bus. */
enum { CPU_PIECE_BYTES = 1 << 20, GPU_PIECE_BYTES = 16 << 20 };

static clave_status open_context(const Arguments *arguments, clave_context **out)
{
    Job job = {.arguments = arguments};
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

static clave_status open_input(const char *path, Passage *passage, FileFacts *facts)
{
    bool is_standard = strcmp(path, "-") == 0;
    TRY(clave_file_check(path));
    passage->input_name = is_standard ? "standard input" : path;
    passage->input = host_open_input(is_standard ? NULL : path);
    if (passage->input < 0 || !host_describe_file(passage->input, facts))
        return FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", passage->input_name, strerror(errno));
    passage->input_size = facts->is_regular ? facts->size : 0;
    return passage->input_size ? clave_inputs_watch(path) : CLAVE_OK;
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
    if (facts.keeps_data && facts.device == input->device && facts.number == input->number)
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

static clave_status open_stream(const Arguments *arguments, bool compresses, Passage *passage)
{
    clave_context *context;
    TRY(open_context(arguments, &context));
    bool is_cpu = strcmp(clave_context_device(context)->kind, "cpu") == 0;
    passage->piece_bytes = is_cpu ? CPU_PIECE_BYTES : GPU_PIECE_BYTES;
    clave_status status = compresses
                              ? clave_lz4_stream_create_compressor(context, &passage->stream)
                              : clave_lz4_stream_create_decompressor(context, &passage->stream);
    clave_context_release(context);
    return status;
}

static clave_status pass_through(const Arguments *arguments, bool compresses, Passage *passage)
{
    const char *in = arguments->word_count ? arguments->words[0] : "-";
    const char *named = arguments->flags[compresses ? FLAG_PACKED_OUTPUT : FLAG_UNPACKED_OUTPUT];
    const char *out = named ? named : "-";
    bool is_forced = arguments->flags[FLAG_FORCE];
    FileFacts input;
    TRY(arguments_refuse_dashes(arguments, 0));
    TRY(open_input(in, passage, &input));
    if (!is_forced && compresses && is_standard_output(out) && host_is_terminal(STANDARD_OUTPUT))
        return FAIL(BAD_USAGE, "compressed bytes would garble the terminal; use -o FILE or a pipe");
    if (!is_forced && !compresses && host_is_terminal(passage->input))
        return FAIL(BAD_USAGE, "compressed bytes cannot be typed; name a file or use a pipe");
    TRY(check_output(out, &input, is_forced));
    TRY(clave_output_create_for_bytes(out, &passage->output));
    /* What is private stays so, whether it is compressed or expanded. */
    if (input.is_regular)
        clave_output_restrict(passage->output, input.mode);
    open_output = passage->output;
    TRY(open_stream(arguments, compresses, passage));
    signals_before_stopping(abandon_output);
    TRY(passage_run(passage));
    /* A file may have appeared there in the meantime. */
    TRY(check_output(out, &input, is_forced));
    signals_ignore_stopping();
    return clave_output_commit(passage->output);
}

static clave_status run(const Arguments *arguments)
{
    bool compresses = strcmp(arguments->command, compress_command.name) == 0;
    Passage passage = {compresses ? "compressing" : "decompressing", .input = -1};
    clave_status status = pass_through(arguments, compresses, &passage);
    signals_before_stopping(NULL);
    clave_output_release(passage.output);
    clave_lz4_stream_release(passage.stream);
    if (passage.input >= 0)
        host_close(passage.input);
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
    .most_words = 1,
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
    .most_words = 1,
    .run = run,
};
