"""Damaged certificates of ``bifurcations`` are rejected."""

import copy
import functools
import json

import pytest

from ands_symbolic import bifurcations, check, loads

QUESTIONS = {
    "fold": ("x' = -x + 2 tanh(x) + u", "u=-1:1"),
    "hopf": ("x' = u*x - y - x^3; y' = x + u*y", "u=-1/4:1/4", "-1:1"),
    "pitchfork": ("x' = u*x - x^3", "u=-1:1", "-2:2"),
    "transcritical": ("x' = u*x - x^2", "u=-1:1", "-1/2:2"),
}


@functools.cache
def _text(kind):
    equations, *rest = QUESTIONS[kind]
    return json.dumps(bifurcations(loads(equations), *rest).certificate())


def certificate(kind):
    return json.loads(_text(kind))


def first(data):
    return data["neighbourhoods"][0]


def relettered(proof, old, new):
    k = max(k for k, word in enumerate(proof["cover"]) if old in word)
    proof["cover"][k] = proof["cover"][k].replace(old, new, 1)


def with_a_root(data):
    return next(sample for sample in data["samples"] if sample["roots"])


DAMAGE = {
    "no point": lambda d: d["neighbourhoods"].pop(),
    "a point twice": lambda d: d["neighbourhoods"].append(copy.deepcopy(first(d))),
    "negative radii": lambda d: first(d).update(radii=[-9.0 for _ in first(d)["radii"]]),
    "a moved neighbourhood": lambda d: first(d)["centre"].__setitem__(-1, 7.0),
    "no number": lambda d: first(d)["centre"].__setitem__(0, "nan"),
    "a wrong count": lambda d: d["unstable"][0].append(0),
    "a wrong stability": lambda d: d["unstable"][-1].__setitem__(0, 5),
    "all empty": lambda d: d.update(cover=["."], neighbourhoods=[]),
    "all hyperbolic": lambda d: d.update(cover=["+"], neighbourhoods=[]),
    "given up": lambda d: relettered(d, "+", "?"),
    "a hyperbolic slice": lambda d: relettered(with_a_root(d), "=", "+"),
    "no root": lambda d: with_a_root(d)["roots"].pop(),
    "a root twice": lambda d: with_a_root(d)["roots"].append(with_a_root(d)["roots"][0]),
    "no sample": lambda d: d["samples"].pop(),
    "a sample outside": lambda d: d["samples"][0].update(at=5.0),
    "a swapped range": lambda d: d["range"].reverse(),
    "another parameter": lambda d: d.update(parameter="x"),
    "refuted": lambda d: d.update(verdict="refuted"),
}

MENDED = {
    "a short cover": lambda d: d["cover"].pop(),
    "no cover": lambda d: d.update(cover=[]),
    "falsely empty": lambda d: relettered(d, "+", "."),
}
"""The claim is still true, so a few more cuts prove it."""


@pytest.mark.parametrize("damage", MENDED)
@pytest.mark.parametrize("kind", QUESTIONS)
def test_a_cover_is_mended_unless_it_hides_a_point(kind, damage):
    data = certificate(kind)
    MENDED[damage](data)
    assert check(data).claim == check(certificate(kind)).claim
    data["neighbourhoods"].pop()
    assert "no neighbourhood" in check(data).reason


@pytest.mark.parametrize("kind", QUESTIONS)
def test_a_wider_range_cannot_hide_a_point(kind):
    equations, _, *box = QUESTIONS[kind]
    data = bifurcations(loads(equations), "u=1/8:1/4", *box).certificate()
    assert "no neighbourhood" in check(data | {"range": ["-1", "1"]}).reason


def test_a_bound_that_leaves_out_equilibria_is_not_believed():
    """The fold at x < 0 is outside the stated bound."""
    inner = bifurcations(loads(QUESTIONS["fold"][0]), "u=-1:1", "0:4").certificate()
    assert len(inner["neighbourhoods"]) == 1
    false = inner | {"box": None, "bound": [[0.0], [4.0]], "faces": []}
    assert "no neighbourhood" in check(false).reason


@pytest.mark.parametrize("kind", QUESTIONS)
def test_the_claim_names_the_kind(kind):
    result = check(certificate(kind))
    assert result.status == "proved" and kind in result.claim.lower()


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", QUESTIONS)
def test_damage(kind, damage):
    data = certificate(kind)
    DAMAGE[damage](data)
    assert check(data).status == "refuted"


@pytest.mark.parametrize("kind", QUESTIONS)
def test_no_point_passes_for_another_kind(kind):
    for other in set(QUESTIONS) - {kind}:
        for flipped in ([], [0], None):
            data = certificate(kind)
            first(data).update(kind=other)
            first(data).pop("frame", None)
            if flipped is not None:
                frame = first(certificate("pitchfork"))["frame"]
                first(data)["frame"] = frame | {"flipped": flipped}
            assert check(data).status == "refuted"


def test_a_neighbourhood_cannot_hide_a_second_fold():
    data = certificate("fold")
    data.update(neighbourhoods=[first(data) | {"radii": [9.0, 9.0]}], cover=["="])
    assert "exactly one fold" in check(data).reason


@pytest.mark.parametrize("flaw", ["1e-60", "1e-60*x^2"])
def test_a_crossing_needs_its_identities_exactly(flaw):
    data = certificate("pitchfork")
    data["model"]["equations"] = [f"x' = u*x - x^3 + {flaw}"]
    assert "exactly one pitchfork" in check(data).reason


def test_a_branch_cannot_leave_the_box_unseen():
    data = certificate("transcritical")
    data["faces"][0]["roots"] = []
    assert "no neighbourhood" in check(data).reason


@pytest.mark.parametrize("junk", [None, 3, "x", [3], [[]], [{}], {}])
def test_junk_in_any_key(junk):
    for key in set(certificate("transcritical")) - {"format", "kind", "digits"}:
        if (key, junk) in [("bound", None), ("cover", [])]:
            continue
        assert check(certificate("transcritical") | {key: junk}).status == "refuted", key
