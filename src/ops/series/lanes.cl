/* What lets one piece of arithmetic serve both shapes of kernel. It works on Lanes: a vector where
 * a work-item has a whole tile to itself, in private memory, and otherwise one Value of a tile that
 * its group shares. */
#include "ops/series/values.cl"

#if HAS_OWN_TILE
#define LANE_COUNT WIDTH
#define TILE_SPACE private
typedef Values Lanes;
typedef WIDE(FACT(Value, SIGNED)) Flags;
#define ANY_FLAG ANY
#if CLANG_BUILTINS
typedef Values Unaligned __attribute__((aligned(sizeof(Value))));
#define read_lanes(from) ((Lanes) * (const Unaligned *)(from))
#else
#define read_lanes(from) WIDE(vload)(0, from)
#endif
#else
#define LANE_COUNT 1
#define TILE_SPACE local
typedef Value Lanes;
typedef int Flags;
#define ANY_FLAG(flags) (flags)
#define read_lanes(from) (*(from))
#endif
