/* libsndfile, loaded when first needed since it brings many codecs, at work on bytes in memory. */
#ifndef CLAVE_IO_SOUND_SNDFILE_H
#define CLAVE_IO_SOUND_SNDFILE_H

#include "core/error.h"
#include "core/system.h"

#include <stdbool.h>
#include <stdint.h>

/* As in sndfile.h. */
enum { SFM_READ = 0x10, SFM_WRITE = 0x20, SFC_SET_ADD_PEAK_CHUNK = 0x1050 };
enum {
    SF_FORMAT_WAV = 0x010000,
    SF_FORMAT_RF64 = 0x220000,
    SF_FORMAT_SUBMASK = 0xFFFF,
    SF_FORMAT_PCM_16 = 2,
    SF_FORMAT_PCM_24 = 3,
    SF_FORMAT_PCM_32 = 4,
    SF_FORMAT_PCM_U8 = 5,
    SF_FORMAT_FLOAT = 6,
    SF_FORMAT_DOUBLE = 7,
    SF_FORMAT_ULAW = 0x10,
    SF_FORMAT_ALAW = 0x11,
};

typedef struct SoundInfo {
    int64_t frames;
    int rate, channels, format, sections, is_seekable;
} SoundInfo;

typedef struct ChunkInfo {
    char name[64];
    unsigned name_size, size;
    void *data;
} ChunkInfo;

/* Each without its "sf_". */
#define SNDFILE_FUNCTIONS(F)                                                                       \
    F(void *, open_virtual, (const void *calls, int mode, SoundInfo *info, void *state))           \
    F(int, close, (void *file))                                                                    \
    F(const char *, strerror, (void *file))                                                        \
    F(int, command, (void *file, int command, void *data, int size))                               \
    F(void *, get_chunk_iterator, (void *file, const ChunkInfo *wanted))                           \
    F(int, get_chunk_size, (const void *iterator, ChunkInfo *found))                               \
    F(int64_t, read_float, (void *file, float *samples, int64_t count))                            \
    F(int64_t, read_double, (void *file, double *samples, int64_t count))                          \
    F(int64_t, write_int, (void *file, const int *samples, int64_t count))                         \
    F(int64_t, write_double, (void *file, const double *samples, int64_t count))

typedef struct Sndfile {
    SNDFILE_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} Sndfile;

typedef struct SoundStream {
    char *bytes;
    int64_t size, capacity, position; /* nothing is written past the capacity */
    SoundInfo info;
    const Sndfile *library;
    void *file; /* for the caller to close */
} SoundStream;

/* A failure continues a sentence that begins with the file's name. */
clave_status sound_stream_open(SoundStream *stream, int mode);

/* 0 if the encoding packs its samples in blocks. */
int sound_sample_bytes(int encoding);

#endif
