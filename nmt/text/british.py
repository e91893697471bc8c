"""British spellings, which the spelling checker's American dictionary lacks."""

from collections.abc import Container

import regex

# A rule lists its stems where a general one would also accept a typing mistake, such as "doctour".
_OUR = """arb ard arm behavi cand clam col demean enam endeav fav ferv flav glam harb hon hum lab
    neighb od parl ranc rig rum sav savi splend succ tum val vap vig"""
_RE = "calib cent fib goit lit lust meag met mit nit och sab sc?ept sepulch somb spect theat"


def _any_of(stems: str) -> str:
    return f"({'|'.join(stems.split())})"


# Each rule turns a British spelling into the American one.
_RULES = [
    (regex.compile(british), american)
    for british, american in {
        rf"{_any_of(_OUR)}our": r"\1or",
        rf"{_any_of(_RE)}r(?=ed$|ing$)": r"\1er",
        rf"{_any_of(_RE)}re": r"\1er",
        r"(?<=\w{3}[iy])s(?=(?:e[drs]?|ers|ing|ingly|able|ably|ance|ant|ation\w*|ement)$)": "z",
        r"(?<=\w\w[aeiou]l)l(?=(?:ed|ing|ers?|ors?|ous|ously|ists?|ery)$)": "",
        r"(appal|distil|enrol|enthral|fulfil|instal|instil|skil|wil)(?=s?$|ment|ful)": r"\1l",
        r"(def|lic|off|pret)enc": r"\1ens",
        r"(?<=log)ue(?=s?$)": "",
        r"(?<=gram)me(?=s?$)": "",
        r"(?<=^(?:an|arch|c|encyclop|f|gyn|h|leuk|medi|orthop|p|pal))ae": "e",
        r"(?<=^(?:|diarrh|f|hom))oe": "e",
    }.items()
]
_IRREGULAR = """
    aeroplane ageing aluminium annexe artefact baulk behove carburettor cheque chequebook chequered
    chilli chillies connexion cosier cosiest cosily cosiness cosy disc dived doughnut draught
    draughty dreamt furore gaol grey greyed greyer greying greyish jewellery judgement kerb leant
    leapt learnt liquorice manoeuvrable manoeuvre manoeuvred manoeuvring maths mould moulded
    moulding mouldy moult moustache mum mummy omelette plough ploughed ploughing practise practised
    practising pyjama sceptic sceptical sceptically scepticism smelt smoulder smouldering speciality
    specialities spelt spilt spoilt storey sulphate sulphide sulphur sulphuric titbit tonne tyre
    whilst woollen yoghurt
"""
_IRREGULAR_WORDS = frozenset(_IRREGULAR.split())


def is_british(word: str, american: Container[str]) -> bool:
    """Return whether a lower-case word is the British spelling of one of the `american` words."""
    if {word, word.removesuffix("s")} & _IRREGULAR_WORDS:
        return True
    for british, replacement in _RULES:
        word = british.sub(replacement, word)
    return word in american
