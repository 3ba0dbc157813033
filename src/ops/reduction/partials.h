/* How reductions are put together from those of pieces. */
#ifndef CLAVE_OPS_REDUCTION_PARTIALS_H
#define CLAVE_OPS_REDUCTION_PARTIALS_H

#include "formula/pieces/partition.h"

extern const Combination reducing_again, merging_deviations, merging_least, merging_greatest;

#endif
