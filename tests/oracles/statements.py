"""Random statements, each made as text and as a Python function. No reader of ours makes that."""

import operator
import re
from contextlib import suppress
from fractions import Fraction
from itertools import count, product
from random import Random
from typing import Any, NamedTuple

INTEGERS = [Fraction(k) for k in (-1, 0, 1, 2)]
REALS = [*INTEGERS, Fraction(1, 2)]
"""Both sides let a letter range over these alone. Two readings that differ here are not one."""

RELATIONS = {
    "=": operator.eq, "==": operator.eq, "≠": operator.ne, "!=": operator.ne, "\\neq": operator.ne,
    "<": operator.lt, "≤": operator.le, "<=": operator.le, "\\le": operator.le, ">": operator.gt,
    "\\geq": operator.ge, "≥": operator.ge,
}  # fmt: skip
BOUNDS = ["<", ">", "≤", "\\geq", "!="]
SIGNS = {"positive": ">", "negative": "<", "nonzero": "≠", "nonnegative": "≥", "zero": "="}
SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
OPERATIONS = {
    " + ": (SUM, operator.add), " - ": (SUM, operator.sub), "−": (SUM, operator.sub),
    "*": (PRODUCT, operator.mul), " · ": (PRODUCT, operator.mul), "/": (PRODUCT, operator.truediv),
    " \\cdot ": (PRODUCT, operator.mul), " ÷ ": (PRODUCT, operator.truediv),
}  # fmt: skip
POWERS = {"^2": 2, "²": 2, "³": 3, "^-1": -1, "⁻²": -2, "^{2}": 2, "**2": 2, "^0": 0, "^(-1)": -1}
FUNCTIONS = {
    "|{}|": abs, "abs({})": abs, "ramp({})": lambda a: max(a, Fraction(0)),
    "gap({}, {})": lambda a, b: abs(a - b), "ratio({}, {})": operator.truediv,
}  # fmt: skip
FALSE, UNDEFINED, TRUE = -1, 0, 1
"""In Kleene's logic "and" is the least of these, "or" the greatest, and "not" the negative."""


def implication(a, b):
    return max(-a, b)


# How far a text reaches. A joint binds more loosely than those below it, an open end not at all.
IFF, ARROW, JOINED, CLAUSE = range(4)
JOINTS = {
    **dict.fromkeys(["{} and {}", "{} ∧ {}", "{} but {}", "{}\nand {}"], (JOINED, min)),
    **dict.fromkeys(["{} or {}", "{} ∨ {}", "either {} or {}"], (JOINED, max)),
    **dict.fromkeys(["{} only if {}", "{} implies {}", "{} ⇒ {}"], (ARROW, implication)),
    **dict.fromkeys(["{} if {}", "{} whenever {}"], (ARROW, lambda a, b: implication(b, a))),
    "{} unless {}": (ARROW, max),
    **dict.fromkeys(["{} iff {}", "{} \\Leftrightarrow {}"], (IFF, operator.mul)),
    "{} if and only if {}": (IFF, operator.mul),
}
EVERY = [
    "for all {new}: {body}",
    "for every {new}, {body}",
    "∀{new}: {body}",
    "{body} for all {new}",
]
SOME = ["there is {new} such that {body}", "there exists {new} with {body}", "∃{new}: {body}"]
SOME += ["for some {new}, {body}", "{body} for some {new}", "there is {new}"]
NONE = ["there is no {new} with {body}"]


class Said(NamedTuple):
    text: str
    value: Any
    level: int = CLAUSE
    runs_on: bool = False
    """By the manual, it takes in all that follows: it ends in "if ... then" or a prefix."""


class Author:
    """Of lemmas. Brackets are left out wherever a reader could still take the text as meant."""

    relations, operations, powers, functions = RELATIONS, OPERATIONS, POWERS, FUNCTIONS

    def __init__(self, seed, is_finite=False):
        """If ``is_finite``, each quantifier is over 1..d, so the function gives the very truth."""
        self.random, self.numbers, self.is_finite = Random(seed), count(1), is_finite

    def term(self, letters, depth, least=SUM):
        """Its text, with brackets only where school algebra needs them, and its value."""
        random = self.random
        kind = random.choice("oooonpajfh") if depth else ""
        if kind == "o":
            sign, (level, apply) = random.choice([*self.operations.items()])
            left, f = self.term(letters, depth - 1, level)
            right, g = self.term(letters, depth - 1, level + 1)
            text, value = left + sign + right, lambda at: apply(f(at), g(at))
        elif kind == "n":
            inner, f = self.term(letters, depth - 1, POWER)
            level, text, value = SIGNED, f"-{inner}", lambda at: -f(at)
        elif kind == "p":
            inner, f = self.term(letters, depth - 1, ATOM)
            raised, exponent = random.choice([*self.powers.items()])
            level, text, value = POWER, inner + raised, lambda at: f(at) ** exponent
        elif kind == "j":
            inner, f = self.term(letters, depth - 1, POWER)
            text = random.choice(["3", "3 "]) + (f"({inner})" if inner[0].isdigit() else inner)
            level, value = PRODUCT, lambda at: 3 * f(at)
        elif kind == "f":
            form, apply = random.choice([*self.functions.items()])
            texts, fs = zip(*(self.term(letters, depth - 1) for _ in form.split("{}")[1:]))  # noqa: B905
            level, text, value = ATOM, form.format(*texts), lambda at: apply(*(f(at) for f in fs))
        elif kind == "h" and "d" in letters:
            level, text, value = ATOM, "half(d)", lambda at: at["d"] / (2 * (at["d"] >= 0))
        else:
            text = random.choice([*letters, *letters[-1:] * 3, "0", "1", "2", "0.5"])
            level, value = ATOM, lambda at: Fraction(at.get(text, text))
        return text if level >= least else f"({text})", value

    def comparison(self, letters, kinds="ccccccsbl"):
        random = self.random
        sides = [self.term(letters, random.choice((0, 0, 0, 0, 0, 1, 2))) for _ in range(3)]
        (text, f), kind = sides[0], random.choice(kinds)
        if kind in "sb":
            word, denied = random.choice([*SIGNS]), random.random() < 0.3
            holds = compared(SIGNS[word], f, lambda at: 0)
            if kind == "b":
                word, holds = "big", compared("<", lambda at: 1 / f(at), lambda at: 1)
            return Said(f"{text} is {'not ' * denied}{word}", lambda at: (-1) ** denied * holds(at))
        links = []
        for right, g in sides[1 : 3 if kind == "l" else 2]:
            sign = random.choice([*self.relations])
            text, f, links = f"{text} {sign} {right}", g, [*links, compared(sign, f, g)]
        return Said(text, lambda at: min(link(at) for link in links))

    def part(self, letters, depth, least, is_last=True):
        """Without brackets, as a rule, if it binds as tightly as ``least``."""
        said = self.formula(letters, self.random.choice([0, depth - 1, depth - 1]))
        is_bare = said.level >= least and (is_last or not said.runs_on)
        if is_bare and self.random.random() < 0.85:
            return said
        return Said(f"({said.text})", said.value)

    def formula(self, letters, depth):
        random = self.random
        kind = random.choice("jjjjiqqqqn") if depth else ""
        if kind == "j":
            wording, (level, joint) = random.choice([*JOINTS.items()])
            p, q = self.part(letters, depth, level, False), self.part(letters, depth, level)
            text = wording.format(p.text, q.text)
            return Said(text, lambda at: joint(p.value(at), q.value(at)), level, q.runs_on)
        if kind == "i":
            p, q = self.part(letters, depth, IFF, False), self.part(letters, depth, IFF)
            text = f"if {p.text}{random.choice([' then', ', then', ','])} {q.text}"
            return Said(text, lambda at: implication(p.value(at), q.value(at)), CLAUSE, True)
        if kind == "n":
            p = self.part(letters, depth, CLAUSE)
            text = random.choice(["not ", "¬"]) + p.text
            return Said(text, lambda at: -p.value(at), CLAUSE, p.runs_on)
        return self.quantified(letters, depth) if kind else self.comparison(letters)

    def introduction(self, letters):
        """The text, the range of each new letter, and the conditions on them."""
        random, texts, ranges, conditions = self.random, [], {}, []
        for _ in range(random.choice((1, 1, 1, 2))):
            is_integer, kind = random.random() < 0.4, random.choice("pbbr")
            is_integer, kind = (True, "r") if self.is_finite else (is_integer, kind)
            name = f"{'k' if is_integer else 't'}{next(self.numbers)}"
            if (
                "d" in letters and random.random() < 0.05
            ):  # It hides a letter, or is refused for that.
                name = random.choice([x for x in letters if x not in "xy"])
                is_integer = name[0] in "kd"
            noun = "integer " if is_integer else random.choice(["", "", "real number "])
            if kind == "r" and is_integer:
                last = random.randint(0, 2)
                texts.append(name + random.choice([f" in 1..{last}", f" ∈ {{1, ..., {last}}}"]))
                conditions.append(lambda at, k=name, last=last: (-1) ** (not 1 <= at[k] <= last))
            elif kind == "b":
                sign = random.choice(BOUNDS)
                bound, g = self.term([x for x in letters if x != name], random.randint(0, 1))
                texts.append(f"{noun}{name} {sign} {bound}")
                conditions.append(compared(sign, operator.itemgetter(name), g))
            else:
                texts.append(noun + name)
            ranges[name] = INTEGERS if is_integer else REALS
            if texts[-1].endswith(name):  # A condition on the next letter would be on both.
                break
        return random.choice([", ", " and "]).join(texts), ranges, conditions

    def quantified(self, letters, depth):
        random = self.random
        wording = random.choice(random.choice([EVERY, EVERY, SOME, SOME, NONE]))
        new, ranges, conditions = self.introduction(letters)
        inner, is_prefix = [*letters, *ranges], not wording.startswith("{body}")
        if random.random() < 0.2 and not wording.startswith("there"):
            restriction = self.part(inner, 1, CLAUSE)
            new += f" with {restriction.text}"
            conditions.append(restriction.value)
        body = self.part(inner, depth, IFF, is_prefix)
        if not is_prefix and re.search("(for .*[:,]|[∀∃].*:|such that|with) ", body.text):
            body = Said(f"({body.text})", body.value)  # By the manual, a prefix is the outer one.
        body = body if "{body}" in wording else Said("", lambda at: TRUE)

        def value(at):
            points = [at | dict(zip(ranges, c, strict=True)) for c in product(*ranges.values())]
            cases = [(min([TRUE, *(c(p) for c in conditions)]), body.value(p)) for p in points]
            if wording in EVERY:
                return min(implication(*case) for case in cases)
            return max(map(min, cases)) * (-1 if wording in NONE else 1)

        text = wording.format(new=new, body=body.text)
        if not ranges.keys().isdisjoint(letters):
            return Said(f"({text})", value)
        return Said(text, value, CLAUSE if is_prefix else body.level, is_prefix and body.runs_on)

    def lemma(self):
        letters = ["d", "y", "x"]
        given, claim = (self.formula(letters, self.random.choice(x)) for x in ([0], [1, 2, 2, 3]))
        if self.random.random() < 0.7:
            return Said(f"Then {claim.text}.", claim.value)
        if self.random.random() < 0.5:
            given, claim = claim, given
        if "there" in given.text or "∃" in given.text or "some" in given.text:
            claim = Said(
                "d > 0", compared(">", lambda at: at["d"], lambda at: 0)
            )  # Its letters last.
        text = f"Suppose {given.text}. Then {claim.text}."
        return Said(text, lambda at: implication(given.value(at), claim.value(at)))


def compared(sign, f, g):
    def value(at):
        with suppress(ZeroDivisionError):
            return TRUE if RELATIONS[sign](f(at), g(at)) else FALSE
        return UNDEFINED

    return value
