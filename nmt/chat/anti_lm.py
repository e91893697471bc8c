"""A small chatbot's likeliest reply fits any message, so it is steered to words that fit this one.

This is the anti-language-model term of Li et al. (2016). The language model is the chatbot itself,
answering an empty message.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nmt.backends.base import Backend, Session
from nmt.decoding.hypothesis import Candidate, log
from nmt.results.view import Floats
from nmt.text.tokens import END, PAD

# These were tuned on the chat dev set.
WEIGHT = 0.9
FIRST_TOKENS = 5  # later, the term would only spoil the grammar
PLAUSIBLE = 0.3  # the least share of the best candidate's probability that earns a bonus


class AntiLanguageModel:
    """A `Reranker`. It decodes the same hypotheses a second time, with no message."""

    candidates = 5

    def __init__(self, unprompted: Session) -> None:
        self._unprompted, self._position = unprompted, 0
        self._probabilities: Floats | None = None

    def step(self, parents: list[int], tokens: list[int]) -> None:
        self._probabilities = None
        if self._position < FIRST_TOKENS:
            self._unprompted.step(parents, tokens)
            self._probabilities = self._unprompted.probabilities()
        self._position += 1

    def bonuses(self, row: int, candidates: list[Candidate]) -> list[float] | None:
        if self._probabilities is None:
            return None
        least = candidates[0][1] * PLAUSIBLE
        return [
            -WEIGHT * log(self._probabilities.item(row, token)) if probability > least else 0.0
            for token, probability in candidates
        ]


@contextmanager
def anti_language_model(
    backend: Backend, sources: Sequence[Sequence[int]]
) -> Iterator[AntiLanguageModel]:
    # Each is as long as its source, so that both sessions give a hypothesis the same row.
    empty = [[END] + [PAD] * (len(source) - 1) for source in sources]
    with backend.start(empty) as session:
        yield AntiLanguageModel(session)
