"""The trainer. `job` loads Keras only once the corpus is read, so bad input fails fast."""

import nmt.networks  # noqa: F401  (sets Keras's environment before anything here imports it)
