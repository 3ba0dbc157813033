/* Boost.Compute's algorithms on f32 values, for compiled.py. No exception leaves this file:
 * an entry that fails prints the reason, and gives -1. */
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/system.hpp>

#include <cstdio>

namespace compute = boost::compute;

struct BoostJob {
    BoostJob(const compute::device &device, const float *values, long length)
        : queue(compute::context(device), device), input(values, values + length, queue),
          output(length, queue.get_context())
    {
    }

    compute::command_queue queue;
    compute::vector<float> input, output;
};

template <typename Work> static long guard(Work work)
{
    try {
        return work();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "Boost.Compute: %s\n", error.what());
        return -1;
    }
}

/* Gives the length of the result, once it is ready. */
template <typename Algorithm> static long run(BoostJob *job, Algorithm algorithm)
{
    return guard([=] {
        auto end = algorithm(job->input.begin(), job->input.end(), job->output.begin());
        job->queue.finish();
        return end - job->output.begin();
    });
}

extern "C" long open_job(const char *device_name, const float *values, long length, BoostJob **job)
{
    return guard([=] {
        *job = new BoostJob(compute::system::find_device(device_name), values, length);
        return 0;
    });
}

extern "C" long read_result(BoostJob *job, float *values, long length)
{
    return guard(
        [=] { return compute::copy_n(job->output.begin(), length, values, job->queue) - values; });
}

extern "C" void close_job(BoostJob *job)
{
    delete job;
}

/* Boost.Compute sorts only in place, and the input must stay as it is. */
extern "C" long sort_float32(BoostJob *job)
{
    return run(job, [=](auto first, auto last, auto result) {
        auto end = compute::copy(first, last, result, job->queue);
        compute::sort(result, end, job->queue);
        return end;
    });
}

extern "C" long cumsum_float32(BoostJob *job)
{
    return run(job, [=](auto first, auto last, auto result) {
        return compute::inclusive_scan(first, last, result, job->queue);
    });
}

extern "C" long select_float32(BoostJob *job)
{
    return run(job, [=](auto first, auto last, auto result) {
        return compute::copy_if(first, last, result, compute::lambda::_1 > 0.5f, job->queue);
    });
}
