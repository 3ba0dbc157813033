/* Coordinates that lie at most a length outside an axis, brought inside. */
#define WRAPPED(at, length) ((at) + (((at) < 0) & length) - (((at) >= length) & length))
#define WRAPPED_ONE(at, length) ((at) + ((at) < 0 ? length : (at) >= length ? -length : 0))
#define CLAMPED(at, length) MIN((at) & ((at) > 0), length - 1)

/* A vector of a tile's cells, whose lanes are `apart`. */
#if LONG_RUNS && CLANG_BUILTINS
typedef T NAME(Cells) __attribute__((aligned(sizeof(ELEMENT))));

INLINE T NAME(get_cells)(local const ELEMENT *from, int apart)
{
    return *(local const NAME(Cells) *)from;
}

INLINE void NAME(put_cells)(local ELEMENT *to, int apart, T value)
{
    *(local NAME(Cells) *)to = value;
}
#else
#undef TILE_SPACE
#ifdef VARIANT_held
#define TILE_SPACE private
#else
#define TILE_SPACE local
#endif
#define GET_CELL(number, component) from[number * apart]
#define PUT_CELL(number, component) (to[number * apart] = value.component)

INLINE T NAME(get_cells)(TILE_SPACE const ELEMENT *from, int apart)
{
    return (T)(EACH_LANE(GET_CELL));
}

INLINE void NAME(put_cells)(TILE_SPACE ELEMENT *to, int apart, T value)
{
    EACH_LANE(PUT_CELL);
}
#endif
