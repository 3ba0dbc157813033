/* XXH32 with a seed of 0, the checksum of LZ4 frames, on the host. */
#ifndef CLAVE_LZ4_CHECKSUM_H
#define CLAVE_LZ4_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

typedef struct Checksum {
    uint32_t lanes[4];
    uint8_t rest[16]; /* the bytes after the last whole stripe */
    uint64_t size;
} Checksum;

Checksum checksum_begin(void);
void checksum_add(Checksum *checksum, const uint8_t *bytes, size_t size);
uint32_t checksum_end(const Checksum *checksum);

uint32_t checksum_of(const uint8_t *bytes, size_t size);

static inline uint32_t little_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
