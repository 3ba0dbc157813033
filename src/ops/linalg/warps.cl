/* Where there are no warps, each work-item counts as one. */
#if INLINE_PTX
#include "compiler/codegen/kernels/shuffles.cl"
#define WARP 32
#else
#define WARP 1
#define SHUFFLE(Type, variable, item)
#endif
