"""``compress`` on an activation that has neither a canonical form nor a form in tanh."""

import numpy as np

from ands_symbolic import compress, loads, to_numpy


def test_near_duplicates_are_merged():
    mu = loads("x' = -x + atan(2x + 1) + atan(2.001x + 1)")
    found = compress(mu, box="-2:2", error="1e-2")
    assert (found.status, found.model.r, found.model.activation) == ("proved", 1, "atan")
    x = np.linspace(-2, 2, 401)[None]
    assert 0 < abs(to_numpy(mu)(0, x) - to_numpy(found.model)(0, x)).max() <= found.bound <= 1e-2


def test_the_reason_names_what_is_missing():
    mu = loads("x' = -x + atan(2x + 1) + atan(5x - 1)")
    apart, exact = (compress(mu, box="-2:2", error=error) for error in ("1e-3", 0))
    assert apart.status == exact.status == "unknown"
    assert "atan units are only merged, not refitted" in apart.reason
    assert "minimality needs a theorem" in exact.reason
