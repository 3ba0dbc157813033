/* Making complex numbers and taking them apart. */
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/arithmetic.h"
#include "ops/complex/forms.h"
#include "ops/groups.h"

static Value build_part(const Call *call)
{
    Node *z = value_node(call->builder, &call->arguments[0]);
    return value_of(complex_part(call->builder, z, call->function->detail ? IMAGINARY : REAL));
}

static Value build_conjugate(const Call *call)
{
    return value_of(
        complex_conjugate(call->builder, value_node(call->builder, &call->arguments[0])));
}

static Value build_complex(const Call *call)
{
    Builder *builder = call->builder;
    Node *real = value_node(builder, &call->arguments[0]);
    if (!value_is_given(&call->arguments[1]))
        return call_decompose(call, "complex(real.real, real.imag)", NULL);
    return value_of(builder_complex(builder, real, value_node(builder, &call->arguments[1])));
}

static const Function functions[] = {
    {"complex", "real, imag=0", "The complex number with these parts.", "complex(1, [2, -3])",
     "1.0+2.0j 1.0-3.0j", build_complex},
    {"real", "z", "The real part, which is also z.real.", "real(3 + 4j)", "3.0", build_part},
    {"imag", "z", "The imaginary part, which is also z.imag.", "imag(3 + 4j)", "4.0", build_part,
     "imag"},
    {"conj", "z", "The same with the imaginary part negated.", "conj(3 + 4j)", "3.0-4.0j",
     build_conjugate, NULL, "conjugate"},
    {"angle", "z, deg=false", "The angle from the positive reals, from -pi to pi.",
     "angle(2j, true)", "90.0",
     DECOMPOSED("turn = atan2(z.imag, z.real); if deg { turn = degrees(turn) }; turn")},
    {"vdot", "a, b", "The sum of conj(a) * b over all the elements.", "vdot([1j, 2], [1j, 1])",
     "3.0+0.0j", DECOMPOSED("dot(conj(ravel(a)), ravel(b))")},
};

#define GROUP "Complex numbers"

const FunctionGroup complex_functions = {GROUP, functions, COUNT_OF(functions),
                                         complex_maths_forms};
const FunctionGroup complex_array_functions = {GROUP, .complex_forms = complex_array_forms};
