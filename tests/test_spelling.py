"""Typing mistakes are corrected, and names and British spellings are not."""

import pytest

from nmt.text.names import is_name
from nmt.text.spelling import correct_spelling


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("my freind is comming tomorow", "my friend is coming tomorrow"),
        ("Helo, i dont like teh watter", "Hello, i don't like the water"),
        ("that is beutifull", "that is beautiful"),
        ("Noor met Priya and NASA in Dehli", "Noor met Priya and NASA in Dehli"),
        ("my name is priya", "my name is priya"),
        ("ok lol, see nazr.org or @nazr at 5pm in qqqqzzzz", None),
        ("it’s a café", None),
        ("priya's favourite colour is realy wierd", "priya's favourite colour is really weird"),
        ("i recieve\nsomthing when hungy", "i receive\nsomething when hungry"),
        # These only look British.
        ("togethre untill the doctour comes", "together until the doctor comes"),
    ],
)
def test_spelling(typed, read):
    corrected, changes = correct_spelling(typed)
    assert corrected == (read or typed)
    assert bool(changes) == (corrected != typed)
    assert all(old in typed and new in corrected for old, new in changes)


def test_names_in_lower_case_stay():
    listed = "priya rahul amit neha ravi pooja anil omar fatima khalid nour huda sami yusuf mumbai"
    others = "tanmay ishita vaibhav sushma harini lujain thamer mutaz jumana chidi kenji svetlana"
    assert not any(map(is_name, others.split()))
    assert correct_spelling(f"i met {listed} {others}")[1] == []


def test_british_spellings_stay():
    words = """
        colour colourful favourites neighbourhood behaviour humour realise realised organisation
        apologising analyse centre centred centres kilometres litre fibre theatres travelling
        traveller cancelled marvellous jewellery fulfil enrolment skilful defence licence offences
        catalogue programme anaemia paediatric foetus manoeuvre aeroplane cheque tyres pyjamas cosy
        practise learnt maths sceptical moustache aluminium
    """
    assert correct_spelling(words)[1] == []
