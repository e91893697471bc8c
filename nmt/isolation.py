"""Sets up a process that may load TensorFlow."""

import gc
import os
import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from nmt.errors import NazarError

# Keras and TensorFlow import these if they are installed, although Nazar needs none of them there.
# pandas imports PyArrow, which can hang beside TensorFlow on macOS (tensorflow#98563). The others
# only make the start slower.
OPTIONAL_FOR_KERAS = frozenset({"pyarrow", "pandas", "matplotlib", "sklearn", "IPython", "jax"})

_is_isolated = False
_is_cpu_only = False
_QUIET = threading.RLock()


def isolate(*, training: bool = False) -> None:
    """Choose how Nazar will load Keras in this process. Call it before anything imports Keras.

    Keras will not import pandas or PyArrow. Unless the process is for `training`, TensorFlow will
    also stay off the GPU and use one thread for each call. Your own program can still import any
    library, and PyTorch still sees the GPU.
    """
    global _is_isolated, _is_cpu_only
    _is_isolated, _is_cpu_only = True, not training
    gc.set_threshold(50_000)  # Importing and tracing make millions of objects that are never freed.
    if training:
        # Each large matrix product already uses every core, so two at once only slow each other.
        os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")
        if platform.machine() in ("x86_64", "AMD64"):
            # TensorFlow leaves oneDNN off without AVX-512, yet it makes a step a quarter shorter.
            os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    else:
        # A gradient's operations are too small to split among threads. Instead, attribution works
        # on several words at once, and -1 runs each operation in the thread that asked for it.
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
        os.environ.setdefault("TF_NUM_INTEROP_THREADS", "-1")
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")


def is_cpu_only() -> bool:
    """Return whether `isolate` has asked for Keras to stay off the GPU."""
    return _is_cpu_only


@contextmanager
def importing_keras() -> Iterator[None]:
    """Wrap the import of Keras, which reads its settings from the environment at that moment.

    After `isolate`, the optional libraries also appear to be missing, but only inside this block.
    """
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    hidden: frozenset[str] = frozenset()
    if _is_isolated:
        hidden = OPTIONAL_FOR_KERAS - {os.environ["KERAS_BACKEND"], *sys.modules}
    for name in hidden:
        sys.modules[name] = None  # type: ignore[assignment]  # Importing it raises ImportError.
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def require_tensorflow(purpose: str, *, or_jax: bool = True) -> None:
    """Raise a NazarError that names `purpose` if Keras or its back end is not installed.

    With `or_jax`, JAX is accepted too if the user has chosen it as Keras's back end.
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
    """Discard standard error, where TensorFlow and LiteRT write whatever their log level is."""
    with _QUIET, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
