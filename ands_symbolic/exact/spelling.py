"""Which names are spellings of one another, and which can hardly be meant as parameters."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable

from .opaque import OPAQUE

_GREEK = {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(945, 970)}
_GREEK["λ"] = "lambda"  # Unicode writes "lamda"
GREEK_NAMES = frozenset(_GREEK.values())
_SPELLED = str.maketrans(_GREEK)
# Cyrillic and Greek letters, and a calculator's small E, that are printed as these Latin ones.
_AS_LATIN = str.maketrans(
    "аеорсухіјАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧοᴇ", "aeopcyxijABEKMHOPCTXABEZHIKMNOPTYXoE"
)

_FUNCTION = re.compile(
    r"(?:a|ar|arc)?(?:sin|cos|tan|cot|sec|csc)h?|exp|log|ln|lg|sqrt|sigmoid|logistic|expit|logit"
    r"|erfc?|relu|elu|gelu|softplus|abs|sign|sgn|heav|heaviside|min|max|mod|sum|prod|arc",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[pnμumk](?:s|V|A|F|S|Ω|M)|[kM]?(?:Hz|Ω|[Oo]hm)|m?secs?|min|deg|rad")
_NO_NUMBER = re.compile(r"NA|(?i:none|null|nil|undefined|missing|true|false)")
"""What programs write for a missing value or a flag."""
_ONLY_UNITS = frozenset({"ms", "msec", "mV", "Hz", "kHz"})
"""Units that hardly anybody takes as the name of a parameter, unlike ks or pA."""
_EQUATION = re.compile(r"eqn?[0-9]*", re.IGNORECASE)
_LETTER = rf"(?:(?i:{'|'.join(sorted(GREEK_NAMES))}|eps)|[^\W\d_])"
_SYMBOL = re.compile(
    rf"{_LETTER}|{_LETTER}[A-Z]\w*|[A-Z][a-z]|(?:{'|'.join(sorted(GREEK_NAMES))})[a-z]"
    r"|\w*(?:[\d_]|[^\x00-\x7f])\w*"
)


def spelled_out(name: str) -> str:
    """The name in Latin letters, and with its index attached.

    >>> spelled_out("τ_1")
    'tau1'
    """
    return re.sub(r"(?<=\D)_(?=\d)", "", name).translate(_SPELLED)


def as_latin(text: str) -> str:
    """The text with each letter that looks like a Latin one replaced by it."""
    return text.translate(_AS_LATIN)


def skeleton(name: str) -> str:
    """What names share that differ only in case, underscores, or the alphabet of a letter.

    >>> {skeleton(name) for name in ("τ_E", "tau_e", "TauE")}
    {'taue'}
    """
    if name.isascii():
        return name.replace("_", "").lower()
    return as_latin(name.replace("_", "")).lower().translate(_SPELLED)


class Names:
    """A set of names, in which to look for other spellings of a name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_skeleton: dict[str, list[str]] = {}
        for name in names:
            self._by_skeleton.setdefault(skeleton(name), []).append(name)

    def like(self, name: str) -> str | None:
        """One of the names that is this one spelled in another way.

        >>> Names(["w12", "w_11_2"]).like("W_1_2"), Names(["w_11_2"]).like("w_1_12")
        ('w12', None)
        """
        for other in self._by_skeleton.get(skeleton(name), ()):
            ours, theirs = re.findall(r"\d+", name), re.findall(r"\d+", other)
            if other != name and (ours == theirs or min(len(ours), len(theirs)) == 1):
                return other
        return None


def is_function(name: str) -> bool:
    """Whether mathematics knows this name as a function or as a sum, whether we do or not."""
    return bool(_FUNCTION.fullmatch(name)) or name.partition("_")[0] in ("Σ", "Π", "sum")


def is_unit(name: str) -> bool:
    """Whether it is a unit of measurement with more than one letter, such as ms or mV."""
    return bool(_UNIT.fullmatch(name))


def is_word(name: str) -> bool:
    """Whether it might be prose or a unit. A letter is not, with or without a subscript.

    >>> [name for name in ("a", "tau", "wEE", "Cm", "gain_1", "gain", "mV") if is_word(name)]
    ['gain', 'mV']
    """
    return is_unit(name) or not _SYMBOL.fullmatch(name) or bool(_EQUATION.fullmatch(name))


def doubts(free: Iterable[str], given: Collection[str]) -> dict[str, str]:
    """The free names that are more likely mistakes than parameters, each with the cause and fix.

    ``given`` are the names that were introduced: states, definitions and declared parameters.

    >>> doubts(["X", "w"], ["x"])
    {'X': 'X differs from x only in how it is spelled; spell them alike'}
    """
    free = [name for name in free if name not in given]
    every = dict.fromkeys([*given, *free] if free else ())
    names, found = Names(every), {}
    functions = "|".join(["a?tanh|sigmoid|sqrt|exp|log|ln|sin|cos", *OPAQUE])
    for name in free:
        glued = re.fullmatch(rf"({functions})(.+)", name)
        if other := names.like(name):
            found[name] = f"{name} differs from {other} only in how it is spelled; spell them alike"
        elif name.lower() == "pi":
            found[name] = f"{name} is not the number pi; write pi"
        elif _NO_NUMBER.fullmatch(name):
            found[name] = f"{name} is no number; give a value"
        elif name in _ONLY_UNITS:
            found[name] = f"{name} may be a unit; remove it"
        elif name.endswith("_"):
            found[name] = f"{name} has lost its subscript, which must be letters or digits"
        elif glued and (glued[2] in every or glued[2][0].isdigit()):
            found[name] = f"{name} is one name; for the function, write {glued[1]}({glued[2]})"
    return found
