"""usage: hub_checks.py CHECK FOLDER. Run by test_hub.py and by a browser test."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
import torch
import transformers

import nmt
from nmt.store.catalogue import find


def build_marian(folder):
    """Random weights, on a shipped model's two vocabularies."""
    files = [str(find("ar-en/bahdanau").path / f"{side}.spm") for side in ("source", "target")]
    models = map(sentencepiece.SentencePieceProcessor, files)
    pieces = [model.id_to_piece(i) for model in models for i in range(260, len(model))]
    vocabulary = {p: i for i, p in enumerate(dict.fromkeys(["</s>", "<unk>", "<pad>", *pieces]))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    transformers.MarianTokenizer(*files, str(folder / "vocab.json")).save_pretrained(folder)
    torch.manual_seed(0)
    save(transformers.MarianConfig, folder, len(vocabulary), 0, 2, 2)


def save(kind, folder, size, end, pad, start):
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
    config = kind(
        vocab_size=size,
        d_model=16,
        init_std=0.5,
        eos_token_id=end,
        pad_token_id=pad,
        decoder_start_token_id=start,
        **{f"{side}_{n}": v for side in ("encoder", "decoder") for n, v in sizes.items()},
    )
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)


def agrees(name, text):
    model = nmt.load(f"hf:{name}")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, attn_implementation="eager")
    for beam in (3, 1):
        result, inputs = model.translate(text, beam=beam), tokenizer(text, return_tensors="pt")
        theirs = network.generate(
            **inputs,
            num_beams=beam,
            max_new_tokens=3 * inputs.input_ids.shape[1] + 40,
            output_attentions=True,
            output_logits=True,
            return_dict_in_generate=True,
        )
        assert result.text == tokenizer.decode(theirs.sequences[0], skip_special_tokens=True)
    cross = torch.cat([torch.cat(step) for step in theirs.cross_attentions], 2)
    np.testing.assert_allclose(result.attention, cross, atol=2e-3)
    np.testing.assert_allclose(
        result.encoder_attention, torch.cat(theirs.encoder_attentions), atol=1e-4
    )
    chances = torch.cat(theirs.logits).softmax(-1)[range(cross.shape[2]), theirs.sequences[0, 1:]]
    np.testing.assert_allclose(result.probabilities, chances, rtol=1e-2)
    np.testing.assert_allclose(result.words().weights.sum(1), 1, atol=1e-4)
    assert "tensorflow" not in sys.modules
    return model, result


def marian(folder):
    build_marian(folder)
    model, result = agrees(folder, "كتب  الطالب رسالة طويلة.")
    assert result.words().source == ["كتب", "الطالب", "رسالة", "طويلة", "."]
    assert model.score("نعم", "Yes, indeed").words().target == ["Yes", ",", "indeed"]
    assert model.translate("نعم 😀 لا").words().source == ["نعم", "😀", "لا"]
    assert model.translate("").text == ""
    nmt.export(result, folder / "figure.svg")
    with pytest.raises(nmt.NazarError, match="no language codes"):
        nmt.load(f"hf:{folder},ar,en")

    # A multilingual model is told its languages, as NLLB is.
    many = folder / "many"
    letters = {token: i for i, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *"▁abc"])}
    tokenizer = transformers.NllbTokenizer(vocab=letters, merges=[])
    tokenizer.save_pretrained(many)
    save(transformers.M2M100Config, many, len(tokenizer), 2, 1, 2)
    result = nmt.load(f"hf:{many},arb_Arab,eng_Latn").translate("ab c")
    assert result.words(end=True).source == ["‹start›", "ab", "c", "‹end›"]
    for codes, cause in {"": "two language codes", ",xx,eng_Latn": "code 'xx'"}.items():
        with pytest.raises(nmt.NazarError, match=cause):
            nmt.load(f"hf:{many}{codes}")

    # A folder that asks for its own code is refused, and the code does not run.
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    own = {
        "model_type": "own",
        "auto_map": {"AutoConfig": "own.C", "AutoModelForSeq2SeqLM": "own.M"},
    }
    (folder / "config.json").write_text(json.dumps(own))
    with pytest.raises(nmt.NazarError, match="Cannot load"):
        nmt.load(f"hf:{folder}")
    assert not (folder / "ran").exists()


def flan_t5(_):
    name, text = "google/flan-t5-small", "translate English to German: The house is very old."
    try:
        transformers.AutoConfig.from_pretrained(name)
    except OSError:
        sys.exit(77)
    model, result = agrees(name, text)
    assert result.words().source[-6:] == ["The", "house", "is", "very", "old", "."]
    assert "Haus" in result.words().target
    scored = model.score(text, result.text)
    np.testing.assert_allclose(scored.probabilities, result.probabilities, rtol=1e-3)


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
