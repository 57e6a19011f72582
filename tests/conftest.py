import pytest
from hypothesis import HealthCheck, settings

from ands_symbolic.logic.rocq.running import is_installed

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
