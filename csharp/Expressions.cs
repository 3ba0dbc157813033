// Arrays with operators. Add this file beside Clave.cs.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Clave
{
    /// <summary>
    /// What operators and functions give. Like a LINQ query it holds no values and needs no Dispose.
    /// Each time that it is read or becomes a DeviceArray, all of it runs as one fused formula, on
    /// the values that its arrays have then. Types and broadcasting are those of formulas.
    /// </summary>
    public sealed class ArrayExpression
    {
        /// <summary>A DeviceArray, long or double; or else null, and the next two are set.</summary>
        internal readonly object Input;

        /// <summary>A formula in which {0}, {1} ... stand for the operands.</summary>
        internal readonly string Pattern;
        internal readonly ArrayExpression[] Operands = { };

        /// <summary>Such as a type or None, which a formula cannot give a name.</summary>
        internal readonly bool IsLiteral;

        ArrayExpression(object input) { Input = input; }

        ArrayExpression(string pattern, ArrayExpression[] operands, bool isLiteral = false)
        {
            Pattern = pattern;
            Operands = operands;
            IsLiteral = isLiteral;
        }

        /// <summary>
        /// Any expression of the formula language, as in Of($"blur({photo}, {radius})"). A hole takes
        /// an array, an expression, a number, a bool, a string, an ElementType, or null for None.
        /// </summary>
        public static ArrayExpression Of(FormattableString formula) =>
            new ArrayExpression(formula.Format, formula.GetArguments().Select(FromHole).ToArray());

        static ArrayExpression FromHole(object value)
        {
            if (value is ArrayExpression)
                return (ArrayExpression)value;
            if (value is DeviceArray)
                return new ArrayExpression(value);
            if (value is float || value is double || value is decimal)
                return Convert.ToDouble(value);
            if (value is ulong && (ulong)value > long.MaxValue)
                return Literal(((ulong)value).ToString(CultureInfo.InvariantCulture));
            if (value is bool || value is ElementType)
                return Literal(value.ToString().ToLowerInvariant());
            if (value is string || value is char)
                return Literal("r\"" + value.ToString().Replace("\"", "\"\"") + "\"");
            if (value == null)
                return Literal("None");
            if (value.GetType().IsPrimitive && value is IConvertible)
                return Convert.ToInt64(value);
            throw new ClaveException(Status.Argument,
                $"a formula cannot take a {value.GetType().Name}; Context.Upload makes a DeviceArray of numbers");
        }

        static ArrayExpression Literal(string text) =>
            new ArrayExpression(text.Replace("{", "{{").Replace("}", "}}"), new ArrayExpression[0], true);

        /// <summary>In the pattern {0} is the first operand, and {1} all the items, with commas between.</summary>
        internal static ArrayExpression WithList(string pattern, ArrayExpression first, IEnumerable<object> items)
        {
            ArrayExpression[] operands = new[] { first }.Concat(items).Select(FromHole).ToArray();
            string holes = string.Join(", ", Enumerable.Range(1, operands.Length - 1).Select(i => "{" + i + "}"));
            return new ArrayExpression(string.Format(pattern, "{0}", holes), operands);
        }

        /// <summary>Queues the work, and gives a new array, which the caller disposes of.</summary>
        public DeviceArray Compute() => Compute(this)[0];

        /// <summary>Several together, so that what they have in common is computed once.</summary>
        public static DeviceArray[] Compute(params ArrayExpression[] results)
        {
            using (Formula formula = Transcript.ToFormula(results))
                return formula.Run();
        }

        /// <summary>The kernels that would run, for people to read.</summary>
        public string Explain()
        {
            using (Formula formula = Transcript.ToFormula(this))
                return formula.Explain();
        }

        /// <summary>Computes the elements, and gives them row by row. T must be their type.</summary>
        public T[] Read<T>() where T : struct
        {
            using (DeviceArray result = Compute())
                return result.Read<T>();
        }

        /// <summary>Computes a single value, of any real type.</summary>
        public double ToDouble() => ReadOne<double>(ElementType.F64);

        public long ToInt64() => ReadOne<long>(ElementType.I64);

        public bool ToBoolean() => ReadOne<bool>(ElementType.Bool);

        T ReadOne<T>(ElementType type) where T : struct
        {
            T[] values = Functions.Cast(this, type).Read<T>();
            if (values.Length != 1)
                throw new ClaveException(Status.Argument, $"the array has {values.Length} elements, not one");
            return values[0];
        }

        /// <summary>For each of the first axes an integer, an array of integers, or a mask.</summary>
        public ArrayExpression this[params ArrayExpression[] indices] => WithList("{0}[{1}]", this, indices);

        public static implicit operator ArrayExpression(DeviceArray array) => FromHole(array);
        public static implicit operator ArrayExpression(long number) => new ArrayExpression(number);
        public static implicit operator ArrayExpression(double number) => new ArrayExpression(number);
        public static implicit operator DeviceArray(ArrayExpression expression) => expression?.Compute();

        // == and != still compare references, as with null. Functions has Equal and NotEqual.
        public static ArrayExpression operator -(ArrayExpression a) => Of($"-{a}");
        public static ArrayExpression operator ~(ArrayExpression a) => Of($"~{a}");
        public static ArrayExpression operator !(ArrayExpression a) => Of($"not {a}");
        public static ArrayExpression operator +(ArrayExpression a, ArrayExpression b) => Of($"{a} + {b}");
        public static ArrayExpression operator -(ArrayExpression a, ArrayExpression b) => Of($"{a} - {b}");
        public static ArrayExpression operator *(ArrayExpression a, ArrayExpression b) => Of($"{a} * {b}");
        public static ArrayExpression operator /(ArrayExpression a, ArrayExpression b) => Of($"{a} / {b}");
        public static ArrayExpression operator %(ArrayExpression a, ArrayExpression b) => Of($"{a} % {b}");
        public static ArrayExpression operator &(ArrayExpression a, ArrayExpression b) => Of($"{a} & {b}");
        public static ArrayExpression operator |(ArrayExpression a, ArrayExpression b) => Of($"{a} | {b}");
        public static ArrayExpression operator ^(ArrayExpression a, ArrayExpression b) => Of($"xor({a}, {b})");
        public static ArrayExpression operator <(ArrayExpression a, ArrayExpression b) => Of($"{a} < {b}");
        public static ArrayExpression operator <=(ArrayExpression a, ArrayExpression b) => Of($"{a} <= {b}");
        public static ArrayExpression operator >(ArrayExpression a, ArrayExpression b) => Of($"{a} > {b}");
        public static ArrayExpression operator >=(ArrayExpression a, ArrayExpression b) => Of($"{a} >= {b}");
    }

    /// <summary>An integer or a float to the left of an operator, which adapts to the array's type.</summary>
    public struct ArrayNumber
    {
        internal ArrayExpression Value;

        public static implicit operator ArrayNumber(long number) => new ArrayNumber { Value = number };
        public static implicit operator ArrayNumber(double number) => new ArrayNumber { Value = number };
    }

    // C# looks for an operator only in the classes of its operands, so they are all here again.
    public sealed partial class DeviceArray
    {
        static ArrayExpression Lift(DeviceArray array) => array;

        /// <summary>For each of the first axes an integer, an array of integers, or a mask.</summary>
        public ArrayExpression this[params ArrayExpression[] indices] => Lift(this)[indices];

        public static ArrayExpression operator -(DeviceArray a) => -Lift(a);
        public static ArrayExpression operator ~(DeviceArray a) => ~Lift(a);
        public static ArrayExpression operator !(DeviceArray a) => !Lift(a);
        public static ArrayExpression operator +(DeviceArray a, ArrayExpression b) => Lift(a) + b;
        public static ArrayExpression operator -(DeviceArray a, ArrayExpression b) => Lift(a) - b;
        public static ArrayExpression operator *(DeviceArray a, ArrayExpression b) => Lift(a) * b;
        public static ArrayExpression operator /(DeviceArray a, ArrayExpression b) => Lift(a) / b;
        public static ArrayExpression operator %(DeviceArray a, ArrayExpression b) => Lift(a) % b;
        public static ArrayExpression operator &(DeviceArray a, ArrayExpression b) => Lift(a) & b;
        public static ArrayExpression operator |(DeviceArray a, ArrayExpression b) => Lift(a) | b;
        public static ArrayExpression operator ^(DeviceArray a, ArrayExpression b) => Lift(a) ^ b;
        public static ArrayExpression operator <(DeviceArray a, ArrayExpression b) => Lift(a) < b;
        public static ArrayExpression operator <=(DeviceArray a, ArrayExpression b) => Lift(a) <= b;
        public static ArrayExpression operator >(DeviceArray a, ArrayExpression b) => Lift(a) > b;
        public static ArrayExpression operator >=(DeviceArray a, ArrayExpression b) => Lift(a) >= b;
        public static ArrayExpression operator +(ArrayNumber a, DeviceArray b) => a.Value + Lift(b);
        public static ArrayExpression operator -(ArrayNumber a, DeviceArray b) => a.Value - Lift(b);
        public static ArrayExpression operator *(ArrayNumber a, DeviceArray b) => a.Value * Lift(b);
        public static ArrayExpression operator /(ArrayNumber a, DeviceArray b) => a.Value / Lift(b);
        public static ArrayExpression operator %(ArrayNumber a, DeviceArray b) => a.Value % Lift(b);
        public static ArrayExpression operator &(ArrayNumber a, DeviceArray b) => a.Value & Lift(b);
        public static ArrayExpression operator |(ArrayNumber a, DeviceArray b) => a.Value | Lift(b);
        public static ArrayExpression operator ^(ArrayNumber a, DeviceArray b) => a.Value ^ Lift(b);
        public static ArrayExpression operator <(ArrayNumber a, DeviceArray b) => a.Value < Lift(b);
        public static ArrayExpression operator <=(ArrayNumber a, DeviceArray b) => a.Value <= Lift(b);
        public static ArrayExpression operator >(ArrayNumber a, DeviceArray b) => a.Value > Lift(b);
        public static ArrayExpression operator >=(ArrayNumber a, DeviceArray b) => a.Value >= Lift(b);
    }

    /// <summary>
    /// Writes expressions as a formula with a statement for each. Numbers become inputs, so that the
    /// text, and with it the cached plan, is the same for any values.
    /// </summary>
    sealed class Transcript
    {
        readonly StringBuilder text = new StringBuilder();
        readonly Dictionary<ArrayExpression, string> names = new Dictionary<ArrayExpression, string>();
        readonly Dictionary<DeviceArray, string> arrays = new Dictionary<DeviceArray, string>();
        readonly Dictionary<string, object> numbers = new Dictionary<string, object>();

        public static Formula ToFormula(params ArrayExpression[] results)
        {
            var transcript = new Transcript();
            string last = string.Join(", ", results.Select(transcript.Add));
            transcript.text.Append(last);
            return transcript.Bind();
        }

        /// <summary>Without recursion, since a loop can make a chain of any length.</summary>
        string Add(ArrayExpression result)
        {
            if (result == null)
                throw new ArgumentNullException(nameof(result));
            var waiting = new Stack<ArrayExpression>(new[] { result });
            while (waiting.Count > 0)
            {
                ArrayExpression next = waiting.Peek();
                ArrayExpression unnamed = next.Operands.FirstOrDefault(operand => !names.ContainsKey(operand));
                if (unnamed != null)
                    waiting.Push(unnamed);
                else if (!names.ContainsKey(waiting.Pop()))
                    names[next] = Write(next);
            }
            return names[result];
        }

        string Write(ArrayExpression expression)
        {
            string name = "v" + names.Count;
            var array = expression.Input as DeviceArray;
            if (array != null)
                return arrays.ContainsKey(array) ? arrays[array] : arrays[array] = name;
            if (expression.Input != null)
            {
                numbers[name] = expression.Input;
                return name;
            }
            object[] operands = expression.Operands.Select(operand => (object)names[operand]).ToArray();
            string value = string.Format(expression.Pattern, operands);
            if (expression.IsLiteral)
                return value;
            text.Append(name).Append(" = ").Append(value).Append('\n');
            return name;
        }

        Formula Bind()
        {
            if (arrays.Count == 0)
                throw new ClaveException(Status.Argument,
                    "the expression has no array to say which context it runs in; use a Formula");
            var formula = new Formula(arrays.Keys.First(), text.ToString());
            try
            {
                foreach (var array in arrays)
                    formula.Set(array.Value, array.Key);
                foreach (var number in numbers)
                {
                    if (number.Value is long)
                        formula.Set(number.Key, (long)number.Value);
                    else
                        formula.Set(number.Key, (double)number.Value);
                }
                return formula;
            }
            catch
            {
                formula.Dispose();
                throw;
            }
        }
    }
}
