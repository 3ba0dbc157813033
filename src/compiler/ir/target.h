/* All that the compiler knows of a device: features and tuning, never a vendor's name.
 * Every field is an integer so that the tuning table, and $CLAVE_TUNING, can set it by name. */
#ifndef CLAVE_COMPILER_IR_TARGET_H
#define CLAVE_COMPILER_IR_TARGET_H

#include <stdbool.h>
#include <stdint.h>

enum { WARP_SIZE = 32 };

typedef struct Target {
    int64_t has_double;
    int64_t compute_units;
    int64_t parameter_bytes; /* the most that one kernel's arguments may take */
    int64_t local_bytes;     /* the most local memory that a work-group should use */

    int64_t long_runs;       /* few work-items, each with a long contiguous run: the CPU shape */
    int64_t group_size;      /* work-items in a group; a power of two */
    int64_t largest_group;   /* the same, where a kernel gains from more */
    int64_t load_bytes;      /* the best width of one access to memory */
    int64_t register_bytes;  /* the widest that one vector value should be */
    int64_t align_vectors;   /* an access is wide only where it is known to be aligned */
    int64_t own_maths;       /* Clave's vector maths replaces the driver's */
    int64_t clang_builtins;  /* the driver's compiler accepts Clang's, which beat its library */
    int64_t outline_kernels; /* it builds faster if a kernel only calls its body */
    int64_t stream_bytes;    /* outputs of this size or more bypass the cache; 0 for never */
    int64_t prefetch_bytes;  /* how far ahead of a load to ask for memory; 0 for not at all */

    int64_t fuse;           /* otherwise every operation has a kernel, and stores its result */
    int64_t held_bytes;     /* the most fast memory for the rows or the tiles that a kernel holds */
    int64_t declared_bytes; /* of local memory that a kernel may declare, if that is more */
    int64_t cache_bytes;    /* of a table that stays in the last cache; 0 if that is unknown */
    int64_t row_vectors;    /* how many of a row's vectors each work-item should hold */
    int64_t reduce_groups;  /* groups, or long runs, for each compute unit in a reduction */
    int64_t tile_vectors;   /* how far a transpose goes along a row before moving down */

    /* Warps of 32 and their instructions, and groups that may wait for those started earlier. */
    int64_t inline_ptx;
    int64_t tile_bytes; /* the most local memory for the tile of a sort, select or histogram */
    /* What each work-item takes of such a tile: */
    int64_t scan_vectors, select_vectors, sort_bytes;

    /* Matrix products; the sizes are in elements of 4 bytes. */
    int64_t product_tile; /* the side of a group's tile; on a CPU, the columns that stay cached */
    int64_t product_rows, product_columns; /* of the sums that a work-item holds in registers */
    int64_t product_depth;                 /* the terms that are brought near at a time */
    int64_t tensor_cores; /* it has Hopper's mma instructions; with no inline_ptx, their twins */
    int64_t lapack;       /* the host's BLAS and LAPACK may be used, if they are installed */
    int64_t blas_length;  /* products go there if no side is shorter; 0 for never */

    int64_t unrolled_radius; /* blurs up to this one are worth a longer build */
    int64_t lz4_table_bits;  /* the compressor remembers 2^this places */
} Target;

/* Whether one work-group can make sure of seeing what another has written. */
static inline bool target_has_fences(const Target *target)
{
    return target->long_runs ? target->clang_builtins : target->inline_ptx;
}

static inline int64_t target_declared_bytes(const Target *target)
{
    return target->declared_bytes > target->held_bytes ? target->declared_bytes
                                                       : target->held_bytes;
}

#endif
