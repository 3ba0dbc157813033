"""The Python package in other processes: pickles, workers, Dask, forks, no driver, a long life."""

import os
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

from mock_machine import build_driver
from philox import uniform

clave = pytest.importorskip("clave")


def run_script(folder, script, **settings):
    path = folder / "script.py"
    body = textwrap.indent(textwrap.dedent(script), "    ")
    path.write_text(f"import clave, numpy as np\nif __name__ == '__main__':{body}")
    settings |= {
        "PYTHONPATH": str(Path(clave.__file__).parents[1]),
        "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=4",
    }
    finished = subprocess.run(
        [sys.executable, path],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_pickles():
    context = clave.Context(f32=True)
    formula = pickle.loads(pickle.dumps(clave.compile("b / a", "a", "b", context=context)))
    assert formula(np.array([2]), 1).dtype == np.float32
    for data, dtype in ([[1, 2]], "unorm16"), (["x", "é"], None):
        before = clave.Array(data, dtype, context=context)
        after = pickle.loads(pickle.dumps(before))
        assert (after.context, after.type_name) == (context, before.type_name)
        assert after.numpy().tolist() == data
    assert b"clave._" not in pickle.dumps((formula, before, clave.FormulaError("")))


def test_spawned_workers(tmp_path):
    output = run_script(
        tmp_path,
        """
        import multiprocessing
        with multiprocessing.get_context("spawn").Pool(2) as pool:
            print(*pool.map(clave.compile("sum(a * a)"), [np.arange(n) for n in range(1, 5)]))
            try:
                pool.apply(clave.compile("a + b"), [1])
            except clave.FormulaError as error:
                print(error)
        """,
    )
    assert output.startswith("0 1 5 14\nunknown name 'b'")


def test_each_process_has_its_own_random_numbers_alike_in_every_run(tmp_path):
    script = """
        import multiprocessing, os
        draw = "import clave; print(clave.evaluate('random(9)')[0], flush=True)"
        for method in "fork", "fork", "spawn", "spawn":
            worker = multiprocessing.get_context(method).Process(target=exec, args=[draw])
            worker.start()
            worker.join()
        for _ in range(2):
            if os.fork() == 0:
                exec(draw)
                os._exit(0)
            os.wait()
        exec(draw)
        exec(draw)
        """
    drawn = run_script(tmp_path, script).split()
    assert len(set(drawn)) == 8
    assert np.float32(drawn[-2]) == uniform(1, 0, 4)[0]
    assert run_script(tmp_path, script).split() == drawn


def test_a_dask_cluster(tmp_path):
    pytest.importorskip("distributed")
    output = run_script(
        tmp_path,
        """
        import dask.array as da
        from distributed import Client, LocalCluster
        a, b = np.random.default_rng(0).random((2, 300, 40))
        local = {"host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(n_workers=2, threads_per_worker=2, **local) as cluster:
            with Client(cluster) as client:
                parts = (da.from_array(values, (70, 25)) for values in (a, b))
                result = da.map_blocks(clave.compile("k * a - b"), *parts, k=3)
                print(result.dtype, np.allclose(result.compute(), 3 * a - b))
                draws = [
                    client.submit(clave.evaluate, "random(9)", workers=[worker], pure=False)
                    for worker in cluster.workers
                ]
                print(np.array_equal(*client.gather(draws)))
        """,
    )
    assert output == "float64 True\nFalse\n"


def test_a_forked_child_works_on_the_host(tmp_path):
    output = run_script(
        tmp_path,
        """
        import os, sys

        def in_child(work):
            sys.stdout.flush()
            if os.fork() == 0:
                try:
                    print(work())
                except clave.ForkError as error:
                    print("spawn" in str(error))
                sys.exit()
            assert os.wait()[1] == 0

        in_child(lambda: clave.evaluate("1 + 1"))
        a = np.ones(2, np.float32)
        result, resident = clave.evaluate("a + 2", a=a), clave.Array(a)
        kernel = clave.Kernel("kernel void k(global float *a) {}")
        kernel(resident)
        large = np.ones(2**21)
        assert clave.evaluate("sum(a)", a=large) == 2**21
        for work in [
            lambda: clave.evaluate("sum(a + 2)", a=a),
            lambda: clave.compile("sum(a * 3)")(large) / 2**20,
            lambda: clave.evaluate("sum(a + 2)", a=resident).numpy(),
            lambda: clave.Array(3 * large).numpy()[:2].sum(),
            lambda: bytes(clave.decompress(clave.compress(b"6.0"))).decode(),
            result.sum,
            lambda: kernel(a),
            lambda: clave.Kernel("kernel void other(global float *a) {}"),
            lambda: clave.Context(0),
            clave.devices,
        ]:
            in_child(work)
        print(clave.evaluate("a + 2", a=a).sum())
        """,
        CLAVE_DEVICE="",
    )
    on_gpu = any(each.kind == "gpu" for each in clave.devices())  # which took the array
    read = "True" if on_gpu else "6.0"
    assert output.split() == ["2", "6.0", "6.0", read, *["6.0"] * 3, *["True"] * 4, "6.0"]


def test_a_fork_in_the_middle_of_a_call_is_told(tmp_path):
    output = run_script(
        tmp_path,
        """
        import os, threading, time

        endless = clave.compile("x = arange(2.0); repeat 2000000000 { x += sin(x) + 2 }; x")
        threading.Thread(target=endless, daemon=True).start()
        time.sleep(1)
        if os.fork() == 0:
            try:
                clave.evaluate("1")
            except clave.ForkError as error:
                print("spawn" in str(error), flush=True)
            os._exit(0)
        os._exit(os.wait()[1])
        """,
        CLAVE_DEVICE="host",
    )
    assert output == "True\n"


def test_with_no_driver(tmp_path):
    """A scheduler can still pass a formula on."""
    output = run_script(
        tmp_path,
        f"""
        import pickle
        formula = pickle.loads({pickle.dumps(clave.compile("a", context=0))})
        pickle.dumps(formula)
        print(clave.evaluate("6 * 7"), clave.default_context().device.kind)
        source = "kernel void k() {{}}"
        for work in lambda: clave.Kernel(source), lambda: formula(1), clave.devices:
            try:
                work()
            except clave.DeviceError as error:
                print(error)
        """,
        CLAVE_DRIVER="absent.so",
        CLAVE_DEVICE="",
    )
    assert output.startswith("42 host\na kernel of your own needs an OpenCL driver")
    assert output.count("apt install pocl-opencl-icd") == 3


def test_dropped_contexts_give_their_memory_back(tmp_path):
    output = run_script(
        tmp_path,
        """
        import weakref
        def mebibytes():
            with open("/proc/self/statm") as pages:
                return int(pages.read().split()[1]) >> 8

        a, formula, sizes = np.ones(2**20, np.float32), clave.compile("a + 2"), []
        for number in range(60):
            context = clave.Context(memory_limit=2**30 + number)
            resident = clave.Array(a, context=context)
            assert clave.evaluate("a + 2", a=resident).numpy()[0] == formula(resident).numpy()[0]
            assert clave.Context(memory_limit=2**30 + number) is context
            gone = weakref.ref(context)
            del context, resident
            assert gone() is None
            sizes.append(mebibytes())
        clave.Array(np.ones(2**25, np.float32), context=clave.Context(fast_math=True))
        result = clave.compile("a + 2", context=clave.Context(f32=True))(a)
        print(mebibytes() - sizes[9], result[0])
        """,
    )
    growth, element = output.split()
    assert int(growth) < 50 and element == "3.0"  # each context had 8 MiB or more


def test_the_code_of_old_formulas_is_unloaded(tmp_path):
    if not clave.default_context().device.driver_version.startswith("3.1"):
        pytest.skip("it is for PoCL 3.1")
    output = run_script(
        tmp_path,
        """
        def count_kernels():
            with open("/proc/self/maps") as mappings:
                return len({line.split()[-1] for line in mappings if "/kernels/" in line})

        a = np.ones(1, np.float32)
        in_use = clave.compile("a + 0.25")
        for number in *range(200), -1, *range(200, 500), 150:
            if number >= 200 or number < 0:
                assert in_use(a) == 1.5
            assert clave.evaluate(f"a + {number}.5", a=a) == 1.5
            if number in (400, 499):
                print(count_kernels())
        """,
        CLAVE_DRIVER=str(build_driver("namesakes.c", tmp_path / "libnamesakes.so")),
        CLAVE_DEVICE="0",
        CLAVE_CACHE_DIR=str(tmp_path / "programs"),
        POCL_CACHE_DIR=str(tmp_path / "kernels"),
    )
    earlier, later = map(int, output.split())
    assert 256 < later <= earlier + 5
