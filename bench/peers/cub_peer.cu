/* CUB's algorithms, for compiled.py. Each entry takes device pointers, and gives a CUDA
 * status once the work is done. With no scratch memory it only says how much it needs. */
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <cstdint>

struct CubJob {
    void *scratch;
    size_t scratch_bytes;
    const void *input;
    void *output;
    int *selected;
    int length;
};

struct IsAboveHalf {
    __device__ bool operator()(float value) const
    {
        return value > 0.5f;
    }
};

static int finish(cudaError_t status)
{
    return status == cudaSuccess ? cudaDeviceSynchronize() : status;
}

template <typename Key> static int sort(CubJob *job)
{
    return finish(cub::DeviceRadixSort::SortKeys(job->scratch, job->scratch_bytes,
                                                 static_cast<const Key *>(job->input),
                                                 static_cast<Key *>(job->output), job->length));
}

extern "C" int sort_float32(CubJob *job)
{
    return sort<float>(job);
}

extern "C" int sort_uint32(CubJob *job)
{
    return sort<uint32_t>(job);
}

extern "C" int sort_int64(CubJob *job)
{
    return sort<int64_t>(job);
}

extern "C" int cumsum_float32(CubJob *job)
{
    return finish(cub::DeviceScan::InclusiveSum(job->scratch, job->scratch_bytes,
                                                static_cast<const float *>(job->input),
                                                static_cast<float *>(job->output), job->length));
}

extern "C" int select_float32(CubJob *job)
{
    return finish(cub::DeviceSelect::If(
        job->scratch, job->scratch_bytes, static_cast<const float *>(job->input),
        static_cast<float *>(job->output), job->selected, job->length, IsAboveHalf()));
}
