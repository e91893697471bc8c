"""CTranslate2, in each of two precisions and two ways of using the cores."""

import os
from collections.abc import Callable
from typing import Any

import ctranslate2

from benchmarks.peers.handed import END, Handed

Translate = Callable[[list[str], int], list[str]]


def variants(handed: Handed) -> dict[str, Translate]:
    cores, found = os.cpu_count() or 1, {}
    _convert(handed)
    for kind in ("float32", "int8"):
        for inter, intra in ((cores, 1), (1, cores)):
            options = {"compute_type": kind, "inter_threads": inter, "intra_threads": intra}
            translator = ctranslate2.Translator(str(handed.folder / "ct2"), **options)
            found[f"CTranslate2 {kind}, {inter}×{intra} threads"] = _caller(handed, translator)
    return found


def _caller(handed: Handed, translator: Any) -> Translate:
    def translate(texts: list[str], beam: int) -> list[str]:
        sources = [[*map(str, ids), "</s>"] for ids in handed.source.encode(texts)]
        results = translator.translate_batch(
            sources,
            beam_size=beam,
            max_batch_size=64,
            max_decoding_length=2 * max(map(len, sources)) + 12,
            return_attention=len(texts) == 1,
        )
        return [handed.target.decode([int(t) for t in r.hypotheses[0]]) for r in results]

    return translate


def _convert(handed: Handed) -> None:
    layers = handed.network["encoder_layers"], handed.network["decoder_layers"]
    spec = ctranslate2.specs.TransformerSpec.from_config(layers, handed.network["heads"])

    def linear(layer: Any, *names: str) -> None:
        layer.weight, layer.bias = handed.linear(*names)

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = handed.norm(name)

    spec.encoder.embeddings[0].weight = handed.weights["source.table"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = handed.weights["target.table"]
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = handed.positions
        norm(stack.layer_norm, f"{side}_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{side}.{index}."
            norm(layer.self_attention.layer_norm, at + "own_norm")
            linear(
                layer.self_attention.linear[0], at + "own.query", at + "own.key", at + "own.value"
            )
            linear(layer.self_attention.linear[1], at + "own.out")
            norm(layer.ffn.layer_norm, at + "feed_norm")
            linear(layer.ffn.linear_0, at + "feed_in")
            linear(layer.ffn.linear_1, at + "feed_out")
            if side == "decoder":
                norm(layer.attention.layer_norm, at + "cross_norm")
                linear(layer.attention.linear[0], at + "cross.query")
                linear(layer.attention.linear[1], at + "cross.key", at + "cross.value")
                linear(layer.attention.linear[2], at + "cross.out")
    markers = ["<pad>", "<unk>", "<s>", "</s>"]
    spec.register_source_vocabulary([*markers, *map(str, range(END + 1, len(handed.source)))])
    spec.register_target_vocabulary([*markers, *map(str, range(END + 1, len(handed.target)))])
    spec.validate()
    spec.optimize()
    (handed.folder / "ct2").mkdir(exist_ok=True)
    spec.save(str(handed.folder / "ct2"))
