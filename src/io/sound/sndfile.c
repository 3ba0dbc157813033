#include "io/sound/sndfile.h"

#include "core/integer.h"
#include "core/libraries.h"
#include "core/remedy.h"

#include <stdio.h>
#include <string.h>

static Sndfile library;

static int64_t stream_size(SoundStream *stream)
{
    return stream->size;
}

static int64_t stream_tell(SoundStream *stream)
{
    return stream->position;
}

static int64_t stream_seek(int64_t offset, int whence, SoundStream *stream)
{
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? stream->position : stream->size;
    stream->position = from + max_i64(-from, min_i64(offset, stream->capacity - from));
    return stream->position;
}

static int64_t stream_read(void *to, int64_t count, SoundStream *stream)
{
    count = max_i64(0, min_i64(count, stream->size - stream->position));
    if (count)
        memcpy(to, stream->bytes + stream->position, (size_t)count);
    stream->position += count;
    return count;
}

static int64_t stream_write(const void *from, int64_t count, SoundStream *stream)
{
    count = min_i64(count, stream->capacity - stream->position);
    memcpy(stream->bytes + stream->position, from, (size_t)count);
    stream->position += count;
    stream->size = max_i64(stream->size, stream->position);
    return count;
}

clave_status sound_stream_open(SoundStream *stream, int mode)
{
    static const AnyFunction calls[] = {(AnyFunction)stream_size, (AnyFunction)stream_seek,
                                        (AnyFunction)stream_read, (AnyFunction)stream_write,
                                        (AnyFunction)stream_tell};
#define IMPORT(Result, name, parameters) {"sf_" #name, &library.name},
    static const Import imports[] = {SNDFILE_FUNCTIONS(IMPORT){0}};
    if (!library_import(LIBRARY_SNDFILE, imports))
        return FAIL(CLAVE_ERROR_FILE,
                    "is a sound, which needs libsndfile; " REMEDY("libsndfile1", "sndfile.dll"));
    stream->library = &library;
    stream->file = library.open_virtual(calls, mode, &stream->info, stream);
    return stream->file
               ? CLAVE_OK
               : FAIL(CLAVE_ERROR_FILE, "%s: %s",
                      mode == SFM_READ ? "is a damaged WAV file, or none" : "cannot be written",
                      library.strerror(NULL));
}

int sound_sample_bytes(int encoding)
{
    static const int sizes[] = {
        [SF_FORMAT_PCM_U8] = 1, [SF_FORMAT_PCM_16] = 2, [SF_FORMAT_PCM_24] = 3,
        [SF_FORMAT_PCM_32] = 4, [SF_FORMAT_FLOAT] = 4,  [SF_FORMAT_DOUBLE] = 8,
        [SF_FORMAT_ULAW] = 1,   [SF_FORMAT_ALAW] = 1};
    return (size_t)encoding < COUNT_OF(sizes) ? sizes[encoding] : 0;
}
