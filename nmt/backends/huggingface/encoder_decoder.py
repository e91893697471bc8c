"""Encoder-decoder models, such as T5, Marian, NLLB, M2M100 and mBART."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import regex
import torch

from nmt import limits
from nmt.backends.base import OutputBounds
from nmt.backends.huggingface.common import Loaded
from nmt.backends.huggingface.writing import Writer
from nmt.errors import NazarError
from nmt.results.view import Floats
from nmt.text.sentences import split_sentences
from nmt.text.tokens import Role, Token, Tokenized

# These read one sentence at a time. Any other model may be given an instruction, so it reads all.
_TRANSLATORS = ("marian", "m2m_100", "mbart", "nllb-moe", "fsmt")
# A Marian model with several target languages is told which one by its source's first token.
_TARGET_TOKEN = regex.compile(r"\s*(>>\w+<<)\s*")
_EXAMPLE_CODES = (("arb_Arab", "eng_Latn"), ("ar_AR", "en_XX"), ("ar", "en"))


class EncoderDecoder(Writer):
    attentions_a_layer = 2

    def __init__(self, loaded: Loaded) -> None:
        task = "translation" if loaded.network.config.model_type in _TRANSLATORS else "text"
        super().__init__(loaded, "encoder-decoder", task, set())
        self._start, self._target_token = self.generation.decoder_start_token_id, ""
        forced = self.generation.forced_bos_token_id
        self._opening: list[int] = [] if forced is None else [forced]
        if hasattr(self.tokenizer, "src_lang"):
            self._set_languages(loaded)
        elif loaded.codes:
            self._set_target_token(loaded)
        if self._start is None:
            self._start = self.generation.bos_token_id
        if self._start is None:
            raise NazarError(f"'{loaded.name}' does not say which token its decoder starts from.")

    def _set_languages(self, loaded: Loaded) -> None:
        tokenizer = self.tokenizer
        known = getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab()
        example = next((",".join(c) for c in _EXAMPLE_CODES if c[0] in known), "SOURCE,TARGET")
        name = loaded.name.partition(",")[0]
        advice = f"as in {name},{example}"
        if len(loaded.codes) != 2:
            if not name.startswith("hf:"):
                advice = "from its tokenizer's src_lang and tgt_lang"
            raise NazarError(f"'{name}' takes two language codes, {advice}.")
        for code in loaded.codes:
            if code not in known:
                raise NazarError(f"'{name}' has no language code '{code}'. Give two, {advice}.")
        tokenizer.src_lang, tokenizer.tgt_lang = loaded.codes
        language = known[loaded.codes[1]]
        self.special_ids |= {language}
        # mBART-25 puts the code after a sentence, and its decoder starts from it.
        if self.encode("", target=True).input_ids[-1] == language:
            self._start, self._opening = language, []
        else:
            self._opening = [language]

    def _set_target_token(self, loaded: Loaded) -> None:
        known = sorted(t.strip("<>") for t in self.tokenizer.get_vocab() if _TARGET_TOKEN.match(t))
        name, code = loaded.name.partition(",")[0], loaded.codes[-1].strip("<>")
        if not known:
            raise NazarError(f"'{name}' takes no language codes.")
        if code not in known:
            raise NazarError(f"'{name}' has no language code '{code}'. It has {', '.join(known)}.")
        self._target_token = f">>{code}<<"

    def output_vocabulary(self) -> dict[str, int]:
        """Marian can have a vocabulary for each side."""
        if getattr(self.tokenizer, "separate_vocabs", False):
            return dict(self.tokenizer.target_encoder)
        return super().output_vocabulary()

    @cached_property
    def source_spellings(self) -> Sequence[bytes]:
        if getattr(self.tokenizer, "separate_vocabs", False):
            return self.spellings_of(self.tokenizer.encoder)
        return self.spellings

    def tokenize(self, text: str) -> Tokenized:
        limits.check_text(text)
        return self._with_target_token(*self._target_token_of(text))

    def tokenize_sentences(self, text: str) -> list[Tokenized]:
        token, rest = self._target_token_of(text)
        return [self._with_target_token(token, sentence) for sentence in split_sentences(rest)]

    def _target_token_of(self, text: str) -> tuple[str, str]:
        typed = self.network.config.model_type == "marian" and _TARGET_TOKEN.match(text)
        return (typed[1], text[typed.end() :]) if typed else (self._target_token, text)

    def _with_target_token(self, token: str, text: str) -> Tokenized:
        side = super().tokenize(text)
        if not token:
            return side
        if (id_ := self.tokenizer.convert_tokens_to_ids(token)) == self.tokenizer.unk_token_id:
            raise NazarError(f"{self.info.name} has no language code '{token}'.")
        tokens, roles = (Token(id_, 0, 0), *side.tokens), (Role.START, *side.roles)
        return replace(side, tokens=tokens, roles=roles)

    def tokenize_output(self, text: str, source: Tokenized) -> Tokenized:
        words = self.encode(text, target=True, markers=False).input_ids
        opening = self._opening
        if not opening and self.encode("", target=True).input_ids[0] == self.tokenizer.bos_token_id:
            opening = [self.tokenizer.bos_token_id]  # BART writes its own start marker
        ids = [*opening, *words, min(self.end_ids)]
        return self.tokenized(text, ids, self.markers_among(ids), self.spellings)

    def bounds(self, source: Tokenized) -> OutputBounds:
        nothing = [] if source.text.strip() else [min(self.end_ids)]
        usual = 3 * len(source.tokens) + 40 - len(self._opening)
        return OutputBounds([*self._opening, *nothing], usual, self.longest - 1)

    def decoder_prefix(self, source: Sequence[int]) -> list[int]:
        return [self._start]

    def encoded(self, sources: torch.Tensor) -> Any:
        return self.network.get_encoder()(input_ids=sources, output_attentions=True)

    def decode(self, encoded: Any, ids: torch.Tensor, **options: Any) -> Any:
        options.setdefault("use_cache", False)
        return self.network(encoder_outputs=encoded, decoder_input_ids=ids, **options)

    def trace(self, encoded: Any, output: Any, steps: slice) -> tuple[Floats | None, ...]:
        layers = output.cross_attentions, encoded.attentions, output.decoder_attentions
        return tuple(map(self.attention_array, layers))
