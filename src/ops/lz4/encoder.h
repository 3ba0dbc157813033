/* Making frames: independent blocks of 64 KiB, each with a checksum. */
#ifndef CLAVE_OPS_LZ4_ENCODER_H
#define CLAVE_OPS_LZ4_ENCODER_H

#include "ops/lz4/span.h"

/* Which part of its frame some content is. */
typedef struct FramePart {
    bool begins, ends;
    int64_t content_size; /* of the whole frame, or -1 if it is not known */
} FramePart;

/* Whole blocks of content that fit in a batch, and at most `wanted` unless that is under one. */
uint64_t lz4_encoder_batch(const Queue *queue, uint64_t wanted);

/* The content is on the device. The caller releases the piece's buffer, even after a failure. */
clave_status lz4_encode(Queue *queue, Span content, FramePart part, Span *piece);

/* The most that a frame can take. */
uint64_t lz4_frame_bound(uint64_t content_size);

#endif
