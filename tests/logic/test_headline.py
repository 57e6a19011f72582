"""The figures in the README's headline are those that the kernel computes."""

from collections import Counter
from pathlib import Path

import pytest

from ands_symbolic.logic import kernel
from ands_symbolic.logic.outside import Confirmed, assumptions
from ands_symbolic.logic.rocq.sources import Sources
from ands_symbolic.logic.statements import RESULTS
from ands_symbolic.logic.status import Ruling, Status
from ands_symbolic.proofs.registry import ROCQ_FOLDER, thesis

README = " ".join((Path(__file__).parents[2] / "README.md").read_text("utf-8").split())


@pytest.fixture(autouse=True)
def granted(monkeypatch):
    """Only the bookkeeping is at stake. Other tests run z3 and Rocq on these very steps."""
    monkeypatch.setattr(kernel, "deduction", lambda *_: Ruling(Status.ALL_SIZES))
    monkeypatch.setattr(kernel, "contradiction", lambda *_: "")


def results(confirmed):
    checker = kernel.Kernel(thesis(), confirmed=confirmed)
    return [checker.check(s.id) for s in thesis().statements.values() if s.kind in RESULTS.values()]


def test_the_figures_without_rocq():
    checked = results(None)
    count = Counter(c.status for c in checked)
    proved = [c for c in checked if c.status == Status.ALL_SIZES]
    assert (
        f"Of the thesis' {len(checked)} lemmas, propositions, corollaries and theorems, "
        f"`ands verify` proves {len(proved)} for all sizes, with z3, from "
        f"{len({f.name for c in proved for f in c.trusts})} formulas that it assumes and lists. "
        f"{sum(bool(c.citations) for c in proved)} of those proofs rest on citations"
    ) in README
    assert f"{count[Status.CITED]} results are cited" in README
    assert f"{count[Status.ARGUED]} have a step in prose" in README
    for source in {source for c in proved for source in c.citations}:
        assert source.partition(" (")[0] in README


def test_the_figures_with_rocq():
    formulas = assumptions(thesis())
    offered = Sources.read(ROCQ_FOLDER, formulas).offered
    checked = results(Confirmed("Rocq", {name: formulas[name] for name in offered}))
    clean = [c for c in checked if c.status == Status.ALL_SIZES and not c.trusts + c.citations]
    assert f"{len(clean)} results then rest on no assumed formula and no citation" in README
