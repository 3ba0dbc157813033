#include "backend/host/device.h"

#include "backend/host/state.h"
#include "core/error.h"
#include "core/system.h"
#include "jit/jit.h"

#include <stdio.h>

static Device device;

static const char *instruction_set(void)
{
    if (jit_vector_bytes())
        return jit_vector_bytes() > 32 ? "AVX-512" : "AVX2";
#if defined(__ARM_NEON)
    return "NEON";
#elif defined(__SSE2__) || defined(_M_X64)
    return "SSE2";
#else
    return "portable";
#endif
}

static void describe(void)
{
    static const clave_platform_info platform = {"Clave", "Clave", CLAVE_VERSION, ""};
    uint64_t memory = system_memory() < SIZE_MAX / 2 ? system_memory() : SIZE_MAX / 2;
    device = (Device){&host_backend,
                      .info = {.platform = &platform,
                               .name = device.name,
                               .vendor = platform.vendor,
                               .version = platform.version,
                               .driver_version = platform.version,
                               .kind = "host",
                               /* As PoCL does, it leaves some to the rest of the program. */
                               .memory_bytes = memory / 4 * 3,
                               .largest_buffer_bytes = memory / 2,
                               .local_memory_bytes = 1 << 20,
                               .largest_group = 1,
                               .compute_units = (uint32_t)system_processor_count(),
                               .clock_mhz = 3000,
                               .has_double = 1},
                      .largest_group = 1,
                      .parameter_bytes = 1024,
                      .is_cpu = true,
                      .is_host = true,
                      .interprets = !jit_vector_bytes(),
                      .has_unified_memory = true,
                      .rounds_division_correctly = true};
    snprintf(device.name, sizeof device.name, "the host (%s)", instruction_set());
}

const Device *host_device(void)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, describe);
    return &device;
}

clave_status executor_open_host(Executor *executor, uint64_t memory_limit)
{
    const Device *host = host_device();
    *executor = (Executor){host->backend, .device = host, .memory_limit = memory_limit};
    TRY(tuning_find(host, NULL, &executor->tuning));
    return executor->backend->open(executor, NULL);
}
