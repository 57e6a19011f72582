"""Chromium and Firefox behind one small interface, with real keys and clicks.

Playwright drives only its own build of Firefox, so the system's is driven by WebDriver BiDi.
"""

import base64
import contextlib
import itertools
import json
import re
import shutil
import subprocess
import time

import pytest

from oracles.teaching import chromium

PATIENCE = 240
FOCUS = "document.activeElement.id"
_KEYS = {"Enter": "\ue006", "Tab": "\ue004"}
_OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "focusmanager.testmode": True,
}


class Window:
    """One visitor, with cookies of their own."""

    def until(self, condition):
        """Wait for a JavaScript condition, and for the tutor to have answered."""
        script = f"!document.querySelector('[aria-busy=true]') && Boolean({condition})"
        end = time.monotonic() + PATIENCE
        while time.monotonic() < end:
            with contextlib.suppress(Exception):  # the page may be loading
                if self.value(script):
                    return
            time.sleep(0.03)
        pytest.fail(f"""never {condition}, at {self.value(FOCUS)!r} in: {self.text("body")}""")

    def sees(self, selector, words=""):
        found = f"document.querySelector({selector!r})"
        self.until(f"{found}?.textContent.includes({json.dumps(words)})")

    def text(self, selector):
        return self.value(f"document.querySelector({selector!r}).innerText")

    def click(self, selector):
        self.sees(selector)
        self.click_at(
            *self.value(f"""(e => {{
                e.scrollIntoView({{block: "center"}});
                const box = e.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})(document.querySelector({selector!r}))""")
        )


class _ChromiumWindow(Window):
    def __init__(self, browser, width, height):
        page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        self.go, self.reload, self.value = page.goto, page.reload, page.evaluate
        self.type, self.press = page.keyboard.type, page.keyboard.press
        self.click_at, self.screenshot = page.mouse.click, page.screenshot


class _FirefoxWindow(Window):
    def __init__(self, call, width, height):
        user = call("browser.createUserContext")["userContext"]
        tab = call("browsingContext.create", type="window", userContext=user)["context"]
        self._call, self._tab = call, tab
        self._do("browsingContext.setViewport", viewport={"width": width, "height": height})

    def _do(self, method, **parameters):
        return self._call(method, context=self._tab, **parameters)

    def go(self, address):
        self._do("browsingContext.navigate", url=address, wait="complete")

    def reload(self):
        self._do("browsingContext.reload", wait="complete")

    def value(self, script):
        asked = {"expression": f"JSON.stringify(({script}) ?? null)", "awaitPromise": False}
        found = self._call("script.evaluate", target={"context": self._tab}, **asked)
        return json.loads(found["result"]["value"])

    def _input(self, kind, actions):
        self._do("browsingContext.activate")
        self._do("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def type(self, text):
        self._input("key", [{"type": t, "value": c} for c in text for t in ("keyDown", "keyUp")])

    def press(self, key):
        self.type(_KEYS[key])

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._input("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def screenshot(self):
        return base64.b64decode(self._do("browsingContext.captureScreenshot")["data"])


@contextlib.contextmanager
def chromium_windows(folder):
    with chromium() as context:
        yield lambda *size: _ChromiumWindow(context.browser, *size)


@contextlib.contextmanager
def firefox_windows(folder):
    client = pytest.importorskip("websockets.sync.client", reason="Firefox tests need websockets")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("browser tests need firefox-esr or firefox on PATH")
    settings = (f"user_pref({json.dumps(k)}, {json.dumps(x)});\n" for k, x in _OFFLINE.items())
    (folder / "user.js").write_text("".join(settings))
    log = folder / "log"
    command = [program, "--headless", "--no-remote", "--profile", folder]
    with log.open("w") as out, contextlib.ExitStack() as stack:
        firefox = subprocess.Popen([*command, "--remote-debugging-port=0"], stdout=out, stderr=out)
        stack.callback(firefox.wait)
        stack.callback(firefox.terminate)
        end = time.monotonic() + PATIENCE
        while not (found := re.search(r"listening on (ws://\S+)\n", log.read_text())):
            assert firefox.poll() is None and time.monotonic() < end, log.read_text()
            time.sleep(0.1)
        options = {"max_size": None, "proxy": None, "open_timeout": PATIENCE, "ping_interval": None}
        socket = stack.enter_context(client.connect(f"{found[1]}/session", **options))
        numbers = itertools.count()

        def call(method, **parameters):
            socket.send(json.dumps({"id": next(numbers), "method": method, "params": parameters}))
            answer = json.loads(socket.recv(PATIENCE))
            assert answer["type"] == "success", answer
            return answer["result"]

        call("session.new", capabilities={})
        yield lambda *size: _FirefoxWindow(call, *size)
