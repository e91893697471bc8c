"""Times JoeyNMT's own `train` command on a run's token ids, network size and batch size."""

import json
import re
import statistics
import subprocess

from nmt.store.runs import TRAIN_FILE, VALIDATION_FILE, Run
from nmt.store.settings import TransformerSettings

REPORT_EVERY = 10


def joeynmt_speed(run: Run, python: str, steps: int) -> float:
    """Return the target tokens per second that JoeyNMT logs, leaving out its first report."""
    network, training = run.settings.network, run.recipe().preset.training
    assert isinstance(network, TransformerSettings)
    folder = run.path / "joeynmt"
    folder.mkdir()
    data: dict[str, object] = {"train": "train", "dev": "dev", "dataset_type": "plain"}
    for column, (side, tokenizer) in enumerate((("src", run.source), ("trg", run.target))):
        for part, name in (("train", TRAIN_FILE), ("dev", VALIDATION_FILE)):
            rows = (tokenizer.ids(pair[column])[:-1] for pair in run.pairs(name))
            (folder / f"{part}.{side}").write_text(
                "".join(" ".join(map(str, r)) + "\n" for r in rows)
            )
        (folder / f"vocabulary.{side}").write_text(
            "".join(f"{i}\n" for i in range(4, len(tokenizer)))
        )
        data[side] = {"lang": side, "level": "word", "voc_file": f"vocabulary.{side}"}

    def stack(layers: int) -> dict[str, object]:
        return {
            "type": "transformer",
            "num_layers": layers,
            "num_heads": network.heads,
            "hidden_size": network.width,
            "ff_size": network.feed,
            "dropout": network.dropout,
            "layer_norm": "pre",
            "embeddings": {"embedding_dim": network.width, "scale": True},
        }

    config = {
        "name": "peer",
        "joeynmt_version": "2.3.0",
        "model_dir": "model",
        "use_cuda": False,
        "data": data,
        "testing": {"eval_metrics": ["bleu"]},
        "model": {
            "tied_softmax": True,
            "encoder": stack(network.encoder_layers),
            "decoder": stack(network.decoder_layers),
        },
        "training": {
            "optimizer": "adam",
            "scheduling": "warmupinversesquareroot",
            "learning_rate": 0.0003,
            "label_smoothing": training.smoothing,
            "clip_grad_norm": training.clip,
            "batch_size": training.batch,
            "batch_type": "token",
            "normalization": "tokens",
            "updates": steps + REPORT_EVERY,
            "logging_freq": REPORT_EVERY,
            "validation_freq": 10**9,
        },
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    command = [python, "-m", "joeynmt", "train", "config.yaml", "--skip-test"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    speeds = [float(n) for n in re.findall(r"Tokens per Sec:\s*(\d+)", done.stderr + done.stdout)]
    if len(speeds) < 2:
        raise RuntimeError(f"JoeyNMT did not train:\n{done.stderr[-2000:]}")
    return statistics.harmonic_mean(speeds[1:])
