"""The processes that run the tutor. One that takes too long is killed, and another is started.

Threads would not do: those of this package take turns, and none can be stopped inside FLINT or z3.
"""

from __future__ import annotations

import asyncio
import json
import os
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...runtime.errors import BadInput, Undecided
from ...runtime.workers import cores

Message = dict[str, Any]

PREPARING_SECONDS = 300.0
"""For work that no student's text decides: starting, and checking a statement as it is opened."""
_SLOW_SECONDS = 0.5
"""Once every worker has been at one request for this long, another worker is started."""
_MOST_AT_FIRST = 4
"""Each worker checks the statements for itself, so more would only repeat that work."""
_MOST_WORKERS = 16
"""Each takes a few hundred megabytes."""
_LONGEST_MESSAGE = 2**30


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.busy_since: float | None = None

    def send(self, message: Message) -> None:
        if self.process.stdin is not None:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")

    async def receive(self, seconds: float) -> Message:
        line = b""
        try:
            async with asyncio.timeout(seconds):
                if self.process.stdout is not None:
                    line = await self.process.stdout.readline()
        except TimeoutError:
            raise Undecided(f"it was cut off after {seconds:g} seconds") from None
        if not line.endswith(b"\n"):
            raise Undecided("the tutor stopped while it worked on it")
        return dict(json.loads(line))

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.communicate()


class Pool:
    """A student has one request under way at a time, and so can occupy only one worker."""

    def __init__(self, file: Path | None, seconds: float) -> None:
        self._file, self._seconds = file, seconds
        self._size = min(cores(), _MOST_AT_FIRST) + 1
        self._workers: list[_Worker] = []
        self._starting: set[asyncio.Task[None]] = set()
        self._freed, self._queue = asyncio.Event(), asyncio.Lock()
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._last: dict[str, _Worker] = {}

    async def start(self) -> None:
        """A fault in the lesson's file is raised here."""
        await self._add()
        for _ in range(self._size - 1):
            self._grow()

    async def close(self) -> None:
        for task in self._starting:
            task.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def ask(self, who: str, request: Message) -> Message:
        """The worker's answer, or ``Undecided`` if it was cut off."""
        async with self._turns[who]:
            worker = await self._take(self._last.get(who))
            self._last[who] = worker  # it has checked what this student works on
            try:
                worker.send(request)
                answer = await worker.receive(PREPARING_SECONDS)
                if answer.get("judging"):
                    answer = await worker.receive(self._seconds)
            except BaseException as error:
                self._workers.remove(worker)
                if isinstance(error, Undecided) and len(self._workers) < self._size:
                    self._grow()
                await worker.stop()
                raise
            worker.busy_since = None
            self._freed.set()
            return answer

    async def _take(self, preferred: _Worker | None) -> _Worker:
        async with self._queue:  # first come, first served
            while not (idle := [w for w in self._workers if w.busy_since is None]):
                long_ago = time.monotonic() - _SLOW_SECONDS
                all_slow = all((w.busy_since or 0) < long_ago for w in self._workers)
                if all_slow and not self._starting and len(self._workers) < _MOST_WORKERS:
                    self._grow()
                self._freed.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._freed.wait(), _SLOW_SECONDS)
            worker = preferred if preferred in idle else idle[0]
            worker.busy_since = time.monotonic()
            return worker

    def _grow(self) -> None:
        task = asyncio.create_task(self._add())
        self._starting.add(task)
        task.add_done_callback(self._starting.discard)

    async def _add(self) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.worker"),
            *([str(self._file)] if self._file else []),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            limit=_LONGEST_MESSAGE,
            start_new_session=True,  # Ctrl-C is for the server, which then ends its workers
        )
        worker = _Worker(process)
        try:
            if fault := (await worker.receive(PREPARING_SECONDS)).get("error"):
                raise BadInput(fault)
        except BaseException:
            await worker.stop()
            raise
        self._workers.append(worker)
        self._freed.set()
