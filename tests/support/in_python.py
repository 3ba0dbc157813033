"""Runs a formula that, but for its braces, is also Python with NumPy."""

import ast
import re

import numpy as np

from reference import assert_same


def indented(text):
    lines, depth = [], 0
    for piece in filter(None, map(str.strip, re.split(r"[;\n]|(?<=[{}])|(?=})", text))):
        depth -= piece == "}"
        if piece != "}":
            heading = re.sub(r"repeat (.*){", r"for _ in range(\1) {", piece)
            lines.append("  " * depth + heading.replace("else if", "elif").replace("{", ":"))
        depth += piece.endswith("{")
    return lines


def base_name(target):
    return base_name(target.value) if isinstance(target, ast.Subscript) else target.id


class CopyOnWrite(ast.NodeTransformer):
    """An assignment changes only its own name, so the array is copied before NumPy writes it."""

    def rewrite(self, statement, changed):
        copies = [f"{name} = own({name})" for name in map(base_name, changed)]
        given = f"given = {ast.unparse(statement.value)}"
        statement.value = ast.Name("given", ast.Load())
        return [*ast.parse("\n".join([given, *copies])).body, statement]

    def visit_Assign(self, statement):
        targets = getattr(statement.targets[0], "elts", statement.targets)
        return self.rewrite(statement, [t for t in targets if isinstance(t, ast.Subscript)])

    def visit_AugAssign(self, statement):
        return self.rewrite(statement, [statement.target])


def own(value):
    return np.array(value) if isinstance(value, np.ndarray | list) else value


def add_at(a, indices, values):
    a = np.array(a)
    np.add.at(a, indices, values)
    return a


def in_python(text, **inputs):
    *statements, results = indented(text)
    names = {"f32": np.float32, "f64": np.float64, "i32": np.int32, "i64": np.int64}
    scope = vars(np) | names | {"own": own, "add_at": add_at} | inputs
    with np.errstate(all="ignore"):
        exec(ast.unparse(CopyOnWrite().visit(ast.parse("\n".join(statements)))), scope)
        return eval(results + ",", scope)


def check(context, text, **inputs):
    results = context.compile(text).set(**inputs).run()
    for result, expected in zip(results, in_python(text, **inputs), strict=True):
        assert_same(result.read(), expected, text)
