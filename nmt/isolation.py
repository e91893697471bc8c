"""Set-up for a process of ours that may load TensorFlow."""

import gc
import os
import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from nmt.errors import NazarError

_QUIET = threading.RLock()


def isolate(*, training: bool = False) -> None:
    """Keep PyArrow out of this process and, unless it is for `training`, keep it off the GPU.

    Keras imports pandas if it can, and pandas imports PyArrow, which hangs beside TensorFlow on
    macOS (tensorflow#98563). Leaving out the others that Keras probes for shortens the start.
    """
    unused = {"pyarrow", "pandas", "matplotlib", "sklearn", "IPython", "jax"}
    for name in unused - {os.environ.get("KERAS_BACKEND")}:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # importing and tracing make millions of objects that stay
    if not training:
        os.environ.update(CUDA_VISIBLE_DEVICES="-1", JAX_PLATFORMS="cpu")
        # A gradient's operations are too small to share out. Whole words run side by side instead.
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
        os.environ.setdefault("TF_NUM_INTEROP_THREADS", "-1")  # each in the thread that asked
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
        return
    # Each large product already uses every core, so two at once only get in each other's way.
    os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")
    if platform.machine() in ("x86_64", "AMD64"):
        # TensorFlow leaves oneDNN off without AVX-512, yet it takes a quarter off a step there.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")


def require_tensorflow(purpose: str, *, or_jax: bool = True) -> None:
    """Raise a NazarError that names `purpose` if Keras or its back end is not installed.

    With `or_jax`, JAX will do for a person who has chosen it as Keras's back end.
    """
    on_jax = or_jax and os.environ.get("KERAS_BACKEND") == "jax"
    if find_spec("keras") and find_spec("jax" if on_jax else "tensorflow"):
        return
    if on_jax:
        raise NazarError(
            f"{purpose} on JAX needs JAX and Keras. In Nazar's folder run: pip install '.[jax]'"
        )
    raise NazarError(
        f"{purpose} needs TensorFlow and Keras, which are not both installed. The shipped models "
        "translate without them. Where TensorFlow has a build (not on Intel Macs or Windows on "
        "ARM), run in Nazar's folder: pip install -c requirements.lock tensorflow keras"
    )


@contextmanager
def quietly() -> Iterator[None]:
    """Drop what is written to standard error: TensorFlow and LiteRT log whatever the level."""
    with _QUIET, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
