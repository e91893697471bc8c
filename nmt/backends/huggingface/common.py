"""What the three families share: their tokens' spans and roles, and their attention arrays."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch

from nmt import limits
from nmt.backends.base import Backend
from nmt.errors import NazarError
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.runners_up import RUNNERS_UP
from nmt.results.view import Floats
from nmt.text import pieces
from nmt.text.normalise import Span
from nmt.text.tokens import Role, Token, Tokenized

TOP = 2 * RUNNERS_UP  # a few of the likeliest tokens may be blocked


class Loaded(NamedTuple):
    network: Any
    tokenizer: Any
    name: str
    address: str
    codes: list[str]  # of the source and target languages, for a multilingual model


class HuggingFaceBackend(Backend):
    def __init__(self, loaded: Loaded, family: str, task: str, abilities: set[Ability]) -> None:
        self.network, self.tokenizer = loaded.network, loaded.tokenizer
        config = self.network.config
        # Whether a token after those before it spells a blocked word.
        self.blocks: Callable[[Sequence[int], int], bool] | None = None
        # A tokenizer switches between its source and target modes, so threads take turns at it.
        self._tokenizing = threading.Lock()
        positions = getattr(config, "max_position_embeddings", None) or limits.MAX_TOKENS
        self.longest = min(positions, limits.MAX_TOKENS)
        self.special_ids = set(self.tokenizer.all_special_ids) - {self.tokenizer.unk_token_id}
        self.special_ids |= {self.tokenizer.eos_token_id}
        # T5's sentinels stand for the gaps in a text, so a reader needs to see them.
        names = self.tokenizer.convert_ids_to_tokens
        self.special_ids -= {i for i in self.special_ids - {None} if "<extra_id_" in str(names(i))}
        self.spellings = self.spellings_of(self.output_vocabulary())
        self.info = ModelInfo(
            loaded.name,
            loaded.address,
            family,
            task,
            weights=self.network.num_parameters(),
            attention_shape=(1, 1),  # until a first pass shows it
            abilities=frozenset(abilities),
            card=f"A `{config.model_type}` model ({family}), run by transformers on the "
            f"{self.network.device.type.upper()}. See its makers' own card.",
        )

    def output_vocabulary(self) -> dict[str, int]:
        return dict(self.tokenizer.get_vocab())

    @property
    def source_spellings(self) -> Sequence[bytes]:
        return self.spellings

    def spellings_of(self, vocabulary: dict[str, int]) -> list[bytes]:
        """A network may have more outputs than its tokenizer has tokens. Those spell nothing."""
        config = self.network.config
        sizes = (getattr(config, name, None) or 0 for name in ("vocab_size", "decoder_vocab_size"))
        names = [""] * max(max(vocabulary.values()) + 1, *sizes)
        for name, id_ in vocabulary.items():
            names[id_] = name
        return pieces.spellings(names)

    def pieces(self, source: Tokenized) -> Sequence[str]:
        return self._pieces

    @cached_property
    def _pieces(self) -> list[str]:
        return [
            "" if id_ in self.end_ids else spelling.decode(errors="ignore") or "…"
            for id_, spelling in enumerate(self.spellings)
        ]

    def encode(
        self, *texts: str, target: bool = False, markers: bool = True, shown: str = ""
    ) -> Any:
        """The tokenizer's own output for one text or a pair. If that is past the model's limit,
        the error quotes the text, or what is `shown` of it."""
        names = ("text_target",) if target else ("text", "text_pair")
        readable = (text.encode(errors="replace").decode() for text in texts)
        with self._tokenizing:
            encoded = self.tokenizer(
                **dict(zip(names, readable, strict=False)),
                add_special_tokens=markers,
                return_special_tokens_mask=True,
                return_offsets_mapping=self.tokenizer.is_fast,
            )
        limits.check_sentence(shown or texts[0], len(encoded.input_ids), self.longest)
        return encoded

    def tokenize(self, text: str) -> Tokenized:
        limits.check_text(text)
        encoded = self.encode(text)
        offsets = encoded.get("offset_mapping", ())
        ids, markers = encoded.input_ids, encoded.special_tokens_mask
        return self.tokenized(text, ids, markers, self.source_spellings, offsets)

    def detokenize(self, ids: Sequence[int], source: Tokenized) -> Tokenized:
        silent = self.special_ids | {self.tokenizer.unk_token_id}
        words = [id_ for id_ in ids if id_ not in silent]
        with self._tokenizing:
            text = self.tokenizer.decode(words)
        return self.tokenized(text, ids, self.markers_among(ids), self.spellings)

    def markers_among(self, ids: Sequence[int]) -> list[bool]:
        return [id_ in self.special_ids for id_ in ids]

    def tokenized(
        self,
        text: str,
        ids: Sequence[int],
        is_marker: Sequence[int],
        spellings: Sequence[bytes],
        offsets: Sequence[Span] = (),
    ) -> Tokenized:
        """`ids` with their roles, and their spans in `text`.

        Not every tokenizer gives `offsets`, and none does for generated ids, so the spans come from
        what the ids spell. An unknown token spells its offsets' text, or else one odd character.
        """
        roles, parts, has_begun = [], [], False
        for place, (id_, marker) in enumerate(zip(ids, is_marker, strict=True)):
            if marker:
                is_last = place == len(ids) - 1 and id_ in self.end_ids
                roles.append(Role.END if has_begun or is_last else Role.START)
                parts.append(b"")
            elif id_ == self.tokenizer.unk_token_id and id_ not in self.special_ids:
                roles.append(Role.UNKNOWN)
                spelled = text[slice(*offsets[place])] if offsets else "\ufffd"
                parts.append(spelled.encode(errors="replace"))
            else:
                roles.append(Role.TEXT)
                parts.append(spellings[id_])
            has_begun |= not marker
        spans = pieces.spans_in(text, parts)
        tokens = tuple(Token(id_, *span) for id_, span in zip(ids, spans, strict=True))
        unknown = (span for span, role in zip(spans, roles, strict=True) if role is Role.UNKNOWN)
        unreadable = tuple(text[start:end] for start, end in unknown if start < end)
        return Tokenized(text, tokens, tuple(roles), unreadable=unreadable)

    def tensor(self, values: Any) -> torch.Tensor:
        return torch.tensor(values, device=self.network.device)

    def attention_array(self, layers: Sequence[torch.Tensor] | None) -> Floats:
        """[layer, head, query, key], from transformers' tuple of layers for a batch of one."""
        if not layers or len({getattr(layer, "shape", None) for layer in layers}) > 1:
            raise NazarError(f"{self.info.name} does not return the attention of all its layers.")
        array: Floats = as_array(torch.cat(list(layers)))
        return array


def as_array(tensor: torch.Tensor) -> Any:
    return (tensor.float() if tensor.is_floating_point() else tensor).detach().cpu().numpy()


def likeliest(probabilities: torch.Tensor) -> tuple[Any, Floats]:
    """The ids and probabilities of the likeliest few tokens of each row."""
    top, top_ids = probabilities.topk(min(TOP, probabilities.shape[-1]))
    return as_array(top_ids), as_array(top)
