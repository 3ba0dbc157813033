/* The instructions of tensor cores, and twins that do the same with none.
 *
 * An operand's tile has SIDE places and DEPTH terms. A Word is one term, or two of f16. A fragment
 * is 16 places by 8 words, spread over a warp: word i of a lane is at place lane / 4 + 8 (i % 2)
 * and word lane % 4 + 4 (i / 2). */
#define TERM_SIZE FACT(Term, SIZE)
#define CHUNK (16 / TERM_SIZE)
#define DEPTH (4 * CHUNK)
#define FRAGMENT_TERMS (TERM_SIZE == 2 ? 16 : 8)
#if TERM_SIZE == 8
#define Word double
#else
#define Word uint
#endif

/* The chunks of each row change places, so that no read of a fragment meets a bank twice. */
INLINE int cell_of(bool is_along_terms, int at, int term)
{
    if (is_along_terms)
        return at * DEPTH + (term ^ ((at & 2) | (at >> 2 & 1)) * CHUNK);
    return term * SIDE + (at ^ ((term & 3) << 1 | (term >> 2 & 1)) * CHUNK);
}

typedef struct {
    local const Term *tile;
    bool is_along_terms;
    int at, term;
} Corner;

/* Of the eight halves that a lane names to ldmatrix. */
INLINE local const Term *row_for(Corner corner, int lane)
{
    const int at = corner.at + (lane & 8), term = corner.term + (lane >> 4) * 8, row = lane & 7;
    return corner.tile +
           (corner.is_along_terms ? cell_of(true, at + row, term) : cell_of(false, at, term + row));
}

INLINE Word word_of(Corner corner, int lane, int i)
{
#if TERM_SIZE == 2
    const int row = lane / 4, pair = lane % 4 * 2;
    if (corner.is_along_terms)
        return *(local const uint *)(row_for(corner, 8 * i + row) + pair);
    return upsample(row_for(corner, 8 * i + pair + 1)[row], row_for(corner, 8 * i + pair)[row]);
#else
    const Term term = corner.tile[cell_of(corner.is_along_terms, corner.at + lane / 4 + 8 * (i % 2),
                                          corner.term + lane % 4 + 4 * (i / 2))];
    return AS(Word, term);
#endif
}

#if INLINE_PTX
#define LOCAL_ADDRESS(place) ((uint)(size_t)(place))

/* The rest of the chunk gets zeros. */
INLINE void start_copy(local Term *to, global const Term *from, int terms)
{
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(LOCAL_ADDRESS(to)),
                     "l"(from), "r"(terms * TERM_SIZE)
                     : "memory");
}

#define end_batch_of_copies() __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define await_all_batches_but_one() __asm__ volatile("cp.async.wait_group 1;" ::: "memory")

typedef struct {
    Word words[4];
} Fragment;

#define LOAD_MATRICES(order, words, row)                                                           \
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0, %1, %2, %3}, [%4];"   \
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])              \
                     : "r"(LOCAL_ADDRESS(row))                                                     \
                     : "memory")

INLINE Fragment load_fragment(Corner corner, int lane)
{
    Fragment fragment;
#if TERM_SIZE == 2
    if (corner.is_along_terms)
        LOAD_MATRICES("", fragment.words, row_for(corner, lane));
    else
        LOAD_MATRICES(".trans", fragment.words, row_for(corner, lane));
#else
    UNROLLED (i, 4)
        fragment.words[i] = word_of(corner, lane, i);
#endif
    return fragment;
}

#if TERM_SIZE == 8
#define MMA "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
#define SUM "+d"
#define WORD "d"
#else
#if TERM_SIZE == 4
#define MMA "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
#else
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
#endif
#define SUM "+f"
#define WORD "r"
#endif

/* Adds a by eight of b's places. Sum i is in row lane / 4 + 8 (i / 2), and column 2 (lane % 4) + i
 * % 2. */
INLINE void multiply_fragments(ELEMENT *sums, Fragment a, Fragment b, int half_of_b, int lane)
{
    __asm__ volatile(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : SUM(sums[0]), SUM(sums[1]), SUM(sums[2]), SUM(sums[3])
                     : WORD(a.words[0]), WORD(a.words[1]), WORD(a.words[2]), WORD(a.words[3]),
                       WORD(b.words[half_of_b]), WORD(b.words[half_of_b + 2]));
}
#else
INLINE void start_copy(local Term *to, global const Term *from, int terms)
{
    for (int term = 0; term < CHUNK; term++)
        to[term] = term < terms ? from[term] : 0;
}

#define end_batch_of_copies()
#define await_all_batches_but_one()

/* Each lane reads the others' words for itself. */
typedef Corner Fragment;
#define load_fragment(corner, lane) (corner)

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
        for (int word = 0; word < 8; word++)
            sums[i] += multiply_words(word_of(a, 4 * row + word % 4, i / 2 + word / 4 * 2),
                                      word_of(b, 4 * column + word % 4, half_of_b + word / 4 * 2));
    }
}
#endif
