"""Set-up for a process of ours that is about to load TensorFlow."""

import os
import sys


def isolate(*, gpu: bool = False) -> None:
    """Keep PyArrow out of this process and, unless `gpu`, keep the process off the GPU.

    Keras imports pandas if it can, and pandas imports PyArrow, which hangs beside TensorFlow on
    macOS (tensorflow#98563). Leaving out the others that Keras probes for shortens the start.
    """
    for name in ("pyarrow", "pandas", "matplotlib", "sklearn", "IPython"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    if not gpu:
        os.environ.update(CUDA_VISIBLE_DEVICES="-1", JAX_PLATFORMS="cpu")
