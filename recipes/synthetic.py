"""Training pairs with digits and Latin names, made by swapping words of real pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

import regex

from nmt.corpora.readers import Pair
from nmt.text.normalise import Normaliser

_NUMBER = regex.compile(
    r"three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty",
    regex.IGNORECASE,
)
_WORD = regex.compile(r"\w+")
_THING = regex.compile(r"\b(?:a|an|the|my|your|his|her|this|on|in|at|from|with) (\w{3,})(?=[.?!,])")
_FOLD = Normaliser(fold=True)
LEAST_COUNT, LEAST_DICE, MOST_USES = 3, 0.2, 150


def swapped(pairs: Sequence[Pair], english: int, latin: bool, rng: Random) -> Iterator[Pair]:
    """Pairs whose numbers became digits and, with `latin`, whose names and things became made-up
    Latin words. `english` is that language's column."""
    sides = [(pair[english], _FOLD(pair[1 - english])) for pair in pairs]
    words = {word for text, _ in sides for word in _WORD.findall(text)}
    numbers = {word for word in words if _NUMBER.fullmatch(word)}
    names = {w for w in words if w.istitle() and len(w) > 2 and w.lower() not in words}
    things = {word for text, _ in sides for word in _THING.findall(text)}
    counterparts = _counterparts(sides, numbers | (names | things if latin else set()))
    uses: Counter[str] = Counter()
    for index in rng.sample(range(len(pairs)), len(pairs)):
        text, other = sides[index][0], pairs[index][1 - english]
        for word in _WORD.findall(text):
            found = [w for w in _WORD.findall(other) if _FOLD(w) in counterparts.get(word, ())]
            thing = word not in numbers and word not in names
            if len(found) != 1 or (thing and (uses[word] > 2 or word not in _THING.findall(text))):
                continue
            if word in numbers or uses[word] < MOST_USES:
                uses[word] += 1
                new = str(rng.randrange(3, 9999)) if word in numbers else _made_up(rng)
                text = regex.sub(rf"\b{word}\b", new, text, count=1)
                other = regex.sub(rf"\b{found[0]}\b", new, other, count=1)
        if text != sides[index][0]:
            yield (other, text) if english else (text, other)


def _made_up(rng: Random) -> str:
    """A name, or a product with its number."""
    first, last = ("".join(rng.choices("bdklmnrstvzaeiou", k=7)).title() for _ in range(2))
    forms = [first, f"{first} {rng.randrange(99)}", f"{first} {rng.randrange(99)} {last}"]
    return rng.choices(forms, (16, 3, 1))[0]


def _counterparts(sides: Sequence[Pair], wanted: set[str]) -> dict[str, set[str]]:
    """For each wanted English word, the words that keep it company, by the Dice coefficient."""
    english: Counter[str] = Counter()
    other: Counter[str] = Counter()
    both: Counter[Pair] = Counter()
    for text, translation in sides:
        left, right = set(_WORD.findall(text)) & wanted, set(_WORD.findall(translation))
        english.update(left)
        other.update(right)
        both.update(product(left, right))
    scores: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (a, b), count in both.items():
        if count >= LEAST_COUNT:
            scores[a][b] = 2 * count / (english[a] + other[b])
    return {
        word: {b for b, dice in found.items() if dice >= max(LEAST_DICE, max(found.values()) / 2)}
        for word, found in scores.items()
    }
