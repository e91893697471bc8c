"""Encoder-only models, such as BERT."""

from dataclasses import replace

import numpy as np
import torch

from nmt.backends.huggingface.common import HuggingFaceBackend, Loaded, as_array, likeliest
from nmt.errors import NazarError
from nmt.results.model_info import Ability
from nmt.results.result import Reading, Result
from nmt.results.runners_up import RunnersUp, RunnerUp
from nmt.text.tokens import Role, Token, Tokenized


class EncoderOnly(HuggingFaceBackend):
    def __init__(self, loaded: Loaded) -> None:
        super().__init__(loaded, "encoder-only", "reading", {Ability.READ})
        self.end_ids = frozenset({self.tokenizer.sep_token_id})

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def read(self, text: str, second: str = "") -> Result:
        # "[MASK]" works for every model, whatever it calls its mask.
        mask = self.tokenizer.mask_token or "[MASK]"
        texts = [each.replace("[MASK]", mask) for each in (text, second)[: 1 + bool(second)]]
        encoded = self.encode(*texts)
        ids, markers = encoded.input_ids, encoded.pop("special_tokens_mask")
        if not ids:
            raise NazarError("Give the model a few words to read.")
        offsets = encoded.pop("offset_mapping", [])
        if offsets and second:  # those of a second text count from its own beginning
            shifts = [len(texts[0]) + 1 if part else 0 for part in encoded.sequence_ids()]
            offsets = [
                (a + shift, b + shift) for (a, b), shift in zip(offsets, shifts, strict=True)
            ]
        source = self.tokenized("\n".join(texts), ids, markers, self.spellings, offsets)
        inputs = {name: self.tensor([values]) for name, values in encoded.items()}
        output = self.network(**inputs, output_attentions=True)
        attention = self.attention_array(output.attentions)

        is_causal = len(ids) > 2 and not np.triu(attention, 1).any()
        if is_causal and source.roles[0] is Role.TEXT:  # a decoder without its output layer
            source = replace(source, roles=(Role.SINK, *source.roles[1:]))

        target, probabilities = source, np.ones(len(ids), np.float32)
        runners_up: list[list[RunnerUp]] = [[] for _ in ids]
        for place in (p for p, id_ in enumerate(ids) if id_ == self.tokenizer.mask_token_id):
            logits = output.get("logits", output.get("prediction_logits"))
            if logits is None or logits.shape[1:] != (len(ids), self.network.config.vocab_size):
                raise NazarError(f"{self.info.name} has no output layer to fill a mask with.")
            predicted = logits[0, place].float().softmax(-1)
            ranked = as_array(predicted.argsort(descending=True)).tolist()
            best = next(id_ for id_ in ranked if self._allows((), id_))
            pieces = self.pieces(source)
            others = RunnersUp([best], *likeliest(predicted[None]), pieces, self._allows)
            probabilities[place], runners_up[place] = float(predicted[best]), others[0]
            target = _with_token(target, place, best, pieces[best].strip())
        return Reading(self.info, source, target, probabilities, runners_up, attention, attention)

    def _allows(self, written: object, token: int) -> bool:
        return not (self.blocks and self.blocks((), token))


def _with_token(side: Tokenized, place: int, id_: int, word: str) -> Tokenized:
    _, start, end = side.tokens[place]
    shift = len(word) - (end - start)
    later = (Token(i, a + shift, b + shift) for i, a, b in side.tokens[place + 1 :])
    tokens = (*side.tokens[:place], Token(id_, start, end + shift), *later)
    return replace(side, text=side.text[:start] + word + side.text[end:], tokens=tokens)
