"""The peers of the image works. Each takes pixels as bytes, and returns a call that waits for its
result. None of them weights by alpha, except Pillow's resize."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness.report import median_seconds
from harness.work import Call
from peers.image_reference import Pixels

Code = Callable[..., Any]  # of the library, and then the inputs in its own form


def with_opencv(code: Code, *inputs: Pixels) -> Call:
    import cv2

    output = code(cv2, *inputs, None)
    return lambda: code(cv2, *inputs, output)


def with_pillow(code: Code, *inputs: Pixels) -> Call:
    import PIL.Image
    import PIL.ImageFilter

    pictures = [PIL.Image.fromarray(pixels) for pixels in inputs]
    return lambda: code(PIL, *pictures)


def with_cupy(code: Code, *inputs: Pixels) -> Call:
    import cupy
    import cupyx.scipy.ndimage

    arrays = [cupy.asarray(pixels) for pixels in inputs]
    return lambda: (code(cupyx.scipy.ndimage, *arrays), cupy.cuda.runtime.deviceSynchronize())


def with_torchvision(code: Code, *inputs: Pixels) -> Call:
    """In the layout that it is faster with."""
    import torch
    import torchvision.transforms.v2.functional as functional

    def call_on(tensors: list[Any]) -> Call:
        return lambda: (code(functional, *tensors), torch.cuda.synchronize())

    interleaved = [torch.from_numpy(pixels).cuda().permute(2, 0, 1) for pixels in inputs]
    calls = {"last": call_on(interleaved), "first": call_on([t.contiguous() for t in interleaved])}
    seconds = median_seconds(calls)
    return calls[min(seconds, key=seconds.__getitem__)]


def with_jax(code: Code, *inputs: Pixels) -> Call:
    import jax

    arrays = [jax.device_put(pixels) for pixels in inputs]
    return lambda: code(jax, *arrays).block_until_ready()


PEERS: dict[str, Callable[..., Call]] = {
    "OpenCV": with_opencv,
    "Pillow": with_pillow,
    "CuPy": with_cupy,
    "JAX": with_jax,
    "torchvision": with_torchvision,
    "torch.compile": with_torchvision,
}


def opencv_opencl_blur_seconds(pixels: Pixels, sigma: float) -> float | None:
    """In a process of its own, whose OpenCL loader knows of NVIDIA's driver. None if it cannot."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nvidia.icd").write_text("libnvidia-opencl.so.1\n")
        np.save(Path(folder, "pixels.npy"), pixels)
        finished = subprocess.run(
            [sys.executable, "-m", __name__, Path(folder, "pixels.npy"), str(sigma)],
            cwd=Path(__file__).resolve().parents[1],
            env=os.environ | {"OCL_ICD_VENDORS": f"{folder}/", "OPENCV_OPENCL_DEVICE": ":GPU:"},
            capture_output=True,
            check=False,
        )
    return float(finished.stdout) if finished.returncode == 0 else None


def time_opencv_opencl_blur(path: str, sigma: float) -> float:
    import cv2

    pixels = cv2.UMat(np.load(path))
    if not cv2.ocl.useOpenCL():
        raise SystemExit("OpenCV finds no GPU")

    def blur() -> None:
        cv2.GaussianBlur(pixels, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
        cv2.ocl.finish()

    blur()
    return median_seconds({"": blur})[""]


if __name__ == "__main__":
    print(time_opencv_opencl_blur(sys.argv[1], float(sys.argv[2])))
