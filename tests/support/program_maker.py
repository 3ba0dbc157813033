"""Seeded random programs of assignments, views, loops and branches, which are Python too."""

import random

import numpy as np

# Large enough to be written in place.
SHAPES = {"a": (4100,), "b": (4100,), "m": (67, 70), "t": (17, 16, 19)}
MOST_ROUNDS = 4


def make_inputs(seed):
    generator = np.random.default_rng(seed)
    inputs = {name: generator.integers(-99, 99, shape, np.int32) for name, shape in SHAPES.items()}
    return inputs | {"picks": generator.integers(-16, 16, 12)}


class ProgramMaker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []

    def offset(self):
        """A number below MOST_ROUNDS, which may come from a loop's counter or from the data."""
        choices = [*self.counters, *self.counters, "0", "2", "sum(picks) % 3"]
        return self.random.choice(choices)

    def slice_of(self, length, count):
        step = self.random.choice([1, 1, 1, -1, 2, -3])
        if (count - 1) * abs(step) + MOST_ROUNDS + 2 > length:
            step = step // abs(step)
        reach = (count - 1) * abs(step) + 1
        if reach + MOST_ROUNDS + 1 > length:
            return f":{count}" if step > 0 else f"-1:-{count + 1}:-1"
        low = f"{self.random.randint(1, length - reach - MOST_ROUNDS)} + {self.offset()}"
        if step > 0:
            return f"{low}:{low} + {reach}:{step}"
        return f"{low} + {reach - 1}:{low} - 1:{step}"

    def part(self, name, counts):
        """A view with these lengths, and a single index where one is None."""
        indices = [
            f"{self.random.randint(-length, length - MOST_ROUNDS)} + {self.offset()}"
            if count is None
            else self.slice_of(length, count)
            for length, count in zip(SHAPES[name], counts, strict=True)
        ]
        return f"{name}[{', '.join(indices)}]"

    def counts(self, name):
        return [
            self.random.choice([None, 1, 3, length // 3, length - 2, length])
            for length in SHAPES[name]
        ]

    def values(self, name, counts):
        twin = self.random.choice([other for other in SHAPES if SHAPES[other] == SHAPES[name]])
        other = self.random.choice(list(SHAPES))
        return self.random.choice(
            [
                f"{self.offset()} + 7",
                self.part(twin, counts),
                f"{self.part(name, counts)} - 2 * {self.part(twin, counts)}",
                f"max({self.part(other, self.counts(other))}) + {self.part(twin, counts)}",
            ]
        )

    def assignment(self):
        name = self.random.choice(list(SHAPES))
        sign = self.random.choice(["=", "=", "+=", "-=", "|="])
        counts = self.counts(name)
        rest = [slice(None)] * (len(counts) - 1)
        kind = self.random.randrange(10)
        if kind == 0:
            return f"{name}[{name} % 5 == {self.offset()}] {sign} 3"
        if kind == 1:
            return f"{name}[picks] {sign} {name}[picks[::-1] // 2] + {name}[:12]"
        if kind == 2:
            first, second = self.part(name, counts), self.part(name, counts)
            return f"{first}, {second} = {second}, {first}"
        if kind == 3 and not rest:
            return "a, b = b, a" if self.random.random() < 0.5 else "b = a"
        return f"{self.part(name, counts)} {sign} {self.values(name, counts)}"

    def block(self, depth):
        return "; ".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def loop(self, depth):
        counter = f"i{len(self.counters)}"
        self.counters.append(counter)
        body = self.block(depth + 1)
        self.counters.pop()
        if self.random.random() < 0.3:
            test = f"{counter} < 3 + 0 * a[0]"
            return f"{counter} = 0; while {test} {{ {body}; {counter} += 1 }}"
        ends = self.random.choice([f"{MOST_ROUNDS}", "3, 0, -1", f"{self.offset()}, 4"])
        return f"for {counter} in range({ends}) {{ {body} }}"

    def statement(self, depth):
        kind = self.random.randrange(7) if depth < 2 else None
        if kind == 0:
            return self.loop(depth)
        if kind == 1:
            test = self.random.choice([f"{self.offset()} > 1", "a[3] > b[5]", "sum(m[2]) % 2"])
            return f"if {test} {{ {self.block(depth + 1)} }} else {{ {self.assignment()} }}"
        return self.assignment()

    def program(self):
        return f"{self.assignment()}; {self.loop(0)}; {self.assignment()}; {', '.join(SHAPES)}"
