"""A lemma is read as its author meant it, or refused. The kernel cannot check that."""

import pytest

from ands_symbolic import BadInput, verify
from ands_symbolic.lemmas.domains import _PARTIAL
from ands_symbolic.lemmas.passages import Passage, check_passages
from ands_symbolic.lemmas.shelf import Shelf
from ands_symbolic.logic.reading import formula, variables
from ands_symbolic.logic.terms import free
from ands_symbolic.logic.vocabulary import FUNCTIONS, SYMBOLS

SHELF = Shelf()


def outcome(text):
    return check_passages([Passage("lemma", "", text)], shelf=SHELF)[0].outcome


@pytest.mark.parametrize(
    "text",
    [
        "m is not minimal and not irreducible.",
        "m is not minimal but reducible.",
        "Let m be reducible. Then m and v are not minimal.",
        "If r(m) = 0 or a unit of m is dead then r(m) > 0.",
        "Every irreducible representation has at most one hidden unit.",
        "If m has a dead unit then m has two units.",
        "x⁴ = x4.",
        "If x⁴ > 0 then x > 0.",
        "(for all x in 1..2: x > 0) implies (for all x > 0: x >= 1).",
    ],
)
def test_what_is_false_in_english_is_refuted(text):
    assert outcome(text) == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "If m is not minimal and not canonical then m is reducible.",
        "m cannot be minimal and reducible.",
        "m is not minimal or not reducible.",
        "If m and v are not minimal then v is reducible.",
        "If m and v are not equivalent then m != v.",
        "If m has a dead unit then m has at least 1 unit.",
        "If m has at least one dead unit then m is reducible.",
        "If m has at least one unit k with w(m, k) = 0 then m is reducible.",
        "If m has zero units then r(m) = 0.",
        "If x > 0 then x > -1 and (if x > 2 then x > 1).",
        "There is no x > x + 1.",
        "x⁴ >= 0 and 2⁻¹ = 0.5 and 2 × 3 = 6.",
        "If k is a dead unit of m then k > 0.",
        "Given x > 0, x^2 > 0.",
        "Let x > 0, y > 0, then x*y > 0.",
        "Let xy be a real number. Then xy^2 + ε₁^2 + x_max^2 >= 0.",
    ],
)
def test_what_is_true_in_english_is_proved(text):
    assert outcome(text) == "proved"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("m is not minimal and reducible.", "one property or both"),
        ("m is not minimal or reducible.", "one property or both"),
        ("If m has a dead unit then m has two dead units.", "give the others letters"),
        ("If m has a dead unit then m has at most one dead unit.", "give the others letters"),
        ("There are two numbers x, y with x^2 + y^2 = 0.", "j != k"),
        ("A unit of a minimal representation is alive.", "'every' or 'some'"),
        ("Every representation m is minimal or is reducible.", "another part of this lemma"),
        ("Every unit k of m is dead or w(m, k) != 0.", "another part of this lemma"),
        ("x^2 + y^2 >= 2xy.", r"write \* for a product"),
        ("x^2 + y^2 >= 2 x y.", r"\* for a product"),
        ("If x > 0 then x > -1 and if x < 0 then x > 5.", "a sentence of its own"),
        ("pi > 3.", "number pi"),
        ("Suppose x > 0, y > 0. Then x*y > 0.", "a comma"),
        ("If x > 0, y > 0 then x*y > 0.", "a comma"),
        ("If x > 0, y > 0, then x*y > 0.", "a comma"),
        ("Let m be minimal and r(m) > 0. Then r(m) >= 1.", "'and suppose'"),
        ("Suppose x > 0, but y < 0. Then x*y < 0.", "'and suppose'"),
        ("x > 0, y > 0 implies x*y > 0.", "a comma"),
    ],
)
def test_what_has_two_readings_is_refused(text, advice):
    with pytest.raises(BadInput, match=rf"line 1, column \d+: .*{advice}"):
        outcome(text)


@pytest.mark.parametrize("name", ["n", "tau"])
def test_a_definition_cannot_pass_for_a_constant_of_the_library(name):
    with pytest.raises(BadInput, match="has a meaning already"):
        check_passages([Passage("definition", "", f"{name} = 0.")], shelf=SHELF)


def test_a_model_of_the_file_is_not_taken_for_all_representations(tmp_path):
    model = "```ands mu\nx' = -x + tanh(2x)\n```\n"
    (path := tmp_path / "note.md").write_text(model + "```lemma\nμ is minimal.\n```\n", "utf-8")
    with pytest.raises(BadInput, match="line 5, column 1: a lemma cannot speak of the model mu"):
        verify(path)
    path.write_text(model + "```lemma\nLet mu be minimal. Then mu is irreducible.\n```\n")
    assert verify(path).holds


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("If not a unit of m is dead then r(m) = 0.", "'every', 'some' or 'no'"),
        ("Suppose not a unit of m is dead. Then r(m) = 0.", "'every', 'some' or 'no'"),
        ("If a unit of m is dead implies r(m) = 0 then r(m) = 0.", "'every', 'some' or 'no'"),
        ("If any unit of m is dead then every unit of m is dead.", "'every', 'some' or 'no'"),
        ("Not a representation is minimal.", "'every', 'some' or 'no'"),
        ("1 = 0 if a number is positive.", "'every', 'some' or 'no'"),
        ("If x > y for any y then 1 = 0.", "'every', 'some' or 'no'"),
        ("If some unit of a representation is dead then 1 = 0.", "'every', 'some' or 'no'"),
        ("Every unit of m is not dead.", "'no' or 'not every'"),
        ("Not either x > 0 or x > -1.", "this 'not'"),
        ("x > 0 and either x > 1 or x <= 1.", "add brackets"),
        ("x > 0 implies x > 5 implies x > 1.", "in a row"),
        ("x > 0 only if x > 1 and x < 0 only if x > 5.", "in a row"),
        ("x > 0 implies x > 1 iff x > 2.", "in a row"),
        ("x > 0 and x > 1 if x > 2.", "last part or the whole"),
        ("x > 0 if x > y for some y.", "last part or the whole"),
        ("m is minimal iff w(m, k) = 0 for some unit k of m.", "last part or the whole"),
        ("r(m) > 0 and k > 0 for every unit k of m.", "last part or the whole"),
        ("x is not positive for all x.", "quantifier first"),
        ("x < y for some y for all x.", "their order"),
        ("x > 0 unless x <= 0.", "if not B then A"),
        ("Neither x > x nor x < x.", "not A and not B"),
        ("If unit j of m is dead then units j and k of m are dead.", "each letter"),
        ("There are representations m, v with no dead unit.", "each letter"),
        ("0 != 1 != 0.", "join them"),
        ("2^3^2 = 512.", "add brackets"),
        ("x^2y = y*x^2.", "add brackets"),
        ("x^21 > 0 implies x >= 1.", "Let x be an integer"),
        ("k^(1 + 1) >= k.", "Let k be an integer"),
        ("x^k > 0 implies x*x >= 1.", "Let x be an integer"),
        ("For all k > 0: k is a natural number.", "Let k be an integer"),
        ("If the integer x is positive then x >= 1.", "Let x be an integer"),
        ("There is x with x^2 = y iff y < 0.", "govern this part or not"),
        ("There is x with x > 0 implies 1 = 0.", "govern this part or not"),
        ("There is no x with x^2 < 0 and 1 = 0.", "govern this part or not"),
        ("For every unit k of m: k > 0 and r(m) > 0.", "govern this part or not"),
        ("m has no unit k with k < 0 and 1 = 0.", "govern this part or not"),
        ("If x > 0 then x > -1, and x > -2.", "under the 'if' or not"),
        ("Let k be a unit of m. Suppose m has a dead unit. Then m has a dead unit k.", "another"),
        ("Let m be minimal. If a representation is reducible then it is minimal.", "say which"),
        ("Let m be minimal. Then every representation v is reducible or it is minimal.", "which"),
        ("Let m be in C. If a number is negative then it is positive.", "by its letter"),
        ("Let k be a dead unit of m. If a unit of m is constant then it is dead.", "which unit"),
        ("Suppose x > 0; y > 0. Then x*y > 0.", "begin it with 'Suppose'"),
        ("3 > 2 by 5.", "named in the proof"),
        ("- x > 0 implies x < 0.", "item of a list"),
        ("ℓ = l.", "one letter"),
        ("ϕ = φ.", "one letter"),
        ("xⁿ > 0.", "raised letter"),
        ("Some number x satisfies x > 0 implies 1 = 0.", "govern this part or not"),
        ("Let m be minimal. Suppose op1(m, 1) is reducible. Then it is minimal.", "say which"),
        ("Let m be not minimal or reducible. Then r(m) > 0.", "one property or both"),
        ("If 0 < x <= r(m) then x is a unit of m.", "Let x be an integer"),
        ("If 1 <= x <= 2 then x in 1..2.", "Let x be an integer"),
        ("If r(v) > 0 then m has a unit of v.", "its own"),
        ("3!! = 720.", "double factorial"),
        ("2^x != 3.", "Let x be an integer"),
        ("For all x > 0: x is a natural number.", "Let x be an integer"),
    ],
)
def test_a_doubtful_scope_is_refused(text, advice):
    with pytest.raises(BadInput, match=rf"line 1, column \d+: .*{advice}"):
        outcome(text)


@pytest.mark.parametrize(
    "text",
    [
        "If a unit of m is dead then m is reducible.",
        "If no unit of m is dead then w(m, k) != 0 for every unit k of m.",
        "Any minimal representation is irreducible.",
        "x <= 0 or (x > 0 and x > -1).",
        "x > 0 implies (x > 5 implies x > 1).",
        "x > 0 or x <= 0 for all x.",
        "-2^2 = -4 and (2^3)^2 = 64 and 5 - 2 - 1 = 2 and 1/2 > 0.",
    ],
)
def test_a_plain_scope_is_read(text):
    assert outcome(text) == "proved"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("For some x and all y: x = y.", "give each letter"),
        ("There is x and every y with x = y.", "give each letter"),
        ("There is an arbitrary number x with x = 0.", "give each letter"),
        ("There is a dead unit of any reducible representation.", "give each letter"),
        ("For all x and a number y: y = x.", "give each letter"),
        ("There is the number x with x^2 = 1.", "only one"),
        ("x = y for some y and x < 0.", "one letter or both"),
        ("There is y > 0 and x > 5.", "one more letter or a new statement"),
        ("x = y for some y and k in 1..2.", "one more letter or a new statement"),
        ("x > 0 implies x > y for all y < 0 and x > 1.", "one more letter or a new statement"),
        ("Suppose x < y for all y > 0 and x > 1. Then z = z.", "one more letter or a new"),
        ("x + y = 0 for some y > 0 and x < 0.", "one more letter or a new statement"),
        ("For all x and y > 0: x > 0.", "one letter or both"),
        ("There is x, y < x + y + 1 with y < -1.", "one letter or all"),
        ("For every integer k, x > 0: x >= 1.", "write the plural"),
        ("There is c > x for all x.", "quantifier first"),
        ("Every unit of m is dead for some m.", "quantifier first"),
        ("x > 0 or not x > y for all y.", "quantifier first"),
        ("There is no y with y^2 = x for all x < 1.", "or around it"),
        ("There is y with y^2 < 0 implies z = z for all z.", "govern this part or not"),
        ("There is no x with there is y with x > y and 1 = 0.", "govern this part or not"),
        ("x > 0 or there is y with y > 0 and x < 0.", "govern this part or not"),
        ("For all y: y > 0 iff y > 1 or x > 0.", "govern this part or not"),
        ("x < y for all y such that y > x and x > 5.", "govern this part or not"),
        ("x = y for some y with y > 0 or x <= 0.", "govern this part or not"),
        ("Suppose for all x > 0, y > 0 or y < 0: y > 1. Then y != 0.", "a colon"),
        ("Suppose x > 0. Also y > 0. Then x*y > 0.", "begin it with 'Suppose'"),
        ("x > 0, so x^2 > 0.", "begin it with 'Suppose'"),
        ("Then if x > 1 then x > 0 and hence x > -1.", "under the 'if'"),
        ("(for some k in 1..3: x_k > 0) implies (for all k in 1..3: x_k > 0).", "its index"),
        ("(there is an integer n with x_n > n) implies (for all integers n: x_n > 0).", "index"),
        ("e > 2.", r"exp\(1\)"),
        ("If x > 0 and power(x, 2) > 0 then x >= 1.", "Let x be an integer"),
        ("Let n = 1. Then j = 1 for every visible unit j.", "Suppose n ="),
        ("Let tau > 0. Then X(m, x) + x/tau = bias(m).", "Suppose tau ="),
        ("Every unit of m is positive.", "its weights"),
        ("Let k be a unit of m. Then k is nonzero.", "its weights"),
        ("If some visible unit of m is dead then m is reducible.", "hidden units"),
        ("Let j be a visible unit. If w(m, j) = 0 then r(m) >= 0.", r"wv\(m, j\)"),
        ("If k is a unit of flips(L)(m) and k is dead then w(m, k) = 0.", "say which"),
        ("Let v be a model. If m is minimal in v then m is minimal.", "only a unit"),
        ("v is reducible or m in B or is minimal.", "expected a letter"),
        ("Let m be reducible. Then the minimal representation is reducible.", "by a letter"),
        ("Let k be a dead unit of m. Then the constant unit is dead.", "by a letter"),
        ("Let k be a dead unit of m. Then the unit of m is dead.", "by a letter"),
        ("Let k be a unit of m. Then removing a dead unit keeps the system.", "by a letter"),
    ],
)
def test_no_word_is_dropped_or_taken_into_a_quantifier(text, advice):
    with pytest.raises(BadInput, match=rf"line 1, column \d+: .*{advice}"):
        outcome(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If m has a dead unit k and j > 0, then w(m, k) = 0 and j >= 1.", "refuted"),
        ("If m has units j and k with j != k then r(m) >= 2.", "proved"),
        ("x*y > 0 for all x > 0 and y > 0.", "proved"),
        ("Let z > 0. Then x + z > y for all x > 0 and y < 0.", "proved"),
        ("For all x, y > -1: x + y > -2.", "proved"),
        ("For all x > 0, y > x + 1 and z > y: z > 1.", "proved"),
        ("If for all x, y < x^2 + 1, then y < 1.", "proved"),
        ("There are x > 0 and y > 0 with x < y.", "proved"),
        ("There is y such that y <= x^2 for all x.", "proved"),
        ("If m has a unit k with w(m, k) = 0 and r(m) > 1 then m is reducible.", "proved"),
        ("There is x with there is y with x < y and y < 0.", "proved"),
        ("x_1 = x₁ and x_1 = x1.", "proved"),
        ("Suppose n = 1. Then j = 1 for every visible unit j.", "proved"),
        ("Let n be an integer. Then n^2 >= n.", "proved"),
        ("Let m be minimal. Then the representation is irreducible.", "proved"),
    ],
)
def test_the_letters_of_a_quantifier_end_where_its_author_ends_them(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("good(x_k) means x_k > k for some k in 1..3.", "its index"),
        ("m is quiet iff every visible unit of m is dead.", "hidden units only"),
    ],
)
def test_a_definition_is_held_to_the_same_readings(text, advice):
    with pytest.raises(BadInput, match=advice):
        check_passages([Passage("definition", "", text)], shelf=SHELF)


def test_a_definition_for_the_proof_does_not_change_the_lemma():
    def checked(lemma):
        rest = [Passage("definition", "", "c = 0."), Passage("proof", "", "So x^2 >= c.")]
        return check_passages([Passage("lemma", "", lemma), *rest], shelf=SHELF)[-1].outcome

    assert checked("x^2 >= 0.") == "proved"
    with pytest.raises(BadInput, match="c is defined after this lemma"):
        checked("x^2 >= c.")


@pytest.mark.parametrize("name", ["m_1", "m1", "m₁"])
def test_a_model_is_known_however_its_index_is_typed(name):
    with pytest.raises(BadInput, match="cannot speak of the model"):
        check_passages([Passage("lemma", "", f"r({name}) >= 0.")], shelf=SHELF, models=["m_1"])


def test_one_integer_does_not_make_the_other_letters_integers():
    assert outcome("If 2^k > 0 and y > 0 then y >= 1.") != "proved"


def test_a_definition_is_read_as_strictly_as_a_lemma():
    text = "A representation m is wasteful if any unit of m is dead."
    with pytest.raises(BadInput, match="'every', 'some' or 'no'"):
        check_passages([Passage("definition", "", text)], shelf=SHELF)


def test_a_list_of_hypotheses_is_no_subtraction():
    with pytest.raises(BadInput, match=r"line 2, column 3: .*item of a list"):
        outcome("Suppose x > 0\n  - y > 0.\nThen y < 0.")


def test_a_bound_that_names_its_letter_is_kept():
    assert outcome("There is x > x + 1.") != "proved"


DEFINITIONS = Passage(
    "definition",
    "",
    """Let k be a natural number. half(k) = k/2. small(k) means k < 1. ratio(x, y) = x/y.
    harmonic(d) = 0 if d <= 0 else 1/d + harmonic(d - 1)""",
)


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("0*(1/x) = 0.", "Let x != 0."),
        ("1/x = 1/x.", "Let x > 0."),
        ("not 1/x < 1/x.", "Let x < 0."),
        ("(1/x)^0 = 1.", "Let x > 1."),
        ("x⁻¹ > 0 iff x⁻¹ > 0.", "Let x != 0."),
        ("If x*(1/x) = 1 then x != 0.", "Let x > 0."),
        ("w(m, k) = w(m, k).", "Let k be a unit of m."),
        ("k! = k!.", "Let k be a natural number."),
        ("2 half(k) = k.", "Let k be a natural number."),
        ("0*ratio(x, y) = 0.", "Let y != 0."),
        ("1/x is a real number.", "Let x != 0."),
        ("op1(m, k) is a representation.", "Let k be a unit of m."),
        ("k! is an integer.", "Let k be a natural number."),
        ("half(k) >= 0.", "Let k be a natural number."),
        ("r(theta(k)(m)) = r(m).", "Let k be a unit of m."),
    ],
)
def test_what_is_undefined_somewhere_is_neither_proved_nor_refuted(text, repair):
    lemmas = [Passage("lemma", "", lemma) for lemma in (text, f"{repair} Then {text}")]
    _, bare, repaired = check_passages([DEFINITIONS, *lemmas], shelf=SHELF)
    assert "a term is not defined when" in bare.reason
    assert (bare.outcome, repaired.outcome) == ("unknown", "proved")


@pytest.mark.parametrize(
    ("text", "is_proved"),
    [
        ("x*(1/x) = 1 or x = 0.", True),
        ("1/(1 + x^2) > 0 and 1/exp(x) = 1/exp(x).", True),
        ("harmonic(1) = 1.", True),
        ("There is x with x = 0 and 0*(1/x) = 0.", False),
        ("small(-1).", False),
        ("power(2, -1) = 1.", False),
        ("r(relabel(s)(m)) = r(m).", False),
        ("Let s be a permutation of m. Then r(relabel(s)(m)) = r(m).", True),
        ("r(compose(theta(0), identity)(m)) = r(m).", False),
        ("power(2, 0) = 1 and r(m) is an integer.", True),
        ("Let k be an integer. Then 2^k = 2^k.", True),
        ("bias(op3(m, k, j, 1)) = bias(m).", False),
        ("If k in units(m) and j in 1..n then bias(op3(m, k, j, 1)) = bias(m).", True),
        ("Let k be a unit of m. Then bias(op4(m, k, r(m), 1)) = bias(m).", False),
        ("size(add(hidden(m), 0, bias(m))) = r(m).", False),
    ],
)
def test_only_defined_terms_decide(text, is_proved):
    found = check_passages([DEFINITIONS, Passage("lemma", "", text)], shelf=SHELF)[-1]
    assert (found.outcome == "proved") == is_proved


@pytest.mark.parametrize(
    ("domain", "outside", "inside"),
    [
        ("0*(1/x) = 0", "f(0) = 0.", "f(1) = 1."),
        ("x > 0 and y > 0", "f(-1) = -1.", "f(1) = 1."),
        (
            "for all y: y*y + x > 0",
            "Let x, y be real numbers. If y*y + x > 0 then f(x) = x.",
            "If x > 0 then f(x) = x.",
        ),
        (
            "for all y: y*y + x > 0",
            "Let x, y be real numbers. If x > 0 then f(y) = y.",
            "Let x, y be real numbers. If y > 0 then f(y) = y.",
        ),
    ],
)
def test_a_function_has_no_value_outside_its_declared_domain(domain, outside, inside):
    definition = Passage("definition", "", f"Let x be a real number such that {domain}. f(x) = x.")
    lemmas = [Passage("lemma", "", text) for text in (outside, inside)]
    found = check_passages([definition, *lemmas], shelf=SHELF)
    assert [lemma.outcome for lemma in found[1:]] == ["unknown", "proved"]


def test_a_declared_condition_is_kept_or_refused():
    def defining(text):
        return check_passages([Passage("definition", "", text)], shelf=SHELF)[0].reading

    assert "x > 0" in defining("Let x, y be numbers with x > 0 and y > 0. x is big iff x*x > 1.")
    declared = "Let y be a number. Let x be a number with x > y."
    assert ">" not in defining(f"{declared} y is tiny iff y*y = 0.")
    with pytest.raises(BadInput, match="ties x to y"):
        defining(f"{declared} x is big iff x > -10.")


def test_an_undefined_constant_is_no_number():
    passages = [Passage("definition", "", "c = 1/0."), Passage("lemma", "", "c is a real number.")]
    assert check_passages(passages, shelf=SHELF)[-1].outcome == "unknown"


def test_each_partial_symbol_has_a_domain_that_fits_its_arguments():
    for head, (names, condition) in _PARTIAL.items():
        letters = variables(names)
        assert (head, tuple(letter.sort for letter in letters)) in SYMBOLS
        assert free(formula(condition)) <= set(letters)


TOTAL = """
    Abar F Phi Wbar Whh Whv Wv Wvh Wvv X X_logistic X_tanh a0 abs affine alike ands before beside
    bias canonical clear columns compact complete compose composed coordinate dynamical e excess exp
    extend features fence field_of fits flips g gap generated hid hidden identity in irreducible
    join lift lipschitz logistic matches matrix member minimal n near norm offset one_unit
    orthogonal output permutation phi positive pruned r relabel related scaled separated shortfall
    size slope solves solves_until span stack state stretched symmetry tamed tanh tanh_curve tau
    terms total tracks transpose twin undoes unleaked velocity vis visible w0h w0v weights
""".split()  # noqa: SIM905
APPLIED_ANYWHERE = {"Curve", "Field", "SmoothMap", "Family", "IntegerFunction"}


def test_each_symbol_is_classed_as_total_or_partial():
    """A new symbol goes into TOTAL if it has a value at all arguments, or else into _PARTIAL."""
    assert sorted([*TOTAL, *_PARTIAL, "at"]) == sorted(FUNCTIONS)
    assert sorted(name for name, _ in SYMBOLS if name in _PARTIAL) == sorted(_PARTIAL)
    applied = {takes[0].name for name, takes in SYMBOLS if name == "at"}
    assert applied == {*APPLIED_ANYWHERE, "Transformation"}


TRANSFORMATIONS = Passage(
    "definition",
    "",
    """first = theta(1). flip(k) = theta(k). pair(k) = compose(flip(k), flip(k + 1)).
    act(gamma, m) = gamma(m). twice(gamma) = compose(gamma, gamma).
    fixes(gamma, m) means gamma(m) = m.""",
)


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("r(first(m)) = r(m).", "Suppose r(m) > 0."),
        ("Suppose k > 0. r(flip(k)(m)) = r(m).", "Let k be a unit of m."),
        ("If k in units(m) then r(pair(k)(m)) = r(m).", "Suppose k < r(m)."),
        ("r(act(theta(2), m)) = r(m).", "Suppose r(m) >= 2."),
        ("r(act(twice(relabel(s)), m)) = r(m).", "Let s be a permutation of m."),
        ("fixes(first, m) or not fixes(first, m).", "Suppose r(m) > 0."),
        ("Let gamma = theta(2). Then r(gamma(m)) = r(m).", "Suppose r(m) >= 2."),
        ("If flip(2) = gamma then r(act(gamma, m)) = r(m).", "Suppose r(m) >= 2."),
        ("r((theta(2) if x > 0 else identity)(m)) = r(m).", "Suppose x < 0."),
        ("r(theta(2)(flips(L)(m))) = r(m).", "Suppose r(m) = 2."),
        ("Let gamma be a symmetry of m. Then gamma(v) = gamma(v).", "Suppose r(v) = r(m)."),
        ("theta(k) is a transformation.", "Suppose k > 0."),
    ],
)
def test_a_transformation_applies_only_where_it_is_a_symmetry(text, repair):
    lemmas = [Passage("lemma", "", lemma) for lemma in (text, f"{repair} {text}")]
    found = check_passages([TRANSFORMATIONS, *lemmas], shelf=SHELF)
    assert [lemma.outcome for lemma in found[1:]] == ["unknown", "proved"]


def test_the_form_of_a_transformation_does_not_show_that_it_is_no_symmetry():
    """This product is the identity, so h has no value there."""
    h = Passage("definition", "", "h(gamma, m) = 1/0 if symmetry(gamma, r(m)) else 0.")
    text = "Suppose r(m) = 0. Then 0*h(compose(theta(5), theta(5)), m) = 0."
    assert check_passages([h, Passage("lemma", "", text)], shelf=SHELF)[1].outcome == "unknown"


def test_a_factorial_does_not_pass_for_an_inequality():
    with pytest.raises(BadInput, match="factorial"):
        outcome("3!=7.")
    assert outcome("3 != 7 and 3≠7 and x!=x+1.") == "proved"


def test_a_recursion_must_stay_defined():
    text = "bad(d) = 0 if d < 0 else 1/d + bad(d - 1)"
    with pytest.raises(BadInput, match="must stay defined"):
        check_passages([Passage("definition", "", text)], shelf=SHELF)
