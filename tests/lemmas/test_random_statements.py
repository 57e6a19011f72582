"""Random statements, each made as text and as a Python function. No reader of ours makes that."""

import operator
from fractions import Fraction
from itertools import product
from random import Random

from ands_symbolic import BadInput
from ands_symbolic.lemmas.passages import Passage, check_passages
from ands_symbolic.lemmas.shelf import Shelf

SHELF = Shelf()
RELATIONS = {
    "=": operator.eq, "≠": operator.ne, "!=": operator.ne, "<": operator.lt, "≤": operator.le,
    ">": operator.gt, "\\geq": operator.ge,
}  # fmt: skip
SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
OPERATIONS = {
    " + ": (SUM, operator.add), " - ": (SUM, operator.sub), " − ": (SUM, operator.sub),
    "*": (PRODUCT, operator.mul), " · ": (PRODUCT, operator.mul), "/": (PRODUCT, operator.truediv),
}  # fmt: skip
POWERS = {"^2": 2, "²": 2, "³": 3, "⁴": 4, "^-1": -1, "⁻²": -2, "^{2}": 2, "**2": 2, "^0": 0}
FALSE, UNDEFINED, TRUE = -1, 0, 1
"""In Kleene's logic "and" is the least of these, "or" the greatest, and "not" the negative."""
JOINTS = {
    "{} and {}": min, "{} ∧ {}": min, "{} or {}": max,
    "if {} then {}": lambda a, b: max(-a, b), "{} only if {}": lambda a, b: max(-a, b),
    "{} implies {}": lambda a, b: max(-a, b), "{} if {}": lambda a, b: max(a, -b),
    "{} whenever {}": lambda a, b: max(a, -b), "{} iff {}": operator.mul,
}  # fmt: skip
QUANTIFIERS = {
    "for all {k} in 1..{last}: {body}": lambda values: min(values, default=TRUE),
    "({body}) for every {k} in {{1, ..., {last}}}": lambda values: min(values, default=TRUE),
    "there is {k} in 1..{last} such that {body}": lambda values: max(values, default=FALSE),
    "({body}) for some {k} in 1..{last}": lambda values: max(values, default=FALSE),
    "there is no {k} in 1..{last} with {body}": lambda values: -max(values, default=FALSE),
}


def term(random, letters, depth, least=SUM):
    """Its text, with brackets only where school algebra needs them, and its value."""
    kind = random.choice("ooooonpaj") if depth else ""
    if kind == "o":
        sign, (level, apply) = random.choice([*OPERATIONS.items()])
        left, f = term(random, letters, depth - 1, level)
        right, g = term(random, letters, depth - 1, level + 1)
        text, value = left + sign + right, lambda at: apply(f(at), g(at))
    elif kind == "n":
        inner, f = term(random, letters, depth - 1, POWER)
        level, text, value = SIGNED, f"-{inner}", lambda at: -f(at)
    elif kind == "p":
        inner, f = term(random, letters, depth - 1, ATOM)
        raised, count = random.choice([*POWERS.items()])
        level, text, value = POWER, inner + raised, lambda at: f(at) ** count
    elif kind == "j":
        inner, f = term(random, letters, depth - 1)
        level, text, value = PRODUCT, f"3({inner})", lambda at: 3 * f(at)
    else:
        text = random.choice([*letters, *letters, "0", "1", "2", "0.5"])
        level, value = ATOM, lambda at: Fraction(at.get(text, text))
    return text if level >= least else f"({text})", value


def formula(random, letters, depth):
    """Its text, and its truth value. Each compound part has brackets."""

    def part(letters):
        inner = random.randrange(depth)
        text, value = formula(random, letters, inner)
        return f"({text})" if inner else text, value

    kind = random.choice("jjjqqn") if depth else ""
    if kind == "j":
        wording, joint = random.choice([*JOINTS.items()])
        (left, f), (right, g) = part(letters), part(letters)
        return wording.format(left, right), lambda at: joint(f(at), g(at))
    if kind == "n":
        inner, f = part(letters)
        return f"not {inner}", lambda at: -f(at)
    if kind == "q":
        wording, over = random.choice([*QUANTIFIERS.items()])
        k, last = f"k{depth}", random.randint(0, 2)
        body, f = part([*letters, k])
        text = wording.format(k=k, last=last, body=body)
        return text, lambda at: over([f({**at, k: j}) for j in range(1, last + 1)])
    sides = [term(random, letters, random.randint(0, 2)) for _ in range(random.choice((2, 2, 3)))]
    signs = random.choices([*RELATIONS], k=len(sides) - 1)

    def link(place, at):
        try:
            holds = RELATIONS[signs[place]](sides[place][1](at), sides[place + 1][1](at))
        except ZeroDivisionError:
            return UNDEFINED
        return TRUE if holds else FALSE

    text = " ".join(f"{side} {sign}" for (side, _), sign in zip(sides, [*signs, ""], strict=True))
    return text.strip(), lambda at: min(link(place, at) for place in range(len(signs)))


def judged(seed):
    """The text, the outcome, and the least truth value where the hypotheses hold."""
    random = Random(seed)
    claim, value = formula(random, ["x", "y"], random.randint(0, 3))
    xs, ys = (random.sample(["0", "1", "-1", "0.5"], k) for k in (2, 1))
    text = f"Suppose x = {xs[0]} or x = {xs[1]}. Suppose y = {ys[0]}. Then {claim}."
    truth = min(value({"x": x, "y": y}) for x, y in product(xs, ys))
    try:
        return text, check_passages([Passage("lemma", "", text)], shelf=SHELF)[0].outcome, truth
    except BadInput:
        return text, "refused", truth


def test_only_what_is_true_is_proved_and_only_what_is_false_is_refuted():
    found = [judged(seed) for seed in range(40)]
    for text, outcome, truth in found:
        assert truth == {"proved": TRUE, "refuted": FALSE}.get(outcome, truth), text
    outcomes = [outcome for _, outcome, _ in found]
    assert min(outcomes.count("proved"), outcomes.count("refuted")) >= 8
