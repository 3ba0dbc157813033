// The commonest functions of formulas, for `using static Clave.Functions`. ArrayExpression.Of reaches
// all the others. Add this file beside Expressions.cs.
using System.Linq;
using static Clave.ArrayExpression;

namespace Clave
{
    /// <summary>Each is the function of formulas that has its name in lower case.</summary>
    public static class Functions
    {
        public static ArrayExpression Abs(ArrayExpression a) => Of($"abs({a})");
        public static ArrayExpression Sign(ArrayExpression a) => Of($"sign({a})");
        public static ArrayExpression Sqrt(ArrayExpression a) => Of($"sqrt({a})");
        public static ArrayExpression Exp(ArrayExpression a) => Of($"exp({a})");
        public static ArrayExpression Log(ArrayExpression a) => Of($"log({a})");
        public static ArrayExpression Log2(ArrayExpression a) => Of($"log2({a})");
        public static ArrayExpression Log10(ArrayExpression a) => Of($"log10({a})");
        public static ArrayExpression Sin(ArrayExpression a) => Of($"sin({a})");
        public static ArrayExpression Cos(ArrayExpression a) => Of($"cos({a})");
        public static ArrayExpression Tan(ArrayExpression a) => Of($"tan({a})");
        public static ArrayExpression Asin(ArrayExpression a) => Of($"asin({a})");
        public static ArrayExpression Acos(ArrayExpression a) => Of($"acos({a})");
        public static ArrayExpression Atan(ArrayExpression a) => Of($"atan({a})");
        public static ArrayExpression Tanh(ArrayExpression a) => Of($"tanh({a})");
        public static ArrayExpression Floor(ArrayExpression a) => Of($"floor({a})");
        public static ArrayExpression Ceil(ArrayExpression a) => Of($"ceil({a})");
        public static ArrayExpression IsNaN(ArrayExpression a) => Of($"isnan({a})");
        public static ArrayExpression IsFinite(ArrayExpression a) => Of($"isfinite({a})");
        public static ArrayExpression Round(ArrayExpression a, int decimals = 0) => Of($"round({a}, {decimals})");

        public static ArrayExpression Atan2(ArrayExpression a, ArrayExpression b) => Of($"atan2({a}, {b})");
        public static ArrayExpression Hypot(ArrayExpression a, ArrayExpression b) => Of($"hypot({a}, {b})");
        public static ArrayExpression Minimum(ArrayExpression a, ArrayExpression b) => Of($"minimum({a}, {b})");
        public static ArrayExpression Maximum(ArrayExpression a, ArrayExpression b) => Of($"maximum({a}, {b})");
        public static ArrayExpression MatMul(ArrayExpression a, ArrayExpression b) => Of($"matmul({a}, {b})");
        public static ArrayExpression Pow(ArrayExpression a, ArrayExpression b) => Of($"{a} ** {b}");
        public static ArrayExpression FloorDivide(ArrayExpression a, ArrayExpression b) => Of($"{a} // {b}");
        public static ArrayExpression Equal(ArrayExpression a, ArrayExpression b) => Of($"{a} == {b}");
        public static ArrayExpression NotEqual(ArrayExpression a, ArrayExpression b) => Of($"{a} != {b}");

        public static ArrayExpression Where(ArrayExpression condition, ArrayExpression a, ArrayExpression b) =>
            Of($"where({condition}, {a}, {b})");

        public static ArrayExpression Clip(ArrayExpression a, ArrayExpression low, ArrayExpression high) =>
            Of($"clip({a}, {low}, {high})");

        public static ArrayExpression Cast(ArrayExpression a, ElementType type) => Of($"{type}({a})");

        public static ArrayExpression Sum(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"sum({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Prod(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"prod({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Min(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"min({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Max(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"max({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Mean(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"mean({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Median(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"median({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression ArgMin(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"argmin({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression ArgMax(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"argmax({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Any(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"any({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression All(ArrayExpression a, int? axis = null, bool keepDims = false) =>
            Of($"all({a}, axis={axis}, keepdims={keepDims})");

        public static ArrayExpression Std(ArrayExpression a, int? axis = null, bool keepDims = false, int ddof = 0) =>
            Of($"std({a}, axis={axis}, keepdims={keepDims}, ddof={ddof})");

        public static ArrayExpression Var(ArrayExpression a, int? axis = null, bool keepDims = false, int ddof = 0) =>
            Of($"var({a}, axis={axis}, keepdims={keepDims}, ddof={ddof})");

        public static ArrayExpression CumSum(ArrayExpression a, int? axis = null) => Of($"cumsum({a}, axis={axis})");
        public static ArrayExpression Sort(ArrayExpression a, int axis = -1) => Of($"sort({a}, axis={axis})");
        public static ArrayExpression ArgSort(ArrayExpression a, int axis = -1) => Of($"argsort({a}, axis={axis})");
        public static ArrayExpression Transpose(ArrayExpression a) => Of($"transpose({a})");

        public static ArrayExpression Reshape(ArrayExpression a, params long[] shape) =>
            WithList("reshape({0}, [{1}])", a, shape.Cast<object>());
    }
}
