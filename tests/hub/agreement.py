"""Nazar's output, attention and probabilities against transformers' own."""

import numpy as np
import torch
import transformers

NEW_TOKENS = 8


def close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


@torch.no_grad()
def writer_agrees(model, name, prompt, tokenizer=None, new_tokens=NEW_TOKENS, **options):
    tokenizer = tokenizer or transformers.AutoTokenizer.from_pretrained(name)
    has_encoder = transformers.AutoConfig.from_pretrained(name).is_encoder_decoder
    auto = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    network = auto.from_pretrained(name, attn_implementation="eager", dtype=torch.float32)
    if isinstance(prompt, str):
        ids = tokenizer(prompt, return_tensors="pt").input_ids
    else:
        chat = {"add_generation_prompt": True, "return_tensors": "pt"}
        ids = tokenizer.apply_chat_template(prompt, **chat)["input_ids"]
    greedy = {"do_sample": False, "num_beams": 1, "max_new_tokens": new_tokens}
    sequence = network.generate(ids, attention_mask=torch.ones_like(ids), **greedy, **options)
    first = 1 if has_encoder else ids.shape[1]
    written = sequence[0, first:].tolist()

    result = model.generate(prompt, beam=1, max_new_tokens=new_tokens)
    assert (result.source.ids, result.target.ids) == (ids[0].tolist(), written)
    words = written[1:] if "forced_bos_token_id" in options else written
    assert result.text == tokenizer.decode(words, skip_special_tokens=True)
    if has_encoder:
        theirs = network(ids, decoder_input_ids=sequence[:, :-1], output_attentions=True)
        close(result.attention, torch.cat(theirs.cross_attentions))
        close(result.encoder_attention, torch.cat(theirs.encoder_attentions))
        close(result.decoder_attention, torch.cat(theirs.decoder_attentions))
    else:
        theirs = network(sequence, output_attentions=True)
        close(result.decoder_attention, torch.cat(theirs.attentions))
    probabilities = theirs.logits[0, first - 1 :].softmax(-1)
    close(result.probabilities, probabilities[range(len(written)), written])
    return result


@torch.no_grad()
def reader_agrees(model, name, *texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForMaskedLM.from_pretrained(name, attn_implementation="eager")
    inputs = tokenizer(*texts, return_tensors="pt")
    theirs, result = network(**inputs, output_attentions=True), model.read(*texts)
    close(result.encoder_attention, torch.cat(theirs.attentions))
    place = inputs.input_ids[0].tolist().index(tokenizer.mask_token_id)
    top, ids = theirs.logits[0, place].softmax(-1).topk(2)
    assert [result.target.ids[place], result.runners_up[place][0].id] == ids.tolist()
    close(result.probabilities[place], top[0])
    return result
