"""Starting and stopping a classroom."""

from __future__ import annotations

import asyncio
import ipaddress
import socket
import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import Self

import uvicorn
from platformdirs import user_data_path

from ...formats.disk import FilePath
from ...papers import is_claim_file
from ...runtime.budget import Budget
from ...runtime.errors import BadInput
from ...runtime.options import whole_number
from ..tutor.progress import Store, default_path
from .pool import Pool
from .roster import Roster
from .routes import Routes, personal_path

_LAST_PORT = 65535
_GLANCE_SECONDS = 0.2
_CLOSING_SECONDS = 1
"""For the requests that are under way when the server stops."""


class Classroom:
    """Serves the tutor to browsers, from when it is made until ``close`` or the end of ``with``.

    ``file`` is a claim file to teach in place of the thesis. The class is kept in ``folder``.
    Port 0 is any free one. An answer is cut off after ``answer_seconds``.

    ``link`` opens your own tutor, on the progress of ``ands tutor``. Students join at
    ``class_link``, and ``lecturer_link`` shows their work. The same folder gives the same links.
    """

    def __init__(
        self,
        file: FilePath | None = None,
        *,
        host: str = "127.0.0.1",
        port: int = 8642,
        folder: FilePath | None = None,
        answer_seconds: float = 30,
    ) -> None:
        if file is not None and not is_claim_file(file):
            raise BadInput(f"{file}: a lesson is a claim file, whose name ends in .md")
        lesson = None if file is None else Path(file).expanduser().absolute()
        if folder is None:
            classes = user_data_path("ands-symbolic", appauthor=False) / "classes"
            folder = classes / (lesson.name if lesson else "thesis")
        self.folder = Path(folder).expanduser().absolute()
        self._pool = Pool(lesson, Budget(answer_seconds).seconds)
        self._socket = _listening(host, whole_number(port, "the port", 0, _LAST_PORT))
        try:
            own = self.folder / "own-progress.json" if lesson else default_path()
            self._start(host, Roster(self.folder, Store(own).path.absolute()))
        except BaseException:
            self._socket.close()
            raise

    def _start(self, host: str, roster: Roster) -> None:
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_local = address.is_loopback
        name = socket.gethostname() if address.is_unspecified else host
        name = f"[{name}]" if ":" in name else name.lower()
        self.address = f"http://{name}:{port}"
        self.link = self.address + personal_path(roster.owner)
        self.class_link = f"{self.address}/join/{roster.class_secret}"
        self.lecturer_link = f"{self.address}/lecturer/{roster.lecturer_secret}"
        hosts = (name, "localhost", "127.0.0.1", "[::1]") if self.is_local else ()
        config = uvicorn.Config(
            Routes(roster, self._pool, hosts, self.class_link).application(),
            log_config=None,
            access_log=False,  # it would hold the secrets
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        self._server = uvicorn.Server(config)
        ready: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        ready.result()

    async def _serve(self, ready: Future[None]) -> None:
        try:
            await self._pool.start()
        except Exception as error:  # noqa: BLE001  The thread that waits raises it.
            ready.set_exception(error)
            return
        ready.set_result(None)
        try:
            await self._server.serve([self._socket])
        finally:
            await self._pool.close()

    def wait(self) -> None:
        """Serve until Ctrl-C, or until another thread calls ``close``."""
        # Ctrl-C inside ``join`` would make Python 3.11 take the thread for ended.
        while self._thread.is_alive():
            time.sleep(_GLANCE_SECONDS)

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listening(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise BadInput("the host is empty; give this machine's name or address")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        raise BadInput(
            f"cannot listen on {host}, port {port}: {error}; choose another host or port"
        ) from None
