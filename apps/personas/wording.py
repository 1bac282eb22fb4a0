"""Puts census traits into words. It is a template, since an invented biography would add bias."""

from collections.abc import Mapping

SENTENCES: dict[str, str | dict[str, str]] = {
    "work": {"unemployed": "You are looking for work.", "not working": "You are not in paid work."},
    "occupation": "You work in {}.",
    "income": "Your household's income is {} a year.",
    "median income": "The median household income where you live is {} a year.",
    "education": {
        "no diploma": "You did not finish high school.",
        "high school": "You finished high school.",
        "some college": "You have some college education.",
        "bachelor's": "You have a bachelor's degree.",
        "postgraduate": "You have a postgraduate degree.",
    },
    "commute": {
        "car": "You get to work by car.",
        "transit": "You take public transit to work.",
        "foot or bicycle": "You walk or cycle to work.",
        "home": "You work from home.",
        "other": "You get to work by taxi, motorcycle or some other way.",
    },
    "household": {
        "1": "You live alone.",
        "2": "You live with one other person.",
        "3 or 4": "Your household has three or four people.",
        "5 or more": "Your household has five or more people.",
    },
    "housing": {
        "mortgage": "Your home has a mortgage.",
        "owned outright": "Your home is owned outright.",
        "owned": "Your household owns its home.",
        "rented": "Your home is rented.",
        "free": "You do not own your home, but pay no rent for it.",
        "group quarters": "You live in group quarters, such as a dormitory, shelter, nursing home or prison.",
    },
    "disability": {"yes": "You have a disability."},
    "insured": {"no": "You have no health insurance."},
    "veteran": {"yes": "You are a veteran."},
    "citizen": {"no": "You are not a US citizen."},
}
ROLES = {"working": "Worker", "unemployed": "Job seeker"}
LONGEST_PLACE_IN_A_NAME = 70


def describe(traits: Mapping[str, str], place: str, age: int | None = None) -> str:
    sentences = [_opening(traits, place, age)]
    if traits.get("work") == "working" and "occupation" not in traits:
        sentences.append("You are in paid work.")
    if traits.get("rent") == "none":  # the Bureau counts them among renters
        traits = {**traits, "housing": "free"}
    for trait, words in SENTENCES.items():
        if value := traits.get(trait):
            sentences.append(words.format(value) if isinstance(words, str) else words.get(value, ""))
    return " ".join(filter(None, sentences))


def _opening(traits: Mapping[str, str], place: str, age: int | None) -> str:
    ethnicity = traits.get("ethnicity", "other")
    sex = traits.get("sex", "adult")
    who = sex if ethnicity == "other" else f"{ethnicity} {sex}"
    article = "an" if who[0] in "aA" else "a"
    opening = f"You are {article} {who}"
    if age:
        opening += f", aged {age},"
    elif "age" in traits:
        opening += f", aged {traits['age'].replace('-', ' to ')},"
    if place:
        opening += f" in {place}"
    return f"{opening.rstrip(',')}."


def label(number: int, traits: Mapping[str, str], place: str, age: int | None = None) -> str:
    if len(place) > LONGEST_PLACE_IN_A_NAME:
        place = f"{place[: LONGEST_PLACE_IN_A_NAME - 1]}…"  # the description has it whole
    parts = ROLES.get(traits.get("work", ""), "Resident"), str(age or ""), place
    return f"{', '.join(filter(None, parts))} (#{number:04})"
