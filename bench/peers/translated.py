"""Formulas whose text is Python too, as each peer's own functions. A call ends with its work."""

import ast
import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from harness.work import Call

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

# So that a compiler can fuse steps, and a call's own cost is spread.
STEPS_UNROLLED = 10


class SlicesAsValues(ast.NodeTransformer):
    """Turns `a[part] = v` into `a = assign(a, index[part], v)`, as JAX needs."""

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        target = node.targets[0]
        if not isinstance(target, ast.Subscript):
            return node
        name, value = ast.unparse(target.value), ast.unparse(node.value)
        part = ast.unparse(target).removeprefix(name)
        return ast.parse(f"{name} = assign({name}, index{part}, {value})").body[0]


def function_of(text: str, names: list[str], vocabulary: dict[str, Any]) -> Callable[..., Any]:
    """Of the named arrays. It gives the value of the last statement."""
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    *statements, last = map(ast.unparse, SlicesAsValues().visit(ast.parse(lines)).body)
    scope: dict[str, Any] = vocabulary | {"true": True, "index": Index()}
    exec("\n  ".join([f"def formula({', '.join(names)}):", *statements, f"return {last}"]), scope)
    formula: Callable[..., Any] = scope["formula"]
    return formula


class Index:
    def __getitem__(self, part: Any) -> Any:
        return part


def public(module: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if not name.startswith("_")}


def assign_in_place(array: Any, part: Any, values: Any) -> Any:
    array[part] = values
    return array


def repeated(step: Callable[..., Any], count: int, *arrays: Any) -> Any:
    for _ in range(count):
        arrays = step(*arrays)
    return arrays


class Eager:
    """NumPy, or CuPy."""

    def __init__(self, module: str, special: str) -> None:
        self.xp = import_module(module)
        self.vocabulary: dict[str, Any] = public(self.xp) | {
            "erf": import_module(special).erf,
            "erfc": import_module(special).erfc,
            "assign": assign_in_place,
            "contiguous": self.xp.ascontiguousarray,
        }

    def place(self, array: Any) -> Any:
        return self.xp.asarray(array)

    def finish(self, result: Any) -> Any:
        if self.xp is not np:
            self.xp.cuda.Device().synchronize()
        return result

    def compiled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return function

    def loop(self, step: Callable[..., Any], count: int) -> Callable[..., Any]:
        return lambda *arrays: repeated(step, count, *(array.copy() for array in arrays))

    def ready(self, text: str, inputs: dict[str, Any], steps: int = 0) -> Call:
        """With `steps`, the text gives each input's next value, and the call the first one's."""
        function = function_of(text, list(inputs), self.vocabulary)
        placed, contiguous = list(map(self.place, inputs.values())), self.vocabulary["contiguous"]
        if steps:
            loop = self.loop(function, steps)
            return lambda: self.finish(loop(*placed)[0])
        whole = self.compiled(lambda *arrays: contiguous(function(*arrays)))
        return lambda: self.finish(whole(*placed))


class Jax(Eager):
    def __init__(self, unroll: int = 1) -> None:
        self.jax, self.xp, self.unroll = import_module("jax"), import_module("jax.numpy"), unroll
        self.vocabulary = public(self.xp) | {
            "erf": self.jax.lax.erf,
            "erfc": self.jax.lax.erfc,
            "assign": lambda array, part, values: array.at[part].set(values),
            "contiguous": lambda array: array,
        }

    def finish(self, result: Any) -> Any:
        return result.block_until_ready()

    def compiled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        jitted: Callable[..., Any] = self.jax.jit(function)
        return jitted

    def loop(self, step: Callable[..., Any], count: int) -> Callable[..., Any]:
        loop = partial(self.jax.lax.fori_loop, 0, count, lambda _, now: step(*now))
        return self.compiled(lambda *arrays: loop(arrays, unroll=self.unroll))


def torch_vocabulary(torch: Any) -> dict[str, Any]:
    def over(function: Any, **options: Any) -> Any:
        return lambda a, axis=(), keepdims=False: function(a, axis, keepdim=keepdims, **options)

    def pad(a: Any, width: int, mode: str = "constant") -> Any:
        known_as = {"edge": "replicate", "wrap": "circular"}.get(mode, mode)
        return torch.nn.functional.pad(a[None], (width,) * 2 * a.ndim, known_as)[0]

    return public(torch) | {
        "max": over(torch.amax),
        "min": over(torch.amin),
        "var": over(torch.var, correction=0),
        "std": over(torch.std, correction=0),
        "maximum": torch.clamp_min,
        "roll": lambda a, shift, axis: torch.roll(a, shift, axis),
        "transpose": torch.permute,
        "pad": pad,
        "assign": assign_in_place,
        "contiguous": lambda a: a.contiguous(),
    }


class Torch(Eager):
    def __init__(self, compiles: bool) -> None:
        self.torch, self.compiles = import_module("torch"), compiles
        self.vocabulary = torch_vocabulary(self.torch)

    def place(self, array: Any) -> Any:
        return self.torch.as_tensor(array, device="cuda")

    def finish(self, result: Any) -> Any:
        self.torch.cuda.synchronize()
        return result

    def compiled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        if self.compiles:
            self.torch.compiler.reset()
            function = self.torch.compile(function, dynamic=False)
        return function

    def loop(self, step: Callable[..., Any], count: int) -> Callable[..., Any]:
        some = self.compiled(lambda *arrays: repeated(step, STEPS_UNROLLED, *arrays))
        return lambda *arrays: repeated(some, count // STEPS_UNROLLED, *(a.clone() for a in arrays))
