"""The preset classic-bahdanau, written as tutorials write it.

It has stock Keras layers, a decoder step in Python for each position, and every batch padded to the
corpus's longest sentence. The training step is a `tf.function`, as in the better tutorials.
"""

import time
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from nmt.store.runs import TRAIN_FILE, Run
from nmt.store.settings import RecurrentSettings
from nmt.text.tokens import PAD, START


def tutorial_speed(run: Run, steps: int) -> float:
    """Return the target tokens per second, without padding, over the steps after the first."""
    network, size = run.settings.network, run.recipe().preset.training.batch
    assert isinstance(network, RecurrentSettings)
    pairs = list(run.pairs(TRAIN_FILE))
    sources = keras.utils.pad_sequences([run.source.ids(a) for a, _ in pairs], padding="post")
    targets = keras.utils.pad_sequences([run.target.ids(b) for _, b in pairs], padding="post")

    embed_source, embed_target = (
        layers.Embedding(len(t), network.width) for t in (run.source, run.target)
    )
    encoder = layers.GRU(network.units, return_sequences=True, return_state=True)
    decoder = layers.GRU(network.units)
    query, key = layers.Dense(network.attention_units), layers.Dense(network.attention_units)
    energy, words = layers.Dense(1), layers.Dense(len(run.target))
    optimizer = keras.optimizers.Adam()

    def step(source: Any, target: Any) -> Any:
        with tf.GradientTape() as tape:
            states, state = encoder(embed_source(source))
            keys, token, loss = key(states), tf.fill([size], START), 0.0
            for position in range(targets.shape[1]):
                weights = tf.nn.softmax(energy(tf.tanh(query(state)[:, None] + keys)), axis=1)
                context = tf.reduce_sum(weights * states, axis=1)
                state = decoder(
                    tf.concat([context, embed_target(token)], -1)[:, None], initial_state=[state]
                )
                token = target[:, position]
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(token, words(state))
                loss += tf.reduce_mean(losses * tf.cast(token != PAD, tf.float32))
        parts = (embed_source, embed_target, encoder, decoder, query, key, energy, words)
        variables = [variable for part in parts for variable in part.trainable_variables]
        optimizer.apply(tape.gradient(loss, variables), variables)
        return loss

    compiled = tf.function(step, autograph=False)
    batches = np.random.default_rng(0).choice(len(pairs), (steps + 1, size), replace=False)
    times = []
    for batch in batches:
        float(compiled(sources[batch], targets[batch]))
        times.append(time.perf_counter())
    return float((targets[batches[1:]] != PAD).sum() / (times[-1] - times[0]))
