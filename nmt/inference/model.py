"""One of Nazar's own models, loaded: text in, `Translation` out, and questions about one."""

from collections.abc import Sequence

from nmt import limits
from nmt.errors import NazarError
from nmt.inference import what_if
from nmt.inference.decoder import Decoder
from nmt.inference.inside import Inside
from nmt.inference.translator import Strategy, Translator
from nmt.networks.base import Network
from nmt.networks.build import build_network
from nmt.results.insights import Attribution, BeamTree, Edit, Steps
from nmt.results.listing import Listing
from nmt.results.runners_up import RunnerUp
from nmt.results.translation import Translation
from nmt.store.folder import ModelFolder, listing_of
from nmt.store.settings import ModelSettings
from nmt.store.weights import Weights
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import Tokenized


class Model(Translator):
    """Where a method takes the number of a word, it counts the labels of `unit` from 0."""

    def __init__(
        self,
        settings: ModelSettings,
        source: Tokenizer,
        target: Tokenizer,
        network: Network,
        listing: Listing | None = None,
    ) -> None:
        self.settings, self.source, self.target, self.network = settings, source, target, network
        self.listing = listing or listing_of(settings, len(source), len(target))
        self._decode = Decoder(self.listing, settings, source, target, network)
        self._inside = Inside(network)

    @classmethod
    def load(cls, folder: ModelFolder, weights: Weights) -> "Model":
        network = build_network(folder.settings.network, len(folder.source), len(folder.target))
        network.import_weights(weights)
        return cls(folder.settings, folder.source, folder.target, network, folder.listing)

    def import_weights(self, weights: Weights) -> None:
        self.network.import_weights(weights)
        self._decode.search.refresh()

    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        sources = [_read(self.source, source) for source, _ in pairs]
        targets = [_read(self.target, p[1], s) for p, s in zip(pairs, sources, strict=True)]
        return self._decode(sources, Strategy(), targets)

    def go_on(
        self,
        result: Translation,
        word: int,
        choice: str | RunnerUp,
        *,
        unit: str = "words",
        beam: int | None = None,
    ) -> Translation:
        """Keep the output before `word`, write `choice` in its place, and let the model go on."""
        return what_if.go_on(
            self._decode, self._own(result), word, choice, unit, self._strategy(beam)
        )

    def edit(
        self, text: str, word: int, look_at: int, share: float = 1.0, *, unit: str = "words"
    ) -> Edit:
        """Decode greedily, and again with `share` of the attention moved to the source word
        `look_at`, in every cross-attention head, at the steps that wrote `word`."""
        return what_if.edit(self._decode, _read(self.source, text), word, look_at, share, unit)

    def beam_tree(self, text: str, beam: int | None = None) -> BeamTree:
        """Everything that the search tried for one sentence."""
        return what_if.beam_tree(self._decode, _read(self.source, text), self._strategy(beam))

    def attribute(
        self, result: Translation, rows: Sequence[int] | None = None, *, unit: str = "words"
    ) -> Attribution:
        """Integrated gradients and leave-one-word-out, for these output words or for all."""
        return self._inside.attribute(self._own(result), rows, unit)

    def steps(self, result: Translation) -> Steps:
        """The queries, scores, weights and contexts with which a recurrent model wrote `result`."""
        return self._inside.steps(self._own(result))

    def _translate(self, sentences: list[str], strategy: Strategy) -> list[Translation]:
        return self._decode([_read(self.source, sentence) for sentence in sentences], strategy)

    def _own(self, result: Translation) -> Translation:
        if result.parts:
            raise NazarError("This result has several sentences. Give one of result.sentences.")
        if result.model.address != self.listing.address:
            raise NazarError(f"This result is from {result.model.name}. Use this model's score.")
        return result


def _read(tokenizer: Tokenizer, text: str, source: Tokenized | None = None) -> Tokenized:
    limits.check_text(text)
    side = tokenizer.encode(text, source)
    limits.check_sentence(text, len(side.tokens))
    return side
