"""A loaded model and its search."""

import nmt.networks  # noqa: F401  (sets Keras's environment before anything here imports it)
