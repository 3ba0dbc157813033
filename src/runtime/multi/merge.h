/* Finding the elements that have given ranks in the merge of sorted runs. Of equal keys, those of
 * an earlier run come first. */
#ifndef CLAVE_RUNTIME_MULTI_MERGE_H
#define CLAVE_RUNTIME_MULTI_MERGE_H

#include "runtime/multi/hosted.h"

/* Every `step`th key of each run, which makes sorted runs again. */
struct Samples {
    Hosted keys;
    int64_t step;
    int64_t starts[]; /* of each run's, and then the end */
};

/* Places in one run. */
typedef struct Stretch {
    int64_t low, high;
} Stretch;

/* For each run, a stretch that holds all that it has of the ranks from `first` up to `end`. Without
 * samples that is the whole run. */
clave_status merge_bracket(const Hosted *keys, const Runs *runs, int64_t first, int64_t end,
                           Stretch *out);

/* The elements of `values` with the ranks from `first` on, as many as `to` holds, run by run. It
 * reads only within their bracket. */
clave_status merge_collect(const Hosted *to, const Hosted *values, const Hosted *keys,
                           const Runs *runs, int64_t first);

#endif
