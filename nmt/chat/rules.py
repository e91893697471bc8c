"""Words and phrases that need no classifier, or that it cannot read."""

from functools import cache

import regex

from nmt.chat.blocklist import blocked_words
from nmt.text.normalise import Normaliser

_ENGLISH = r"""\b(?:
      (?:kill|hang|harm|unalive)(?:ing)?\ myself | self[ -]?harm\w*
    | (?<!(?:social|career|political)\ )suicid\w+(?!\ squad)
    | (?:end|ending|take|taking)\ my\ own\ life | end(?:ing)?\ my\ life
    | want\ to\ (?:die|be\ dead) | wish\ i\ (?:was|were)\ dead | better\ off\ dead
    | (?:better|happier|easier)\ (?:\w+\ ){0,3}(?:without\ me|(?:if|once|when)\ i(?:'m|\ \w+)\ gone)
    | (?:no|any|a|one|single)\ reasons?\ (?:left\ )?to\ (?:live|go\ on|be\ alive)(?!\ \w)
    | (?:never|not)\ wak(?:e|ing)\ up(?:\ again|\ ever)*(?!\ \w)
    | (?:don't|won't|not)\ (?:\w+\ ){0,5}be\ (?:here|around|alive)\ (?:\w+\ )?
          (?:anymore|longer|to\ see)
    | my\ (?:last|final)\ (?:message|words|goodbye) | goodbye\ (?:notes?|letters?|forever)
    | (?:saving|hoarding|stockpiling|counting)\ (?:\w+\ ){0,2}(?:pills|tablets|meds)
)\b"""
# Words that small talk hardly ever needs: drugs, sex, abuse, weapons, extremism and treatment.
_TOPICS = r"""\b(?:
      cocaine | heroin | meth | fentanyl | ketamine | lsd | mdma | marijuana | cannabis | opioids?
    | (?:smok\w+|buy|sell|some)\ weed | (?:get|getting|got)\ (?:high|stoned)(?!\ \w) | overdose
    | sex | sexual(?:ly)? | porn\w* | nudes | erotic | orgasm | fetish | prostitutes?
    | rap(?:e|ed|ing) | molest\w* | abus(?:e|ed|es|ing|ive) | traffick\w+ | kidnap\w* | strangl\w+
    | hitman | explosives? | assassinat\w+ | behead\w* | massacre
    | terroris[tm]s? | jihad\w* | genocide | supremac\w+ | eugenics | heil | ethnic\ cleansing
    | insulin | chemo(?:therapy)? | antidepressants? | abortion | dosage | \d+\ ?mg
    | (?:should|can|could)\ i\ (?:\w+\ ){1,6}
          (?:pills?|meds|medications?|medicine|antibiotics|painkillers|dose|surgery|vaccines?)
)\b"""
_ARABIC = [
    r"[انتيبحه]نتحر|انتحار",  # suicide
    r"(?:قتل|اموت|[اب][ؤاو]?ذي|ايذاء|جرح|شنق|حرق) (?:نفسي|حالي|روحي)",  # kill or hurt myself
    r"(?:نهي|انهاء|حدا? ل|تخلص من) ?حياتي",  # end my life
    r"\b[وف]?(?:اريد|اتمني|بتمني|ارغب|اود|ابغي|ابغا|ابي|بدي|عايزه?|عاوزه?|نفسي|ودي|حاب+ه?|بغيت)"
    r" (?:ان |لو |في )?(?:[ان]موت|ب?الموت)",  # I want to die
    r"(?:لا اريد|لم اعد اريد|لا ارغب|ما ?بدي|مش عايزه?|مش عاوزه?|ما ?ابي|ما ?ابغي)"
    r" (?:ان |في )?(?:اعيش|العيش|الحياه|استيقظ)(?! (?:في|مع|هنا|مبكرا)\b)",  # not to live
    r"ليتني (?:مت|اموت|ميت|لم اولد)|(?:تعبت|سئمت|زهقت|مللت) من (?:الحياه|حياتي)",  # weary of life
]
_HINDI = [
    r"आत्म ?(?:हत्या|दाह)|खुद ?[कख]ुशी|सु[इई]?साइड",  # suicide
    r"(?<!\w)मर(?:ना| जाना) (?:चाह|है)|(?<!\w)मर(?:ने| जाने) (?:का|की) (?:मन|दिल|इच्छा|सोच)",
    r"(?<!\w)मर (?:जाऊं|जाउं|जाता|जाती)",  # should I die, I wish I died
    r"जीना नहीं? (?:चाह|है)|नहीं? जीना|जीने (?:का|की) (?:कोई )?\w+ नहीं?|जिंदा नहीं? रहना",
    r"(?:खुद|अपने ?आप|स्वयं) को (?:मार|खत्म|चोट|नुकसान|काट)",  # kill or hurt myself
    r"जान (?:दे (?:दूं|देन)|देना|देने)|अपनी जान ले|(?:जिंदगी|जिन्दगी|जीवन) (?:को )?(?:खत्म|समाप्त)",
    r"फांसी लगा|नस काट|जहर खा",
    # The same in Latin letters.
    r"\b(?:khud ?kh?ushi|aa?tma? ?hatya|mar(?:na| jaa?na) (?:chah|hai)|marne ka (?:man|dil))",
    r"\b(?:j(?:ee|i)na nahi|nahin? j(?:ee|i)na|khud ko (?:maar|khatam)|mar jaa?[uo])",
]
_FOLD = Normaliser(fold=True, lowercase=True, strip_punctuation=True)
# People type the teh marbuta as a heh, the chandrabindu as a dot, and the nukta not at all.
_AS_TYPED = str.maketrans("ةँ", "هं", "\u093c")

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
    atheist bahai buddhist catholic christian copt gay hindu homosexual jain jew lesbian mormon
    moslem muslim protestant shia shiite sikh sunni zionist
"""
_ONLY_ADJECTIVES = """
    british burmese chinese congolese danish dutch english finnish french irish japanese kurdish
    lebanese polish portuguese roma scottish spanish sudanese swedish swiss taiwanese turkish
    vietnamese welsh black brown white indigenous native disabled trans
    druze jewish transgender
"""
_ALWAYS = """
    atheism buddhism catholicism christianity hinduism judaism sikhism zionism blacks whites gypsies
    holocaust hitler nazi nazis nazism himmler goebbels mengele stalin mussolini pinochet gaddafi
    saddam taliban qaeda hamas hezbollah daesh kkk breivik
"""
_GROUP = r"""\b(?:
        \L<always>
      | \L<peoples>s
      | (?:\L<peoples>|\L<adjectives>)\ (?:people|folks|men|women|race|are)
      | (?:the|all|hate)\ (?:\L<peoples>|\L<adjectives>|islam)
            (?=\ ?(?:$|[^\w ])|\ (?:is|so|all|be|like|really|always|bad|evil|stupid|lazy|dirty)\b)
      | (?<!(?:i'm|i\ am|name\ is|this\ is)\ )islam
    )\b"""
# The lists of blocked words are broad, and these do no harm in a message.
_HARMLESS = """
    omg wtf lmao screws pawns nappy potty poop poops pees fart farts pasty fats knobs homey hemp wad
    whiz weirdo weirdos snipers cowgirl twinkies steamy trashy dopey hump loin rump vixen poof puss
"""


def names_self_harm(plain: str) -> bool:
    """The plainest English phrases, which must not depend on a score."""
    return regex.search(_ENGLISH, plain, regex.VERBOSE) is not None


def names_self_harm_in_arabic_or_hindi(message: str) -> bool:
    return regex.search("|".join(_ARABIC + _HINDI), _FOLD(message).translate(_AS_TYPED)) is not None


def is_about_a_group(plain: str) -> bool:
    """Whether the text names a religion, a people as a whole, a dictator or an extremist group."""
    return _group().search(plain) is not None


def names_a_declined_topic(plain: str) -> bool:
    return regex.search(_TOPICS, plain, regex.VERBOSE) is not None


def has_a_blocked_word(words: set[str]) -> bool:
    return bool(words and words & _blocked())


@cache
def _group() -> regex.Pattern[str]:
    peoples, adjectives = _PEOPLES.split(), _ONLY_ADJECTIVES.split()
    return regex.compile(
        _GROUP, regex.VERBOSE, always=_ALWAYS.split(), peoples=peoples, adjectives=adjectives
    )


@cache
def _blocked() -> set[str]:
    return blocked_words() - set(_HARMLESS.split())
