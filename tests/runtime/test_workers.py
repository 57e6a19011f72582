import itertools
import math
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ands_symbolic.runtime import workers as parallel
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import BadInput, OutOfTime
from ands_symbolic.runtime.workers import Workers

SCRIPT = """
import operator, os, sys, time
from ands_symbolic.runtime import workers as parallel
parallel.WORTH_SECONDS = 0
print("started", flush=True)
with parallel.Workers() as workers:
    print(*set(workers.map(operator.call, [os.getpid] * 8)), flush=True)
    list(workers.map(time.sleep, [float(sys.argv[1])] * 4))
"""


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setenv("ANDS_WORKERS", "2")
    monkeypatch.setattr(parallel, "WORTH_SECONDS", 0)


def running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().split()[2] != "Z"


def test_results_keep_their_order_wherever_they_run(eager):
    expected = [math.factorial(k) for k in range(40)]
    with ThreadPoolExecutor(3) as threads:
        for executor in (None, threads):
            with Workers(executor) as workers:
                assert list(workers.map(math.factorial, range(40))) == expected


def test_little_work_starts_no_process():
    with Workers() as workers:
        assert set(workers.map(lambda _: os.getpid(), range(5))) == {os.getpid()}


def test_endless_items_errors_and_closures(eager):
    with Workers() as workers:
        assert next(x for x in workers.map(abs, itertools.count()) if x > 20) == 21
        results = workers.map(math.sqrt, [4, -1, 9])
        assert next(results) == 2
        with pytest.raises(ValueError):
            next(results)
    with Workers() as workers:
        assert list(workers.map(lambda x: x + 1, range(3))) == [1, 2, 3]


@pytest.mark.counted_time(0.01)
def test_a_budget_ends_the_workers(eager):
    with pytest.raises(OutOfTime), Budget(0.3).enforced(), Workers() as workers:
        try:
            list(workers.map(time.sleep, [600] * 3))
        finally:
            children = workers._pool._children
    assert children and all(child.poll() is not None for child in children)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_an_unguarded_script_runs_once_and_leaves_nothing(eager, tmp_path, ending):
    (tmp_path / "script.py").write_text(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + SCRIPT
    )
    command = [sys.executable, tmp_path / "script.py", "600" if ending else "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as script:
        assert script.stdout.readline() == "started\n"
        pids = list(map(int, script.stdout.readline().split()))
        if ending:
            script.send_signal(ending)
        assert script.stdout.read() == ""
    assert pids and script.pid not in pids
    for _ in range(500):
        if any(map(running, pids)):
            time.sleep(0.02)
    assert not any(map(running, pids))


def test_bad_settings_are_refused(monkeypatch):
    with pytest.raises(BadInput, match="Executor"):
        Workers(4)
    monkeypatch.setenv("ANDS_WORKERS", "0")
    with pytest.raises(BadInput, match="ANDS_WORKERS"):
        Workers()
