/* Updates in place, by buffer donation. Where a result is an intermediate with a few parts
 * assigned, and nothing will read that intermediate again, the result takes over its storage. After
 * all else has run, a patch for each assignment writes just its part. */
#ifndef CLAVE_COMPILER_FUSION_PATCHES_H
#define CLAVE_COMPILER_FUSION_PATCHES_H

#include "compiler/ir/plan.h"

typedef struct Patch {
    const Update *update;
    const Node *donor; /* the intermediate */
    size_t result;
} Patch;

typedef struct Patches {
    LIST(Patch) list; /* in the order of their writing */
    bool *is_patched; /* for each result */
    LIST(Result)
    needs; /* all that the plan computes: for the patches, and then the other results */
    size_t patch_needs;
} Patches;

Patches patches_find(const Plan *plan, const Request *request, const Result *results);

/* Whether the node is an input whose storage a new result may take over. */
bool input_can_be_donated(const Plan *plan, const Request *request, const Node *node);

#endif
