"""The `generate` method of transformers, on Pegasus, which has the same architecture as ours."""

from typing import Any

import torch
import transformers

from benchmarks.peers.handed import END, START, Handed


class Generator:
    def __init__(self, handed: Handed) -> None:
        self.handed, sizes = handed, handed.network
        config = transformers.PegasusConfig(
            vocab_size=len(handed.target),
            d_model=sizes["width"],
            encoder_layers=sizes["encoder_layers"],
            decoder_layers=sizes["decoder_layers"],
            encoder_attention_heads=sizes["heads"],
            decoder_attention_heads=sizes["heads"],
            encoder_ffn_dim=sizes["feed"],
            decoder_ffn_dim=sizes["feed"],
            activation_function="relu",
            scale_embedding=True,
            max_position_embeddings=len(handed.positions),
            decoder_start_token_id=START,
            eos_token_id=END,
            forced_eos_token_id=None,
            attn_implementation="eager",
        )
        self.network = transformers.PegasusForConditionalGeneration(config).eval()
        self._take_weights()

    def __call__(self, text: str, beam: int) -> tuple[list[int], Any]:
        """Return the source's ids, and everything that `generate` returns."""
        ids = [*self.handed.source.encode(text), END]
        options = {"output_attentions": True, "return_dict_in_generate": True}
        longest = 2 * len(ids) + 12
        return ids, self.network.generate(
            torch.tensor([ids]), num_beams=beam, max_new_tokens=longest, **options
        )

    def translate(self, texts: list[str], beam: int) -> list[str]:
        return [self.handed.target.decode(self(t, beam)[1].sequences[0].tolist()) for t in texts]

    def _take_weights(self) -> None:
        handed, model = self.handed, self.network.model

        def put(layer: Any, values: tuple[Any, Any]) -> None:
            layer.weight.data, layer.bias.data = map(torch.tensor, values)

        for side, table, stack in (
            ("encoder", "source", model.encoder),
            ("decoder", "target", model.decoder),
        ):
            stack.embed_tokens = torch.nn.Embedding.from_pretrained(
                torch.tensor(handed.weights[f"{table}.table"])
            )
            stack.embed_positions.weight.data = torch.tensor(handed.positions)
            put(stack.layer_norm, handed.norm(f"{side}_norm"))
            for index, layer in enumerate(stack.layers):
                at = f"{side}.{index}."
                kinds = {"own": "self_attn"} | (
                    {"cross": "encoder_attn"} if side == "decoder" else {}
                )
                for ours, theirs in kinds.items():
                    put(getattr(layer, f"{theirs}_layer_norm"), handed.norm(f"{at}{ours}_norm"))
                    for part, short in {
                        "query": "q",
                        "key": "k",
                        "value": "v",
                        "out": "out",
                    }.items():
                        projection = getattr(getattr(layer, theirs), f"{short}_proj")
                        put(projection, handed.linear(f"{at}{ours}.{part}"))
                put(layer.final_layer_norm, handed.norm(at + "feed_norm"))
                put(layer.fc1, handed.linear(at + "feed_in"))
                put(layer.fc2, handed.linear(at + "feed_out"))
        self.network.lm_head.weight = model.decoder.embed_tokens.weight
