/* Whether an argument suits its parameter. Messages leave it to the caller to name the parameter.
 */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_MATCHING_H
#define CLAVE_USER_KERNEL_ANALYSIS_MATCHING_H

#include "compiler/ir/number.h"
#include "compiler/ir/shape.h"
#include "user_kernel/analysis/signature.h"

typedef enum Offer { OFFER_ARRAY, OFFER_VALUE, OFFER_LOCAL, OFFER_SAMPLER, OFFER_NULL } Offer;

/* The address space. The calls below take it as checked. */
clave_status match_offer(const Parameter *parameter, Offer offer);

enum { MOST_VALUE_BYTES = 16 * sizeof(double) };

/* Converts `count` elements of `type` to the parameter's scalar or vector. */
clave_status match_numbers(const Parameter *parameter, clave_type type, size_t count,
                           const void *elements, unsigned char value[MOST_VALUE_BYTES]);

/* `items` is the array's shape, counted in what the pointer points to. */
clave_status match_pointer(const Parameter *parameter, const Layout *layout, Shape *items);

#endif
