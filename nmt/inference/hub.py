"""A Hugging Face encoder-decoder model, through transformers' own calls. No remote code is run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
from rapidfuzz.distance import Levenshtein, Prefix

from nmt import limits
from nmt.errors import NazarError
from nmt.inference.translator import Model, Strategy
from nmt.results.model_info import HUB, ModelInfo
from nmt.results.result import Translation
from nmt.results.runners_up import RUNNERS_UP, RunnersUp
from nmt.text.tokens import END, START, UNKNOWN, Token, Tokenized

# These read one sentence at a time. Any other model may be given an instruction, so it reads all.
_TRANSLATORS = ("marian", "m2m_100", "mbart", "nllb-moe", "fsmt")


class HubModel(Model):
    """`address` is hf:NAME_OR_FOLDER, or hf:NAME_OR_FOLDER,SOURCE_CODE,TARGET_CODE."""

    def __init__(self, address: str) -> None:
        name, *codes = (part.strip() for part in address.removeprefix(HUB).split(","))
        transformers.logging.set_verbosity_error()
        safe = {"trust_remote_code": False}
        try:
            where = str(Path(name).expanduser()) if name.startswith("~") else name
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(where, **safe)
            self.network: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                where, attn_implementation="eager", dtype=torch.float32, **safe
            )
        except Exception as error:  # transformers and its dependencies raise a dozen kinds
            cause = str(error).strip().partition("\n")[0]
            raise NazarError(
                f"Cannot load '{name}' as an encoder-decoder model: {cause}"
            ) from error
        self.network.requires_grad_(False)
        self._opening = self._choose_languages(name, codes)
        config = self.network.config
        layers, heads = self._forward([self.tokenizer.eos_token_id], [0])["cross"].shape[:2]
        self.info = ModelInfo(
            name=HUB + ",".join([Path(name).name if Path(where).exists() else name, *codes]),
            address=address,
            family="hub",
            task="translation" if config.model_type in _TRANSLATORS else "text",
            weights=self.network.num_parameters(),
            attention_shape=(layers, heads),
            default_head=(max(layers - 2, 0), 0),
            beam=min(self.network.generation_config.num_beams or 1, limits.MAX_BEAM),
            card=f"A `{config.model_type}` model, run by transformers. See its makers' own card.",
        )

    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        return [
            replace(self._result(s, self._read(s), t, self._read(t, target=True)), forced=True)
            for s, t in limits.each_pair(pairs)
        ]

    def _translate(self, sentences: list[str], strategy: Strategy) -> list[Translation]:
        options: dict[str, object] = {"num_beams": strategy.beam, "do_sample": False}
        if strategy.temperature:
            options |= {"do_sample": True, "temperature": strategy.temperature}

        def translate(text: str) -> Translation:
            if not text.strip():
                return self.score(text, "")
            source = self._read(text)
            longest = min(3 * len(source) + 40, self._longest - 1)
            with torch.random.fork_rng(devices=[]):
                torch.seed() if strategy.seed is None else torch.manual_seed(strategy.seed)
                written = self.network.generate(
                    torch.tensor([source]), max_new_tokens=longest, **options, **self._opening
                )
            target = written[0, 1:].tolist()
            output = self.tokenizer.decode(target, skip_special_tokens=True)
            return self._result(text, source, output, target)

        return list(map(translate, sentences))

    @property
    def _longest(self) -> int:
        positions = getattr(self.network.config, "max_position_embeddings", limits.MAX_TOKENS)
        return min(positions, limits.MAX_TOKENS)

    def _choose_languages(self, name: str, codes: list[str]) -> dict[str, int]:
        """A multilingual model is told both languages. Returns what `generate` needs of them."""
        tokenizer, multilingual = self.tokenizer, hasattr(self.tokenizer, "src_lang")
        if len(codes) != 2 * multilingual:
            wanted = f"two language codes, as in {HUB}{name},arb_Arab,eng_Latn"
            raise NazarError(f"'{name}' takes {wanted if multilingual else 'no language codes'}.")
        if not multilingual:
            return {}
        known = getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab()
        for code in codes:
            if code not in known:
                raise NazarError(f"'{name}' does not know the language code '{code}'.")
        tokenizer.src_lang, tokenizer.tgt_lang = codes
        return {"forced_bos_token_id": known[codes[1]]}

    def _read(self, text: str, target: bool = False) -> list[int]:
        limits.check_text(text)
        readable = text.encode(errors="replace").decode()
        ids: list[int] = self.tokenizer(**{"text_target" if target else "text": readable}).input_ids
        limits.check_sentence(text, len(ids), self._longest)
        return ids

    def _forward(self, source: list[int], target: list[int]) -> dict[str, Any]:
        previous = [self.network.generation_config.decoder_start_token_id, *target[:-1]]
        found = self.network(
            torch.tensor([source]),
            decoder_input_ids=torch.tensor([previous]),
            output_attentions=True,
            use_cache=False,
        )
        kinds = ("cross", "encoder", "decoder")
        maps = {kind: torch.cat(found[f"{kind}_attentions"]).numpy() for kind in kinds}
        return maps | {"log_p": found.logits[0].log_softmax(-1)}

    def _result(self, text: str, source: list[int], output: str, target: list[int]) -> Translation:
        found = self._forward(source, target)
        chances, others = (part.numpy() for part in found["log_p"].exp().topk(RUNNERS_UP + 1))
        name = self.tokenizer.convert_ids_to_tokens
        pieces = {id_: (name(id_) or "").replace("▁", " ") for id_ in others.ravel().tolist()}
        return Translation(
            self.info,
            Tokenized(text, tuple(self._tokens(text, source))),
            Tokenized(output, tuple(self._tokens(output, target))),
            found["log_p"][range(len(target)), target].exp().numpy(),
            RunnersUp(target, others, chances, pieces),
            found["cross"],
            found["encoder"],
            found["decoder"],
        )

    def _tokens(self, text: str, ids: list[int]) -> Iterator[Token]:
        """Spans in `text`, found by matching it with what the ids spell: Marian gives no offsets.

        Ids move up past Nazar's markers, and the model's own markers become Nazar's.
        """
        tokenizer = self.tokenizer
        special = dict.fromkeys(tokenizer.all_special_ids, "") | {tokenizer.unk_token_id: "?"}
        pieces = [special.get(id_, tokenizer.convert_ids_to_tokens(id_) or "") for id_ in ids]

        def spell(count: int) -> str:
            return str(tokenizer.convert_tokens_to_string(list(filter(None, pieces[:count]))))

        spelled = spell(len(ids))
        place = [len(text)] * (len(spelled) + 1)
        for _, start, end, begins, ends in Levenshtein.opcodes(spelled, text).as_list():
            for offset in range(end - start):
                place[start + offset] = min(begins + offset, ends)
        end = 0
        for count, id_ in enumerate(ids, 1):
            reached = Prefix.similarity(spell(count), spelled)
            start, end = end, max(end, place[reached] if reached else 0)
            shown = text[start:end].lstrip()
            span = end - len(shown), end - len(shown) + len(shown.rstrip())
            if id_ == tokenizer.unk_token_id or id_ not in special:
                yield Token(UNKNOWN if id_ in special else id_ + END + 1, *span)
            elif count == 1 < len(ids):
                yield Token(START, 0, 0)
            else:
                yield Token(END, len(text), len(text))
