"""What the trainer does to a pair's tokens: labels for guidance, stand-ins and splitting."""

from itertools import groupby, islice

import numpy as np
import pytest
from tiny import PAIRS

from nmt.store.presets import TrainingSettings
from nmt.text.carried import KINDS
from nmt.text.normalise import Normaliser
from nmt.text.tokenizers import CharacterTokenizer, SubwordTokenizer, WordTokenizer, encode_pair
from nmt.text.tokens import END
from nmt.training.batches import EncodedCorpus, encode
from nmt.training.guidance import FINAL_MARK, FIRST_WORD, INNER_MARK, UNLINKED, word_labels
from nmt.training.variation import Variation

TEXTS = ["the other mother", "another brother", "he and her", "moth broth or an other"] * 9
SOURCE = SubwordTokenizer.learn(TEXTS, Normaliser(carry="numbers"), 330)
TARGET = SubwordTokenizer.learn((b for _, b in PAIRS), Normaliser(), 330)


def stream(pairs, splitting, fixed=False, step=0):
    columns = encode(pairs, SOURCE, TARGET, ["0-0"] * len(pairs))
    examples = EncodedCorpus(columns, TrainingSettings(batch=64), fixed)
    return examples.stream(step, Variation(SOURCE, TARGET, splitting))


@pytest.mark.parametrize("fixed", [False, True])
def test_splitting_keeps_the_text_its_labels_and_a_fixed_shape(fixed):
    pair = "the other mother and her", "is"
    plain = next(stream([pair], 0, fixed))
    batches = list(islice(stream([pair], 0.9, fixed), 20))
    assert max(np.count_nonzero(b["source"][0]) for b in batches) > len(SOURCE.ids(pair[0]))
    for batch in batches:
        ids, labels = (batch[name][0].tolist() for name in ("source", "source_words"))
        words = groupby(zip(labels, ids[: ids.index(END)], strict=False), lambda each: each[0])
        spelled = [SOURCE.decode([id_ for _, id_ in word]).text for label, word in words if label]
        assert spelled == pair[0].split() and labels[ids.index(END)] == UNLINKED
        assert not fixed or batch["source"].shape == plain["source"].shape


def test_every_stand_in_is_trained_and_both_sides_agree():
    seen = set()
    for batch in islice(stream([("7 or 8", "8, 7")], 0), 100):
        source, target = (
            [
                mark
                for id_ in batch[name][0]
                if (mark := side.spellings[id_].decode()) in {*KINDS[0]}
            ]
            for name, side in (("source", SOURCE), ("target", TARGET))
        )
        assert source == target[::-1] and len(set(source)) == 2
        seen.add(source[0])
    assert seen == set(KINDS[0])


def test_a_resumed_stream_varies_as_the_whole_one_did():
    pairs = [(f"{text} 5", "5") for text in TEXTS]
    whole, resumed = islice(stream(pairs, 0.5), 7, 20), stream(pairs, 0.5, step=7)
    for ours, theirs in zip(whole, resumed, strict=False):
        np.testing.assert_array_equal(ours["source"], theirs["source"])


def test_punctuation_is_guided_to_punctuation_or_else_to_the_end_marker():
    words = WordTokenizer.learn([], Normaliser(), 9)

    def labels(source):
        return word_labels(*encode_pair(words, words, (source, "No, I don't.")), "0-0 1-2")

    no, go = FIRST_WORD, FIRST_WORD + 1
    assert labels("لا، لا.") == (
        [no, INNER_MARK, go, FINAL_MARK, UNLINKED],
        [no, INNER_MARK, UNLINKED, go, FINAL_MARK, 0],
    )
    assert labels("لا لا")[1] == [no, UNLINKED, UNLINKED, go, UNLINKED, 0]


def test_a_space_is_not_guided_and_a_symbol_is_a_word():
    letters = CharacterTokenizer.learn([], Normaliser(), 9)
    _, labels = word_labels(*encode_pair(letters, letters, ("a, b", "$ c")), "1-0 0-1")
    assert labels == [FIRST_WORD + 1, 0, FIRST_WORD, 0]
