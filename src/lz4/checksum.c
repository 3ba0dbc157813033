#include "lz4/checksum.h"

#include <string.h>

enum { STRIPE = 16 };

static const uint32_t primes[] = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F, 0x165667B1};

static uint32_t turn(uint32_t value, int bits)
{
    return value << bits | value >> (32 - bits);
}

static uint32_t mix(uint32_t lane, const uint8_t *word)
{
    lane = turn(lane + little_word(word) * primes[1], 13) * primes[0];
#ifdef __GNUC__
    __asm__("" : "+r"(lane)); /* keeps the lanes out of a vector, whose multiply is slower */
#endif
    return lane;
}

static void add_stripes(Checksum *checksum, const uint8_t *bytes, size_t count)
{
    uint32_t lanes[4];
    memcpy(lanes, checksum->lanes, sizeof lanes);
    for (; count; count--, bytes += STRIPE)
        for (size_t i = 0; i < 4; i++)
            lanes[i] = mix(lanes[i], bytes + 4 * i);
    memcpy(checksum->lanes, lanes, sizeof lanes);
}

Checksum checksum_begin(void)
{
    return (Checksum){{primes[0] + primes[1], primes[1], 0, -primes[0]}};
}

void checksum_add(Checksum *checksum, const uint8_t *bytes, size_t size)
{
    size_t held = checksum->size % STRIPE, lacking = STRIPE - held;
    checksum->size += size;
    memcpy(checksum->rest + held, bytes, size < lacking ? size : lacking);
    if (size < lacking)
        return;
    add_stripes(checksum, checksum->rest, 1);
    size_t left = (size - lacking) % STRIPE;
    add_stripes(checksum, bytes + lacking, (size - lacking) / STRIPE);
    memcpy(checksum->rest, bytes + size - left, left);
}

uint32_t checksum_end(const Checksum *checksum)
{
    const uint32_t *lanes = checksum->lanes;
    uint32_t merged =
        turn(lanes[0], 1) + turn(lanes[1], 7) + turn(lanes[2], 12) + turn(lanes[3], 18);
    uint32_t sum = (uint32_t)checksum->size + (checksum->size < STRIPE ? primes[4] : merged);
    size_t held = checksum->size % STRIPE, at = 0;
    for (; at + 4 <= held; at += 4)
        sum = turn(sum + little_word(checksum->rest + at) * primes[2], 17) * primes[3];
    for (; at < held; at++)
        sum = turn(sum + checksum->rest[at] * primes[4], 11) * primes[0];
    sum = (sum ^ sum >> 15) * primes[1];
    sum = (sum ^ sum >> 13) * primes[2];
    return sum ^ sum >> 16;
}

uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    Checksum checksum = checksum_begin();
    checksum_add(&checksum, bytes, size);
    return checksum_end(&checksum);
}
