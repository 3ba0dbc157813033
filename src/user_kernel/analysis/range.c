#include "user_kernel/analysis/range.h"

#include "core/error.h"
#include "core/integer.h"

/* What the indices say of each dimension. Starts as {dimensions}. */
typedef struct Evidence {
    size_t dimensions;
    int64_t sizes[3];
    bool is_known[3], has_conflict;
} Evidence;

static bool is_complete(const Index *index, size_t dimensions)
{
    for (size_t d = 0; d < 3; d++) {
        if ((index->axes[d] != UNFOLLOWED) != (d < dimensions))
            return false;
    }
    return true;
}

static int64_t highest_axis(const Index *index)
{
    return greater(index->axes[0], greater(index->axes[1], index->axes[2]));
}

/* The rank under which the index reads the array, which may drop last axes of 1; or 0 if it treats
 * the array as some other shape, as with a matrix that is given flat. */
static int64_t indexed_rank(const Subject *subject, const Index *index, size_t dimensions)
{
    int64_t rank = subject->items.rank, wanted = highest_axis(index) + 1;
    if (subject->is_image)
        return wanted <= rank ? rank : 0;
    if (index->has_rows && !is_complete(index, dimensions))
        wanted = greater(wanted, 2);
    while (rank > wanted && subject->items.lengths[rank - 1] == 1)
        rank--;
    return rank == wanted ? rank : 0;
}

static void weigh(Evidence *evidence, const Subject *subject, const Index *index)
{
    int64_t rank = indexed_rank(subject, index, evidence->dimensions);
    for (size_t d = 0; d < evidence->dimensions && rank; d++) {
        if (index->axes[d] == UNFOLLOWED)
            continue;
        int64_t size = subject->items.lengths[rank - 1 - index->axes[d]];
        evidence->has_conflict |= evidence->is_known[d] && evidence->sizes[d] != size;
        evidence->is_known[d] = true;
        evidence->sizes[d] = size;
    }
}

static bool follow_indices(const Subject *subjects, size_t count, bool only_results, Span *out)
{
    Evidence evidence = {out->dimensions};
    for (const Subject *subject = subjects; subject < subjects + count; subject++) {
        for (size_t i = 0; i < subject->use->index_count; i++) {
            const Index *index = &subject->use->indices[i];
            if (!only_results || (index->is_written && is_complete(index, out->dimensions)))
                weigh(&evidence, subject, index);
        }
    }
    for (size_t d = 0; d < out->dimensions; d++) {
        if (!evidence.is_known[d] || evidence.has_conflict)
            return false;
        out->sizes[d] = evidence.sizes[d];
    }
    return true;
}

static Span span_of_pixels(const Shape *items)
{
    Span span = {(size_t)items->rank, {1, 1, 1}};
    for (int64_t axis = 0; axis < items->rank; axis++)
        span.sizes[axis] = items->lengths[items->rank - 1 - axis];
    return span;
}

/* Coordinates run across and then down, so an image tells even where the indices do not. */
static bool follow_images(const Subject *subjects, size_t count, Span *out)
{
    const Subject *chosen = NULL;
    for (const Subject *subject = subjects; subject < subjects + count; subject++) {
        if (subject->is_image && subject->items.rank == (int64_t)out->dimensions &&
            (!chosen || subject->is_written > chosen->is_written))
            chosen = subject;
    }
    if (chosen)
        *out = span_of_pixels(&chosen->items);
    return chosen != NULL;
}

/* That of the first array, unless the first that is indexed by the id itself is longer: the very
 * first may be a total, or the weights of a filter. */
static int64_t flat_length(const Subject *subjects, size_t count)
{
    int64_t first = shape_size(&subjects->items);
    for (const Subject *subject = subjects; subject < subjects + count; subject++) {
        for (size_t i = 0; i < subject->use->index_count && !subject->is_image; i++) {
            if (subject->use->indices[i].axes[0] == 0)
                return greater(first, shape_size(&subject->items));
        }
    }
    return first;
}

clave_status range_implied(const KernelUse *use, const Subject *subjects, size_t count, Span *out)
{
    if (use->has_open_dimension && !use->asks_dimensions)
        return FAIL(CLAVE_ERROR_ARGUMENT, "does not say plainly how many dimensions it has");
    *out = (Span){use->dimensions ? use->dimensions : 1, {1, 1, 1}};
    if (use->dimensions == 0 && subjects->is_image) {
        *out = span_of_pixels(&subjects->items);
        return CLAVE_OK;
    }
    if ((out->dimensions > 1 || subjects->is_image) &&
        (follow_indices(subjects, count, true, out) ||
         follow_indices(subjects, count, false, out) || follow_images(subjects, count, out)))
        return CLAVE_OK;
    if (out->dimensions > 1)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "works in %zu dimensions, and the shapes of its arrays do not tell how many "
                    "work-items each has",
                    out->dimensions);
    out->sizes[0] = flat_length(subjects, count);
    return CLAVE_OK;
}

bool range_gives_shape(const ParameterUse *use, const Span *range, Shape *out)
{
    int64_t rank = (int64_t)range->dimensions;
    for (const Index *index = use->indices; index < use->indices + use->index_count; index++) {
        if (!index->is_written || !is_complete(index, range->dimensions) ||
            highest_axis(index) >= rank)
            continue;
        *out = (Shape){rank};
        for (size_t d = 0; d < range->dimensions; d++)
            out->lengths[rank - 1 - index->axes[d]] = range->sizes[d];
        return true;
    }
    return false;
}
