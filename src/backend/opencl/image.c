#include "backend/opencl/image.h"

#include "backend/opencl/fork.h"
#include "backend/opencl/state.h"
#include "core/error.h"

#include <string.h>

/* ---- Images ---------------------------------------------------------------------------------- */

const ImageKind *image_kind_named(const char *name)
{
    static const ImageKind kinds[] = {{"image1d_t", 1},
                                      {"image2d_t", 2},
                                      {"image3d_t", 3},
                                      {"image1d_array_t", 2, true},
                                      {"image2d_array_t", 3, true}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(name, kinds[i].name) == 0)
            return &kinds[i];
    }
    return NULL;
}

static cl_mem_object_type type_of(const ImageKind *kind)
{
    if (kind->is_array)
        return kind->axes == 2 ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return kind->axes == 1   ? CL_MEM_OBJECT_IMAGE1D
           : kind->axes == 2 ? CL_MEM_OBJECT_IMAGE2D
                             : CL_MEM_OBJECT_IMAGE3D;
}

clave_status image_create(Executor *executor, const ImageKind *kind, clave_type type,
                          size_t channels, DeviceImage *image)
{
    static const cl_channel_type channel_types[CLAVE_C128 + 1] = {
        [CLAVE_BOOL] = CL_UNSIGNED_INT8, [CLAVE_I8] = CL_SIGNED_INT8,
        [CLAVE_I16] = CL_SIGNED_INT16,   [CLAVE_I32] = CL_SIGNED_INT32,
        [CLAVE_U8] = CL_UNSIGNED_INT8,   [CLAVE_U16] = CL_UNSIGNED_INT16,
        [CLAVE_U32] = CL_UNSIGNED_INT32, [CLAVE_F16] = CL_HALF_FLOAT,
        [CLAVE_F32] = CL_FLOAT,          [CLAVE_UNORM8] = CL_UNORM_INT8,
        [CLAVE_UNORM16] = CL_UNORM_INT16};
    if (!channel_types[type])
        return FAIL(CLAVE_ERROR_ARGUMENT, "an image cannot hold %s; convert it to 32 bits or fewer",
                    clave_type_name(type));
    cl_image_format format = {channels == 1   ? CL_R
                              : channels == 2 ? CL_RG
                                              : CL_RGBA,
                              channel_types[type]};
    bool is_array = kind->is_array;
    size_t dimensions = kind->axes - is_array;
    cl_image_desc description = {
        type_of(kind), image->sizes[0], dimensions > 1 ? image->sizes[1] : 0,
        dimensions > 2 ? image->sizes[2] : 0, is_array ? image->sizes[dimensions] : 0};
    cl_int status;
    image->memory = driver_of(executor)->clCreateImage(
        opencl_of(executor)->context, CL_MEM_READ_WRITE, &format, &description, NULL, &status);
    return opencl_check(status, "make an image");
}

void image_release(const Executor *executor, DeviceImage *image)
{
    if (image->memory && fork_check() == CLAVE_OK)
        driver_of(executor)->clReleaseMemObject(image->memory);
    image->memory = NULL;
}

static const size_t origin[3];

clave_status image_fill(Executor *executor, const DeviceImage *image, const Buffer *buffer,
                        size_t offset)
{
    TRY(queues_join(executor));
    return opencl_check(driver_of(executor)->clEnqueueCopyBufferToImage(
                            opencl_of(executor)->commands, buffer->memory, image->memory, offset,
                            origin, image->sizes, 0, NULL, NULL),
                        "copy to an image");
}

clave_status image_empty(Executor *executor, const DeviceImage *image, const Buffer *buffer,
                         size_t offset)
{
    TRY(queues_join(executor));
    return opencl_check(driver_of(executor)->clEnqueueCopyImageToBuffer(
                            opencl_of(executor)->commands, image->memory, buffer->memory, origin,
                            image->sizes, offset, 0, NULL, NULL),
                        "copy from an image");
}

/* ---- Samplers -------------------------------------------------------------------------------- */

enum { FILTER, ADDRESSING, COORDINATES, CHOICE_COUNT };

static bool choose_word(const char *word, size_t length, cl_uint choices[CHOICE_COUNT])
{
    static const struct {
        const char *word;
        size_t choice;
        cl_uint value;
    } words[] = {{"nearest", FILTER, CL_FILTER_NEAREST},
                 {"linear", FILTER, CL_FILTER_LINEAR},
                 {"clamp_to_edge", ADDRESSING, CL_ADDRESS_CLAMP_TO_EDGE},
                 {"clamp", ADDRESSING, CL_ADDRESS_CLAMP},
                 {"repeat", ADDRESSING, CL_ADDRESS_REPEAT},
                 {"mirrored_repeat", ADDRESSING, CL_ADDRESS_MIRRORED_REPEAT},
                 {"none", ADDRESSING, CL_ADDRESS_NONE},
                 {"unnormalized", COORDINATES, CL_FALSE},
                 {"normalized", COORDINATES, CL_TRUE}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strncmp(word, words[i].word, length) == 0 && words[i].word[length] == '\0') {
            choices[words[i].choice] = words[i].value;
            return true;
        }
    }
    return false;
}

clave_status sampler_create(const Executor *executor, const char *words, Sampler **out)
{
    cl_uint choices[CHOICE_COUNT] = {CL_FILTER_NEAREST, CL_ADDRESS_CLAMP_TO_EDGE, CL_FALSE};
    while (*(words += strspn(words, " ,|"))) {
        size_t length = strcspn(words, " ,|");
        if (!choose_word(words, length, choices))
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "'%.*s' is no word for a sampler; they are nearest or linear; "
                        "clamp_to_edge, clamp, repeat, mirrored_repeat or none; and unnormalized "
                        "or normalized",
                        (int)length, words);
        words += length;
    }
    if (!choices[COORDINATES] && (choices[ADDRESSING] == CL_ADDRESS_REPEAT ||
                                  choices[ADDRESSING] == CL_ADDRESS_MIRRORED_REPEAT))
        return FAIL(CLAVE_ERROR_ARGUMENT, "a sampler that repeats must also be normalized");
    cl_int status;
    *out = (Sampler *)driver_of(executor)->clCreateSampler(
        opencl_of(executor)->context, choices[COORDINATES], choices[ADDRESSING], choices[FILTER],
        &status);
    return opencl_check(status, "make a sampler");
}

void sampler_release(Executor *executor, Sampler *sampler)
{
    if (!sampler || fork_check() != CLAVE_OK)
        return;
    executor_finish(executor);
    driver_of(executor)->clReleaseSampler((cl_sampler)sampler);
}
