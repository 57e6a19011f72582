"""A random lemma is refused, or read as its author meant it.

For a long run: PYTHONPATH=tests python tests/lemmas/test_random_statements.py COUNT
"""

import operator
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from unittest.mock import patch

from oracles.statements import FALSE, INTEGERS, REALS, RELATIONS, TRUE, Author

from ands_symbolic import BadInput
from ands_symbolic.lemmas import domains
from ands_symbolic.lemmas.letters import statement_of
from ands_symbolic.lemmas.meaning import Interpreter
from ands_symbolic.lemmas.passages import Passage, check_passages
from ands_symbolic.lemmas.sentences import SentenceReader
from ands_symbolic.lemmas.terms import shown
from ands_symbolic.logic.terms import INT, Malformed, Number, Quantified, Variable, forall, opened

DEFINITIONS = """gap(x, y) = |x - y|. ratio(y, x) = y/x. x is big iff 1/x < 1.
Let k be a natural number. half(k) = k/2. ramp(x) = x if x > 0 else 0."""
SHELF = check_passages(
    [Passage("definition", "", DEFINITIONS), Passage("lemma", "first", "1 = 1")]
)[-1].shelf  # fmt: skip
KERNEL = {
    **RELATIONS, ">=": operator.ge, "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": lambda a, b: a / b if b else Fraction(7), "neg": operator.neg, "real": Fraction,
    "abs": abs, "upto": lambda k, last: 1 <= k <= last, "if": lambda test, a, b: a if test else b,
    "and": lambda *parts: all(parts), "or": lambda *parts: any(parts), "not": operator.not_,
    "implies": lambda a, b: b or not a, "iff": operator.eq, "true": lambda: True,
}  # fmt: skip


def evaluated(term, at):
    """A term of the kernel, to which 1/0 is just some number."""
    match term:
        case Variable():
            return at[term]
        case Number(value):
            return Fraction(value)
        case Quantified(head, letters, body):
            points = product(*(INTEGERS if v.sort == INT else REALS for v in letters))
            values = (evaluated(body, at | dict(zip(letters, p, strict=True))) for p in points)
            return all(values) if head == "forall" else any(values)
    values = [evaluated(part, at) for part in term.args]
    if term.head in KERNEL:
        return KERNEL[term.head](*values)
    fact = SHELF.library.facts[f"your-definition-{term.head.partition('__')[2]}"]
    left, body = opened(fact.claim.term)[2].args
    return evaluated(body, dict(zip(left.args, values, strict=True)))


def holds(whole, letters, at):
    bound = []
    while "d" not in map(letters.get, bound):  # It is declared after those that are not.
        bound, whole = [*bound, *whole.variables], whole.body
    given = {v: at[letters[v]] for v in bound if letters[v] in at}
    return evaluated(forall([v for v in bound if v not in given], whole), given)


def reading(seed):
    """The text, and whether it was ``refused``, ``read`` or ``misread``."""
    author, reader = Author(seed), Interpreter(SHELF.own)
    said = author.lemma()
    try:
        term = statement_of(SentenceReader(f"Let d be an integer. {said.text}").lemma(), reader)
        # z3 would drop conditions that follow over all numbers, though not over these few.
        with patch.object(domains, "_follows", return_value=False):
            true = domains.defined_and_true(term, SHELF.domains)
            not_false = domains.true_or_undefined(term, SHELF.domains)
    except (BadInput, Malformed):
        return said.text, "refused"
    for _ in range(6):
        at = {name: author.random.choice(INTEGERS if name == "d" else REALS) for name in "dxy"}
        meant = said.value(at)
        found = [holds(whole, reader.written, at) for whole in (true, not_false)]
        if found != [meant == TRUE, meant != FALSE]:
            return f"{said.text} is read as {shown(term, reader.letters)}", "misread"
    return said.text, "read"


def test_a_statement_is_read_as_it_was_meant_or_refused():
    found = [reading(seed) for seed in range(300)]
    assert [text for text, outcome in found if outcome == "misread"] == []
    assert sum(outcome == "read" for _, outcome in found) >= 150


def judged(seed):
    """The text, the outcome, and the least truth value where the hypotheses hold."""
    author = Author(seed, is_finite=True)
    claim = author.formula(["x", "y"], author.random.randint(0, 3))
    xs, ys = (author.random.sample(["0", "1", "-1", "0.5"], k) for k in (2, 1))
    text = f"Suppose x = {xs[0]} or x = {xs[1]}. Suppose y = {ys[0]}. Then {claim.text}."
    truth = min(claim.value({"x": x, "y": y}) for x, y in product(xs, ys))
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


if __name__ == "__main__":
    tally = Counter()
    for text, outcome in map(reading, range(int(sys.argv[1]))):
        tally[outcome] += 1
        if outcome == "misread":
            print(text)
    print(dict(tally))
