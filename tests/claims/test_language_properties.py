"""Claims against the direct calls, and the reader against any text."""

import contextlib
import itertools
import operator
import re
from fractions import Fraction
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from ands_symbolic import BadInput, Representation, decide, equilibria, equivalent, minimal
from ands_symbolic.claims import display, table
from ands_symbolic.claims.reading import read

MODELS = {
    "mu": Representation([[0, 0, "a", "b"]], [[0, 2], [0, "a + 1"]]),
    "nu": Representation([[0, 0, "a + b"]], [[0, 2]]),
}
GRID = [-3, -1, 0, 1, 2]
RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
CONNECTIVES = {
    "({} and {})": lambda p, q: p and q,
    "({} or {})": lambda p, q: p or q,
    "implies({}, {})": lambda p, q: q or not p,
    "iff({}, {})": lambda p, q: p == q,
    "(not {} and not {})": lambda p, q: not p and not q,
}


@cache
def direct(question, names, a, b):
    answer = question(*(MODELS[name].subs({"a": a, "b": b}) for name in names))
    assert answer.status != "unknown"
    return answer


def asked(question, *names):
    text = f"{question.__name__}({', '.join(names)})"
    return text, lambda a, b: direct(question, names, a, b).status == "proved"


def compared(c, d, relation, e):
    holds = RELATIONS[relation]
    return f"({c})*a + ({d})*b {relation} {e}", lambda a, b: bool(holds(c * a + d * b, e))


def counted(relation, count):
    def holds(a, b):
        return RELATIONS[relation](len(direct(equilibria, ("nu",), a, b).equilibria), count)

    return f"count(equilibria(nu)) {relation} {count}", holds


def connected(form, p, q):
    return form.format(p[0], q[0]), lambda a, b: CONNECTIVES[form](p[1](a, b), q[1](a, b))


small, relations = st.integers(-1, 1), st.sampled_from(sorted(RELATIONS))
algebraic = st.sampled_from(
    [asked(minimal, "mu"), asked(minimal, "nu"), asked(equivalent, "mu", "nu")]
) | st.builds(compared, small, small, relations, small)


def claims(atoms):
    """Text in a and b, with its truth by the direct calls."""
    forms = st.sampled_from(sorted(CONNECTIVES))
    return st.recursive(atoms, lambda x: st.builds(connected, forms, x, x), max_leaves=5)


@settings(max_examples=80)
@given(
    claims(algebraic | st.builds(counted, relations, st.integers(1, 3))),
    st.sampled_from(GRID),
    st.sampled_from(["forall", "exists"]),
)
def test_over_listed_values_a_claim_is_what_the_direct_calls_say(claim, a, word):
    text, holds = claim
    truth = (all if word == "forall" else any)(holds(a, b) for b in GRID)
    answer = decide(f"forall(a in {{{a}}}, {word}(b in {set(GRID)}, {text}))", MODELS)
    assert answer.status == ("proved" if truth else "refuted")


@settings(max_examples=100)
@given(claims(algebraic), st.booleans())
def test_over_all_values_a_proof_has_no_exception_and_a_witness_is_one(claim, is_universal):
    text, holds = claim
    answer = decide(f"{'forall' if is_universal else 'exists'}(a, b, {text})", MODELS)
    assert answer.status != "unknown"
    if (answer.status == "proved") == is_universal:
        values = [*GRID, Fraction(1, 2)]
        assert all(holds(a, b) == is_universal for a, b in itertools.product(values, repeat=2))
    else:
        assert holds(answer.witness["a"], answer.witness["b"]) != is_universal


WORDS = [
    *sorted({f"{row.name}(" for row in table.QUESTIONS}),
    *[
        "forall(",
        "exists(",
        "let(",
        "implies(",
        "iff(",
        "tanh(",
        "and",
        "or",
        "not",
        "in",
        "mu",
        "nu",
        "a",
        "b",
        "x",
        "x1",
        "n=",
        "order=",
        "box=",
    ],
    *[
        "(",
        ")",
        ")",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ",",
        "+",
        "-",
        "*",
        "/",
        "^",
        "=",
        "==",
        "!=",
        "<",
        "<=",
        "≈",
        "0",
        "1",
        "2",
        "0.5",
        "1e9",
        '"',
        "²",
        ".",
        "'",
        "\n",
    ],
]
SEEDS = [
    "forall ( 0 < c < 1 , e in equilibria ( nu , box = ( - 1 , 1 ) ) , point ( e ) [ 1 ] ≈ 0.5 )",
    "let ( a = 1 , b = 2 , mu in { nu , apply ( theta ( 1 ) , mu ) } or abs ( A ( nu ) ) > 0 )",
    "iff ( independent ( a * x , x + 1 ) , not count ( { a , ( 1 , 2 ) } ) <= hidden ( mu , 1 ) )",
    "exists ( c , derivative ( field ( mu , c ) , c , order = 2 ) == rank ( Wv ( nu ) ) / c ^ 2 )",
    "minimal ( network ( [ [ 0 , 1 , 2 ] ] , A = ( 1 , 2 ) , tau = 2 ) )",
    "group ( 1 ) != group ( 2 ) and flow ( network ( ( 0 , 2 ) ) , 1 , 0.5 ) >= 1",
]


@st.composite
def damaged(draw):
    tokens = re.findall(r"\w+ \(|\S+", draw(st.sampled_from(SEEDS)))
    for _ in range(draw(st.integers(0, 2))):
        k = draw(st.integers(0, len(tokens) - 1))
        tokens[k : k + draw(st.integers(0, 1))] = draw(st.lists(st.sampled_from(WORDS), max_size=1))
    return re.sub(r" (?=\()|(?<=\)) (?=\[)", "", " ".join(tokens))


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join) | damaged())
def test_any_text_is_read_and_shown_or_refused_with_its_place(text):
    try:
        claim = read(text, MODELS)
    except BadInput as error:
        assert re.match(r"line \d+, column \d+: ", str(error))
    else:
        assert all(line.text and line.latex for line in display.lines(claim.tree))


@settings(max_examples=60)
@given(damaged())
def test_what_is_read_is_decided_or_refused(text):
    with contextlib.suppress(BadInput):
        assert decide(text, MODELS, timeout=0.2).reason
