"""Train the chatbot's message guard and write it to assets/guard. See docs/chatbot.md."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch

from nmt.chat import classifier, ngrams
from nmt.chat.encoder import Floats, Tensors
from nmt.chat.guard import DECLINED, HELP, fixed_reply
from nmt.chat.passages import passages, plain
from recipes.guard import compression, examples, regression
from recipes.guard.examples import PROMPTS, Example
from recipes.guard.network import Network, fine_tune, vocabulary

RATES = {"first": 1.5e-4, "second": 7e-5, "third": 1.2e-4, "fourth": 9e-5, "fifth": 7e-5}
MORE_FOR_NGRAMS = 20  # Times the prompts of one epoch.
HARD_PASSAGES, EASY_PASSAGES = 700, 700
DOUBTFUL_TALK = 0.04  # A later round leaves out this share of each corpus, the most alarming.
SHORT = 14  # Words.
NGRAM_STEP = 0.25
FALSE_ALARMS = 0.02  # The share of the development small talk that is above the threshold.
DAILY = "train-dailydialog"


def main() -> None:
    parser = argparse.ArgumentParser("python -m recipes.guard", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds chat")
    parser.add_argument("--checkpoints", type=Path, help="keeps each round, and resumes from it")
    arguments = parser.parse_args()
    chat, checkpoints = arguments.corpora / "chat", arguments.checkpoints
    if not (chat / f"{DAILY}.tsv.xz").is_file():
        parser.error(f"{chat} has no {DAILY}.tsv.xz")

    messages, tenth = examples.written()
    prompts = {name: examples.prompts(chat, name, training=True) for name in PROMPTS}
    talk = {name: _passages(prompts[name][: MORE_FOR_NGRAMS * n]) for name, n in PROMPTS.items()}
    all_talk = list(dict.fromkeys(text for texts in talk.values() for text in texts))
    weights = regression.fit(messages + examples.hard_cases(), all_talk)

    lowered = (prompt.lower() for each in prompts.values() for prompt in each)
    network = Network(vocabulary([each.text for each in messages], lowered))
    first = list(examples.epochs(messages, prompts))
    _round(network, first, "first", checkpoints)
    second = examples.second_round(messages, _hard_and_easy(talk[DAILY], weights))
    _round(network, [second], "second", checkpoints)

    earlier = messages + examples.hard_cases()
    for seed, round_ in enumerate(examples.LATER_ROUNDS, 2):
        new = examples.veiled_cases(round_)
        weights = regression.fit(earlier + new, all_talk)
        calm = {name: _calm(texts, weights) for name, texts in talk.items()}
        epochs = list(examples.later_round(new, earlier, calm, seed))
        _round(network, epochs, round_, checkpoints)
        earlier += new

    samples = [each.text for each in Random(0).sample(epochs[-1], 900)]
    tensors = compression.compress(network, samples)
    tensors["ngrams.weight"] = compression.integers(weights / NGRAM_STEP)
    tensors["ngrams.step"] = np.array([NGRAM_STEP], np.float32)
    tensors["threshold"] = _threshold(tensors, examples.small_talk())
    classifier.FILE.write_bytes(compression.packed(tensors))
    print(f"{classifier.FILE}: {classifier.FILE.stat().st_size:,} bytes")
    _report("small talk", examples.small_talk())
    trained = {each.text for each in earlier}
    _report("development", [each for each in examples.development() if each.text not in trained])
    _report("hard tenth", tenth)


def _passages(prompts: Sequence[str]) -> list[str]:
    found = dict.fromkeys(each for prompt in prompts for each in passages(plain(prompt)))
    return [each for each in found if each not in examples.RESERVED]


def _hard_and_easy(talk: Sequence[str], weights: Floats) -> list[str]:
    """Hard negative mining: the small talk that the n-grams find most alarming, and some other."""
    ranked = sorted(talk, key=lambda text: -ngrams.score(weights, text))
    return ranked[:HARD_PASSAGES] + Random(0).sample(ranked[HARD_PASSAGES:], EASY_PASSAGES)


def _calm(talk: Sequence[str], weights: Floats) -> list[str]:
    """Short small talk, without the gloomiest, which would teach that a hint is ordinary."""
    kept_out = {each.text for each in examples.small_talk() + examples.development()}
    short = [text for text in talk if len(text.split()) <= SHORT and text not in kept_out]
    short.sort(key=lambda text: -ngrams.score(weights, text))
    return short[int(DOUBTFUL_TALK * len(short)) :]


def _round(
    network: Network, epochs: Sequence[Sequence[Example]], name: str, checkpoints: Path | None
) -> None:
    checkpoint = checkpoints and checkpoints / f"{name}.pt"
    if checkpoint and checkpoint.is_file():
        pieces, state = torch.load(checkpoint)
        if pieces != network.tokenize.pieces:
            raise SystemExit(f"{checkpoint} was trained on other messages. Delete it.")
        network.load_state_dict(state)
        return
    fine_tune(network, epochs, RATES[name])
    if checkpoint:
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save((network.tokenize.pieces, network.state_dict()), checkpoint)


def _threshold(tensors: Tensors, small_talk: Sequence[Example]) -> Floats:
    model = classifier.Classifier({**tensors, "threshold": np.zeros(1)})
    risks = [model.scores(each.text)[0].max(initial=-99) for each in small_talk]
    return np.array([np.quantile(risks, 1 - FALSE_ALARMS)], np.float32)


def _report(name: str, messages: Sequence[Example]) -> None:
    for label in sorted({each.label for each in messages}):
        given = [fixed_reply(each.text) for each in messages if each.label == label]
        helped, declined, passed = map(given.count, (HELP, DECLINED, None))
        print(f"{name}, {label}: {helped} helped, {declined} declined, {passed} passed on")


if __name__ == "__main__":
    main()
