"""Decoder-only models, such as GPT-2 and SmolLM2."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import torch

from nmt.backends.base import Messages, OutputBounds
from nmt.backends.huggingface.common import Loaded
from nmt.backends.huggingface.writing import Writer, is_attached
from nmt.errors import NazarError
from nmt.results.model_info import Ability
from nmt.results.result import Continuation
from nmt.results.view import Floats
from nmt.text import pieces
from nmt.text.tokens import Role, Token, Tokenized

# Without `max_new_tokens`: about as much as a figure can show.
CONTINUATION_TOKENS, REPLY_TOKENS = 16, 48
_PLACEHOLDER = "\ue000"


class DecoderOnly(Writer):
    attentions_a_layer = 1
    result_type = Continuation

    def __init__(self, loaded: Loaded) -> None:
        if loaded.tokenizer.chat_template:
            super().__init__(loaded, "decoder-only", "chat", {Ability.CONVERSE})
        else:
            super().__init__(loaded, "decoder-only", "continuation", set())

    def tokenize(self, text: str) -> Tokenized:
        side = super().tokenize(text)
        if not side.tokens:
            raise NazarError("Give the model a few words to go on from.")
        # With a prompt of one word, nothing would be left for the first output to look at.
        if side.roles[0] is Role.TEXT and text.split()[1:]:
            return replace(side, roles=(Role.SINK, *side.roles[1:]))
        return side

    def tokenize_messages(self, messages: Messages) -> Tokenized:
        """The text is the messages alone, one after another on new lines. Whatever the template
        adds around them has no span in it."""
        contents = [message["content"].strip() for message in messages]
        rendered = self._rendered(messages, contents)
        around = self._rendered(messages, [_PLACEHOLDER] * len(contents)).split(_PLACEHOLDER)
        text = "\n".join(contents)
        openings = list(accumulate((len(content) + 1 for content in contents), initial=0))
        places: dict[int, int] = {}  # from a place in `rendered` to the same one in `text`
        reached = 0
        for before, content, opening in zip(around, contents, openings, strict=False):
            if (start := rendered.find(content, reached + len(before))) >= 0:
                places |= {start + i: opening + i for i in range(len(content))}
                reached = start + len(content)
        ids = self.encode(rendered, markers=False, shown=text).input_ids
        spans = pieces.spans_in(rendered, [self.spellings[id_] for id_ in ids])
        tokens, roles = [], []
        for id_, (start, end) in zip(ids, spans, strict=True):
            inside = [places[p] for p in range(start, max(end, start + 1)) if p in places]
            # The white space just before a message is the template's.
            if inside and not (self.spellings[id_].isspace() and inside[0] in openings):
                tokens.append(Token(id_, inside[0], inside[-1] + (end > start)))
                roles.append(Role.TEXT)
            else:
                tokens.append(Token(id_, 0, 0))
                roles.append(Role.TEMPLATE)
        return Tokenized(text, tuple(tokens), tuple(roles))

    def _rendered(self, messages: Messages, contents: list[str]) -> str:
        filled = [{**each, "content": c} for each, c in zip(messages, contents, strict=True)]
        try:
            return str(
                self.tokenizer.apply_chat_template(
                    filled, tokenize=False, add_generation_prompt=True
                )
            )
        except Exception as error:  # a template is a program, and may raise anything
            raise NazarError(
                f"The model's chat template refuses these messages: {error}"
            ) from error

    def tokenize_output(self, text: str, source: Tokenized) -> Tokenized:
        """A reply ends, and a continuation need not."""
        if _is_conversation(source):
            ids = [*self.encode(text, markers=False).input_ids, min(self.end_ids)]
        else:
            text = text if text[:1].isspace() or not _needs_space(source, text) else f" {text}"
            ids = self.encode(text, markers=False).input_ids or [min(self.end_ids)]
        return self.tokenized(text, ids, self.markers_among(ids), self.spellings)

    def word_ids(self, text: str, is_first: bool, source: Tokenized) -> list[int]:
        opens = is_first and (_is_conversation(source) or not _needs_space(source, text))
        return super().word_ids(text, opens, source)

    def bounds(self, source: Tokenized) -> OutputBounds:
        if (room := self.longest - len(source.tokens)) < 1:
            raise NazarError(f"The prompt takes up all of the {self.longest} tokens allowed.")
        usual = REPLY_TOKENS if _is_conversation(source) else CONTINUATION_TOKENS
        return OutputBounds((), usual, room)

    def decoder_prefix(self, source: Sequence[int]) -> list[int]:
        return list(source)

    def decoder_input(self, prefix: list[int], target: Sequence[int]) -> list[int]:
        """With the last token too, so that the attention is that of the whole sequence."""
        return [*prefix, *target]

    def encoded(self, sources: torch.Tensor) -> Any:
        return None

    def decode(self, encoded: Any, ids: torch.Tensor, **options: Any) -> Any:
        options.setdefault("use_cache", False)
        return self.network(input_ids=ids, **options)

    def trace(self, encoded: Any, output: Any, steps: slice) -> tuple[Floats | None, ...]:
        whole = self.attention_array(output.attentions)
        return whole[:, :, steps], None, whole


def _is_conversation(source: Tokenized) -> bool:
    return Role.TEMPLATE in source.roles


def _needs_space(source: Tokenized, text: str) -> bool:
    return bool(text) and not (is_attached(text) or source.text[-1:].isspace())
