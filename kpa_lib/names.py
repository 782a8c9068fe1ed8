"""The States and persons that a text names."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# A State's name and, after each slash, another word for it. A final * stands for any ending.
_STATES = """
    Afghan* Albania* Algeria* Andorra* Armenia* Austria* Azerbaijan* Belarus* Belgium/Belgian Bosnia*
    Bulgaria* Canad* Chech* China/Chinese Croatia* Cyprus/Cypriot* Czech* Denmark/Danish Egypt* Eritrea*
    Estonia* Ethiopia* Finland/Finnish France/French Georgia* German* Greece/Greek* Hungar* Iceland*
    India/Indian Iran* Iraq* Ireland/Irish Israel* Italy/Italian Kazakh* Kosov* Kyrgyz* Latvia* Libya*
    Liechtenstein Lithuania* Luxembourg* Macedonia* Malta/Maltese Moldova* Monaco Montenegr* Morocc*
    Netherlands/Dutch Nigeria* Norway/Norwegian Pakistan* Poland/Polish Portug* Romania* Russia* San_Marino
    Serbia* Slovak* Sloven* Somali* Spain/Spanish Sri_Lanka* Sudan* Sweden/Swedish Switzerland/Swiss Syria*
    Tajik* Tunisia* Turkey/Turkish/Türkiye Ukrain*
    United_Kingdom/UK/Britain/British/England/Scotland/Scottish/Northern_Ireland United_States/US/USA Uzbek*
""".split()  # noqa: SIM905
_STATE = re.compile(
    r"\b(?:{})\b".format("|".join(f"({entry})" for entry in _STATES))
    .replace("/", "|")
    .replace("_", " ")
    .replace("*", "[a-z]*")
)
_CAPITALISED = re.compile(r"\b[^\W\da-z_][^\W\dA-Z_]+")
_TITLED = re.compile(
    r"\b(?:Mr|Mrs|Ms|Miss|Dr|Judge|Professor)\.?((?: (?:de |van |von )?[^\W\da-z_][\w.-]*)+)"
)
_INITIALS = re.compile(r"(?<![\w.])(?:[^\W\da-z_][a-z]?\.){2,}|(?<![\w.§])(?<!Series )[A-HJ-Z]\.(?=['’, ])")
_ROOT_LETTERS = 5  # "Norland" and "Norlandish" agree this far.


class Names(NamedTuple):
    states: frozenset[str] = frozenset()
    persons: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.states or self.persons)

    def __or__(self, other: Names) -> Names:
        return Names(self.states | other.states, self.persons | other.persons)

    def __and__(self, other: Names) -> Names:
        return Names(self.states & other.states, self.persons & other.persons)

    def clash(self, other: Names) -> bool:
        """Whether both have a State, or both a person, and none in common."""
        return any(own and theirs and own.isdisjoint(theirs) for own, theirs in zip(self, other, strict=True))


@lru_cache(maxsize=1 << 14)
def names(text: str, known: Names = Names()) -> Names:  # noqa: B008
    """A person is named by a title or by initials. The `known` States and persons count however named."""
    capitalised = _CAPITALISED.findall(text)
    titled = [name for run in _TITLED.findall(text) for name in run.split() if not name.islower()]
    persons = {name.rstrip(".") for name in [*titled, *_INITIALS.findall(text)]}
    states = {_STATES[(found.lastindex or 1) - 1] for found in _STATE.finditer(text)}
    states |= known.states.intersection(word[:_ROOT_LETTERS] for word in capitalised)
    return Names(frozenset(states), known.persons.intersection(capitalised) | persons)


def parties(case: str, state: str) -> Names:
    """The respondent State of a case such as "Venn and A.B. v. Norland", and its applicants' surnames."""
    applicants, _, respondent = case.partition(" v. ")
    state = state or respondent
    states = names(state).states or {word[:_ROOT_LETTERS] for word in _CAPITALISED.findall(state)[-1:]}
    each = re.split(", | and ", applicants) if respondent else []
    return Names(frozenset(states), frozenset(one.rstrip(".") for one in each if " " not in one) - {"Others"})


def together(several: Iterable[Names]) -> Names:
    """All the names in any of them."""
    several = list(several)
    return Names(*(frozenset().union(*(one[kind] for one in several)) for kind in range(len(Names._fields))))
