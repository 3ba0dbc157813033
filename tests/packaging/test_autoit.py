"""The AutoIt include file agrees with the headers. There is no AutoIt here to run it."""

import re

import pytest

from command import REPOSITORY

INCLUDE = (REPOSITORY / "autoit" / "Clave.au3").read_text(encoding="ascii")
EXAMPLE = (REPOSITORY / "examples" / "scores.au3").read_text(encoding="ascii")
# test_exports.py holds this to the headers and to the libraries.
LISTED = (REPOSITORY / "include" / "exports.txt").read_text()
STABLE = "".join(path.read_text() for path in (REPOSITORY / "include" / "clave").glob("*.h"))
SIGNATURES = {
    name: (result.strip(), re.findall(r"(\w[^,]*?) ?\b\w+(?:,|$)", parameters))
    for result, name, parameters in re.findall(r"(?m)^([\w *]+?)\b(clave_\w+)\((.*)\);", LISTED)
}
NUMBERS = {
    "void": "none",
    "clave_status": "int",
    "clave_type": "int",
    "clave_pixel_format": "int",
    "int32_t": "int",
    "int64_t": "int64",
    "size_t": "ulong_ptr",
    "double": "double",
}
STRING = r'"[^"]*"'


def statements(script):
    """Without comments, and with continued lines joined."""
    text = re.sub(rf"({STRING})|;.*", lambda found: found[1] or "", script)
    return [line.strip() for line in text.replace(" _\n", " ").splitlines() if line.strip()]


def calls(script, pattern):
    """The name and the arguments of each call of a function that matches."""
    for line in statements(script):
        for call in re.finditer(rf"(?<!Func )\b({pattern})\(", line):
            arguments, depth = [""], 0
            for token in re.findall(rf"{STRING}|.", line[call.end() :]):
                depth += (token in "([") - (token in ")]")
                if depth < 0:
                    break
                if token == "," and not depth:
                    arguments.append("")
                else:
                    arguments[-1] += token
            yield call[1], [argument.strip() for argument in arguments if argument]


def types_for(declared):
    """Never "str", which is not UTF-8."""
    if re.fullmatch(r"(const )?clave_\w+ \*", declared):
        return {"ptr"}
    if declared.endswith("**"):
        return {"ptr*", "struct*"}
    return {"ptr", "struct*"} if declared.endswith("*") else {NUMBERS[declared]}


def faults_of_dll_calls(script):
    for _, (library, result, name, *rest) in calls(script, "DllCall"):
        result, name, types = result.strip('"'), name.strip('"'), [t.strip('"') for t in rest[::2]]
        if library == '"kernel32.dll"':
            continue
        if name not in SIGNATURES or f"{name}(" not in STABLE:
            yield f"{name} is not exported"
            continue
        returned, parameters = SIGNATURES[name]
        if result != ("ptr" if returned.endswith("*") else NUMBERS[returned]) + ":cdecl":
            yield f"{name} does not return {result}"
        if len(rest) != 2 * len(parameters):
            yield f"{name} takes {len(parameters)} arguments"
        for given, declared in zip(types, parameters, strict=False):
            if given not in types_for(declared):
                yield f"{name} takes {declared}, not {given}"


def test_every_dll_call_matches_its_export():
    assert len(list(calls(INCLUDE, "DllCall"))) == INCLUDE.count("DllCall(") > 30
    assert list(faults_of_dll_calls(INCLUDE)) == []


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ('"clave_kernel_run"', '"clave_kernel_start"', "clave_kernel_start is not exported"),
        ('"int64:cdecl"', '"int64"', "clave_array_size does not return int64"),
        ('"ptr", 0, "ptr*", 0', '"ptr*", 0', "clave_formula_create takes 4 arguments"),
        ('"ulong_ptr", $iRank', '"int", $iRank', "clave_array_create takes size_t, not int"),
    ],
)
def test_the_check_finds_a_mistake(right, wrong, fault):
    assert fault in faults_of_dll_calls(INCLUDE.replace(right, wrong))


def test_a_new_handle_is_taken_from_its_own_place():
    makers = [body for body in INCLUDE.split("\nFunc ") if '"ptr*"' in body]
    assert len(makers) == 6
    for body in makers:
        types = list(calls(body, "DllCall"))[-1][1][3::2]
        place = types.index('"ptr*"') + 1
        assert f"Return $aCall[{place}]" in body


def test_the_constants_are_those_of_the_headers():
    defined = dict(re.findall(r"\$(CLAVE_\w+) = (\d+)", INCLUDE))
    assert defined.items() <= dict(re.findall(r"(?m)^(CLAVE_\w+) = (\d+)", LISTED)).items()
    assert set(re.findall(r"\$(CLAVE_\w+)", "\n".join(statements(INCLUDE)))) == set(defined)


@pytest.mark.parametrize("script", [INCLUDE, EXAMPLE], ids=["include", "example"])
def test_functions_are_called_as_they_are_defined(script):
    defined = dict(re.findall(r"(?m)^Func (\w+)\((.*)\)", INCLUDE))
    used = list(calls(script, r"_+Clave_\w+"))
    assert len(used) > 20
    for name, arguments in used:
        parameters = re.findall(r"\$\w+( = [^,]+)?", defined[name])
        assert parameters.count("") <= len(arguments) <= len(parameters), name
