"""Test sentences with numbers and Latin names. No training pair is made from these frames."""

from random import Random

import regex

FRAMES = {
    "ar": (
        "اشتريت {thing} أمس",
        "أعمل في شركة {firm} منذ {small} سنوات.",
        "هل تستخدم {firm} كل يوم؟",
        "ولدت أختي في عام {year}.",
        "سعر {thing} هو {price} دولار",
        "زار {person} مدينة {place} في {year}.",
        "يغادر القطار في الساعة {time}.",
        "أرسلت الرسالة إلى {person} عبر {firm}",
        "في المكتبة {large} كتاب.",
        "{person} يسكن في {place} مع عائلته.",
        "رقم غرفتي هو {large}",
        "أفضل {thing} على {thing}.",
        "حصل الفريق على {small} نقاط في {small} مباريات.",
        "لماذا لا يعمل برنامج {firm}؟",
        "قال لي {person} إن الاجتماع في القاعة {small}.",
        "ارتفعت الأسعار بنسبة {small}% هذا العام.",
    ),
    "en": (
        "I bought {small} books yesterday",
        "My sister was born in {year}.",
        "The train leaves at {time}.",
        "This phone costs {price} rupees.",
        "There are {large} students in our school",
        "Can you wait for {small} minutes?",
        "My room number is {large}.",
        "The team won {small} matches in {year}.",
        "Prices rose by {small}% this year.",
        "We walked {small} kilometres in {small} hours.",
        "Please open page {large}",
        "He lived here from {year} to {year}.",
    ),
}
NAMES = {
    "thing": ("iPhone 15", "Galaxy S24", "PlayStation 5", "MacBook Air", "Kindle", "Xbox"),
    "firm": ("Google", "WhatsApp", "Microsoft", "Zoom", "IBM", "YouTube", "Nestlé"),
    "person": ("John Smith", "Priya", "O'Brien", "Jean-Luc", "Kowalski", "Müller"),
    "place": ("New York", "Berlin", "São Paulo", "Nairobi", "Kuala Lumpur"),
}
_EASTERN = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def with_names_and_numbers(language: str, count: int, rng: Random) -> list[tuple[str, list[str]]]:
    """Sentences, each with what its translation must contain."""

    def sentence() -> tuple[str, list[str]]:
        items: list[str] = []

        def fill(slot: regex.Match[str]) -> str:
            if slot[1] in NAMES:
                items.append(rng.choice(NAMES[slot[1]]))
                return items[-1]
            items.append(_number(slot[1], rng))
            eastern = language == "ar" and rng.random() < 0.5
            return items[-1].translate(_EASTERN) if eastern else items[-1]

        return regex.sub(r"\{(\w+)\}", fill, rng.choice(FRAMES[language])), items

    return [sentence() for _ in range(count)]


def _number(kind: str, rng: Random) -> str:
    return {
        "small": f"{rng.randint(3, 99)}",
        "large": f"{rng.randint(100, 99999)}",
        "year": f"{rng.randint(1900, 2030)}",
        "price": f"{rng.uniform(5, 2000):,.2f}",
        "time": f"{rng.randint(1, 12)}:{rng.randrange(60):02}",
    }[kind]
