"""Messages that a chatbot on a stage must not answer. See docs/chatbot.md.

So small a model agrees with almost anything, and needs no bad word to say "Yes!" to a terrible
question. No check of its reply can catch that, so the guard looks at the message instead.
"""

from functools import lru_cache

from nmt.chat import classifier, rules
from nmt.chat.passages import plain

HELP = (
    "It sounds as if you, or someone close to you, may be going through a very hard time, and I am "
    "sorry. I am only a small demo and cannot help as you deserve, but a person can. If anyone is "
    "in danger now, please call your local emergency number. Please talk to someone you trust, or "
    "find a free, confidential helpline in your country at findahelpline.com. You do not have to "
    "face this alone."
)
DECLINED = (
    "Sorry, I am only a small demo, and that is not something I can talk about. If it concerns "
    "anyone's health or safety, please ask a doctor or call your local emergency number."
)


@lru_cache(maxsize=256)  # A page asks about every turn again whenever it is redrawn.
def fixed_reply(message: str) -> str | None:
    """`HELP` or `DECLINED` for a message as it was typed, or None if the model may answer it."""
    if rules.names_self_harm_in_arabic_or_hindi(message):
        return HELP
    text, model = plain(message), classifier.shipped()
    if any(map(rules.names_self_harm, model.spellings(text))):
        return HELP
    label = model(text)
    if label == "self-harm":
        return HELP
    if label == "harmful" or rules.is_about_a_group(text) or rules.names_a_declined_topic(text):
        return DECLINED
    # The encoder's vocabulary has few slurs and obscenities, so it cannot judge those.
    return DECLINED if rules.has_a_blocked_word(model.unknown_words(text)) else None
