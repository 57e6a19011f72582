"""One ordered map, on all cores or on the caller's ``concurrent.futures.Executor``.

Results come in the order of the items and each is computed with one BLAS thread, so they do not
depend on the number of workers. Our own workers are fresh interpreters: multiprocessing would
either fork a process that has threads or run the user's unguarded script again. Nor does loky
serve. With 3.7.0, both of two busy workers were still running, as orphans, five seconds after their
parent got SIGKILL. It can stop running tasks (``shutdown(kill_workers=True)``), but has no channel
for their progress.
"""

from __future__ import annotations

import functools
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from itertools import chain, islice
from typing import IO, Any, Self, TypeVar

from threadpoolctl import ThreadpoolController  # noqa: TID251

from .budget import Budget, current, spend
from .errors import BadInput, Undecided
from .options import whole_number
from .turn import aside, exclusive

T = TypeVar("T")
R = TypeVar("R")

WORTH_SECONDS = 1.0
"""Work done in the calling process before workers, which take as long to start, are worth it."""

_MOST_WORKERS = 1024
"""More than any one machine has cores, so that a slip starts no flood of processes."""

_AHEAD = 256
"""Items that the caller's executor, whose size we cannot know, is given at a time."""

_GLANCE_SECONDS = 0.25
"""Between looks at a task that has not finished."""

_NOT_PORTABLE = (pickle.PickleError, AttributeError, ImportError, TypeError)

_PROGRESS = b"%"
"""Starts a worker's message that is a fraction of its task, and no pickle."""

_is_worker = False


def cores() -> int:
    """The number of workers: ``ANDS_WORKERS`` if it is set, or else the cores that we may use."""
    if given := os.environ.get("ANDS_WORKERS", "").strip():
        count = int(given) if given.isdecimal() and len(given) < 10 else given
        return whole_number(count, "ANDS_WORKERS", 1, _MOST_WORKERS)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """Where tasks run, inside a ``with`` block. Leaving it ends every process that it started.

    Without an ``executor``, tasks run in this process until they have taken ``WORTH_SECONDS``,
    and then on all cores; a task that cannot be pickled stays here. Each task runs under the
    budget in force, wherever it runs, and ``map`` raises OutOfTime once that has ended.

    >>> with Workers() as workers:
    ...     list(workers.map(abs, [-1, 2, -3]))
    [1, 2, 3]
    """

    def __init__(self, executor: Executor | None = None) -> None:
        if executor is not None and not hasattr(executor, "submit"):
            raise BadInput(f"executor must be a concurrent.futures.Executor, not {executor!r:.40}")
        self._executor = executor
        self._cores = cores()
        self._spent = 0.0
        self._stalled = False
        self._pool: _Pool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            with aside():  # one of its threads may be in the caller's ``progress``
                pool.close()

    def map(self, task: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
        """``task(item)`` for each item, lazily and in order; an error is raised in its turn."""
        rest = iter(items)
        ahead = deque(islice(rest, 2))
        while ahead and self._executor is None:
            if len(ahead) > 1 and self._cores > 1 and self._spent >= WORTH_SECONDS:
                break
            spend()
            start = time.monotonic()
            result = _call(task, ahead.popleft(), current())
            self._spent += time.monotonic() - start
            yield result
            ahead.extend(islice(rest, 1))
        yield from self._spread(task, chain(ahead, rest))

    def _spread(self, task: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
        pending: deque[tuple[T, Future[Any]]] = deque()
        try:
            for item in items:
                spend()
                pending.append((item, self._submit(task, item)))
                most = 4 * self._cores if self._executor is None else _AHEAD
                if len(pending) >= most or pending[0][1].done():
                    yield self._next(task, pending)
            while pending:
                yield self._next(task, pending)
        finally:
            for _, future in pending:
                future.cancel()

    def _submit(self, task: Callable[[T], R], item: T) -> Future[Any]:
        with aside():
            if self._executor is not None:
                return self._executor.submit(_outcome, task, item, current())
            self._pool = self._pool or _Pool(self._cores)
            return self._pool.submit(task, item, current())

    def _next(self, task: Callable[[T], R], pending: deque[tuple[T, Future[Any]]]) -> R:
        item, future = pending[0]
        self._await(future)
        pending.popleft()
        if future.cancelled():
            return _call(task, item, current())
        result: R = future.result()
        if self._executor is None:
            # What failed in a worker is run here, where it works or raises with its traceback.
            data = future.result()
            result = pickle.loads(data) if data else _call(task, item, current())  # noqa: S301
        if isinstance(result, Undecided):
            raise result
        return result

    def _await(self, future: Future[Any]) -> None:
        """Wait until the task is done, or take it back from threads that do not get to it.

        All of them may be waiting like us, if calls run on the executor that they were given.
        """
        with aside():
            while not future.done() and not (self._stalled and future.cancel()):
                spend()
                if not wait([future], min(_GLANCE_SECONDS, current().remaining())).done:
                    threads = isinstance(self._executor, ThreadPoolExecutor)
                    self._stalled |= threads and not future.running()


def interruptible(task: Callable[[T], R], item: T) -> R:
    """``task(item)`` in a process of its own, which is ended if the budget in force is.

    This is for calls of FLINT that take seconds, since nothing else can stop them. The task may
    use the overtime to answer.
    """
    budget = current()
    if _is_worker or budget.remaining() == math.inf:
        return task(item)
    with budget.overtime().enforced(), Workers() as workers:
        with budget.enforced():
            future = workers._submit(task, item)
        return workers._next(task, deque([(item, future)]))


def one_blas_thread() -> AbstractContextManager[None]:
    """Inside a ``with`` block, rounding in NumPy does not depend on the number of cores."""
    return exclusive(lambda: _libraries(len(sys.modules)).limit(limits=1))


def _call(task: Callable[[T], R], item: T, budget: Budget) -> R:
    with budget.enforced(), one_blas_thread():
        spend()
        return task(item)


def _outcome(task: Callable[[T], R], item: T, budget: Budget) -> R | Undecided:
    """A task that is undecided has not failed, so no worker should log it or end over it."""
    try:
        return _call(task, item, budget)
    except Undecided as error:
        return error


@functools.lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """The loaded BLAS libraries. Finding them is slow, and only an import adds one."""
    return ThreadpoolController()


_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
"""The limits that glibc reaches by itself in a process that has freed a large array. A new worker
would return each temporary array to the system, and spend up to half its time in page faults."""


class _Pool:
    """Child interpreters, each fed pickles through its pipes by a thread of ours."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._local = threading.local()
        self._lock = threading.Lock()
        self._children: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def submit(self, task: Callable[[T], R], item: T, budget: Budget) -> Future[bytes]:
        """The pickled result, or no bytes if the task could not be sent, or failed."""
        return self._threads.submit(self._run, task, item, budget)

    def _run(self, task: Callable[[T], R], item: T, budget: Budget) -> bytes:
        try:
            data = pickle.dumps((task, item, budget))
            child = self._child()
            _send(child.stdin, data)
            while (result := _receive(child.stdout)).startswith(_PROGRESS):
                budget.report(float(result.removeprefix(_PROGRESS)))
        except (*_NOT_PORTABLE, OSError):
            result = b""
        # A task that no worker can run would otherwise start a new one for every item.
        if not result:
            self._stopped = True
        return result

    def _child(self) -> Any:
        with self._lock:
            if self._stopped:
                raise BrokenPipeError
            if not hasattr(self._local, "child"):
                paths = {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
                self._local.child = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={**_KEEP_FREED_MEMORY, **os.environ, **paths},
                )
                self._children.append(self._local.child)
            return self._local.child

    def close(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children:
            with suppress(OSError), child:  # closes its pipes and waits for it
                pass


def _send(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    """One message, or no bytes if the other end has gone."""
    size = int.from_bytes(pipe.read(8))
    data = pipe.read(size)
    return data if len(data) == size else b""


def _serve() -> None:
    """A worker. It ends at its first fault, and at once when its parent goes, however that ends."""
    global _is_worker
    _is_worker = True
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a task prints must not mix with the results
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        while data := _receive(sys.stdin.buffer):
            tasks.put(data)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            task, item, budget = pickle.loads(tasks.get())  # noqa: S301
            budget.progress = lambda done: _send(results, _PROGRESS + str(done).encode())
            _send(results, pickle.dumps(_outcome(task, item, budget)))
    finally:
        os._exit(1)
