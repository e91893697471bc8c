"""The recurrent network and the Transformer, written once with `keras.ops`.

Start with `transformer.py` or `recurrent.py`. `base.py` has the interface that they share.

Shapes are written with these letters: B is the batch size, S the source length, T the target length
and V the size of the target vocabulary. In attention, Q counts the queries and K the keys.
"""
