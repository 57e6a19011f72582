"""Damaged certificates: whatever a checker still accepts must be true."""

import copy
import re

import pytest
from hypothesis import strategies as st
from oracles.counting import counted
from oracles.damage import edited
from oracles.identify import CURVED, EXAMPLE_12, LATE, TWINS, chain, ladder, scattered, stored

from ands_symbolic.checker import identify as identify_checker
from ands_symbolic.checker import nds as nds_checker
from ands_symbolic.checker.claim import Rejected
from ands_symbolic.dynamics.identify.question import identify
from ands_symbolic.dynamics.nds.question import nds
from ands_symbolic.formats.matrices import from_json
from ands_symbolic.model.pair import Pair
from ands_symbolic.model.representation import Representation
from ands_symbolic.runtime.errors import BadInput, Undecided

PLANE = Representation([[0, 0, 0], [0, 0, 0]])
NDS = {
    "graph": nds(Pair([[0, 0, 1], [0, 1, 0]], [[0, 1]])),
    "member": nds(Pair([[0, 0, 1], [0, 0, 2]], [[0, 2]])),
    "deviations": nds(Pair(TWINS, h=["x1^2", "x1^2"])),
    "solved": nds(Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]], assume="a = 0")),
    "ideal": nds(CURVED),
    "late": nds(LATE),
    "chain": nds(chain(2)),
    "values": nds(Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]], assume="a >= 0")),
}
IDENTIFY = {
    "full": identify(EXAMPLE_12, ["0.1,0.2,0"]),
    "line": identify(EXAMPLE_12, ["1,-1,1"], suggest=True),
    "ladder": identify(ladder(2), ["0,0"]),
    "balls": identify(PLANE, ["sqrt(2),pi"]),
    "values": identify(PLANE, at=["-3,-3", "-2,-1", "-1,1", "-1,1"]),
    "weights": identify(Representation([[0, 0, 0]], [[0, 1]]), ["1"]),
    "curved": identify(Representation([[1, 0, 1], [1, 1, 0]], tau="inf"), ["0,atanh(1/2)"]),
    "linear": identify(Representation([[0] * 3] * 2, L=[[0, 1], [1, 0]]), ["1,1"]),
}
REFUSALS = (Rejected, BadInput, Undecided)


def places(data):
    """Every (container, key) in a JSON value."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def replacements(value):
    if isinstance(value, str):
        swap = {"proved": "refuted", "refuted": "proved", "tanh": "logistic"}
        return [swap.get(value, "0"), "1", "2", f"-({value})", f"{value} + 1e-200", None, 1]
    if isinstance(value, int):
        return [0, value + 1, value - 1, -value, "1", None]
    if isinstance(value, list):
        return [[], value[1:], value[:-1], value[::-1], value + value[-1:], None, {}]
    return [None, {}, []]


@st.composite
def damaged(draw, verdicts):
    certificate = stored(verdicts[draw(st.sampled_from(sorted(verdicts)))])
    for _ in range(draw(st.integers(1, 2))):
        spots = list(places(certificate))
        container, key = spots[draw(st.integers(0, 10**6)) % len(spots)]
        if isinstance(container, dict) and draw(st.integers(0, 9)) == 9:
            del container[key]
        else:
            container[key] = copy.deepcopy(draw(st.sampled_from(replacements(container[key]))))
    return certificate


@pytest.mark.parametrize(
    ("checker", "verdicts"), [(nds_checker, NDS), (identify_checker, IDENTIFY)]
)
def test_the_certificates_are_accepted_before_any_damage(checker, verdicts):
    assert {verdict.status for verdict in verdicts.values()} == {"proved", "refuted"}
    for verdict in verdicts.values():
        checker.check(stored(verdict))


@counted(damaged(NDS), examples=400, at_least={"proved": 25, "refuted": 15, "refused": 150})
def test_an_accepted_nds_certificate_is_true(certificate):
    try:
        nds_checker.check(certificate)
    except REFUSALS:
        return "refused"
    assert nds(from_json(certificate["model"])).status == certificate["verdict"]
    return certificate["verdict"]


@counted(damaged(IDENTIFY), examples=400, at_least={"proved": 25, "refuted": 15, "refused": 150})
def test_an_accepted_identify_certificate_is_true(certificate):
    try:
        claim = identify_checker.check(certificate)
    except REFUSALS:
        return "refused"

    def answer(observations):
        starts, at = ([x[key] for x in observations if key in x] for key in ("from", "at"))
        return identify(from_json(certificate["model"]), starts, at=at)

    truth = answer(certificate["observations"])
    assert truth.status == certificate["verdict"]
    bounds = re.match(r"dim V is (?:between (\d+) and )?(\d+)", claim.statement)
    assert int(bounds[1] or bounds[2]) <= truth.dimension <= int(bounds[2])
    assert certificate["lower"] <= truth.dimension <= certificate["upper"]
    if more := certificate.get("suggestion"):
        assert answer(certificate["observations"] + more["observations"]).status == "proved"
    return truth.status


def forged(verdict, changes):
    return edited(verdict.certificate(), changes)


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("member", {"model.W.1.0": "1e-200"}, "leaves its space"),
        ("deviations", {"deviations": []}, "leaves its space"),
        ("deviations", {"deviations": [[1, 0], [0, 1]]}, "change the visible velocity"),
        ("deviations", {"model.h": ["1/x1", "1/x1"]}, "not shown to be smooth"),
        ("deviations", {"model.h": ["sqrt(x1^2)", "sqrt(x1^2)"]}, "not shown to be smooth"),
        ("solved", {"model.assume": ["a >= 0"]}, "no assumed equation"),
        ("ideal", {"ideal.generators": []}, "not shown to lie in the ideal"),
        ("ideal", {"model.W.1.0": "2"}, "not shown to lie in the ideal"),
        ("ideal", {"model.A.0.0": "atanh(1/2)"}, "does not vanish|not shown to lie"),
        ("late", {"witness.order": 1}, "stated enclosure"),
        ("late", {"witness.derivative": {"mid": "1", "rad": "2"}}, "contains 0"),
        ("values", {"witness.values.a": "0"}, "stated enclosure"),
        ("values", {"witness.values": {}}, "has no value"),
    ],
)
def test_forged_nds_certificates(name, changes, reason):
    with pytest.raises(Rejected, match=reason):
        nds_checker.check(forged(NDS[name], changes))


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("full", {"verdict": "refuted"}, "not shown to be below"),
        ("full", {"observations.0": {"from": [1, -1, 1]}}, "residue is 0"),
        ("full", {"observations.0": {"at": ["0.1", "0.2", 0]}}, "was not observed"),
        ("full", {"minor.prime": 16776897}, "unsuitable"),
        ("full", {"minor.N": "1"}, "no residue"),
        (
            "balls",
            {"observations.0": {"from": ["sqrt(2)", "2/sqrt(2)"]}},
            "not shown to be nonzero",
        ),
        ("line", {"verdict": "proved"}, "not shown to reach"),
        ("line", {"model.Wv.1.0": "1e-200"}, "does not keep"),
        ("line", {"lumpings.0": [1, 1, 1]}, "not equal at the start"),
        ("line", {"complement.1": [0, 1, 1, 0]}, "not shown to be independent"),
        ("line", {"complement.1": [0, 1, 0, 1]}, "not orthogonal"),
        ("line", {"twin.Wv.0.0": "1e-200"}, "does not differ by"),
        ("line", {"twin.tau": "4"}, "differs outside"),
        ("line", {"suggestion.observations.0": {"from": [2, -2, 2]}}, "residue is 0"),
        ("curved", {"model.Wv.0.0": "2"}, "not shown to lie in the ideal"),
        ("curved", {"ideals": []}, "needs an ideal"),
        ("linear", {"model.L.0.1": "2"}, "does not keep"),
        ("values", {"repeats.0": [1, -1, 0, 0]}, "not spanned"),
    ],
)
def test_forged_identify_certificates(name, changes, reason):
    with pytest.raises(Rejected, match=reason):
        identify_checker.check(forged(IDENTIFY[name], changes))


def test_a_relation_that_only_a_power_of_the_linear_part_breaks_is_rejected():
    # x1 has velocity 0 at the start, yet x1 = t²/2.
    still = Representation([[0] * 4] * 3, L=[[0, 0, 0], [0, 0, 1], [0, 0, 0]])
    with pytest.raises(Rejected, match="does not keep"):
        identify_checker.check(forged(identify(still, ["0,0,1"]), {"model.L.0.1": "1"}))


def test_forged_cofactors():
    still = Representation([[0] * 11] * 10)
    verdict = identify(still, [[1, 1] + [0] * 8], at=scattered(7, 10))
    true = stored(verdict)["cofactors"]
    for changes, reason in [
        ({"cofactors.matrix.1.1": f"{true['matrix'][1][1]} + 1e-200"}, "not spanned"),
        ({"observations.3.at.4": "1/7"}, "not spanned|residue is 0|no residue"),
        ({"cofactors.matrix": true["matrix"][1:]}, "one more column"),
        ({"cofactors.shares": true["shares"][1:]}, "needs its shares"),
        ({"cofactors.normals.0.1": "1"}, "not orthogonal to the classes"),
        ({"cofactors.scale": "3"}, "does not differ by"),
        ({"cofactors.scale": "0", "twin": stored(verdict)["model"]}, "twin is equivalent"),
    ]:
        with pytest.raises(Rejected, match=reason):
            identify_checker.check(forged(verdict, changes))


def test_a_claim_shows_the_model_and_the_observations():
    claim = identify_checker.check(stored(IDENTIFY["line"])).statement
    assert "from (1, -1, 1)" in claim and "tanh(x3)" in claim
    assert "u2(0) = x1^2" in nds_checker.check(stored(NDS["deviations"])).statement


def test_an_equivalent_twin_is_rejected():
    mu = Representation([[0, 0, 0]], [[0, 1]])
    changes = {"complement": [[0, -1, 1], [0, 1, 0]], "twin.Wv.0": [0, -1, 1]}
    with pytest.raises(Rejected, match="twin is equivalent"):
        identify_checker.check(forged(identify(mu, ["0"]), changes))
