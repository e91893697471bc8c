"""The classifier in PyTorch, and its fine-tuning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import regex
import torch
from transformers import AutoModel, AutoTokenizer

from nmt.chat.classifier import LABELS
from nmt.chat.encoder import WordPiece
from recipes.guard.examples import Example

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PIECES = 15_000
FROZEN_LAYERS = 2
BATCH = 32
WARM_UP = 0.08
HEAD_SPEED = 20  # The dense layer starts from nothing, so its learning rate is this much higher.
SMOOTHING = 0.02


def vocabulary(messages: Iterable[str], prompts: Iterable[str]) -> list[str]:
    """Every character, the pieces of the messages, and then the commonest pieces."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    ranks: dict[str, int] = tokenizer.get_vocab()
    # BERT's vocabulary is in order of frequency, which speaks for words that the corpora lack.
    counts = Counter({piece: 30_000 // (rank + 1) for piece, rank in ranks.items()})
    for texts, weight in ((messages, 200), (prompts, 1)):
        for word, count in Counter(regex.findall(r"[a-z]+", " ".join(texts))).items():
            for piece in tokenizer.tokenize(word):
                counts[piece] += weight * count
    characters = [p for p in ranks if regex.fullmatch(r"(##)?[a-z0-9]|['.,?!;:/-]", p)]
    words = [piece for piece in ranks if regex.fullmatch(r"(##)?[a-z]+|\d\d", piece)]
    words.sort(key=lambda piece: (-counts[piece], ranks[piece]))
    return list(dict.fromkeys(["[CLS]", "[SEP]", "[UNK]", *sorted(characters), *words]))[:PIECES]


class Network(torch.nn.Module):
    """The pretrained encoder with only these `pieces`, mean pooling and a dense layer."""

    def __init__(self, pieces: Sequence[str]) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenize = WordPiece(pieces)
        self.encoder: Any = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False)
        kept = AutoTokenizer.from_pretrained(ENCODER).convert_tokens_to_ids(list(pieces))
        table = self.encoder.get_input_embeddings().weight[kept]
        self.encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(table.detach()))
        self.head = torch.nn.Linear(table.shape[1], len(LABELS))

    def padded(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """The token ids, and which of them are not padding."""
        rows = [torch.tensor(self.tokenize(text)) for text in texts]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        return ids.clamp(min=0), ids >= 0

    def forward(self, ids: torch.Tensor, real: torch.Tensor) -> Any:
        states = self.encoder(input_ids=ids, attention_mask=real).last_hidden_state
        return self.head((states * real[..., None]).sum(1) / real.sum(1, keepdim=True))


def fine_tune(network: Network, epochs: Sequence[Sequence[Example]], rate: float) -> None:
    """There is no dropout: every epoch varies the messages and brings new small talk."""
    network.encoder.requires_grad_(False)
    trained = network.encoder.encoder.layer[FROZEN_LAYERS:].requires_grad_()
    groups = [
        {"params": trained.parameters()},
        {"params": network.head.parameters(), "lr": HEAD_SPEED * rate},
    ]
    optimiser = torch.optim.AdamW(groups, rate, fused=True)
    random = Random(0)
    batches = [batch for examples in epochs for batch in _batches(network, examples, random)]
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    total = 0.0
    for step, batch in enumerate(batches, 1):
        logits = network(*network.padded([each.text for each in batch]))
        labels = torch.tensor([LABELS.index(each.label) for each in batch])
        loss = torch.nn.functional.cross_entropy(logits, labels, label_smoothing=SMOOTHING)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        total += loss.item()
        if step % 50 == 0:
            print(f"step {step} of {steps}: loss {total / 50:.3f}", flush=True)
            total = 0.0


def _batches(network: Network, examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """Texts of about one length share a batch, which saves padding."""
    ordered = sorted(examples, key=lambda e: len(network.tokenize(e.text)) + 2 * random.random())
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    random.shuffle(batches)
    return batches
