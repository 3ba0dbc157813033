#include "core/spill.h"
#include "io/sound/sndfile.h"
#include "io/sound/sound.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 12, RF64_DATA_SIZE_AT = 28, CHUNK_HEADER = 8, LONGEST_EMPTY_FILE = 4096 };

bool sound_has_signature(const FileContents *contents)
{
    return contents->size >= SIGNATURE_SIZE && contents->bytes[0] == 'R' &&
           memcmp(contents->bytes + 8, "WAVE", 4) == 0 &&
           memchr(contents->bytes, 0, contents->size);
}

/* Of the samples. A program that writes to a pipe cannot know, and gives about 2^31 or 2^32: that
 * is 0. */
static uint64_t declared_bytes(const SoundStream *stream)
{
    uint64_t size = 0;
    if (memcmp(stream->bytes, "RF64", 4) == 0 && stream->size >= RF64_DATA_SIZE_AT + 8) {
        for (int i = 8; i--;)
            size = size << 8 | (uint8_t)stream->bytes[RF64_DATA_SIZE_AT + i];
        return size;
    }
    ChunkInfo chunk = {"data", 4};
    const void *found = stream->library->get_chunk_iterator(stream->file, &chunk);
    if (!found || stream->library->get_chunk_size(found, &chunk) != 0)
        return 0;
    return (chunk.size & INT32_MAX) >= 0x7FFF0000 || chunk.size == 0x80000000 ? 0 : chunk.size;
}

/* All that follows the header of the samples' chunk; or the whole file, if its chunks are amiss. */
static int64_t bytes_for_samples(const SoundStream *stream)
{
    const uint8_t *bytes = (const uint8_t *)stream->bytes;
    bool is_big_endian = memcmp(bytes, "RIFX", 4) == 0;
    for (int64_t at = SIGNATURE_SIZE, size = 0; at + CHUNK_HEADER <= stream->size; size = 0) {
        if (memcmp(bytes + at, "data", 4) == 0)
            return stream->size - at - CHUNK_HEADER;
        for (int i = 0; i < 4; i++)
            size = size << 8 | bytes[at + (is_big_endian ? 4 + i : 7 - i)];
        at += CHUNK_HEADER + size + size % 2;
    }
    return stream->size;
}

/* libsndfile gives what there is of a file that is cut short, and does not complain. */
static clave_status check_whole(const SoundStream *stream)
{
    const SoundInfo *info = &stream->info;
    int64_t frame = (int64_t)info->channels * sound_sample_bytes(info->format & SF_FORMAT_SUBMASK);
    int64_t held = frame ? info->frames * frame : bytes_for_samples(stream);
    uint64_t declared = declared_bytes(stream);
    if (declared &&
        (frame ? declared / (uint64_t)frame > (uint64_t)info->frames : (int64_t)declared > held))
        return FAIL(CLAVE_ERROR_FILE,
                    "is truncated: it should have %" PRIu64 " bytes of samples, but has %" PRId64,
                    declared, held);
    if (info->frames == 0 && stream->size > LONGEST_EMPTY_FILE)
        return FAIL(CLAVE_ERROR_FILE,
                    "is damaged: its header counts no samples, as if the recording never ended");
    return CLAVE_OK;
}

static clave_status decode(const SoundStream *stream, clave_context *context, clave_array **out)
{
    const SoundInfo *info = &stream->info;
    int encoding = info->format & SF_FORMAT_SUBMASK;
    clave_type type =
        encoding == SF_FORMAT_PCM_32 || encoding == SF_FORMAT_DOUBLE ? CLAVE_F64 : CLAVE_F32;
    /* Once as it is decoded, and once as an array. */
    TRY(spill_check_expansion("the sound", 2.0 * (double)info->frames * info->channels *
                                               (double)clave_type_size(type)));
    void *samples =
        calloc((size_t)info->frames + 1, (size_t)info->channels * clave_type_size(type));
    if (!samples)
        return FAIL_NO_MEMORY();
    int64_t count = info->frames * info->channels, shape[] = {info->frames, info->channels};
    int64_t found = type == CLAVE_F32 ? stream->library->read_float(stream->file, samples, count)
                                      : stream->library->read_double(stream->file, samples, count);
    clave_status status =
        found < count
            ? FAIL(CLAVE_ERROR_FILE,
                   "is damaged: it ends after %" PRId64 " of its %" PRId64 " samples", found, count)
            : clave_array_create(context, type, info->channels > 1 ? 2 : 1, shape, samples, out);
    free(samples);
    return status;
}

/* With no context, it stops after the header. */
static clave_status read_sound(clave_context *context, const char *name,
                               const FileContents *contents, clave_sound *sound, clave_array **out)
{
    SoundStream stream = {contents->bytes, (int64_t)contents->size, (int64_t)contents->size};
    clave_status status = sound_stream_open(&stream, SFM_READ);
    if (status == CLAVE_OK)
        status = check_whole(&stream);
    if (status == CLAVE_OK && context)
        status = decode(&stream, context, out);
    if (stream.file)
        stream.library->close(stream.file);
    *sound = (clave_sound){stream.info.rate, stream.info.format & SF_FORMAT_SUBMASK};
    if (status == CLAVE_ERROR_MEMORY)
        return FAIL(status, "cannot read '%s': %s", name, clave_last_error());
    return status == CLAVE_ERROR_FILE ? FAIL(status, "'%s' %s", name, clave_last_error()) : status;
}

clave_status sound_inspect(const char *name, const FileContents *contents, clave_sound *out)
{
    return read_sound(NULL, name, contents, out, NULL);
}

clave_status sound_read(clave_context *context, const char *name, const FileContents *contents,
                        clave_array **out)
{
    return read_sound(context, name, contents, &(clave_sound){0}, out);
}
