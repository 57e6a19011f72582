"""Use the ``ands`` that is installed beside this Python, in the present folder, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

ANDS = Path(sys.executable).with_name("ands")


def ands(*words, typed=""):
    """What the command prints. Any status but 0, which is "proved" or "done", fails."""
    print("ands", *words, flush=True)
    options = {"input": typed, "stdout": subprocess.PIPE, "text": True, "check": True}
    return subprocess.run([ANDS, *words], **options).stdout


def answer_in_a_classroom():
    """A student joins, loads the page's files, and answers a question of Proposition 4.4."""
    print("ands classroom", flush=True)
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    command = [ANDS, "classroom", "--no-browser", "--port", "0", "--folder", "class"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            _, link, _ = (server.stdout.readline().split()[-1] for _ in range(3))

            def send(path, **fields):
                body = json.dumps(fields).encode() if fields else None
                origin = {"Origin": link.partition("/join")[0]}
                return browser.open(Request(urljoin(link, path), body, origin)).read()

            for path in (link, "/classroom.js", "/classroom.css"):
                send(path)
            send(link, name="Ada")
            view = {"position": ""}
            for do, text in [("go", "prop-4.4/read"), ("move", "next"), ("answer", "-2, -3")]:
                view = json.loads(send("/act", do=do, text=text, position=view["position"]))
            if view["kind"] != "right":
                sys.exit(f"the classroom did not accept a right answer: {view}")
        finally:
            server.terminate()


os.environ["ANDS_PROGRESS"] = "progress.json"
Path("model.ands").write_text("x' = -x + tanh(y)\ny' = -y - tanh(x)\n")
ands("verify")
ands("reach", "model.ands", "--from", "0.9:1.1,0:0.1", "--to", "5", "--avoid", "y > 1",
     "--certificate", "safe.json")  # fmt: skip
ands("check", "safe.json")
ands("tutor", "prop-4.4", typed="quit\n")
ands("report", "-o", "thesis.html")
answer_in_a_classroom()
