/* Making frames: independent blocks of 64 KiB, each with a checksum. */
#ifndef CLAVE_LZ4_ENCODER_H
#define CLAVE_LZ4_ENCODER_H

#include "lz4/byte_range.h"

/* Which part of its frame some content is. */
typedef struct FramePart {
    bool begins, ends;
    int64_t content_size; /* of the whole frame, or -1 if it is not known */
} FramePart;

/* Whole blocks of content that fit in a batch, and at most `wanted` unless that is under one. */
uint64_t lz4_encoder_batch(const Executor *executor, uint64_t wanted);

/* The content is on the device. The caller releases the piece's buffer, even after a failure. */
clave_status lz4_encode(Executor *executor, ByteRange content, FramePart part, ByteRange *piece);

/* lz4_encode in two halves, between which the device works and the caller may move other data.
 * Starts as all zeros, and is so again once it is finished or released. */
typedef struct Encoding {
    ByteRange content; /* lasts until it is finished */
    FramePart part;
    Lz4Block *blocks; /* NULL unless it has been started */
    size_t count;
    Buffer *slots, *table;
} Encoding;

clave_status encoding_start(Executor *executor, Encoding *encoding, ByteRange content,
                            FramePart part);
clave_status encoding_finish(Executor *executor, Encoding *encoding, ByteRange *piece);
void encoding_release(Encoding *encoding);

/* The most that a frame can take. */
uint64_t lz4_frame_bound(uint64_t content_size);

#endif
