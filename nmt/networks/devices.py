"""Describes the device that a run trains on. The app can import this without loading Keras."""

import os
import platform
import shutil
import subprocess
from importlib.metadata import distributions

import msgspec

from nmt.store.sizes import NetworkSize

TWO_CUDNNS = (
    "cuDNN is installed for both CUDA 12 and CUDA 13, and one has overwritten the other. Make a "
    "new environment with only one of them: see Devices in docs/training.md."
)


class Device(msgspec.Struct, frozen=True):
    """A CPU or a GPU.

    With `xla`, the training step is compiled for each shape of batch. `note` says why no GPU is
    used, and `flops` is the measured speed of a matrix product, in operations per second.
    """

    name: str
    gpu: bool
    precision: str
    xla: bool
    note: str = ""
    flops: float = 0.0

    @classmethod
    def cpu(cls, xla: bool, note: str) -> "Device":
        return cls(f"CPU ({os.cpu_count()} cores)", False, "float32", xla, note)

    @classmethod
    def card(cls, name: str, capability: int) -> "Device":
        """Describe a GPU. bfloat16 needs compute capability 8, and float16 pays off from 7."""
        precision = {8: "mixed_bfloat16", 7: "mixed_float16"}.get(min(capability, 8), "float32")
        memory = _ask_driver("memory.total")
        title = f"{name} ({memory})" if memory else name
        return cls(title, gpu=True, precision=precision, xla=True)

    def seconds_for(
        self, size: NetworkSize, source_tokens: int, target_tokens: int, steps: int
    ) -> float:
        """Estimate the training time. Each weight costs about six operations for each token."""
        products = size.per_source_token * source_tokens + size.per_target_token * target_tokens
        efficiency, per_step = (0.1, 0.01) if self.gpu else (0.7, 0.04 + 1.5e-8 * size.weights)
        return 6 * products / (efficiency * self.flops) + per_step * steps + 20


def missing_gpu(jax: bool) -> str:
    """Explain why Keras's back end sees no GPU, and how to fix that."""
    if platform.system() == "Darwin":
        return "macOS has no CUDA build. For a GPU, run nmt train on Google Colab or on Linux."
    if platform.system() == "Windows":
        return "Native Windows has no CUDA build. For a GPU, install Nazar in WSL2 or on Colab."
    card = _ask_driver("name")
    if not card:
        return "No NVIDIA card answers. If there is one, install its driver; nvidia-smi checks it."
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return f"CUDA_VISIBLE_DEVICES hides the {card}. Unset it and start again."
    if _is_installed("nvidia-cudnn-cu12") and _is_installed("nvidia-cudnn-cu13"):
        return TWO_CUDNNS
    if not jax and _is_installed("nvidia-cudnn-cu13"):
        return (
            f"The {card} is there, but TensorFlow's CUDA libraries would overwrite PyTorch's. To "
            "train on it, run: pip install '.[jax-cuda]' and set KERAS_BACKEND=jax"
        )
    package = "jax[cuda13]" if jax else "tensorflow[and-cuda]"
    return f"The {card} is there, but the CUDA libraries are not. Run: pip install '{package}'"


def _is_installed(package: str) -> bool:
    return any(distributions(name=package))


def _ask_driver(field: str) -> str:
    if not (program := shutil.which("nvidia-smi")):
        return ""
    query = [program, f"--query-gpu={field}", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return "" if answer.returncode else answer.stdout.partition("\n")[0].strip()
