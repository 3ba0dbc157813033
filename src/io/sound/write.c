#include "core/integer.h"
#include "io/common/elements.h"
#include "io/sound/sndfile.h"
#include "io/sound/sound.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CHANNELS = 256, FRAMES_AT_ONCE = 16, HEADER_CAPACITY = 4096 };

typedef struct Samples {
    clave_type type;
    const void *elements;
    int64_t count;
} Samples;

static double sample_at(const Samples *samples, int64_t i)
{
    return samples->type == CLAVE_F32   ? ((const float *)samples->elements)[i]
           : samples->type == CLAVE_F64 ? ((const double *)samples->elements)[i]
           : samples->type == CLAVE_I16
               ? ((const int16_t *)samples->elements)[i] / 32768.0
               : storage_element(samples->type, samples->elements, (size_t)i);
}

/* The one asked for, unless that is coarser than 16 bits or would clip a sample. */
static int choose_encoding(const Samples *samples, int wanted)
{
    int encoding = sound_sample_bytes(wanted) > 1 ? wanted : SF_FORMAT_PCM_16;
    for (int64_t i = 0; encoding < SF_FORMAT_FLOAT && i < samples->count; i++) {
        if (!(fabs(sample_at(samples, i)) <= 1))
            encoding = samples->type == CLAVE_F64 ? SF_FORMAT_DOUBLE : SF_FORMAT_FLOAT;
    }
    return encoding;
}

/* libsndfile would scale by one step less than it does in reading, so integers are made here. */
static bool write_some(const SoundStream *stream, const Samples *samples, int64_t first,
                       int64_t count)
{
    int encoding = stream->info.format & SF_FORMAT_SUBMASK;
    double reals[MAX_CHANNELS * FRAMES_AT_ONCE],
        steps = ldexp(0.5, 8 * sound_sample_bytes(encoding));
    int integers[MAX_CHANNELS * FRAMES_AT_ONCE];
    for (int64_t i = 0; i < count; i++)
        reals[i] = sample_at(samples, first + i);
    if (encoding >= SF_FORMAT_FLOAT)
        return stream->library->write_double(stream->file, reals, count) == count;
    for (int64_t i = 0; i < count; i++)
        integers[i] = (int)(fmin(rint(reals[i] * steps), steps - 1) * (0x1p31 / steps));
    return stream->library->write_int(stream->file, integers, count) == count;
}

static clave_status encode(SoundStream *stream, const Samples *samples)
{
    TRY(sound_stream_open(stream, SFM_WRITE));
    /* That chunk has the time of day in it. */
    stream->library->command(stream->file, SFC_SET_ADD_PEAK_CHUNK, NULL, 0);
    int64_t step =
        (int64_t)stream->info.channels * (MAX_CHANNELS * FRAMES_AT_ONCE / stream->info.channels);
    bool is_written = true;
    for (int64_t first = 0; is_written && first < samples->count; first += step)
        is_written = write_some(stream, samples, first, min_i64(step, samples->count - first));
    is_written &= stream->library->close(stream->file) == 0;
    return is_written ? CLAVE_OK : FAIL(CLAVE_ERROR_FILE, "could not be encoded");
}

clave_status sound_write(Draft *draft, clave_sound sound, clave_array *array)
{
    Samples samples = {clave_array_type(array), .count = clave_array_size(array)};
    size_t rank = clave_array_rank(array);
    int64_t channels = rank == 2 ? clave_array_shape(array)[1] : 1;
    if (rank < 1 || rank > 2 || channels < 1 || channels > MAX_CHANNELS)
        return FAIL(CLAVE_ERROR_FILE,
                    "'%s' needs a vector of samples, or a column for each of up to %d channels",
                    draft_name(draft), MAX_CHANNELS);
    if (samples.type != CLAVE_I16 && (samples.type < CLAVE_F16 || is_complex_type(samples.type)))
        return FAIL(CLAVE_ERROR_FILE,
                    "'%s' needs floats from -1 to 1, or i16, but the result is %s",
                    draft_name(draft), clave_type_name(samples.type));
    if (sound.rate < 1)
        return FAIL(CLAVE_ERROR_FILE,
                    "'%s' needs a sample rate, and the inputs do not settle it; give one, as in "
                    "--rate 44100",
                    draft_name(draft));
    TRY(clave_array_map(array, &samples.elements));
    int encoding = choose_encoding(&samples, sound.encoding);
    SoundStream stream = {.capacity =
                              samples.count * sound_sample_bytes(encoding) + HEADER_CAPACITY};
    stream.info =
        (SoundInfo){0, sound.rate, (int)channels,
                    encoding | (stream.capacity > UINT32_MAX ? SF_FORMAT_RF64 : SF_FORMAT_WAV)};
    stream.bytes = calloc(1, (size_t)stream.capacity);
    clave_status status = stream.bytes ? encode(&stream, &samples) : FAIL_NO_MEMORY();
    if (status == CLAVE_ERROR_FILE)
        status = FAIL(status, "'%s' %s", draft_name(draft), clave_last_error());
    else if (status == CLAVE_OK)
        status = draft_write(draft, stream.bytes, (size_t)stream.size);
    free(stream.bytes);
    return status;
}
