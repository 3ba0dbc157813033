// A formula, a kernel and an error, from C++17:
// c++ -std=c++17 scores.cpp $(pkg-config --cflags --libs clave)
#include <clave/kernel.h>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace
{

struct Release {
    void operator()(clave_context *context) const
    {
        clave_context_release(context);
    }
    void operator()(clave_array *array) const
    {
        clave_array_release(array);
    }
    void operator()(clave_kernel *kernel) const
    {
        clave_kernel_release(kernel);
    }
};

template <class T> using Owned = std::unique_ptr<T, Release>;

void check(clave_status status)
{
    if (status != CLAVE_OK)
        throw std::runtime_error(clave_last_error());
}

// For the calls whose last parameter takes a new handle.
template <class T, class Call, class... Arguments> Owned<T> make(Call call, Arguments... arguments)
{
    T *handle = nullptr;
    check(call(arguments..., &handle));
    return Owned<T>(handle);
}

Owned<clave_array> evaluate(clave_context *context, const char *formula, clave_array *a)
{
    const char *name = "a";
    return make<clave_array>(clave_eval, context, formula, size_t{1}, &name, &a);
}

void print(clave_array *array)
{
    std::vector<float> values(static_cast<size_t>(clave_array_size(array)));
    check(clave_array_read(array, values.data(), values.size() * sizeof(float)));
    for (size_t i = 0; i < values.size(); i++)
        std::cout << values[i] << (i + 1 < values.size() ? ' ' : '\n');
}

void run()
{
    const std::vector<float> values{2, 4, 4, 4, 5, 5, 7, 9};
    const auto length = static_cast<int64_t>(values.size());
    const char *source =
        "kernel void scale(global float *z, float by) { z[get_global_id(0)] *= by; }";

    auto context = make<clave_context>(clave_context_create, nullptr);
    auto a = make<clave_array>(clave_array_create, context.get(), CLAVE_F32, size_t{1}, &length,
                               values.data());
    auto z = evaluate(context.get(), "(a - mean(a)) / std(a)", a.get());
    print(z.get());

    auto kernel = make<clave_kernel>(clave_kernel_create, context.get(), source, nullptr);
    check(clave_kernel_set_array(kernel.get(), "z", z.get()));
    check(clave_kernel_set_float(kernel.get(), "by", 10));
    check(clave_kernel_run(kernel.get()));
    print(z.get());

    try {
        evaluate(context.get(), "maen(a)", a.get());
    } catch (const std::runtime_error &error) {
        std::cout << error.what() << '\n';
    }
}

} // namespace

int main()
{
    try {
        run();
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
