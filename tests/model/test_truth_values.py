"""No answer that can be false or unknown passes an ``assert`` by being an object."""

import pytest

from ands_symbolic import Representation, Tutor, minimal, verify
from ands_symbolic.teaching.exercises.base import wrong
from ands_symbolic.teaching.report.document import Report


def test_answers_are_not_booleans(tmp_path):
    nothing = verify("prop-4.4", timeout=1e-9)
    assert not nothing.holds
    [step] = nothing["prop-4.4"].conclusions[:1]
    never = minimal(Representation([[0, "w", 0]], [[1, 1]]))
    answers = [
        *(nothing, nothing["prop-4.4"], step, step.own, Report("", nothing, None)),
        *(never, never.holds_when),
        *(wrong("no"), Tutor(progress_file=tmp_path / "progress.json").do("hint")),
    ]
    for answer in answers:
        with pytest.raises(TypeError, match=answer.instead):
            bool(answer)
