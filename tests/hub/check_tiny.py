"""Every family of Hugging Face model, on tiny random weights."""

import json
import shutil
import sys
from functools import cache

import numpy as np
import pytest
import tiny_models
import transformers
from agreement import reader_agrees, writer_agrees
from backend_contract import Contract

import nmt
from nmt.results.warnings import CUT_OFF

CODES = {"nllb": ",arb_Arab,eng_Latn", "m2m100": ",ar,en", "mbart": ",ar_AR,en_XX"}
ARABIC = "كتب  الطالب رسالة طويلة."
TURNS = ["user مرحبا", "I help.", "a  😀 end"]
MESSAGES = [
    {"role": role, "content": content}
    for role, content in zip(["user", "assistant", "user"], TURNS, strict=True)
]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    @cache
    def built(name):
        getattr(tiny_models, name)(path := tmp_path_factory.mktemp(name))
        return path

    return built


@pytest.fixture(scope="session")
def tiny(folder):
    return cache(lambda name: nmt.load(f"hf:{folder(name)}{CODES.get(name, '')}"))


@pytest.fixture(params=["marian", "nllb", "m2m100", "mbart", "chat", "bert"])
def case(request, tiny):
    return tiny(request.param), "to be or", "we go home"


class TestContract(Contract):
    pass


@pytest.mark.parametrize("name", ["marian", "marian_with_two_vocabularies"])
def test_marian_equals_transformers_and_shows_its_sources_words(folder, tiny, name):
    result = writer_agrees(tiny(name), folder(name), ARABIC, forced_eos_token_id=None)
    assert result.words().source == ["كتب", "الطالب", "رسالة", "طويلة", "."]
    assert tiny(name).score("نعم", "Yes, indeed").words().target == ["Yes", ",", "indeed"]
    unknown = tiny(name).translate("نعم 😀 لا")
    assert (
        unknown.words().source == ["نعم", "😀", "لا"] and "cannot read “😀”" in unknown.warnings[0]
    )
    assert tiny(name).translate("").text == ""


@pytest.mark.parametrize("name", CODES)
def test_a_multilingual_model_equals_transformers(folder, tiny, name):
    source, target = CODES[name].split(",")[1:]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder(name), src_lang=source)
    code = tokenizer.get_lang_id(target) if name == "m2m100" else tokenizer.vocab[target]
    option = "decoder_start_token_id" if name == "mbart" else "forced_bos_token_id"
    result = writer_agrees(tiny(name), folder(name), "to be", tokenizer, **{option: code})
    assert result.words().source == ["to", "be"]
    scored = tiny(name).score("to be", "go")
    assert scored.target.ids.count(code) == (name != "mbart") and scored.words().target == ["go"]


def test_mbart_with_a_start_token_does_not_write_its_language_twice(folder, tiny, tmp_path):
    path = shutil.copytree(folder("mbart"), tmp_path / "started")
    code = transformers.AutoTokenizer.from_pretrained(path).vocab["en_XX"]
    for file in (path / "config.json", path / "generation_config.json"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"decoder_start_token_id": code}))
    started = nmt.load(f"hf:{path},ar_AR,en_XX").translate("to be")
    assert started.target.ids == tiny("mbart").translate("to be").target.ids


@pytest.mark.parametrize("name", CODES)
def test_the_advice_on_language_codes_works(folder, name):
    for codes in ("", ",xx,yy"):
        with pytest.raises(nmt.NazarError, match=f"{CODES[name]}\\.$"):
            nmt.load(f"hf:{folder(name)}{codes}")


def test_marians_target_language_reaches_every_sentence(folder, tiny):
    typed = tiny("marian").translate(">>ara<< نعم. لا.")
    given = nmt.load(f"hf:{folder('marian')},ara").translate("نعم. لا.")
    for result in (typed, given):
        assert [part.source.ids[0] for part in result.sentences] == [3, 3]
        assert result.sentences[1].words(end=True).source == ["‹start›", "لا", ".", "‹end›"]
    with pytest.raises(nmt.NazarError, match="It has ara, eng"):
        nmt.load(f"hf:{folder('marian')},fra")
    with pytest.raises(nmt.NazarError, match="no language codes"):
        nmt.load(f"hf:{folder('bert')},ar,en")


def test_an_output_cut_off_is_not_finished_although_an_end_is_forced(tiny):
    result = tiny("marian").generate(ARABIC, max_new_tokens=3)
    assert not result.finished and CUT_OFF in result.warnings


def test_a_decoder_equals_transformers_and_folds_its_sink(folder, tiny):
    result = writer_agrees(tiny("chat"), folder("chat"), "I ذهب to")
    view = result.words()
    assert view.source[0] == "ذهب" and "attention sink" in view.source_axis.hidden
    assert result.words(end=True).source[0] == "I"
    assert result.context.text == "I ذهب to" + result.text


def test_a_conversation_shows_its_messages_and_folds_its_template(folder, tiny):
    result = writer_agrees(tiny("chat"), folder("chat"), MESSAGES)
    assert result.source.text == "\n".join(TURNS)
    assert result.words().source[:8] == ["user", "مرحبا", "I", "help", ".", "a", "😀", "end"]
    assert result.words(end=True).source[0] == "‹template›"
    assert "chat template" in result.words().source_axis.hidden
    (typed,) = tiny("chat").sentences(TURNS[-1], history=TURNS[:-1])
    assert typed.source.ids == result.source.ids
    for bad in ([], ["hello"], [{"role": "user"}], [{"role": "user", "content": None}], ""):
        with pytest.raises(nmt.NazarError):
            tiny("chat").generate(bad)


def test_blocked_words_hold_on_a_stage(folder):
    model = nmt.load(f"hf:{folder('chat')}", block_words=True)
    with pytest.raises(nmt.NazarError, match="kept from writing"):
        model.go_on(model.score("Hello", "you are"), 1, "shit")


def test_an_encoder_equals_transformers_on_a_pair_with_a_mask(folder, tiny):
    result = reader_agrees(tiny("bert"), folder("bert"), "The [MASK] ran.", "ذهب الولد")
    assert result.words().source == ["The", "[MASK]", "ran", ".", "ذهب", "الولد"]
    assert "[MASK]" not in result.text and result.warnings == []
    assert tiny("bert").sentences("The [MASK] ran.\nذهب الولد")[0].text == result.text


def test_a_model_in_memory_is_left_as_it_was(folder, tiny):
    network = transformers.AutoModelForCausalLM.from_pretrained(folder("chat")).train()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder("chat"))
    model = nmt.load(network, tokenizer=tokenizer)
    result = model.generate("to be", max_new_tokens=3)
    wanted = tiny("chat").generate("to be", max_new_tokens=3)
    np.testing.assert_allclose(result.decoder_attention, wanted.decoder_attention, atol=1e-6)
    model.attribute(model.score("to be", "or not"), [0])
    assert network.training and network.config._attn_implementation == "sdpa"
    assert all(weight.requires_grad and weight.grad is None for weight in network.parameters())
    with pytest.raises(nmt.NazarError, match="tokenizer"):
        nmt.load(network)
    bare = transformers.AutoModel.from_pretrained(folder("bert"))
    reader = nmt.load(bare, tokenizer=transformers.AutoTokenizer.from_pretrained(folder("bert")))
    assert reader.read("a b").encoder_attention.shape == (2, 2, 4, 4)
    with pytest.raises(nmt.NazarError, match="no output layer"):
        reader.read("a [MASK]")


def test_a_folders_own_code_is_never_run(folder, tmp_path):
    path = shutil.copytree(folder("marian"), tmp_path / "own")
    (path / "own.py").write_text(f"open({str(path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.C", "AutoModelForSeq2SeqLM": "own.M"}
    (path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(nmt.NazarError, match="Cannot load"):
        nmt.load(f"hf:{path}")
    assert not (path / "ran").exists() and "tensorflow" not in sys.modules
