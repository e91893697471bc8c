"""The folder of weights, tokenizers and sentences that the benchmark hands to a peer."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece

START, END = 2, 3


class Handed:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.weights: dict[str, Any] = dict(np.load(self.folder / "weights.npz"))
        self.network = json.loads((self.folder / "model.json").read_bytes())["network"]
        self.source, self.target = (
            sentencepiece.SentencePieceProcessor(str(self.folder / f"{side}.spm"))
            for side in ("source", "target")
        )
        width = self.network["width"]
        angles = np.arange(512)[:, None] * 1e4 ** -(np.arange(0, width, 2) / width)
        self.positions = np.hstack([np.sin(angles), np.cos(angles)]).astype("float32")

    def sentences(self, name: str) -> list[str]:
        """Return sentences that are already normalised, which spares the peer that work."""
        return (self.folder / f"{name}.txt").read_text("utf-8").splitlines()

    def linear(self, *names: str) -> tuple[Any, Any]:
        """Return the kernel [outputs, inputs] and the bias of several layers, joined into one."""
        kernel = np.hstack([self.weights[f"{name}.kernel"] for name in names]).T.copy()
        return kernel, np.hstack([self.weights[f"{name}.bias"] for name in names])

    def norm(self, name: str) -> tuple[Any, Any]:
        return self.weights[f"{name}.gamma"], self.weights[f"{name}.beta"]
