// Kernels for the tests of `clave run`. They share a file, and so one build.
#include "headers/shapes.h"

kernel void axpy(real k, global const real *x, constant int *y, global real *out)
{
    size_t i = get_global_id(0);
    out[i] = k * x[i] + y[i];
}

kernel void widths(global const char *c, global const ulong *u, global const half *h, ushort2 pair,
                   global ulong *whole, global float *fraction)
{
    whole[0] = u[0] + c[0] + pair.x * pair.y;
    fraction[0] = vload_half(0, h);
}

kernel void vectors(global const float3 *points, float3 shift, global float3 *moved,
                    global int4 *quads)
{
    size_t i = get_global_id(0);
    moved[i] = points[i] + shift;
    quads[i] = quads[i].wzyx;
}

kernel void particles(global Particle *cloud, Particle change, global const Word *words,
                      global uint *bits)
{
    size_t i = get_global_id(0);
    cloud[i].kind += change.kind;
    cloud[i].position += change.position;
    cloud[i].id += change.id;
    bits[i] = words[i].bits;
}

kernel void group_sums(global const int *values, local int *tile, global int *sums)
{
    size_t own = get_local_id(0);
    tile[own] = values[get_global_id(0)];
    for (size_t half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < half_size)
            tile[own] += tile[own + half_size];
    }
    if (own == 0)
        sums[get_group_id(0)] = tile[0];
}

kernel void shift_image(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, place, read_imagef(in, sampler, place + (int2)(1, 0)));
}

kernel void add_in_place(global float *a, global const float *b, int offset)
{
    long i = (long)get_global_id(0) + offset;
    a[i] += b[i];
}

kernel void poke(global int *cells, long index)
{
    cells[index] = 1;
}

kernel void spin(global volatile int *flag)
{
    while (*flag == 0)
        flag[1]++;
}

kernel void forget_barrier(global int *values, local int *tile)
{
    size_t own = get_local_id(0);
    tile[own] = 2 * values[get_global_id(0)];
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - own];
}

kernel void store_in_header(global int *cells)
{
    store(cells, get_global_id(0) + 1);
}

// Optimised, this has instructions that Oclgrind lacks. The constant misleads its record of what is
// initialised.
constant int weights[] = {1, 2, 3};

kernel void weigh(global const int *values, global int *out)
{
    size_t i = get_global_id(0);
    out[i] = values[i] < 0 ? -values[i] : values[i];
    out[i] *= weights[i % 3];
}

// Oclgrind cannot tell what is initialised after this function.
kernel void whole_parts(global float *values, int offset)
{
    float whole;
    fract(values[get_global_id(0)], &whole);
    values[get_global_id(0) + offset] = whole;
}

kernel void multiply(global const float *a, global const float *b, global float *c, int inner,
                     int columns)
{
    int row = get_global_id(0), column = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * columns + column];
    c[row * columns + column] = sum;
}

kernel void mark(global int *ids, global const int *bias)
{
    ids[get_global_id(0)] = get_global_id(0) + (bias ? *bias : 0);
}

typedef struct {
    short level;
    Particle ends[2];
} Spring;

kernel void stretch(global const Spring *springs, global Spring *out, int count)
{
    Spring own = springs[get_global_id(0)];
    own.ends[1].position += own.ends[0].position * own.level;
    own.ends[1].id = count;
    out[get_global_id(0)] = own;
}

kernel void reverse_fours(global int *values)
{
    local int four[4];
    four[3 - get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = four[get_local_id(0)];
}
