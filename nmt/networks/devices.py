"""What a run trains on, as plain data that the app can show without TensorFlow."""

import os
import platform
import shutil
import subprocess

import msgspec

from nmt.store.sizes import Size


class Device(msgspec.Struct, frozen=True):
    """With `xla`, steps are compiled for each shape. `flops` is a measured matrix product rate."""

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
        """bfloat16 needs compute capability 8. From 7, float16 with loss scaling is worth it."""
        precision = {8: "mixed_bfloat16", 7: "mixed_float16"}.get(min(capability, 8), "float32")
        memory = _ask_driver("memory.total")
        return cls(f"{name} ({memory})" if memory else name, True, precision, True)

    def seconds_for(self, size: Size, source_tokens: int, target_tokens: int, steps: int) -> float:
        """A rough time for so many steps. A weight costs six operations for each token."""
        products = size.per_source_token * source_tokens + size.per_target_token * target_tokens
        share, per_step = (0.1, 0.01) if self.gpu else (0.7, 0.04 + 1.5e-8 * size.weights)
        return 6 * products / (share * self.flops) + per_step * steps + 20


def missing_gpu(jax: bool) -> str:
    """Why the back end sees no GPU, and what mends it."""
    if platform.system() == "Darwin":
        return "macOS has no CUDA build. For a GPU, run nmt train on Google Colab or on Linux."
    if platform.system() == "Windows":
        return "Native Windows has no CUDA build. For a GPU, install Nazar in WSL2 or on Colab."
    card = _ask_driver("name")
    if not card:
        return "No NVIDIA card answers. If there is one, install its driver; nvidia-smi checks it."
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return f"CUDA_VISIBLE_DEVICES hides the {card}. Unset it and start again."
    package = "jax[cuda12]" if jax else "tensorflow[and-cuda]"
    return f"The {card} is there, but the CUDA libraries are not. Run: pip install '{package}'"


def _ask_driver(field: str) -> str:
    if not (program := shutil.which("nvidia-smi")):
        return ""
    query = [program, f"--query-gpu={field}", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return "" if answer.returncode else answer.stdout.partition("\n")[0].strip()
