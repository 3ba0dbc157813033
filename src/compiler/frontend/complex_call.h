/* Calls with complex arguments. A function that only moves, chooses, adds or multiplies its
 * arguments needs nothing, since the builder does those. Any other has a form for them, or refuses
 * them. */
#ifndef CLAVE_COMPILER_FRONTEND_COMPLEX_CALL_H
#define CLAVE_COMPILER_FRONTEND_COMPLEX_CALL_H

#include "compiler/frontend/function.h"

/* What takes the place of the `build` and the `detail` of the function with this name. */
struct ComplexForm {
    const char *name;
    Value (*build)(const Call *call);
    const void *detail;
};

/* For a function that works on the real and the imaginary parts apart. Its detail names the
 * parameters that have such parts, with a space after each. */
Value build_by_parts(const Call *call);
#define BY_PARTS(parameters) build_by_parts, parameters " "

/* Whether it is complex, or a complex type, or a sequence that holds either. */
bool value_has_complex(Builder *builder, const Value *value);
/* Of such a value, or of any other. */
Value value_part(Builder *builder, const Value *value, size_t part);

/* Returns false if the call has no complex argument, or its function no form. */
bool complex_call(const Call *call, Value *result);

#endif
