"""A random claim about numbers is proved only if it is true, and refuted only if it is false.

For a long run: PYTHONPATH=tests python tests/claims/test_random_claims.py COUNT
"""

import operator
import sys
from collections import Counter
from fractions import Fraction

from oracles.statements import (
    FALSE,
    OPERATIONS,
    POWERS,
    REALS,
    RELATIONS,
    TRUE,
    Author,
    Said,
    compared,
    implication,
)

from ands_symbolic import BadInput, decide

OR, AND, DENIAL = range(3)
JOINTS = {
    "{} or {}": (OR, max), "{} ∨ {}": (OR, max), "{} and {}": (AND, min), "{} ∧ {}": (AND, min),
    "implies({}, {})": (None, implication), "iff({}, {})": (None, operator.mul),
}  # fmt: skip


def plain(table):
    return {text: x for text, x in table.items() if not {"\\", "{"} & {*text}}


class Claimant(Author):
    """Each letter gets finitely many values, though some only by a condition on all numbers."""

    relations, operations, powers = map(plain, (RELATIONS, OPERATIONS, POWERS))
    functions = {"abs({})": abs}  # noqa: RUF012

    def formula(self, letters, depth):
        random = self.random
        kind = random.choice("jjqqn" if letters else "q") if depth else ""
        if kind == "j":
            wording, (level, joint) = random.choice([*JOINTS.items()])
            p, q = (self.part(letters, depth, level or OR) for _ in range(2))
            text, level = wording.format(p.text, q.text), DENIAL if level is None else level
            return Said(text, lambda at: joint(p.value(at), q.value(at)), level)
        if kind == "n":
            p = self.part(letters, depth, DENIAL)
            return Said(random.choice(["not ", "¬"]) + p.text, lambda at: -p.value(at))
        return self.quantified(letters, depth) if kind else self.comparison(letters, "ccccl")

    def quantified(self, letters, depth):
        random, name = self.random, f"t{next(self.numbers)}"
        word = random.choice(["forall", "exists"])
        a, b = (random.choice([*letters, "0", "1", "2", "0.5", "-1"]) for _ in range(2))
        new = random.choice([
            f"{name} in {{{a}, {b}}}",
            f"{name}, {name} == {a} or {name} == {b}",
            f"{name}, ({name} - ({a}))*({name} - ({b})) == 0",
            f"{name} == {a}",
        ])  # fmt: skip
        listed = [a] if new == f"{name} == {a}" else [a, b]
        inner, condition = [*letters, name], lambda at: TRUE
        if random.random() < 0.3:
            sign, (bound, g) = random.choice(["<", "≥", "!="]), self.term(letters or ["1"], 1)
            new += f", {name} {sign} {bound}"
            condition = compared(sign, operator.itemgetter(name), g)
        body = self.part(inner, depth, OR)

        def value(at):
            points = [at | {name: Fraction(at.get(x, x))} for x in listed]
            if word == "forall":
                return min(implication(condition(p), body.value(p)) for p in points)
            return max(min(condition(p), body.value(p)) for p in points)

        return Said(f"{word}({new}, {body.text})", value)


def judged(seed):
    """The claim, and its status or ``wrong``. Every other claim is about all real x."""
    author = Claimant(seed)
    said = author.formula(["x"] * (seed % 2), author.random.randint(1, 3))
    text = f"forall(x, {said.text})" if seed % 2 else said.text
    try:
        answer = decide(text, timeout=None)
    except BadInput:
        return text, "refused"
    if answer.status == "proved":
        is_right = all(said.value({"x": x}) == TRUE for x in [*REALS, Fraction(-3), Fraction(7, 3)])
    elif answer.status == "refuted":
        x = answer.witness.get("x", 0)
        is_irrational = not getattr(x, "is_Rational", True)
        is_right = is_irrational or said.value({"x": Fraction(str(x))}) == FALSE
    else:
        is_right = True
    return text, answer.status if is_right else "wrong"


def test_only_what_is_true_is_proved_and_only_what_is_false_is_refuted():
    found = [judged(seed) for seed in range(60)]
    assert [text for text, status in found if status == "wrong"] == []
    statuses = Counter(status for _, status in found)
    assert min(statuses["proved"], statuses["refuted"]) >= 8


if __name__ == "__main__":
    tally = Counter()
    for text, status in map(judged, range(int(sys.argv[1]))):
        tally[status] += 1
        if status == "wrong":
            print(text, flush=True)
    print(dict(tally))
