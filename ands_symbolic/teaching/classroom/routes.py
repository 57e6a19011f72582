"""The addresses of the classroom, and who may use each.

A link holds a secret, which becomes a cookie, so that the address bar never shows a personal one.
No request names a student: the cookie alone says whose work it is about.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from ...runtime.errors import BadInput, Undecided
from ..report.markup import Html
from ..tutor.progress import Store
from . import pages
from .pool import Pool
from .roster import Roster, Student, matches

LONGEST_REQUEST = 20_000
"""Bytes. The tutor's own limits on an answer are lower, and explain themselves."""
LONGEST_PROGRESS = 2_000_000
_COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers keep one."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_LINK = "Open the link that your lecturer gave you, or one that ands classroom printed."


class Routes:
    """``hosts`` are the names by which the server may be called; if there are none, any."""

    def __init__(self, roster: Roster, pool: Pool, hosts: Sequence[str], class_link: str) -> None:
        self._roster, self._pool, self._hosts, self._class_link = roster, pool, hosts, class_link
        # Browsers share cookies between ports, so each class names its own.
        suffix = hashlib.sha256(roster.owner.secret.encode()).hexdigest()[:8]
        self._student_cookie, self._lecturer_cookie = f"student-{suffix}", f"lecturer-{suffix}"

    def application(self) -> Starlette:
        routes = [
            Route("/", self._tutor),
            Route("/opening", self._opening),
            Route("/classroom.css", _asset),
            Route("/classroom.js", _asset),
            Route("/join/{secret}", self._join, methods=["GET", "POST"]),
            Route("/student/{secret}", self._sign_in),
            Route("/leave", self._leave, methods=["POST"]),
            Route("/act", self._act, methods=["POST"]),
            Route("/progress.json", self._progress),
            Route("/lecturer", self._survey),
            Route("/lecturer/progress.csv", self._survey),
            Route("/lecturer/answers.csv", self._survey),
            Route("/lecturer/{secret}", self._admit_lecturer),
        ]
        return Starlette(
            routes=routes,
            middleware=[Middleware(BaseHTTPMiddleware, dispatch=self._guard)],
            exception_handlers=dict.fromkeys((HTTPException, BadInput, Undecided), _refusal),
        )

    async def _guard(self, request: Request, proceed: RequestResponseEndpoint) -> Response:
        """Another web page can send requests here, and can point a name of its own at us."""
        host = request.headers.get("host", "")
        origins = (f"http://{host}", f"https://{host}")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if self._hosts and name.lower() not in self._hosts:
            response = _refusal(request, HTTPException(403, "This server has another name."))
        elif request.method == "POST" and request.headers.get("origin") not in origins:
            response = _refusal(request, HTTPException(403, "This came from another web page."))
        else:
            response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def _signed_in(self, request: Request) -> Student | None:
        return self._roster.find(request.cookies.get(self._student_cookie, ""))

    def _student(self, request: Request) -> Student:
        if (student := self._signed_in(request)) is None:
            raise HTTPException(403, _NO_LINK)
        return student

    async def _tutor(self, request: Request) -> Response:
        student = self._student(request)
        return HTMLResponse(pages.tutor(student, personal_path(student)))

    async def _opening(self, request: Request) -> Response:
        found = await self._pool.ask(self._student(request).secret, {"do": "opening"})
        return HTMLResponse(found["text"])

    async def _join(self, request: Request) -> Response:
        if not matches(request.path_params["secret"], self._roster.class_secret):
            raise HTTPException(403, _NO_LINK)
        if request.method != "POST":
            is_known = self._signed_in(request) not in (None, self._roster.owner)
            return RedirectResponse("/", 303) if is_known else HTMLResponse(pages.joining())
        sent = await _fields(request, LONGEST_PROGRESS)
        student = self._roster.join(sent.get("name", ""), sent.get("progress"))
        return _with_cookie(JSONResponse({}), self._student_cookie, student.secret)

    async def _sign_in(self, request: Request) -> Response:
        if (student := self._roster.find(request.path_params["secret"])) is None:
            raise HTTPException(403, _NO_LINK)
        owner = self._roster.owner
        if student is not owner and self._signed_in(request) not in (None, owner, student):
            # Or a classmate could send a link, and collect the work that is done after it.
            reason = "Another student is signed in here. Sign out, under the name, and try again."
            raise HTTPException(409, reason)
        return _with_cookie(RedirectResponse("/", 303), self._student_cookie, student.secret)

    async def _leave(self, request: Request) -> Response:
        response = JSONResponse({})
        response.delete_cookie(self._student_cookie)
        return response

    async def _act(self, request: Request) -> Response:
        student = self._student(request)
        sent = await _fields(request, LONGEST_REQUEST)
        if sent.get("do") not in ("go", "move", "answer", "preview"):
            raise BadInput("the tutor can go, move, answer or preview")
        asked = {key: sent.get(key, "") for key in ("do", "text", "position")}
        log = "" if student is self._roster.owner else str(student.folder)
        asked |= {"progress": str(student.progress), "log": log}
        return JSONResponse(await self._pool.ask(student.secret, asked))

    async def _progress(self, request: Request) -> Response:
        path = Store(self._student(request).progress).path
        if not path.exists():
            raise HTTPException(404, "You have no progress yet.")
        return Response(path.read_bytes(), media_type="application/json")

    async def _admit_lecturer(self, request: Request) -> Response:
        if not matches(secret := request.path_params["secret"], self._roster.lecturer_secret):
            raise HTTPException(403, _NO_LINK)
        return _with_cookie(RedirectResponse("/lecturer", 303), self._lecturer_cookie, secret)

    async def _survey(self, request: Request) -> Response:
        secret = self._roster.lecturer_secret
        if not matches(request.cookies.get(self._lecturer_cookie, ""), secret):
            raise HTTPException(403, "This page needs the lecturer's link.")
        view = request.url.path.removeprefix("/lecturer").strip("/") or "page"
        students = [
            (s.name, personal_path(s), str(s.folder), str(s.progress))
            for s in self._roster.students
        ]
        found = await self._pool.ask(secret, {"do": "survey", "view": view, "students": students})
        if view == "page":
            return HTMLResponse(pages.lecturer(self._class_link, Html(found["text"])))
        return Response(found["text"], media_type="text/csv")


def personal_path(student: Student) -> str:
    return f"/student/{student.secret}"


async def _asset(request: Request) -> Response:
    name = request.url.path.rpartition("/")[2]
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(files(__package__).joinpath(name).read_bytes(), media_type=kind)


def _with_cookie(response: Response, name: str, secret: str) -> Response:
    response.set_cookie(name, secret, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")
    return response


async def _fields(request: Request, longest: int) -> dict[str, str]:
    """A JSON object of strings."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > longest:
                raise HTTPException(413, f"That is too long: the limit is {longest:,} bytes.")
        sent = json.loads(body)
        return {key: text.encode(errors="replace").decode() for key, text in sent.items()}
    except (ValueError, RecursionError, AttributeError, ClientDisconnect):
        raise BadInput("the request is not a JSON object of strings") from None


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail
    elif isinstance(error, Undecided):
        status, reason = 503, f"This was not judged: {error}. Try a simpler form."
    else:
        status, reason = 400, f"Error: {error}."
    if request.method == "POST":
        return JSONResponse({"error": reason}, status)
    return HTMLResponse(pages.refusal(reason), status)
