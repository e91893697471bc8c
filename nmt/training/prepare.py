"""A run's first stage: copy and split the corpus, and learn the tokenizers."""

import math
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import msgspec
import numpy as np
from msgspec.structs import replace

from nmt.atomic import replacing
from nmt.corpora.readers import Pair
from nmt.corpora.split import fingerprint, held_out
from nmt.corpora.survey import describe_dropped
from nmt.corpora.vectors import read_vectors, vector_width
from nmt.corpora.vocabulary import (
    Tokenizers,
    base_tokenizers,
    corrected_pairs,
    learn_tokenizers,
    misfit,
)
from nmt.errors import NazarError
from nmt.limits import check_sentence
from nmt.store import runs
from nmt.store.catalogue import find
from nmt.store.presets import Preset
from nmt.store.runs import Recipe, Run
from nmt.store.settings import FORMAT, ModelSettings, SideSettings
from nmt.store.sizes import size_of
from nmt.store.weights import pack
from nmt.text.scripts import check_sides, word_counts
from nmt.text.sentences import split_sentences
from nmt.text.tokenizers import pair_ids
from nmt.training.guidance import word_links
from nmt.training.order import Inputs

Watch = Callable[[Iterable[Pair]], Iterator[Pair]]


def prepare(run: Run, watch: Watch) -> None:
    """Prepare the run's folder, after which it needs no outside file.

    Every pass over the corpus goes through `watch`, which can raise an exception to stop it.
    """
    inputs = run.read(runs.INPUTS_FILE, msgspec.json.Decoder(Inputs).decode)
    recipe = run.recipe()
    preset = recipe.preset
    if inputs.vectors:
        preset = preset.changed({"network.width": vector_width(inputs.vectors)})
    dropped: Counter[str] = Counter()

    def pairs(tally: Counter[str] | None = None) -> Iterator[Pair]:
        return watch(corrected_pairs(inputs.corpus, preset, tally))

    validation = held_out(source for source, _ in pairs())

    def training_part() -> Iterator[Pair]:
        return (pair for pair in pairs() if fingerprint(pair[0]) not in validation)

    count = sum(fingerprint(source) not in validation for source, _ in pairs(dropped))
    if not count:
        raise NazarError(
            f"The corpus needs at least two different source sentences. {describe_dropped(dropped)}"
        )
    if inputs.base:
        base = find(inputs.base)
        check_sides(training_part(), base.info.languages)
        tokenizers = base_tokenizers(base, preset)
        run.write(runs.BASE_FILE, pack(base.weights(), int8=False))
    else:
        tokenizers = learn_tokenizers(training_part, count, preset)
    size_of(preset.network, *map(len, tokenizers))

    kept, longest, unigram_loss = _write_parts(
        run, pairs(), validation, tokenizers, preset, dropped
    )
    if inputs.vectors:
        sides = zip(("source.table", "target.table"), tokenizers, strict=True)
        tables = {name: read_vectors(inputs.vectors, tokenizer) for name, tokenizer in sides}
        run.write(runs.VECTORS_FILE, pack(tables, int8=False))
    if preset.training.guidance:
        run.write(runs.LINKS_FILE, word_links(lambda: run.pairs(runs.TRAIN_FILE)).encode())

    sample = list(islice(run.pairs(runs.TRAIN_FILE), 1000))
    source, target = (
        _described(side, [pair[i] for pair in sample], longest[i])
        for i, side in enumerate((preset.source, preset.target))
    )
    layers, heads = preset.network.attention_shape
    last_layer = max(layers - 1, 0)
    newly_guided = [(last_layer, head) for head in range(min(heads, 2)) if preset.training.guidance]
    settings = ModelSettings(
        FORMAT,
        preset.network,
        source,
        target,
        task="sequence" if inputs.corpus.generated else preset.task,
        default_head=(last_layer, 0),
        guided_heads=tuple(newly_guided),
    )
    if inputs.base:  # The base model's guided heads and sentence lengths still apply.
        alike = preset.network.attention_shape == base.settings.network.attention_shape
        guided = base.settings.guided_heads if alike else ()
        settings = replace(
            settings,
            source=replace(source, longest=max(source.longest, base.settings.source.longest)),
            target=replace(target, longest=max(target.longest, base.settings.target.longest)),
            guided_heads=tuple(sorted({*newly_guided, *guided})),
        )
    watched = recipe.watched or _typical(run.pairs(runs.VALIDATION_FILE))
    if settings.task == "translation":
        watched = split_sentences(watched)[0]
    check_sentence(watched, len(tokenizers[0].ids(watched)))
    recipe = replace(
        recipe,
        preset=preset,
        watched=watched,
        pairs=kept,
        dropped=dict(dropped),
        unigram_loss=unigram_loss,
    )
    run.write_json(runs.RECIPE_FILE, recipe)
    run.write_description(settings, *tokenizers, _card(recipe, settings))
    (run.path / runs.INPUTS_FILE).unlink()
    shutil.rmtree(run.path / runs.UPLOADS_FOLDER, ignore_errors=True)


def _write_parts(
    run: Run,
    pairs: Iterable[Pair],
    validation: set[int],
    tokenizers: Tokenizers,
    preset: Preset,
    dropped: Counter[str],
) -> tuple[int, list[int], float]:
    """Write the training and validation files.

    Return the number of training pairs, the greatest length on each side, and the validation loss
    of a unigram model.
    """
    # How often each target token occurs, in training and in validation.
    counts = np.zeros((2, len(tokenizers[1])))
    kept, longest = [0, 0], [1, 1]
    with (
        replacing(run.path / runs.TRAIN_FILE) as train,
        replacing(run.path / runs.VALIDATION_FILE) as held,
    ):
        for source, target in pairs:
            ids = pair_ids(*tokenizers, (source, target))
            lengths = [len(side) - 1 for side in ids]
            if reason := misfit((source, target), lengths, tokenizers[0], preset):
                dropped[reason] += 1
                continue
            part = int(fingerprint(source) in validation)
            (train, held)[part].write(f"{source}\t{target}\n".encode())
            np.add.at(counts[part], ids[1], 1)
            kept[part] += 1
            longest = list(map(max, longest, lengths))
        if not all(kept):
            raise NazarError(f"Too few pairs are left to train on. {describe_dropped(dropped)}")
    probabilities = (counts[0] + 1) / (counts[0] + 1).sum()
    return kept[0], longest, -math.fsum(counts[1] * np.log(probabilities)) / float(counts[1].sum())


def _described(side: SideSettings, texts: list[str], longest: int) -> SideSettings:
    """Fill in a side's length and language.

    The script identifies Arabic and Hindi, but Latin letters could be any language.
    """
    counts = word_counts(" ".join(texts))
    likeliest = max(counts, key=counts.__getitem__)
    guess = likeliest if counts[likeliest] and likeliest != "en" else "und"
    return replace(
        side, longest=longest, language=guess if side.language == "und" else side.language
    )


def _typical(pairs: Iterable[Pair]) -> str:
    """Return a source that is a little longer than most, so that its heatmap has more to show."""
    sources = sorted((source for source, _ in pairs), key=len)
    return sources[2 * len(sources) // 3]


def _card(recipe: Recipe, settings: ModelSettings) -> str:
    start = f"the weights of `{recipe.fine_tunes}`" if recipe.fine_tunes else "new weights"
    heads = [f"layer {layer + 1}, head {head + 1}" for layer, head in settings.guided_heads]
    guided = " and ".join(heads) or "no head"
    return (
        f"Trained by Nazar from {start} with the preset `{recipe.preset_name}`, on "
        f"{recipe.pairs:,} pairs of `{recipe.corpus}`. Guided towards word alignments: {guided}. "
        "The corpus's licence applies to it.\n"
    )
