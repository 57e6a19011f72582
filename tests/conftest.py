import itertools
import os
import time
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from ands_symbolic.logic.rocq.running import is_installed
from ands_symbolic.runtime import budget

collect_ignore = ["mutation"]
"""A script that runs the tests, and holds none."""

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("rocq") and not is_installed():
        pytest.skip(f"{item.name} needs Rocq: coqc is not on the PATH")
    # The tests fill the cores themselves, and whether a call starts workers depends on the
    # machine's speed. A test of the workers asks for them. Rocq is too slow on one core.
    os.environ["ANDS_WORKERS"] = "" if item.get_closest_marker("rocq") else "1"


@pytest.fixture(autouse=True)
def counted_time(request):
    """Under the mark ``counted_time(seconds)``, a limit ends at the same place on every machine.

    That much time passes whenever a budget looks at the clock, as each ``spend`` does, and none
    otherwise. With 0, no limit is ever reached.
    """
    with pytest.MonkeyPatch.context() as patch:
        if mark := request.node.get_closest_marker("counted_time"):
            # A thread waits for its turn by the real clock, so ours is days ahead of that.
            start, looks = round(time.monotonic()) + 10**6, itertools.count()
            clock = SimpleNamespace(
                monotonic=lambda: start + mark.args[0] * next(looks), time=time.time
            )
            patch.setattr(budget, "time", clock)
        yield
