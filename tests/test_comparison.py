"""Results side by side, scores, and the examples that teach."""

import numpy as np
import pytest
import sacrebleu
from tiny import random_model

import nmt
from nmt.figures.slides import compose, plain_scene
from nmt.results.comparison import common_views, differing_words, entropy
from nmt.store.catalogue import catalogue
from nmt.store.examples import examples
from nmt.store.presets import PRESETS
from nmt.text.normalise import Normaliser
from nmt.text.romanise import romanise

# What each example's line claims: output words, and the source words that they look at most.
CLAIMS = {
    "كتب الطالب رسالة طويلة إلى صديقه.": "The student wrote=كتب",
    "البيت الكبير قريب من البحر.": "The big=الكبير house=البيت",
    "وسنساعدهم غدا.": " ".join(f"{w}=وسنساعدهم" for w in ["We'll", "help", "them"]),
    "قرأت أختي كتابا جميلا.": "My sister=أختي read=قرأت a beautiful=جميلا book=كتابا",
    "باب المدرسة مفتوح.": "The school=المدرسة door=باب is open=مفتوح",
    "لم يأكل الولد التفاحة.": "The boy=الولد didn't=لم",
    "هل تحب القهوة أم الشاي؟": "Do=هل you like=تحب coffee=القهوة or=أم tea=الشاي ?=؟",
    "رجع بخفي حنين.": "Bring=رجع me=بخفي Hanin=حنين",
    "He wrote a letter to his mother.": "उसने अपनी माँ को एक चिट्ठी लिखी=wrote ।",
    "The children are playing in the garden.": "बच्चे बगीचे=garden में=in",
    "The book is on the table.": "किताब=book मेज़=table पर=on है=is",
    "The cat is under the chair.": "बिल्ली कुर्सी=chair के नीचे=under",
    "She bought a red car yesterday.": "उसने कल=yesterday एक=a लाल=red कार=car खरीदी=bought",
    "Where does your sister live?": "तुम्हारी बहन कहाँ=Where रहती=live",
    "I have two books.": "मेरे पास=have दो किताबें हैं",
    "The exam was a piece of cake.": "परीक्षा=exam केक=cake का=of एक=a टुकड़ा=piece थी=was",
}


@pytest.mark.parametrize("task", ["ar-en", "en-hi"])
def test_each_example_is_true_of_the_shipped_model_and_has_its_glosses(shipped, task):
    own = examples()[task]
    assert own.model == next(name for name in catalogue() if name.startswith(task))
    for result in shipped(own.model).translate(own.look):
        view = result.words()
        for row, claim in enumerate(CLAIMS[result.source.text].split()):
            word, _, looked_at = claim.partition("=")
            assert view.target[row] == word
            assert looked_at in ("", view.source[view.weights[row].argmax()])
        foreign = view.source if task == "ar-en" else view.target
        assert set(foreign[:-1]) <= own.glossary.keys()


@pytest.mark.parametrize("task", ["ar-en", "en-hi"])
def test_the_further_sentences_are_in_no_corpus(corpora, rows, task):
    plain = Normaliser(fold=True, lowercase=True, strip_punctuation=True)
    known = {plain(row[0]) for path in (corpora / task).glob("*.xz") for row in rows(str(path))}
    more = set(map(plain, examples()[task].more))
    assert len(more) >= 100 and not more & known


def test_romanised_hindi_drops_the_silent_vowels():
    words = {"किताब": "kitāb", "लड़का": "laṛkā", "समझना": "samajhnā", "न": "na", "माँ": "māṁ"}
    assert {word: romanise(word) for word in words} == words
    assert romanise("क", whole_word=False) == "ka" and romanise("book") == ""


def test_words_that_differ_are_marked():
    outputs = "the big red car", "the red car goes", "the red car"
    assert differing_words([text.split() for text in outputs]) == [{1}, {3}, set()]


def test_a_difference_is_by_word_whatever_the_tokens(shipped):
    """Pieces against characters, and against words without punctuation."""
    pair = "هل تحب القهوة؟", "Do you like coffee?"
    pieces = shipped("ar-en/bahdanau").score(*pair)
    letters = random_model(PRESETS["quick"]).score(*pair)
    wanted = pieces.words().weights - letters.words().weights
    np.testing.assert_allclose(nmt.difference(pieces, letters), wanted, atol=1e-6)

    bare = random_model(PRESETS["classic-chat-attention"]).score(*pair)
    first, second = common_views([pieces, bare])
    assert first.source == second.source == ["هل", "تحب", "القهوة", "؟"]
    assert first.target == second.target == ["Do", "you", "like", "coffee"]
    assert second.weights[:, -1].max() < 1e-9
    np.testing.assert_allclose(nmt.difference(pieces, bare).sum(1), 0, atol=1e-5)
    with pytest.raises(nmt.NazarError, match="one source and one target"):
        nmt.difference(pieces, shipped("ar-en/bahdanau").score(pair[0], "Tea?"))


def test_a_model_without_attention_gets_its_vector_and_no_heatmap(shipped):
    short, long = shipped("ar-en/no-attention").translate(["نعم", "ذهب الولد إلى المدرسة صباحا"])
    assert short.attention is None and short.summary.shape == long.summary.shape == (384,)
    (panel,) = compose(plain_scene([long]), [long])[0].panels
    assert panel.weights is None and panel.vector is long.summary and "no attention" in panel.note


def test_entropy_is_in_bits():
    assert entropy(np.array([[1, 0, 0, 0], [0.25] * 4], "f")) == pytest.approx(1)


def test_evaluation_is_sacrebleus_in_bins_of_a_hundred(shipped, rows):
    model, pairs = shipped("ar-en/bahdanau"), rows("ar-en/dev.tsv.xz")[:330]
    report = model.evaluate(pairs, beam=1)
    outputs = [result.text for result in model.translate([a for a, _ in pairs], beam=1)]
    wanted = sacrebleu.corpus_chrf(outputs, [[b for _, b in pairs]]).score
    assert report.scores["chrf"] == round(wanted, 1) and 1 < report.scores["perplexity"] < 20
    counts = [each.sentences for each in report.lengths]
    assert sum(counts) == 330 and min(counts) >= 100 and len(counts) > 1
