"""Mutation tests, on Linux: python tests/mutation/run.py RECORD SOURCE... -- PYTEST-ARGUMENTS

A mutant is the source with one small change. A test kills it by failing. The tests run once, the
quickest first, and fork where a mutant would first act, so a mutant costs only the rest of the
tests that it can affect. mutmut and cosmic-ray run whole tests for each.

RECORD is a JSON file. A later run goes on from it, with the mutants that still live; the first one
only times the tests. The survivors are printed at the end.
"""

import argparse
import ast
import builtins
import gc
import importlib.machinery
import json
import os
import re
import resource
import signal
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import hypothesis
import pytest
import switches
from operators import with_mutants

FORK_SECONDS = 0.02
"""What any try costs."""
SLOWER, GRACE_SECONDS = 3, 0.2
"""A mutant has hung once it takes this multiple of the test's time, and this much more."""
MOST_BYTES = 4 << 30
SAVING_SECONDS = 30
FREE_TRIES = 3
"""After these, a test is tried only if it costs the share ``--spacing`` of those before it: many
quick tests that are alike would use up the allowance."""


class Run:
    """A plugin of pytest."""

    def __init__(self, options):
        self.options, self.mutants = options, []
        self.record = {"seconds": {}, "reaches": {}, "killed": {}, "tried": {}}
        if options.record.exists():
            self.record = json.loads(options.record.read_text())
        self.spent, self.tries, self.awaited = Counter(), Counter(), set()
        self.is_child, self.saved = False, time.time()

    def install(self):
        """Have the sources imported with their mutants."""
        files = [f for s in self.options.sources for f in sorted(s.rglob("*.py")) or [s]]
        trees = {f.resolve(): with_mutants(f.read_text(), f, self.mutants) for f in files}
        self.codes = codes = {str(f): compile(tree, f, "exec") for f, tree in trees.items()}
        self.chosen = {k for k, m in enumerate(self.mutants) if self.options.only.search(m.name)}
        self.script_tools = {
            node.name: node
            for f, tree in trees.items()
            for node in tree.body
            if f.name == "script_tools.py" and isinstance(node, ast.FunctionDef)
        }
        loader = importlib.machinery.SourceFileLoader
        plain = loader.get_code
        loader.get_code = lambda self, name: codes.get(self.path) or plain(self, name)
        builtins._mutants, switches.is_on = switches, self.is_on
        time.monotonic = time.process_time  # waiting for a child must not use up a time limit
        os.environ["ANDS_WORKERS"] = "1"

    def run_script(self, code, names):
        """An exported script holds its tools as text, so they get their mutants here."""
        tree = ast.parse(code)
        tree.body = [self.script_tools.get(getattr(x, "name", None), x) for x in tree.body]
        exec(compile(tree, "script", "exec"), names)

    def living(self):
        return {k for k, m in enumerate(self.mutants) if m.name not in self.record["killed"]}

    def pytest_sessionstart(self):
        phases = hypothesis.Phase.explicit, hypothesis.Phase.generate
        hypothesis.settings.register_profile("no shrinking", hypothesis.settings(), phases=phases)
        hypothesis.settings.load_profile("no shrinking")

    def pytest_collection_modifyitems(self, items):
        importlib.import_module("oracles.exports").exec = self.run_script
        items.sort(key=lambda item: self.record["seconds"].get(item.nodeid, 0))

    def clear_caches(self):
        """Or the mutants of a cached function would act in the first test alone."""
        for name, module in list(sys.modules.items()):
            if name.startswith("ands_symbolic") and module.__file__ in self.codes:
                for function in vars(module).values():
                    getattr(function, "cache_clear", lambda: None)()

    def elapsed(self):
        return cpu_seconds() - self.began

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        self.item, self.outcomes, self.began = item, {}, cpu_seconds()
        self.clear_caches()
        gc.freeze()  # or each child's collector would copy all pages
        switches.live.update(k for k in self.living() if k in self.chosen)
        failed = True
        try:
            result, failed = (yield), False
        finally:
            if self.is_child:
                os._exit(failed)
            switches.live.clear()
        self.note(item.nodeid, self.elapsed())
        return result

    def note(self, test, seconds):
        """What became of the mutants in a test that passes without them."""
        self.record["seconds"][test] = seconds
        for name, (code, stopped_at) in self.outcomes.items():
            self.record["reaches"][name] = True
            if code == 0:
                self.record["tried"].setdefault(name, []).append(test)
            elif code == -signal.SIGPROF:
                if stopped_at > 2 * seconds:  # or else the test itself has become slower
                    self.record["killed"][name] = "hung"
            elif code is not None:
                self.record["killed"][name] = test
        if time.time() > self.saved + SAVING_SECONDS:
            self.pytest_sessionfinish()

    def pytest_sessionfinish(self):
        self.options.record.write_text(json.dumps(self.record))
        self.saved = time.time()

    def can_fork(self):
        """Only without other threads. That of z3 ends soon after its answer."""
        if threading.current_thread() is not threading.main_thread():
            return False
        for thread in set(threading.enumerate()) - {threading.main_thread(), *self.awaited}:
            thread.join(1)
            self.awaited.add(thread)
        return threading.active_count() == 1

    def is_on(self, k):
        if self.is_child or not self.can_fork():
            return self.is_child
        switches.live.discard(k)
        name, test, now = self.mutants[k].name, self.item.nodeid, cpu_seconds()
        self.outcomes[name] = None, 0
        seconds = self.record["seconds"].get(test)
        if seconds is None or test in self.record["tried"].get(name, ()):
            return False
        cost = max(seconds - self.elapsed(), 0) + FORK_SECONDS
        limit = SLOWER * cost + GRACE_SECONDS
        if self.tries[k] and self.spent[k] + cost > self.options.allowance:
            return False
        if self.tries[k] >= FREE_TRIES and cost < self.spent[k] * self.options.spacing:
            return False
        folder = self.item.funcargs.get("tmp_path")
        files = {f: f.read_bytes() for f in files_in(folder)}
        clock = time.monotonic()
        if not (child := os.fork()):
            self.become(k, clock, limit)
            return True
        _, status = os.waitpid(child, 0)
        for f in files_in(folder):
            f.unlink()
        for f, content in files.items():
            f.write_bytes(content)
        self.began += cpu_seconds() - now
        self.outcomes[name] = os.waitstatus_to_exitcode(status), self.elapsed() + limit
        self.spent[k] += cpu_seconds() - now
        self.tries[k] += 1
        return False

    def become(self, k, clock, seconds):
        self.is_child = True
        switches.live = {k}
        time.monotonic = lambda: clock + time.process_time()
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        signal.setitimer(signal.ITIMER_PROF, seconds)

    def report(self):
        for name, line in (self.mutants[k] for k in sorted(self.living())):
            tried = len(self.record["tried"].get(name, ()))
            state = f"passes {tried}" if name in self.record["reaches"] else "never acts"
            print(f"{name.replace(' ', f':{line} ', 1)} [{state}]")
        print(f"{len(self.living())} of {len(self.mutants)} mutants live.")


def cpu_seconds():
    """Of this process, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def files_in(folder):
    return [f for f in folder.rglob("*") if f.is_file()] if folder else []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--allowance", type=float, default=1, help="CPU seconds for each mutant")
    parser.add_argument("--spacing", type=float, default=0.25, help="see FREE_TRIES")
    parser.add_argument("--only", type=re.compile, default="", help="a pattern in mutants' names")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    run = Run(parser.parse_args(sys.argv[1:split]))
    run.install()
    code = pytest.main(
        ["-q", "-n0", "--assert=plain", "--capture=sys", *sys.argv[split + 1 :]], [run]
    )
    run.report()
    sys.exit(code)
