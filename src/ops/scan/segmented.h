/* Scans that start again at each segment of the last axis. */
#ifndef CLAVE_OPS_SCAN_SEGMENTED_H
#define CLAVE_OPS_SCAN_SEGMENTED_H

#include "compiler/ir/builder/builder.h"

/* Each element's place, from 0, in its run of equal labels. */
Node *segmented_places(Builder *builder, Node *labels);

/* By an associative operation. */
Node *segmented_scan(Builder *builder, const Operation *operation, Node *values, Node *places);

/* The last result of each segment from `starts` to `ends`, or `empty` where those are equal. */
Node *segmented_totals(Builder *builder, const Operation *operation, Node *values, Node *places,
                       Node *starts, Node *ends, Node *empty);

#endif
