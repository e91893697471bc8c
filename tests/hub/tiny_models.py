"""Tiny transformers models with random weights and the real tokenizer classes.

`python tests/hub/tiny_models.py FOLDER` builds three of them, as FOLDER/marian, chat and bert.
"""

import json
import sys
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers

from nmt.store.catalogue import find

SPM = [str(find("ar-en/bahdanau").path / f"{side}.spm") for side in ("source", "target")]
LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,?!"
TEMPLATE = (
    "<|start|>system\nYou help a user.<|end|>\n"
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)


def save(folder, tokenizer, auto, config):
    torch.manual_seed(0)
    tokenizer.save_pretrained(folder)
    auto.from_config(config).save_pretrained(folder)


def save_seq2seq(folder, tokenizer, kind, start, **more):
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
    config = kind(
        d_model=16,
        init_std=0.5,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=start,
        **{f"{side}_{n}": v for side in ("encoder", "decoder") for n, v in sizes.items()},
        **{"vocab_size": len(tokenizer), "forced_eos_token_id": None} | more,
    )
    save(folder, tokenizer, transformers.AutoModelForSeq2SeqLM, config)


def write_vocabulary(path, pieces):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({piece: id_ for id_, piece in enumerate(dict.fromkeys(pieces))}))
    return str(path)


def pieces_of(file):
    model = sentencepiece.SentencePieceProcessor(file)
    return [model.id_to_piece(id_) for id_ in range(260, len(model))]


def marian(folder):
    """It has two target languages, and its makers force an end marker at the length limit."""
    pieces = [
        "</s>",
        "<unk>",
        "<pad>",
        ">>ara<<",
        ">>eng<<",
        *pieces_of(SPM[0]),
        *pieces_of(SPM[1]),
    ]
    tokenizer = transformers.MarianTokenizer(*SPM, write_vocabulary(folder / "vocab.json", pieces))
    save_seq2seq(folder, tokenizer, transformers.MarianConfig, 2, forced_eos_token_id=0)


def marian_with_two_vocabularies(folder):
    source, target = (["</s>", "<unk>", "<pad>", *pieces_of(file)] for file in SPM)
    tokenizer = transformers.MarianTokenizer(
        *SPM,
        write_vocabulary(folder / "vocab.json", source),
        write_vocabulary(folder / "target_vocab.json", target),
        separate_vocabs=True,
    )
    sizes = {"vocab_size": len(source), "decoder_vocab_size": len(target)}
    apart = {"share_encoder_decoder_embeddings": False, "tie_word_embeddings": False}
    save_seq2seq(folder, tokenizer, transformers.MarianConfig, 2, **sizes, **apart)


def nllb(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *LETTERS]
    tokenizer = transformers.NllbTokenizer(vocab={p: i for i, p in enumerate(pieces)}, merges=[])
    save_seq2seq(folder, tokenizer, transformers.M2M100Config, 2)


def m2m100(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *pieces_of(SPM[1])]
    tokenizer = transformers.M2M100Tokenizer(write_vocabulary(folder / "v.json", pieces), SPM[1])
    size = max(tokenizer.lang_code_to_id.values()) + 1
    save_seq2seq(folder, tokenizer, transformers.M2M100Config, 2, vocab_size=size)


def mbart(folder):
    """As mBART-25: its configuration names no token for the decoder to start from."""
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *LETTERS]
    tokenizer = transformers.MBartTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    save_seq2seq(folder, tokenizer, transformers.MBartConfig, None)


def chat(folder):
    """A decoder with a token for each byte, and a chat template."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    pieces = ["<|end|>", "<|start|>", *alphabet, "Ġt", "Ġa"]
    tokenizer = transformers.GPT2Tokenizer(
        vocab={piece: id_ for id_, piece in enumerate(pieces)},
        merges=[("Ġ", "t"), ("Ġ", "a")],
        **dict.fromkeys(["eos_token", "unk_token"], "<|end|>"),
        bos_token="<|start|>",
    )
    tokenizer.chat_template = TEMPLATE
    config = transformers.LlamaConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.3,
        eos_token_id=0,
        bos_token_id=1,
    )
    save(folder, tokenizer, transformers.AutoModelForCausalLM, config)


def bert(folder):
    letters = LETTERS[:26] + "ذهبالود"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,?"]
    pieces += [f"##{letter}" for letter in letters]
    tokenizer = transformers.BertTokenizer(vocab={p: i for i, p in enumerate(pieces)})
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.3,
    )
    save(folder, tokenizer, transformers.AutoModelForMaskedLM, config)


if __name__ == "__main__":
    for build in (marian, chat, bert):
        build(Path(sys.argv[1], build.__name__))
