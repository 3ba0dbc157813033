/* The forms that functions take for complex arguments. Each list ends with no name. */
#ifndef CLAVE_OPS_COMPLEX_FORMS_H
#define CLAVE_OPS_COMPLEX_FORMS_H

#include "compiler/frontend/complex_call.h"
#include "compiler/frontend/decomposition.h"

extern const ComplexForm complex_maths_forms[], complex_array_forms[];

#endif
