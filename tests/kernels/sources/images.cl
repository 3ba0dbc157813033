// Kernels on images, for the tests. They share a file, and so one build.
#define PLACE (int2)(get_global_id(0), get_global_id(1))
#define JOIN(a, b) a##b
#define READ(suffix, image, place) JOIN(read_image, suffix)(image, nearest, place)

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#ifdef NEVER
#define FETCH read_imagef
#else
#define FETCH read_imageui
#endif

uint4 fetch(read_only image2d_t source, int2 place)
{
    return FETCH(source, nearest, place);
}

kernel void copy_f(read_only image2d_t in, write_only image2d_t out)
{
    write_imagef(out, PLACE, READ(f, in, PLACE));
}

kernel void copy_ui(read_only image2d_t in, write_only image2d_t out)
{
    write_imageui(out, PLACE, fetch(in, PLACE));
}

kernel void double_i(read_only image2d_t in, write_only image2d_t out)
{
    int4 colour = READ(i, in, PLACE);
    write_imagei(out, PLACE, (int4)(2 * colour.xyz - 50, colour.w));
}

// Alpha is inverted with the rest.
kernel void invert(read_only image2d_t in, write_only image2d_t out)
{
    write_imageui(out, PLACE, 255 - fetch(in, PLACE));
}

kernel void first_channel(read_only image2d_t in, write_only image2d_t out)
{
    write_imageui(out, PLACE, (uint4)(fetch(in, PLACE).x, 0, 0, 0));
}

kernel void turn(read_only image2d_t in, write_only image2d_t out)
{
    int2 place;
    place.x = get_global_id(0);
    place.y = get_global_id(1);
    write_imagef(out, place.yx, read_imagef(in, place));
}

kernel void enlarge(read_only image2d_t in, write_only image2d_t out)
{
    int2 place = {get_global_id(0), get_global_id(1)};
    write_imagef(out, place, READ(f, in, place * get_image_dim(in) / get_image_dim(out)));
}

kernel void edges(read_only image2d_t in, write_only image2d_t out)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= get_image_width(out) || y >= get_image_height(out))
        return;
    float3 slope = READ(f, in, (int2)(x + 1, y)).xyz - READ(f, in, (int2)(x - 1, y)).xyz;
    write_imagef(out, (int2)(x, y), length(slope) > 0.5f ? (float4)(1) : (float4)(0, 0, 0, 1));
}

kernel void count_levels(read_only image2d_t in, global int *counts)
{
    atomic_inc(counts + fetch(in, PLACE).y / 64);
}

kernel void swap_red_and_blue(global const uchar4 *in, global uchar4 *out)
{
    out[get_global_id(0)] = in[get_global_id(0)].zyxw;
}

kernel void read_both_ways(read_only image2d_t in, global float *out)
{
    *out = READ(f, in, PLACE).x + fetch(in, PLACE).x;
}

// Each of its lines is a fault.
kernel void go_wrong(read_only image2d_t in, write_only image2d_t out, write_only image2d_t other,
                     global float *totals)
{
    float4 sum;
    write_imagef(out, PLACE + (int2)(1, 0), sum + READ(f, in, PLACE));
    write_imagef(other, PLACE / 2, READ(f, in, PLACE));
    totals[get_global_id(0) + 100] = READ(f, in, PLACE).x;
    sum = read_imagef(in, PLACE - 1);
}
