/* A warp's instructions for tensor cores, and twins that do the same with none.
 *
 * A Word is one term, or two of f16. A fragment is 16 places by 2 WORDS words, spread over a warp:
 * word i of a lane is at place lane / 4 + 8 (i % 2) and word lane % 4 + 4 (i / 2). */
#include "ops/product/stages.cl"

#define WORDS (TERM_SIZE == 8 ? 2 : 4)
#define FRAGMENT_TERMS (TERM_SIZE == 2 ? 16 : 2 * WORDS)
#if TERM_SIZE == 8
#define Word double
#else
#define Word uint
#endif

INLINE int cell_at(int pitch, int line, int within)
{
    return line * pitch + within;
}

typedef struct {
    local const Term *cell;
    int pitch;
    bool is_along_terms;
} Corner;

INLINE local const Term *cell_of(Corner corner, int at, int term)
{
    return corner.cell +
           (corner.is_along_terms ? at * corner.pitch + term : term * corner.pitch + at);
}

/* Of the eight halves that a lane names to ldmatrix. */
INLINE local const Term *row_for(Corner corner, int word, int row)
{
    const int at = word % 2 * 8, term = word / 2 * 8;
    return corner.is_along_terms ? cell_of(corner, at + row, term)
                                 : cell_of(corner, at, term + row);
}

INLINE Word word_of(Corner corner, int lane, int i)
{
#if TERM_SIZE == 2
    const int row = lane / 4, pair = lane % 4 * 2;
    if (corner.is_along_terms)
        return *(local const uint *)(row_for(corner, i, row) + pair);
    return upsample(row_for(corner, i, pair + 1)[row], row_for(corner, i, pair)[row]);
#else
    const Term term = *cell_of(corner, lane / 4 + 8 * (i % 2), lane % 4 + 4 * (i / 2));
    return AS(Word, term);
#endif
}

#if INLINE_PTX
typedef struct {
    Word words[WORDS];
} Fragment;

#define LOAD_MATRICES(order, words, second, row)                                                   \
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0, %1, %2, %3}, [%4];"   \
                     : "=r"(words[0]), "=r"(words[second]), "=r"(words[3 - second]),               \
                       "=r"(words[3])                                                              \
                     : "r"(LOCAL_ADDRESS(row))                                                     \
                     : "memory")

/* The words that one instruction takes of b should land in neighbouring registers. */
INLINE Fragment load_fragment(Corner corner, int lane, bool is_b)
{
    Fragment fragment;
#if TERM_SIZE == 2
    local const Term *row = row_for(corner, is_b ? lane / 16 + (lane & 8) / 4 : lane / 8, lane % 8);
    if (corner.is_along_terms)
        LOAD_MATRICES("", fragment.words, (1 + is_b), row);
    else
        LOAD_MATRICES(".trans", fragment.words, (1 + is_b), row);
#else
    UNROLLED (i, WORDS)
        fragment.words[i] = word_of(corner, lane, i);
#endif
    return fragment;
}

#if TERM_SIZE == 4
#define MMA "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
#else
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
#endif

/* Adds a by eight of b's places. */
INLINE void multiply_fragments(ELEMENT *sums, Fragment a, Fragment b, int half_of_b, int lane)
{
#if TERM_SIZE == 8
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                     : "d"(a.words[0]), "d"(a.words[1]), "d"(b.words[half_of_b]));
#else
    __asm__ volatile(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]), "r"(a.words[3]),
                       "r"(b.words[half_of_b]), "r"(b.words[half_of_b + 2]));
#endif
}
#else
/* Each lane reads the others' words for itself. */
typedef Corner Fragment;
#define load_fragment(corner, lane, is_b) (corner)

INLINE ELEMENT multiply_words(Word a, Word b)
{
#if TERM_SIZE == 2
    const float2 products = vload_half2(0, (const half *)&a) * vload_half2(0, (const half *)&b);
    return products.x + products.y;
#else
    return AS(ELEMENT, a) * AS(ELEMENT, b);
#endif
}

NOT_INLINE void multiply_fragments(ELEMENT *sums, Fragment a, Fragment b, int half_of_b, int lane)
{
    for (int i = 0; i < 4; i++) {
        const int row = lane / 4, column = lane % 4 * 2 + i % 2;
        for (int word = 0; word < 2 * WORDS; word++)
            sums[i] += multiply_words(word_of(a, 4 * row + word % 4, i / 2 + word / 4 * 2),
                                      word_of(b, 4 * column + word % 4, half_of_b + word / 4 * 2));
    }
}
#endif
