/* Heat spreads round a ring. Every device has a segment of it and runs the same kernel, and after
 * each step neighbours swap the cells at their ends. */
#include "check.h"

#include <clave/kernel.h>

enum { MAX_DEVICES = 8, CELLS = 840, STEPS = 50 };

/* Cell 0 and the last are the neighbours'. */
static const char source[] =
    "kernel void diffuse(global const float *now, global float *next)\n"
    "{\n"
    "    size_t i = get_global_id(0) + 1;\n"
    "    next[i] = 0.25f * now[i - 1] + 0.5f * now[i] + 0.25f * now[i + 1];\n"
    "}\n";

typedef struct Segment {
    clave_kernel *kernel;
    clave_array *cells[2]; /* now and next, by turns */
} Segment;

static clave_array *view_of(clave_array *cells, int64_t first, int64_t count)
{
    clave_array *view;
    check(clave_array_view(cells, 1, &count, NULL, first * (int64_t)sizeof(float), &view));
    return view;
}

static void send_cell(clave_array *from, int64_t place, clave_array *to, int64_t to_place)
{
    clave_array *cell = view_of(from, place, 1), *halo = view_of(to, to_place, 1);
    check(clave_array_copy_into(cell, halo));
    clave_array_release(cell);
    clave_array_release(halo);
}

static void take_step(Segment *segments, size_t count, int64_t length, int now)
{
    for (size_t i = 0; i < count; i++) {
        clave_array *own = segments[i].cells[now], *next = segments[(i + 1) % count].cells[now];
        send_cell(own, length, next, 0);
        send_cell(next, 1, own, length + 1);
    }
    /* A launch does not wait, so the devices work at the same time. */
    for (Segment *segment = segments; segment < segments + count; segment++) {
        check(clave_kernel_set_array(segment->kernel, "now", segment->cells[now]));
        check(clave_kernel_set_array(segment->kernel, "next", segment->cells[!now]));
        check(clave_kernel_launch(segment->kernel, NULL));
    }
}

int main(void)
{
    clave_context *contexts[MAX_DEVICES];
    Segment segments[MAX_DEVICES];
    size_t count;
    check(clave_context_create_each("all", NULL, MAX_DEVICES, contexts, &count));

    int64_t length = CELLS / (int64_t)count, with_halos = length + 2;
    float ring[CELLS + 2] = {[1] = 100};
    for (size_t i = 0; i < count; i++) {
        printf("%s\n", clave_context_device_name(contexts[i]));
        check(clave_kernel_create(contexts[i], source, NULL, &segments[i].kernel));
        check(clave_kernel_set_range(segments[i].kernel, 1, &length));
        for (int turn = 0; turn < 2; turn++)
            check(clave_array_create(contexts[i], CLAVE_F32, 1, &with_halos,
                                     ring + (int64_t)i * length, &segments[i].cells[turn]));
    }

    for (int step = 0; step < STEPS; step++)
        take_step(segments, count, length, step % 2);

    for (size_t i = 0; i < count; i++) {
        clave_array *own = view_of(segments[i].cells[STEPS % 2], 1, length);
        check(clave_array_read(own, ring + (int64_t)i * length, (size_t)length * sizeof(float)));
        clave_array_release(own);
        clave_array_release(segments[i].cells[0]);
        clave_array_release(segments[i].cells[1]);
        clave_kernel_release(segments[i].kernel);
        clave_context_release(contexts[i]);
    }
    printf("%.4f %.4f %.4f\n", ring[CELLS - 3], ring[0], ring[3]);
}
