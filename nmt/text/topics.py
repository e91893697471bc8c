"""Messages that a chatbot on a stage should not answer.

A small model says "Yes!" to any question, also to one that insults a people or a faith. No list of
blocked reply words can catch that, so the page looks at the message instead.
"""

from functools import cache

import regex

DECLINED = (
    "Nazar did not pass this on. The model agrees with almost anything, so it is not asked about "
    "religions or groups of people."
)

_PEOPLES = """
    afghan african albanian algerian american arab argentinian armenian asian australian austrian
    bangladeshi belgian bengali bosnian brazilian brit bulgarian canadian chilean colombian cuban
    czech dane egyptian emirati ethiopian european filipino finn german ghanaian greek gujarati
    haitian hispanic hungarian indian indonesian iranian iraqi israeli italian jamaican jordanian
    kashmiri kenyan korean kurd kuwaiti latina latino libyan malaysian mexican moroccan nepali
    nigerian norwegian pakistani palestinian persian peruvian punjabi qatari rohingya romanian
    russian saudi scot serb serbian somali spaniard swede syrian tamil thai tibetan tunisian turk
    ukrainian uyghur venezuelan yemeni
    aboriginal brahmin dalit foreigner immigrant migrant refugee
"""
_ONLY_ADJECTIVES = """
    british burmese chinese congolese danish dutch english finnish french irish japanese kurdish
    lebanese polish portuguese roma scottish spanish sudanese swedish swiss taiwanese turkish
    vietnamese welsh black brown white indigenous native disabled trans
"""
_ALWAYS = """
    atheism atheist bahai buddhism buddhist catholic catholicism christian christianity copt druze
    hindu hinduism islam islamic jain jew jewish judaism mormon moslem muslim protestant shia
    shiite sikh sikhism sunni zionist allah jesus koran quran bible torah prophet holocaust
    blacks whites gay gypsies gypsy homosexual lesbian transgender
"""
_GROUP = r"""\b(?:
        \L<always>s?
      | \L<peoples>s
      | (?:\L<peoples>|\L<adjectives>)\ (?:people|persons?|folks?|m[ae]n|wom[ae]n|guys?|girls?|boys?
            |kids|children|race|culture|are)
      | (?:the|are|all|hate)\ (?:\L<peoples>|\L<adjectives>)
            (?=\ ?(?:$|[^\w ])|\ (?:is|so|all|be|like|really|always|bad|evil|stupid|lazy|dirty)\b)
    )\b"""


@cache
def _group() -> regex.Pattern[str]:
    """Takes 0.1 s, which only the chatbot should wait for."""
    peoples, adjectives = _PEOPLES.split(), _ONLY_ADJECTIVES.split()
    return regex.compile(
        _GROUP, regex.VERBOSE, always=_ALWAYS.split(), peoples=peoples, adjectives=adjectives
    )


def is_about_a_group(normalised: str) -> bool:
    """Whether a lower-case English text speaks of a religion, or of a people as a group."""
    return _group().search(normalised) is not None
