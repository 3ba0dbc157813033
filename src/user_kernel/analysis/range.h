/* The range that a kernel's arrays imply, by how it indexes them. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_RANGE_H
#define CLAVE_USER_KERNEL_ANALYSIS_RANGE_H

#include "user_kernel/analysis/tiling.h"
#include "user_kernel/analysis/use.h"

/* An array that a kernel is given. */
typedef struct Subject {
    const ParameterUse *use;
    Shape items; /* in what the pointer points to, or in pixels */
    bool is_image, is_written;
} Subject;

/* There is at least one subject, in the order of the parameters. Fails rather than guess, with a
 * message that follows the kernel's name. */
clave_status range_implied(const KernelUse *use, const Subject *subjects, size_t count, Span *out);

/* The shape of an array that has an item for each work-item, with its axes in the order in which
 * the kernel indexes them. False if that is not plain. */
bool range_gives_shape(const ParameterUse *use, const Span *range, Shape *out);

#endif
