"""Random formulas, each statement with the value that NumPy gives it.

Only operations that must give NumPy's bits are used, so any difference is a fault.
"""

import numpy as np

from reference import PLAIN_TYPES, as_float, cast, common_type, promoted, sample

LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33]
LONG_LENGTHS = [63, 64, 65, 255, 257, 1023, 1025]
MOST_ELEMENTS = 60_000

ARITHMETIC = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.remainder,
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "<<": np.left_shift,
    ">>": np.right_shift,
}
COMPARISONS = {"<": np.less, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal}


class FormulaMaker:
    def __init__(self, seed, statements=8):
        self.random = np.random.default_rng(seed)
        self.inputs, self.values, self.statements = {}, {}, []
        self.last = self.new_input(self.new_shape())
        steps = self.steps()
        while len(self.statements) < statements:
            try:
                with np.errstate(all="ignore"):
                    text, value = self.pick(steps)(self.last, self.values[self.last])
            except (TypeError, ValueError, IndexError, OverflowError):
                continue  # NumPy refuses it too
            if np.size(value) <= MOST_ELEMENTS and np.ndim(value) <= 6:
                self.last = f"v{len(self.statements)}"
                self.values[self.last] = np.asarray(value)
                self.statements.append(f"{self.last} = {text}")
        self.results = [self.last, *(self.pick(list(self.values)) for _ in range(2))]
        self.text = "\n".join([*self.statements, ", ".join(self.results)])

    def steps(self):
        steps = [self.arithmetic] * 3 + [self.subscript, self.reduce] * 2
        steps += [self.compare, self.choose, self.unary, self.convert, self.transpose]
        steps += [self.reshape, self.roll, self.pad, self.join, self.gather]
        return steps

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def between(self, low, high):
        return int(self.random.integers(low, high + 1))

    def new_shape(self):
        shape = [self.pick(LENGTHS) for _ in range(self.between(1, 3))]
        if self.random.random() < 0.6:
            shape[self.between(0, len(shape) - 1)] = self.pick(LONG_LENGTHS)
        if self.random.random() < 0.04:
            shape[0] = 0
        return tuple(shape) if np.prod(shape) <= MOST_ELEMENTS else self.new_shape()

    def add_input(self, array):
        name = f"a{len(self.inputs)}"
        self.inputs[name] = self.values[name] = array
        return name

    def new_input(self, shape):
        dtype = self.pick([*PLAIN_TYPES.values(), np.float32, np.float32, np.int32])
        order = (
            self.random.permutation(len(shape)) if self.random.random() < 0.3 else range(len(shape))
        )
        stored = sample(self.random, [shape[axis] for axis in order], dtype)
        return self.add_input(stored.transpose(np.argsort(order)))

    def partner(self, x):
        """A literal, an earlier value or a new input, to combine with x."""
        if self.random.random() < 0.2:
            number = self.pick([2, 3, 7, 0.5, -1.25])
            return f"({number})", number
        name = self.pick(list(self.values))
        if self.values[name].shape != x.shape[x.ndim - self.values[name].ndim :]:
            shape = [self.pick([length, length, 1]) for length in x.shape]
            name = self.new_input(shape[self.between(0, x.ndim) // 2 :])
        return name, self.values[name]

    def arithmetic(self, name, x):
        other, y = self.partner(x)
        symbol = self.pick([*ARITHMETIC, "+", "-", "*", "/", "/"])
        if symbol == "/":
            dtype = common_type(x, y)
            dtype = dtype if dtype.kind == "f" else np.float64
            return f"{name} / {other}", x.astype(dtype) / np.asarray(y).astype(dtype)
        return f"{name} {symbol} {other}", ARITHMETIC[symbol](*promoted(x, y))

    def compare(self, name, x):
        (other, y), symbol = self.partner(x), self.pick(list(COMPARISONS))
        has_float = "f" in (x.dtype.kind, np.asarray(y).dtype.kind)
        return f"{name} {symbol} {other}", COMPARISONS[symbol](
            *promoted(x, y) if has_float else (x, y)
        )

    def choose(self, name, x):
        (other, y), (test, condition) = self.partner(x), self.partner(x)
        if self.random.random() < 0.5:
            return f"where({test}, {name}, {other})", np.where(condition, *promoted(x, y))
        function = self.pick(["minimum", "maximum"])
        # Adding 0 settles the sign of a zero, which NumPy leaves open.
        return f"{function}({name}, {other}) + 0", getattr(np, function)(*promoted(x, y)) + 0

    def unary(self, name, x):
        text, function = self.pick(
            [
                ("-{}", np.negative),
                ("abs({})", np.abs),
                ("floor({})", np.floor),
                ("sign({})", np.sign),
                ("not {}", np.logical_not),
                ("~{}", np.invert),
                ("isnan({})", np.isnan),
                ("sqrt({})", lambda a: np.sqrt(as_float(a))),
            ]
        )
        return text.format(name), function(x)

    def convert(self, name, x):
        type_name = self.pick(list(PLAIN_TYPES))
        return f"{type_name}({name})", cast(x, PLAIN_TYPES[type_name])

    def index_text(self, length):
        if self.random.random() < 0.2:
            return str(self.between(-length, length - 1))
        ends = [
            self.pick(["", "", self.between(-3, 3), self.between(-length, length)]) for _ in "ab"
        ]
        return f"{ends[0]}:{ends[1]}:{self.pick(['', '', -1, 2, -3])}"

    def subscript(self, name, x):
        parts = [self.pick([":", self.index_text(length)]) for length in x.shape]
        parts.insert(self.between(0, len(parts)), self.pick(["None", "...", "..."]))
        text = f"{name}[{', '.join(parts)}]"
        value = eval(text, {name: x})
        if np.size(value) == 0 and self.random.random() < 0.9:
            raise ValueError("too many would be empty")
        return text, value

    def gather(self, name, x):
        shape = self.pick([(), (5,), (17,), (3, 6)])
        parts = [":"] * x.ndim
        for axis in self.random.integers(x.ndim, size=self.between(1, 2)):
            length = x.shape[axis]
            parts[axis] = self.add_input(np.asarray(self.random.integers(-length, length, shape)))
        text = f"{name}[{', '.join(parts)}]"
        return text, eval(text, dict(self.values))

    def transpose(self, name, x):
        order = self.random.permutation(x.ndim).tolist()
        return f"transpose({name}, {order})", x.transpose(order)

    def reshape(self, name, x):
        shape = self.pick([[-1], [*x.shape[::-1]], [-1, 3], [2, -1], [*x.shape[:-2], -1]])
        return f"reshape({name}, {shape})", x.reshape(shape)

    def roll(self, name, x):
        shift, axis = self.between(-20, 20), self.pick([None, *range(x.ndim)])
        return f"roll({name}, {shift}, axis={axis})", np.roll(x, shift, axis)

    def pad(self, name, x):
        widths = self.random.integers(0, self.pick([2, 6]), (x.ndim, 2)).tolist()
        mode = self.pick(["constant", "edge", "wrap", "reflect", "symmetric"])
        if x.size == 0 and mode != "constant":
            raise ValueError("NumPy's answer depends on its version")
        return f"pad({name}, {widths}, '{mode}')", np.pad(x, widths, mode)

    def join(self, name, x):
        other = self.new_input(x.shape)
        function, axis = self.pick(["concatenate", "stack"]), self.between(-1, x.ndim - 1)
        parts = promoted(x, self.values[other], x)
        return f"{function}([{name}, {other}, {name}], axis={axis})", getattr(np, function)(
            parts, axis
        )

    def reduce(self, name, x):
        functions = ["min", "max", "argmin", "argmax", "any", "all", "count_nonzero"]
        function = self.pick(functions + ["sum", "prod"] * 2 * (x.dtype.kind != "f"))
        axis = self.pick([None, *range(-x.ndim, x.ndim)])
        if x.ndim > 2 and not function.startswith("arg") and self.random.random() < 0.5:
            axis = (0, 2)
        keepdims = self.random.random() < 0.6
        value = getattr(np, function)(x, axis=axis, keepdims=keepdims)
        text = f"{function}({name}, axis={axis}, keepdims={keepdims})"
        return (f"{text} + 0", value + 0) if np.asarray(value).dtype.kind == "f" else (text, value)


class OrderMaker(FormulaMaker):
    """Half of its statements are algorithms, so that they meet every kind of neighbour."""

    def steps(self):
        algorithms = [self.sort, self.cumsum, self.select] * 4
        return super().steps() + algorithms + [self.search, self.count, self.middle] * 2

    def sort(self, name, x):
        function, axis = self.pick(["sort", "argsort"]), self.pick([None, *range(x.ndim)])
        return f"{function}({name}, axis={axis})", getattr(np, function)(x, axis, kind="stable")

    def cumsum(self, name, x):
        axis = self.pick([None, *range(x.ndim)])
        whole = cast(x, np.int16)
        return f"cumsum(i16({name}), axis={axis})", whole.cumsum(axis)

    def select(self, name, x):
        mask = self.add_input(self.random.random(x.shape[: self.between(1, x.ndim)]) < 0.7)
        text = self.pick([f"{name}[{mask}]", f"{name}[None][{name}[None] > 0]"])
        if self.random.random() < 0.2:
            return f"nonzero({name})", np.flatnonzero(x)
        return text, eval(text, dict(self.values))

    def search(self, name, x):
        text = f"searchsorted(sort({name}, axis=None)[::2], {name})"
        return text, np.searchsorted(np.sort(x, None)[::2], x)

    def count(self, name, x):
        return f"bincount(u8({name}))", np.bincount(cast(x, np.uint8).ravel())

    def middle(self, name, x):
        axis = self.pick([None, *range(x.ndim)])
        if x.size == 0:
            raise ValueError("NumPy warns")
        return f"median(i16({name}), axis={axis})", np.median(cast(x, np.int16), axis)
