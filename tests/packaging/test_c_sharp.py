"""The NuGet package, restored from a folder by the .NET SDK, on .NET, on Mono and under Wine."""

import json
import re
import zipfile

import numpy as np
import pytest
from PIL import Image

from command import REPOSITORY
from installing import from_conda_forge
from packaged import from_build, make_package, output_of, require
from wine import Wine

pytestmark = from_build

SDK = REPOSITORY / "build" / "dotnet" / "lib" / "dotnet"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>{framework}</TargetFramework>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <NoWarn>CA1416</NoWarn>
    {properties}
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Clave" Version="*" />
    {items}
  </ItemGroup>
</Project>
"""

a = np.array([[0.5, -1.5, 2], [4, 0.25, -3]], np.float32)
b = np.array([2, 0.25, -8], np.float32)
n = np.array([5, -7, 12], np.int32)
ARRAYS = """
    var a = context.Upload(new float[,] { { 0.5f, -1.5f, 2 }, { 4, 0.25f, -3 } });
    var b = context.Upload(new float[] { 2, 0.25f, -8 });
    var n = context.Upload(new int[] { 5, -7, 12 });
"""
OPERATORS = ["+", "-", "*", "/", "%", "<", "<=", ">", ">="]
UNARY = """Abs Sign Exp Sin Cos Tan Atan Tanh Floor Ceil Round IsNaN IsFinite Sum Prod Min Max Mean
    Median Std Var ArgMin ArgMax CumSum Sort ArgSort Transpose"""
BITWISE = ["&", "|", "^"]
# These read the same in both languages.
SHARED = [
    *(f"{x} {sign} {y}" for sign in OPERATORS for x, y in [("a", "b"), (2, "a"), ("(-a)", 0.25)]),
    *(f"{x} {sign} {y}" for sign in BITWISE for x, y in [("n", 6), (6, "n"), ("(n + 1)", "n")]),
    *["a + b * 2", "a * (b + 1.5)", "~n", "-(n - 1)", "n + 2", "n * 0.5", "n / 2", "n * n"],
    *["a[1]", "a[1, -1]", "a[a > 0]", "(a * 2)[n % 2]", "(a > 0) & (b > 1)"],
]
CASES = {text: eval(text) for text in SHARED} | {
    **{f"{name}(a)": getattr(np, name.lower())(a) for name in UNARY.split()},
    **{
        f"{name}(Abs(a) / 4)": getattr(np, name.lower())(abs(a) / 4)
        for name in ["Sqrt", "Log", "Log2", "Log10", "Asin", "Acos"]
    },
    **{
        f"{name}(a, b)": getattr(np, name.lower())(a, b)
        for name in ["Atan2", "Hypot", "Minimum", "Maximum", "MatMul"]
    },
    "!(a > 0)": a <= 0,
    "Equal(a, b)": a == b,
    "NotEqual(a, 2)": a != 2,
    "Pow(a, 3)": a**3,
    "FloorDivide(n, 2)": n // 2,
    "Where(a > b, a, 0)": np.where(a > b, a, 0),
    "Clip(a, -1, b + 9)": np.clip(a, -1, b + 9),
    "Cast(a, ElementType.I16)": a.astype(np.int16),
    "Round(a / 3, 2)": np.round(a / 3, 2),
    "Reshape(a, 3, -1)": a.reshape(3, -1),
    "Any(a > 3, axis: 1)": (a > 3).any(axis=1),
    "All(a > 0, axis: 0)": (a > 0).all(axis=0),
    "a - Mean(a, axis: 1, keepDims: true)": a - a.mean(axis=1, keepdims=True),
    "Std(a, axis: 0, ddof: 1)": a.std(axis=0, ddof=1),
    'ArrayExpression.Of($"roll({a}, {1}, axis={-1}) * {0.5f}")': np.roll(a, 1, axis=-1) * 0.5,
    'ArrayExpression.Of($"pad({b}, {(byte)1}, mode={"edge"})")': np.pad(b, 1, mode="edge"),
}
MISTAKES = {
    "shapes": "ClaveException.* do not match",
    "index": "ClaveException.* out of range",
    "not one": "ClaveException the array has 2 elements, not one",
    "no array": "ClaveException the expression has no array",
    "not uploaded": r"ClaveException a formula cannot take a Single\[\]",
    "contexts": "ClaveException.* another context",
    "disposed": "ObjectDisposedException",
    "size": "ClaveException the image is 5 wide and 3 high, but the bitmap is 3 wide",
    "indexed": "ClaveException the bitmap is locked as Format8bppIndexed",
}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    (made,) = make_package("nuget", "*.nupkg", tmp_path_factory.mktemp("feed"))
    return made


def dotnet(*words, folder):
    settings = dict.fromkeys(
        ["NOLOGO", "CLI_TELEMETRY_OPTOUT", "SYSTEM_GLOBALIZATION_INVARIANT"], 1
    )
    settings |= {"CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": 1, "GENERATE_ASPNET_CERTIFICATE": "false"}
    settings = {f"DOTNET_{name}": value for name, value in settings.items()}
    return output_of(
        SDK / "dotnet", *words, cwd=folder, DOTNET_CLI_HOME=folder / ".home", **settings
    )


def build(package, folder, source, framework="net10.0", properties="", items=""):
    (folder / "Program.cs").write_text(source)
    project = PROJECT.format(framework=framework, properties=properties, items=items)
    (folder / "user.csproj").write_text(project)
    dotnet(
        "build", "--source", package.parent, "-o", "out", "--disable-build-servers", folder=folder
    )
    return folder / "out"


def build_the_checks(package, folder, items, **options):
    shown = "".join(f"Show({json.dumps(text)}, {text});\n" for text in CASES)
    source = (REPOSITORY / "tests" / "support" / "programs" / "from_c_sharp.cs").read_text()
    source += f"static partial class Program {{ static void Cases() {{ {ARRAYS} {shown} }} }}"
    return build(package, folder, source, items=items, **options)


def check_expressions(lines):
    for text, expected in CASES.items():
        kind = expected.dtype.kind
        name = "Bool" if kind == "b" else f"{kind.upper()}{8 * expected.dtype.itemsize}"
        assert lines[f"{text} is"].split() == [name, *map(str, expected.shape)], text
        found = np.array(lines[text].split(), float)
        np.testing.assert_allclose(found, expected.ravel(), rtol=1e-6, err_msg=text)
    # Two inputs and one result, of 4 MiB each.
    assert lines["plan"] == f"1 kernel, moving {3 << 22} bytes"
    found = [lines[name] for name in ("together", "doubled", "chain", "assigned")]
    assert found == ["1048576 3", "60", "3000", "True"]
    for name, message in MISTAKES.items():
        assert re.match(message, lines[name]), lines[name]


def check_rows(lines, name, direction):
    size = 3 if name == "24bppRgb" else 4
    memory = (40 + 3 * np.arange(3 * (5 * size + 3))).reshape(3, -1)
    pixels = memory[::direction, :-3].reshape(3, 5, size)
    assert np.shares_memory(pixels, memory)
    order = [2, 1, 0, 3] if "Argb" in name else [2, 1, 0]
    image = pixels[..., order].astype(float)
    is_premultiplied = name == "32bppPArgb"
    if is_premultiplied:
        image[..., :3] = np.round(image[..., :3] * 255 / image[..., 3:])
    up, down = (lines[f"Format{name} {direction} {way}"].split() for way in ("up", "down"))
    np.testing.assert_allclose(np.array(up, int), image.ravel(), atol=is_premultiplied)
    image = 255 - image
    if is_premultiplied:
        image[..., :3] = np.round(image[..., :3] * image[..., 3:] / 255)
    pixels[...] = 255
    pixels[..., order] = image
    np.testing.assert_allclose(np.array(down, int), memory.ravel(), atol=is_premultiplied)


def check_bitmaps(lines, folder):
    def colors(name):
        return np.array(lines[name].split(), int).reshape(3, 5, 4)

    expected = np.arange(15).reshape(3, 5, 1) + np.array([0, 50, 100, 200])
    for found in colors("bitmap"), colors("file"), Image.open(folder / "é.png"):
        np.testing.assert_array_equal(found, expected)
    np.testing.assert_array_equal(colors("opaque"), np.where([1, 1, 1, 0], expected, 255))
    expected[:2, :3] = 255 - expected[:2, :3]
    np.testing.assert_array_equal(colors("part"), expected)
    np.testing.assert_allclose(np.array(lines["palette"].split(), float), [1, 2, 3], rtol=1e-6)
    for name in "24bppRgb", "32bppRgb", "32bppArgb", "32bppPArgb":
        check_rows(lines, name, 1)
        check_rows(lines, name, -1)


def check(printed, folder):
    lines = dict(line.split("\t") for line in printed.splitlines())
    check_expressions(lines)
    check_bitmaps(lines, folder)
    (folder / "é.png").unlink()


def test_the_readmes_example(package, tmp_path):
    readme = zipfile.ZipFile(package).read("README.md").decode()
    (example,) = re.findall(r"(?s)```csharp\n(.*?)```", readme)
    assert example in (REPOSITORY / "docs" / "guide" / "other-languages.md").read_text()
    program = build(package, tmp_path, example) / "user.dll"
    expected = re.findall(r"WriteLine.*// (.*)", example)
    assert dotnet(program, folder=tmp_path).splitlines() == expected == ["21 42 63 84", "147"]


def test_dot_net_on_windows(package, tmp_path):
    # With .NET 8, Wine 8 hangs at any program's second exception.
    runtime = from_conda_forge("win-64", "dotnet-desktop=10")
    drawing = next(runtime.rglob("System.Drawing.Common.dll"))
    built = build_the_checks(package, tmp_path, f'<Reference Include="{drawing}" />')
    wine, host = Wine(runtime), next(runtime.rglob("dotnet.exe"))
    # Wine needs its mscoree to map an assembly. The work is the host's, and with Linux's PoCL in
    # the process, Wine now and then hangs or ends .NET.
    settings = {"WINEDLLOVERRIDES": "mshtml=", "CLAVE_DRIVER": "absent.dll"}
    options = {"program": host, "settings": settings, "cwd": tmp_path}
    check(wine.run(built / "user.dll", **options).decode(), tmp_path)
    # Without this the runtime does not know where the DLL is, and nor does .NET Framework.
    (built / "user.deps.json").unlink()
    check(wine.run(built / "user.dll", **options).decode(), tmp_path)


def test_a_project_for_dot_net_framework(package, tmp_path):
    require("mono")
    properties = """
        <FrameworkPathOverride>/usr/lib/mono/4.5</FrameworkPathOverride>
        <AutomaticallyUseReferenceAssemblyPackages>false</AutomaticallyUseReferenceAssemblyPackages>"""
    built = build_the_checks(package, tmp_path, "", framework="net462", properties=properties)
    check(output_of("mono", built / "user.exe", cwd=tmp_path), tmp_path)
    for system in "win-x64", "win-x86":
        assert (built / "runtimes" / system / "native" / "clave.dll").exists()


def test_windows_imports_what_the_others_do():
    source = (REPOSITORY / "csharp" / "Pictures.cs").read_text()
    _, posix, windows = (
        re.findall(r"extern [^;]*", part) for part in re.split(r"class On\w+", source)
    )
    assert posix == windows != []
