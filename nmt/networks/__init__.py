"""The recurrent network and the Transformer, written once with `keras.ops`.

In shapes, B is the batch, S the source length, T the target length and V the vocabulary.
"""

import os

# Keras and TensorFlow read these when they are imported, and this package is imported first.
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
