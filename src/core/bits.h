/* Counting and turning bits, and the like, with each compiler's own instructions. */
#ifndef CLAVE_CORE_BITS_H
#define CLAVE_CORE_BITS_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* Of a word that is not 0, as for the next. */
static inline int leading_zeros(uint64_t word)
{
#ifdef _MSC_VER
    unsigned long place;
    if (_BitScanReverse(&place, (uint32_t)(word >> 32)))
        return 31 - (int)place;
    _BitScanReverse(&place, (uint32_t)word);
    return 63 - (int)place;
#else
    return __builtin_clzll(word);
#endif
}

static inline int trailing_zeros(uint64_t word)
{
#ifdef _MSC_VER
    return 63 - leading_zeros(word & (0 - word));
#else
    return __builtin_ctzll(word);
#endif
}

/* Asks for a line of memory that will be read soon. */
static inline void prefetch_line(const void *address)
{
#ifdef _MSC_VER
    (void)address;
#else
    __builtin_prefetch(address);
#endif
}

static inline uint64_t reversed_bytes(uint64_t word)
{
#ifdef _MSC_VER
    return _byteswap_uint64(word);
#else
    return __builtin_bswap64(word);
#endif
}

#endif
