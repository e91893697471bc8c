"""What the two families that write have in common: a session, a whole pass, and gradients."""

import inspect
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import torch
import transformers

from nmt import limits
from nmt.backends.base import Arrays, Session, Trace
from nmt.backends.huggingface.common import HuggingFaceBackend, Loaded, as_array, likeliest
from nmt.backends.huggingface.interventions import MovedAttention, ScaledEmbeddings
from nmt.errors import NazarError
from nmt.results.model_info import Ability
from nmt.results.result import Result
from nmt.results.view import Floats
from nmt.text.tokens import Tokenized

WRITING = {Ability.WRITE, Ability.EDIT_ATTENTION, Ability.GRADIENTS, Ability.WHOLE_PASS}
GRADIENT_ROWS = 12  # at once; each row holds the activations of a whole pass


class Writer(HuggingFaceBackend):
    # How many attentions a decoder layer has. The last of them is the one that sees the source.
    attentions_a_layer: int

    def __init__(self, loaded: Loaded, family: str, task: str, abilities: set[Ability]) -> None:
        super().__init__(loaded, family, task, WRITING | abilities)
        self.generation = self.network.generation_config
        ends = self.generation.eos_token_id
        ends = self.tokenizer.eos_token_id if ends is None else ends
        self.end_ids = frozenset(ends if isinstance(ends, list) else [ends])
        self.special_ids |= self.end_ids
        # transformers is renaming this argument, one architecture at a time.
        takes_cache = "cache" in inspect.signature(self.network.forward).parameters
        self.cache_argument = "cache" if takes_cache else "past_key_values"
        beam = min(self.generation.num_beams or 1, limits.MAX_BEAM)
        self.info = replace(self.info, beam=beam)

    @abstractmethod
    def decoder_prefix(self, source: Sequence[int]) -> list[int]:
        """What the decoder has read before it writes its first token."""

    @abstractmethod
    def encoded(self, sources: torch.Tensor) -> Any:
        """The encoder's output, if there is an encoder."""

    @abstractmethod
    def decode(self, encoded: Any, ids: torch.Tensor, **options: Any) -> Any:
        """The network's output for the decoder's input `ids` [B, n]."""

    @abstractmethod
    def trace(self, encoded: Any, output: Any, steps: slice) -> tuple[Floats | None, ...]:
        """The three attention arrays of a `Trace`. `steps` are the rows that chose the output."""

    def ids_after(self, written: Sequence[int], text: str, source: Tokenized) -> list[int]:
        ids = self.word_ids(text.strip(), is_first=not written, source=source)
        if not ids or (self.tokenizer.unk_token_id in ids and not self.special_ids & {*ids}):
            raise NazarError(f"The model's vocabulary cannot spell '{text}'.")
        return ids

    def word_ids(self, text: str, is_first: bool, source: Tokenized) -> list[int]:
        spaced = text if is_first or is_attached(text) else f" {text}"
        return list(self.encode(spaced, target=True, markers=False).input_ids)

    @contextmanager
    def start(self, sources: Sequence[Sequence[int]]) -> Iterator[Session]:
        with torch.no_grad():
            yield _Session(self, sources)

    def moved(self, override: Floats | None) -> AbstractContextManager[Any]:
        if override is None or not override.any():
            return nullcontext()
        return MovedAttention(self.tensor(override), self.attentions_a_layer)

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def whole_pass(
        self, source: Sequence[int], target: Sequence[int], override: Floats | None = None
    ) -> Trace:
        prefix = self.decoder_prefix(source)
        read = self.decoder_input(prefix, target)
        limits.check_sentence(self.tokenizer.decode(read[:12]), len(read), self.longest)
        steps = slice(len(prefix) - 1, len(prefix) - 1 + len(target))
        if override is not None:
            rows = np.zeros((len(read), override.shape[1]), np.float32)
            rows[steps] = override[: len(target)]
            override = rows
        encoded = self.encoded(self.tensor([source]))
        with self.moved(override):
            output = self.decode(encoded, self.tensor([read]), output_attentions=True)
        probabilities = output.logits[0, steps].float().softmax(-1)
        chosen = as_array(probabilities[range(len(target)), list(target)])
        return Trace(chosen, *likeliest(probabilities), *self.trace(encoded, output, steps))

    def decoder_input(self, prefix: list[int], target: Sequence[int]) -> list[int]:
        return [*prefix, *target[:-1]]

    def scaled_scores(
        self, result: Result, positions: list[int], scale: Floats
    ) -> tuple[Floats, Floats]:
        source, target = result.source.ids, result.target.ids
        prefix = self.decoder_prefix(source)
        read = [*prefix, *target[: positions[-1]]]
        steps, wanted = [len(prefix) - 1 + p for p in positions], [target[p] for p in positions]
        scores, gradients = [], []
        for part in self.tensor(scale).split(GRADIENT_ROWS):
            part = part.clone().requires_grad_()
            with torch.enable_grad():
                with ScaledEmbeddings(self.network.get_input_embeddings().weight, part):
                    encoded = self.encoded(self.tensor([source] * len(part)))
                    logits = self.decode(encoded, self.tensor([read] * len(part))).logits
                score = logits[:, steps].float().log_softmax(-1)[:, range(len(steps)), wanted]
                gradients.append(torch.autograd.grad(score.sum(), part)[0])
            scores.append(score.detach().sum(1))
        return as_array(torch.cat(scores)), as_array(torch.cat(gradients))


def is_attached(text: str) -> bool:
    """Whether a text begins with punctuation that takes no space before it."""
    return text.startswith((*".,;:!?)]،؛؟।", "'s"))


class _Session:
    """Decodes with transformers' KV cache, whose rows are put in the order of the hypotheses."""

    def __init__(self, writer: Writer, sources: Sequence[Sequence[int]]) -> None:
        self._writer = writer
        prefixes = writer.tensor([writer.decoder_prefix(source) for source in sources])
        self.first_tokens: list[int] = prefixes[:, -1].tolist()
        self.encoded: list[Arrays] = [{} for _ in sources]
        self._read = prefixes[:, :-1]
        self._encoder_output = writer.encoded(writer.tensor(sources))
        self._cache = None
        if self._read.numel():
            output = writer.decode(self._encoder_output, self._read, use_cache=True)
            self._cache = output.past_key_values
        self._processors = _processors(writer, prefixes.shape[1])

    def step(
        self, parents: list[int], tokens: list[int], override: Floats | None = None
    ) -> list[int]:
        writer, rows = self._writer, list(range(len(parents)))
        if parents != list(range(len(self._read))):
            order = writer.tensor(parents)
            self._read = self._read[order]
            if self._cache is not None:
                self._cache.reorder_cache(order)
            if (encoded := self._encoder_output) is not None:
                self._encoder_output = type(encoded)(encoded.last_hidden_state[order])
        new = writer.tensor(tokens)[:, None]
        self._read = torch.cat([self._read, new], 1)
        with writer.moved(None if override is None else override[None]):
            cache = {writer.cache_argument: self._cache}
            output = writer.decode(self._encoder_output, new, use_cache=True, **cache)
        self._cache = output.past_key_values
        logits = output.logits[:, -1].float()
        self._probabilities = self._processors(self._read, logits).softmax(-1)
        return rows

    def probabilities(self) -> Floats:
        found: Floats = as_array(self._probabilities)
        return found

    def captured(self) -> Arrays:
        top_ids, top = likeliest(self._probabilities[:, None])
        return {"top_ids": top_ids, "top": top}


def _processors(writer: Writer, prefix: int) -> Any:
    """The rules that a model's makers set for `generate`, so that greedy search gives the same."""
    settings, ends, device = writer.generation, sorted(writer.end_ids), writer.network.device
    found = transformers.LogitsProcessorList()
    if settings.repetition_penalty not in (None, 1):
        found.append(transformers.RepetitionPenaltyLogitsProcessor(settings.repetition_penalty))
    if settings.no_repeat_ngram_size:
        found.append(transformers.NoRepeatNGramLogitsProcessor(settings.no_repeat_ngram_size))
    if settings.bad_words_ids:
        found.append(transformers.NoBadWordsLogitsProcessor(settings.bad_words_ids, ends))
    if settings.min_new_tokens or settings.min_length:
        least = prefix + settings.min_new_tokens if settings.min_new_tokens else settings.min_length
        found.append(transformers.MinLengthLogitsProcessor(least, ends, device))
    if settings.suppress_tokens:
        found.append(transformers.SuppressTokensLogitsProcessor(settings.suppress_tokens, device))
    return found
