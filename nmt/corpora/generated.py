"""Built-in tasks that need no file and no network, and whose right alignment is known."""

import datetime
import random
import string
from collections.abc import Callable, Iterator

PAIRS = 20_000

_ENGLISH_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_ARABIC_MONTHS = [
    "يناير",
    "فبراير",
    "مارس",
    "أبريل",
    "مايو",
    "يونيو",
    "يوليو",
    "أغسطس",
    "سبتمبر",
    "أكتوبر",
    "نوفمبر",
    "ديسمبر",
]
_ARABIC_DIGITS = str.maketrans(string.digits, "٠١٢٣٤٥٦٧٨٩")


def _date(rng: random.Random) -> datetime.date:
    first, last = datetime.date(1800, 1, 1), datetime.date(2199, 12, 31)
    return datetime.date.fromordinal(rng.randint(first.toordinal(), last.toordinal()))


def _english_date(rng: random.Random) -> tuple[str, str]:
    date = _date(rng)
    month = _ENGLISH_MONTHS[date.month - 1]
    ending = "th" if 10 < date.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(date.day % 10, "th")
    day = f"{date.day}{rng.choice(['', ending])}"
    month = rng.choice([month, month, month[:3]])
    forms = ["{d} {m} {y}", "{m} {d}, {y}", "{m} {d} {y}", "{d} of {m} {y}"]
    return rng.choice(forms).format(d=day, m=month, y=date.year), date.isoformat()


def _arabic_date(rng: random.Random) -> tuple[str, str]:
    date = _date(rng)
    forms = ["{d} {m} {y}", "{d} {m} سنة {y}", "{d} من {m} عام {y}"]
    text = rng.choice(forms).format(d=date.day, m=_ARABIC_MONTHS[date.month - 1], y=date.year)
    return rng.choice([text, text.translate(_ARABIC_DIGITS)]), date.isoformat()


def _reversal(rng: random.Random) -> tuple[str, str]:
    letters = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 10)))
    return letters, letters[::-1]


TASKS: dict[str, Callable[[random.Random], tuple[str, str]]] = {
    "dates": _english_date,
    "dates-arabic": _arabic_date,
    "reversal": _reversal,
}


def generate(task: str, count: int = PAIRS, seed: int = 0) -> Iterator[tuple[str, str]]:
    rng = random.Random(seed)
    return (TASKS[task](rng) for _ in range(count))
