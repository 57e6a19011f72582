"""A certificate records its cuts but not its boxes, so the checker must keep shrinking as well."""

import json
from pathlib import Path

import pytest

from ands_symbolic import check

STORED = json.loads(Path(__file__).with_name("stored_covers.json").read_text())


@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_is_accepted(name):
    assert check(STORED[name]).status == "proved"
