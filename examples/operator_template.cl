// The placeholder becomes an operator before this is built.
kernel void calculate(global const float *a, global const float *b, global float *c)
{
    size_t i = get_global_id(0);
    // clang-format off
    c[i] = a[i] [MODE] b[i];
    // clang-format on
}
