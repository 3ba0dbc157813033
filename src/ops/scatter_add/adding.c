/* The function that is a scatter-add and no more. */
#include "compiler/frontend/subscript.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/scatter_add/scatter_add.h"
#include "ops/several.h"

static Value build_add_at(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *a = value_array(builder, &given[0]), *values = value_node(builder, &given[2]);
    size_t count;
    const Value *indices = several_items(&given[1], &count);
    Selection selection = subscript_select(builder, a, indices, count);
    if (a->type == CLAVE_BOOL || (type_is_float(values->type) && !type_is_float(a->type)))
        VALUE_FAIL(builder, &given[0],
                   "an array of %s cannot hold these sums; cast it, as in %s(a)",
                   type_info[a->type].name, type_is_float(values->type) ? "f64" : "i64");
    values = builder_convert(builder, values, type_info[a->type].computes_as);
    values = selection_fit(builder, &selection,
                           builder_cast(builder, values, type_of_total(values->type)));
    if (shape_size(&selection.shape) == 0)
        return value_of(a);
    Node *totals = scatter_add_totals(builder, builder_flatten(builder, values),
                                      selection_slots(builder, &selection), shape_size(&a->shape));
    Node *added = builder_binary(builder, &operation_add, builder_flatten(builder, a),
                                 builder_cast(builder, totals, type_info[a->type].computes_as));
    return value_of(builder_reshape(builder, builder_cast(builder, added, a->type), &a->shape));
}

static const Function functions[] = {
    {"add_at", "a, indices, v",
     "a with v added at a[indices], once for each time that an index occurs.",
     "add_at([10, 20, 30], [0, 2, 0], 1)", "12 20 31", build_add_at},
};

const FunctionGroup adding_functions = {"Order, search", functions, COUNT_OF(functions)};
