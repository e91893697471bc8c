"""Which back end suits a transformers model, given by name, by folder or in memory."""

import copy
import warnings
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers

from nmt.backends.huggingface.common import HuggingFaceBackend, Loaded
from nmt.backends.huggingface.decoder_only import DecoderOnly
from nmt.backends.huggingface.encoder_decoder import EncoderDecoder
from nmt.backends.huggingface.encoder_only import EncoderOnly
from nmt.errors import NazarError
from nmt.results.model_info import HUB


def backend_of(model: Any, tokenizer: Any = None) -> HuggingFaceBackend:
    """`model` is an object, or an address: hf:NAME_OR_FOLDER and then any language codes."""
    loaded = _by_address(model) if isinstance(model, str) else _in_memory(model, tokenizer)
    network = loaded.network
    if network.main_input_name != "input_ids":
        raise NazarError(f"'{loaded.name}' does not read text, so Nazar cannot draw its attention.")
    if network.config.is_encoder_decoder:
        if not network.can_generate():
            raise NazarError(
                f"'{loaded.name}' has no output layer. Load it with AutoModelForSeq2SeqLM."
            )
        return EncoderDecoder(loaded)
    if loaded.codes:
        raise NazarError(f"'{loaded.name}' takes no language codes.")
    return DecoderOnly(loaded) if network.can_generate() else EncoderOnly(loaded)


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _by_address(address: str) -> Loaded:
    name, *codes = (part.strip() for part in address.removeprefix(HUB).split(","))
    where = str(Path(name).expanduser()) if name.startswith("~") else name
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")  # Marian never uses it
    try:
        config = transformers.AutoConfig.from_pretrained(where, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(where, trust_remote_code=False)
        network = _auto_class(config).from_pretrained(
            where, attn_implementation="eager", dtype=torch.float32, trust_remote_code=False
        )
    except Exception as error:  # transformers and its dependencies raise a dozen kinds
        cause = str(error).strip().partition("\n")[0]
        raise NazarError(f"Cannot load '{name}': {cause}") from error
    shown = HUB + ",".join([Path(where).resolve().name if Path(where).exists() else name, *codes])
    return Loaded(network.to(best_device()), tokenizer, shown, address, codes)


def _auto_class(config: Any) -> Any:
    """The class with the output layer that the weights were saved with, so that none is random."""
    saved_as = " ".join(config.architectures or ())
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM
    if "MaskedLM" in saved_as or "PreTraining" in saved_as:
        return transformers.AutoModelForMaskedLM
    if "CausalLM" in saved_as or "LMHead" in saved_as:
        return transformers.AutoModelForCausalLM
    return transformers.AutoModel


def _in_memory(model: Any, tokenizer: Any) -> Loaded:
    """Works on a copy that shares the weights, so the caller's model stays just as it was."""
    shared = {id(tensor): tensor for tensor in chain(model.parameters(), model.buffers())}
    network = copy.deepcopy(model, shared).eval()
    for part in network.modules():  # only the eager implementation returns its attention
        if isinstance(part, transformers.PreTrainedModel):
            part.set_attn_implementation("eager")
    languages = [getattr(tokenizer, side, None) for side in ("src_lang", "tgt_lang")]
    codes = [str(code) for code in languages] if all(languages) else []
    name = Path(model.name_or_path).name or type(model).__name__
    return Loaded(network, copy.deepcopy(tokenizer), name, f"{name} at {id(model):#x}", codes)
