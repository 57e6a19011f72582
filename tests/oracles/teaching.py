"""One verification for all the tests of teaching, a headless browser, and a notebook server."""

import contextlib
import functools
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

from ands_symbolic import verify
from ands_symbolic.proofs.registry import thesis

_QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
_QUIET += " --disable-component-update --disable-sync"


@functools.cache
def verification():
    return verify()


def questions():
    """(statement, step, question) for every question."""
    found = thesis().statements.values()
    return [(s, step, q) for s in found for step in s.proof for q in step.questions]


@contextlib.contextmanager
def chromium(**options):
    """A browser context, in which no host but 127.0.0.1 can be reached."""
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("browser tests need chromium on PATH")
    flags = [*_QUIET.split(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        with contextlib.closing(browser):
            context = browser.new_context(**options)
            context.set_default_timeout(120_000)
            yield context


@contextlib.contextmanager
def tab(context, own):
    """A page, and the addresses that it asked for but that do not start with ``own``."""
    page, outside = context.new_page(), []
    allowed = (own, "data:", "blob:")
    page.on("request", lambda r: r.url.startswith(allowed) or outside.append(r.url))
    try:
        yield page, outside
    finally:
        page.close()


@contextlib.contextmanager
def served(notebook, folder):
    """The address of ``marimo run``. Whatever it or the tutor saves goes into this folder."""
    pytest.importorskip("marimo", reason='notebook tests need pip install ".[notebooks]"')
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(folder))
    settings = {"ANDS_PROGRESS": str(folder / "progress.json")}
    command = ["run", notebook, "--headless", "--host", "127.0.0.1", "--port", port]
    server = subprocess.Popen(
        [sys.executable, "-m", "marimo", *map(str, command)],
        env=os.environ | places | settings,
        cwd=folder,
        stdin=subprocess.DEVNULL,
    )
    try:
        for _ in range(600):
            assert server.poll() is None, "marimo ended"
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.2)
        else:
            pytest.fail("marimo did not start in two minutes")
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.kill()
        server.wait()
