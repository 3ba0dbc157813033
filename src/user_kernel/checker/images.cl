/* Comes before a source that Oclgrind checks, to mend its handling of images:
 *
 * - To tell whether a pixel or an image's size is initialised, it reads past the end of its own
 *   record of the image, and so finds faults at random. Here those values are marked as known.
 * - It takes a place beside an image for one in the next row, or reads it as black.
 * - It does not look at the colour that is written.
 *
 * The functions have no lines of their own, so what happens in them is found at their call. */
#define CLAVE_STAND_IN inline __attribute__((overloadable, always_inline, nodebug))

/* A shuffle of 32-bit lanes takes their record from the first four, whichever it picks. */
CLAVE_STAND_IN uint4 clave_known(uint4 value)
{
    union {
        uint4 halves[2];
        uint8 whole;
    } lanes;
    lanes.halves[0] = 0;
    lanes.halves[1] = value;
    return shuffle(lanes.whole, (uint4)(4, 5, 6, 7));
}
CLAVE_STAND_IN int4 clave_known(int4 value)
{
    return as_int4(clave_known(as_uint4(value)));
}
CLAVE_STAND_IN float4 clave_known(float4 value)
{
    return as_float4(clave_known(as_uint4(value)));
}
CLAVE_STAND_IN int clave_known(int value)
{
    return clave_known((int4)value).x;
}
CLAVE_STAND_IN int2 clave_known(int2 value)
{
    return (int2)(clave_known(value.x), clave_known(value.y));
}
CLAVE_STAND_IN size_t clave_known(size_t value)
{
    return clave_known((int)value);
}

#define get_image_width(image) clave_known(get_image_width(image))
#define get_image_height(image) clave_known(get_image_height(image))
#define get_image_depth(image) clave_known(get_image_depth(image))
#define get_image_dim(image) clave_known(get_image_dim(image))
#define get_image_array_size(image) clave_known(get_image_array_size(image))
#define get_image_channel_order(image) clave_known(get_image_channel_order(image))
#define get_image_channel_data_type(image) clave_known(get_image_channel_data_type(image))

/* findings.c knows these two addresses. */
CLAVE_STAND_IN bool clave_is_inside(bool is_inside, bool is_written)
{
    if (!is_inside)
        *(volatile global char *)(size_t)(is_written ? 0xC1A7E1 : 0xC1A7E0) = 0;
    return is_inside;
}

/* Oclgrind checks whatever is passed to a built-in function. */
CLAVE_STAND_IN int clave_check_colour(int order, int4 colour)
{
    return clz(colour.x | (order == CLK_R ? 0 : colour.y) |
               (order == CLK_RGBA ? colour.z | colour.w : 0));
}

#define CLAVE_SAMPLED_READ(suffix, Colour, Image, Place)                                           \
    CLAVE_STAND_IN Colour clave_read##suffix(read_only Image image, sampler_t sampler, Place p)    \
    {                                                                                              \
        return clave_known(read_image##suffix(image, sampler, p));                                 \
    }
#define CLAVE_READ(suffix, Colour, Image, Place, inside)                                           \
    CLAVE_STAND_IN Colour clave_read##suffix(Image image, Place p)                                 \
    {                                                                                              \
        clave_is_inside(inside, false);                                                            \
        return clave_known(read_image##suffix(image, p));                                          \
    }
#define CLAVE_WRITE(suffix, Colour, Image, Place, inside)                                          \
    CLAVE_STAND_IN void clave_write##suffix(Image image, Place p, Colour colour)                   \
    {                                                                                              \
        clave_check_colour(get_image_channel_order(image), as_int4(colour));                       \
        if (clave_is_inside(inside, true))                                                         \
            write_image##suffix(image, p, colour);                                                 \
    }

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)
#define CLAVE_READ_WRITE(suffix, Colour, Image, Place, inside)                                     \
    CLAVE_READ(suffix, Colour, read_write Image, Place, inside)                                    \
    CLAVE_WRITE(suffix, Colour, read_write Image, Place, inside)
#else
#define CLAVE_READ_WRITE(suffix, Colour, Image, Place, inside)
#endif

#if __OPENCL_C_VERSION__ >= 120
#define CLAVE_SINCE_1_2(definitions) definitions
#else
#define CLAVE_SINCE_1_2(definitions)
#endif

#define CLAVE_UNSAMPLED(suffix, Colour, Image, Place, inside)                                      \
    CLAVE_SINCE_1_2(CLAVE_READ(suffix, Colour, read_only Image, Place, inside))                    \
    CLAVE_WRITE(suffix, Colour, write_only Image, Place, inside)                                   \
    CLAVE_READ_WRITE(suffix, Colour, Image, Place, inside)
#define CLAVE_IMAGE(suffix, Colour, Image, width, inside)                                          \
    CLAVE_SAMPLED_READ(suffix, Colour, Image, int##width)                                          \
    CLAVE_SAMPLED_READ(suffix, Colour, Image, float##width)                                        \
    CLAVE_UNSAMPLED(suffix, Colour, Image, int##width, inside)

#define CLAVE_WITHIN(coordinate, size) ((uint)(coordinate) < (uint)get_image_##size(image))
#define CLAVE_IN_PLANE (CLAVE_WITHIN(p.x, width) && CLAVE_WITHIN(p.y, height))
#define CLAVE_NEWER_IMAGES(suffix, Colour)                                                         \
    CLAVE_UNSAMPLED(suffix, Colour, image1d_buffer_t, int, CLAVE_WITHIN(p, width))                 \
    CLAVE_IMAGE(suffix, Colour, image1d_t, , CLAVE_WITHIN(p, width))                               \
    CLAVE_IMAGE(suffix, Colour, image1d_array_t, 2,                                                \
                CLAVE_WITHIN(p.x, width) && CLAVE_WITHIN(p.y, array_size))                         \
    CLAVE_IMAGE(suffix, Colour, image2d_array_t, 4, CLAVE_IN_PLANE &&CLAVE_WITHIN(p.z, array_size))
#define CLAVE_IMAGES(suffix, Colour)                                                               \
    CLAVE_IMAGE(suffix, Colour, image2d_t, 2, CLAVE_IN_PLANE)                                      \
    CLAVE_IMAGE(suffix, Colour, image3d_t, 4, CLAVE_IN_PLANE &&CLAVE_WITHIN(p.z, depth))           \
    CLAVE_SINCE_1_2(CLAVE_NEWER_IMAGES(suffix, Colour))

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
CLAVE_IMAGES(f, float4)
CLAVE_IMAGES(i, int4)
CLAVE_IMAGES(ui, uint4)

#define read_imagef clave_readf
#define read_imagei clave_readi
#define read_imageui clave_readui
#define write_imagef clave_writef
#define write_imagei clave_writei
#define write_imageui clave_writeui
