#include "backend/tuning.h"

#include "core/integer.h"
#include "core/system.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* A display's driver ends a kernel after 2 seconds or more. Estimates can be out several times. */
enum { WATCHDOG_MS = 250 };

static const char gpu_shape[] =
    "long_runs=0 group_size=256 largest_group=256 load_bytes=16 register_bytes=64 align_vectors=1 "
    "own_maths=0 "
    "stream_bytes=0 prefetch_bytes=0 local_bytes=16384 reduce_groups=16 tile_vectors=32 "
    "inline_ptx=0 own_ptx=0 tile_bytes=32768 scan_vectors=4 select_vectors=4 sort_bytes=64 "
    "held_bytes=32768 row_vectors=8 unrolled_radius=0 lz4_table_bits=12 "
    "product_tile=128 product_rows=8 product_columns=8 product_depth=8 tensor_cores=0 "
    "blas_length=0 "
    "share_memory=0 staging_threads=8 staging_bytes=2097152 workers=3 piece_bytes=268435456";

static const char cpu_shape[] =
    "long_runs=1 group_size=1 load_bytes=64 register_bytes=128 align_vectors=0 own_maths=1 "
    "held_bytes=393216 reduce_groups=16 tile_vectors=16 lz4_table_bits=13 share_memory=1 "
    "product_tile=256 product_rows=6 product_columns=16 product_depth=256 blas_length=128 "
    "staging_threads=0 workers=1";

/* It has no work-groups, no memory of its own and no maths but Clave's. */
static const char host_limits[] =
    "long_runs=1 own_maths=1 has_double=1 share_memory=1 inline_ptx=0 tensor_cores=0";

static const char hopper[] = "tensor_cores=1 declared_bytes=225280";

/* The rest follow from what their makers publish, and are unmeasured. None of the kernels that they
 * get relies on the size of a wave. */

/* GCN and CDNA, with waves of 64. A unit has 64 KiB of local memory and holds eight to ten groups,
 * and a lane has up to 256 registers. */
static const char amd_wave64[] = "reduce_groups=8 scan_vectors=7 select_vectors=6 sort_bytes=96";
/* RDNA, with waves of 32. A unit is a pair of those, with 128 KiB and sixteen groups. */
static const char amd_wave32[] = "reduce_groups=16 scan_vectors=7 select_vectors=6 sort_bytes=96";
/* A unit is one execution unit, which holds half a group. Sixteen lanes share 4 KiB of registers,
 * which is 64 for each. */
static const char intel[] = "reduce_groups=2 register_bytes=32 row_vectors=4 sort_bytes=32 "
                            "product_tile=64 product_rows=4 product_columns=4";
/* Mali's local memory is only cached memory, so large tiles gain nothing. A lane with more than 32
 * registers halves the lanes in flight. */
static const char arm[] =
    "group_size=128 largest_group=128 reduce_groups=8 register_bytes=32 row_vectors=4 "
    "sort_bytes=32 tile_bytes=16384 held_bytes=16384 product_tile=32 product_rows=4 "
    "product_columns=4 staging_threads=0";
/* A core has 32 KiB for a group, and the fewer registers a lane takes, the more groups it holds. */
static const char apple[] = "reduce_groups=8 product_tile=64 product_rows=4 product_columns=4 "
                            "staging_threads=0";

/* What $CLAVE_TUNING may name. All but `cpu` start from a GPU's settings. */
static const struct {
    const char *name, *shape, *settings;
} presets[] = {
    {"cpu", cpu_shape, ""},
    {"gpu", gpu_shape, ""},
    {"amd_wave64", gpu_shape, amd_wave64},
    {"amd_wave32", gpu_shape, amd_wave32},
    {"intel", gpu_shape, intel},
    {"arm", gpu_shape, arm},
    {"apple", gpu_shape, apple},
};

#define POCL "Portable Computing Language"

/* General rows come first, and later ones override them. A pattern is a part of the text, in any
 * case, and one that is left out matches anything. */
static const struct {
    const char *settings, *kind, *platform, *vendor, *name;
} table[] = {
    {gpu_shape},
    {cpu_shape, "cpu"},
    {"trust=1 clang_builtins=1 outline_kernels=1 stream_bytes=8388608 prefetch_bytes=1024 "
     "separate_grids=1 hold_threads=1",
     "cpu", POCL},
    /* PoCL's names for AVX2 and AVX-512, for which Clave's product is as fast as OpenBLAS's. */
    {"blas_length=0 product_columns=32", "cpu", POCL, .name = "avx512"},
    {"blas_length=0", "cpu", POCL, .name = "haswell"},
    {cpu_shape, "host"},
    {"clang_builtins=1 stream_bytes=8388608 prefetch_bytes=1024", "host"},
    {"blas_length=0 product_columns=32", "host", .name = "AVX-512"},
    {"blas_length=0", "host", .name = "AVX2"},
    /* It runs work-items side by side, as a GPU does, and fails on some of a CPU's kernels. */
    {gpu_shape, "cpu", "rusticl"},
    /* A simulator, which would take minutes to be examined. */
    {"trust=1", .platform = "Oclgrind"},
    {"trust=1 clang_builtins=1 inline_ptx=1 tile_bytes=49152 scan_vectors=12 select_vectors=10 "
     "sort_bytes=152 unrolled_radius=16 held_bytes=49152 cache_bytes=32000000 largest_group=1024 "
     "product_rows=16 own_ptx=1",
     "gpu", "NVIDIA"},
    {hopper, "gpu", "NVIDIA", .name = "H100"},
    {hopper, "gpu", "NVIDIA", .name = "H200"},
    /* AMD's drivers name a device for its instruction set, and Mesa's for its chip. */
    {amd_wave64, "gpu", .vendor = "Advanced Micro Devices"},
    {amd_wave64, "gpu", .vendor = "AMD"},
    {amd_wave32, "gpu", .name = "gfx1"},
    {amd_wave32, "gpu", .name = "navi"},
    {intel, "gpu", .vendor = "Intel"},
    {arm, "gpu", .name = "Mali"},
    {arm, "gpu", .name = "Immortalis"},
    {apple, "gpu", .name = "Apple"},
};

#define TARGET_FIELD(name) #name, offsetof(Tuning, target.name)
#define FIELD(name) #name, offsetof(Tuning, name)

static const struct {
    const char *name;
    size_t offset;
    int64_t least, most;
} fields[] = {
    {TARGET_FIELD(has_double), 0, 1},
    {TARGET_FIELD(compute_units), 1, 1 << 16},
    {TARGET_FIELD(parameter_bytes), 256, 1 << 16},
    {TARGET_FIELD(local_bytes), 1024, 1 << 20},
    {TARGET_FIELD(long_runs), 0, 1},
    {TARGET_FIELD(group_size), 1, 1024},
    {TARGET_FIELD(largest_group), 1, 1024},
    {TARGET_FIELD(load_bytes), 4, 128},
    {TARGET_FIELD(register_bytes), 16, 128},
    {TARGET_FIELD(align_vectors), 0, 1},
    {TARGET_FIELD(own_maths), 0, 1},
    {TARGET_FIELD(clang_builtins), 0, 1},
    {TARGET_FIELD(outline_kernels), 0, 1},
    {TARGET_FIELD(stream_bytes), 0, INT64_MAX},
    {TARGET_FIELD(prefetch_bytes), 0, 1 << 20},
    {TARGET_FIELD(fuse), 0, 1},
    {TARGET_FIELD(held_bytes), 0, 1 << 20},
    {TARGET_FIELD(declared_bytes), 0, 1 << 20},
    {TARGET_FIELD(cache_bytes), 0, INT64_MAX},
    {TARGET_FIELD(row_vectors), 1, 32},
    {TARGET_FIELD(reduce_groups), 1, 1024},
    {TARGET_FIELD(tile_vectors), 1, 1024},
    {TARGET_FIELD(inline_ptx), 0, 1},
    {TARGET_FIELD(tile_bytes), 8192, 1 << 20},
    {TARGET_FIELD(scan_vectors), 1, 32},
    {TARGET_FIELD(select_vectors), 1, 32},
    {TARGET_FIELD(sort_bytes), 8, 256},
    {TARGET_FIELD(product_tile), 8, 1024},
    {TARGET_FIELD(product_rows), 4, 16},
    {TARGET_FIELD(product_columns), 4, 32},
    {TARGET_FIELD(product_depth), 4, 1024},
    {TARGET_FIELD(tensor_cores), 0, 1},
    {TARGET_FIELD(lapack), 0, 1},
    {TARGET_FIELD(blas_length), 0, INT64_MAX},
    {TARGET_FIELD(unrolled_radius), 0, 16},
    {TARGET_FIELD(lz4_table_bits), 8, 13},
    {FIELD(trust), TRUST_ONCE_EXAMINED, TRUST_ALWAYS},
    {FIELD(optimize), 0, 1},
    {FIELD(own_ptx), 0, 1},
    {FIELD(share_memory), 0, 1},
    {FIELD(staging_threads), 0, MAX_STAGING_THREADS},
    {FIELD(staging_bytes), 4096, 64 << 20},
    {FIELD(queues), 1, MAX_QUEUES},
    {FIELD(separate_grids), 0, 1},
    {FIELD(hold_threads), 0, 1},
    {FIELD(workers), 1, MAX_WORKERS},
    {FIELD(whole_bytes), 0, INT64_MAX},
    {FIELD(piece_bytes), 1, INT64_MAX},
    {FIELD(host_bytes), 0, INT64_MAX},
    {FIELD(watchdog_ms), 0, INT64_MAX},
    {FIELD(always_share), 0, 1},
    {FIELD(immediate_elements), 0, 1 << 20},
    {FIELD(interpret_us), 0, INT64_MAX},
    {FIELD(small_bytes), 0, INT64_MAX},
    {FIELD(tape_entries), 2, 256},
};

static bool apply_setting(Tuning *tuning, const char *setting, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t name_length = strlen(fields[i].name);
        if (strncmp(setting, fields[i].name, name_length) != 0 || setting[name_length] != '=')
            continue;
        char *end;
        int64_t value = strtoll(setting + name_length + 1, &end, 10);
        if (end != setting + length || value < fields[i].least || value > fields[i].most)
            return false;
        memcpy((char *)tuning + fields[i].offset, &value, sizeof value);
        return true;
    }
    return false;
}

static size_t find_preset(const char *word, size_t length)
{
    size_t i = 0;
    while (i < COUNT_OF(presets) &&
           (strlen(presets[i].name) != length || strncmp(word, presets[i].name, length) != 0))
        i++;
    return i;
}

static clave_status apply(Tuning *tuning, const char *settings)
{
    while (*(settings += strspn(settings, " ,"))) {
        size_t length = strcspn(settings, " ,");
        size_t preset = find_preset(settings, length);
        if (preset < COUNT_OF(presets)) {
            TRY(apply(tuning, presets[preset].shape));
            TRY(apply(tuning, presets[preset].settings));
        } else if (!apply_setting(tuning, settings, length))
            return FAIL(CLAVE_ERROR_DEVICE,
                        "CLAVE_TUNING: '%.*s' is not a setting, or is out of range; the settings "
                        "are listed in docs/reference/device-settings.md",
                        (int)length, settings);
        settings += length;
    }
    return CLAVE_OK;
}

static void hold_to_limits(const Device *device, Tuning *tuning)
{
    Target *target = &tuning->target;
    target->has_double &= device->info.has_double;
    target->group_size = min_i64(target->group_size, (int64_t)device->largest_group);
    target->group_size = target->long_runs ? 1 : power_of_two_within(target->group_size);
    target->largest_group = min_i64(target->largest_group, (int64_t)device->largest_group);
    target->largest_group =
        target->long_runs ? 1
                          : max_i64(target->group_size, power_of_two_within(target->largest_group));
    target->held_bytes = min_i64(target->held_bytes, (int64_t)device->info.local_memory_bytes);
    target->local_bytes = min_i64(target->local_bytes, (int64_t)device->info.local_memory_bytes);
    target->tile_bytes = min_i64(target->tile_bytes, (int64_t)device->info.local_memory_bytes);
    target->inline_ptx &= target->group_size >= WARP_SIZE;
    target->outline_kernels &= target->long_runs;
    target->parameter_bytes = min_i64(target->parameter_bytes, (int64_t)device->parameter_bytes);
    if (!target->clang_builtins || !target->long_runs)
        target->stream_bytes = target->prefetch_bytes = 0;
    tuning->staging_threads = min_i64(tuning->staging_threads, (int64_t)system_processor_count());
}

static bool matches(const char *text, const char *pattern)
{
    return !pattern || text_contains_any_case(text, pattern);
}

const char *tuning_overrides(void)
{
    return system_variable("CLAVE_TUNING");
}

clave_status tuning_find(const Device *device, const char *overrides, Tuning *tuning)
{
    *tuning = (Tuning){.target = {.has_double = 1,
                                  .compute_units = max_i64(1, device->info.compute_units),
                                  .parameter_bytes = 4096,
                                  .fuse = 1,
                                  .lapack = 1},
                       .optimize = 1,
                       .queues = MAX_QUEUES,
                       .whole_bytes = INT64_MAX,
                       .host_bytes = INT64_MAX,
                       .immediate_elements = 256,
                       .interpret_us = 500,
                       .small_bytes = 1 << 20,
                       .tape_entries = 64,
                       .watchdog_ms = device->info.may_have_watchdog ? WATCHDOG_MS : 0};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (matches(device->info.kind, table[i].kind) &&
            matches(device->info.platform->name, table[i].platform) &&
            matches(device->vendor, table[i].vendor) && matches(device->name, table[i].name))
            TRY(apply(tuning, table[i].settings));
    }
    TRY(apply(tuning, overrides ? overrides : ""));
    TRY(apply(tuning, device->is_host ? host_limits : ""));
    hold_to_limits(device, tuning);
    return CLAVE_OK;
}
