"""A lemma is read as its author meant it, or refused. The kernel cannot check that."""

import pytest

from ands_symbolic import BadInput, verify
from ands_symbolic.lemmas.passages import Passage, check_passages
from ands_symbolic.lemmas.shelf import Shelf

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
