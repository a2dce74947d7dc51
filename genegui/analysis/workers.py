"""Spreading folds over the cores, in a way that cannot change their results."""

import multiprocessing
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, Self, TypeVar

import sklearn
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from genegui.errors import Cancelled
from genegui.progress import Progress

Item = TypeVar("Item")
T = TypeVar("T")

# The papers fix the number of passes, and duplicate samples leave k-means short of clusters: neither is a fault.
warnings.filterwarnings("ignore", category=ConvergenceWarning)

_POLL_SECONDS = 0.05
_SECONDS_WORTH_PROCESSES = 1.5  # About what it costs to start them.


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def tame_libraries() -> None:
    """One thread for BLAS and OpenMP: their sums would otherwise be rounded differently on each machine."""
    _libraries().limit(limits=1)


def _start_thread() -> None:
    tame_libraries()
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def _start_process(lifeline: Any) -> None:
    """End this process as soon as the parent lets go of the pipe, even in the middle of a fit."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    _start_thread()


class Workers:
    """Threads for the folds, and processes for the classifiers that hold Python's interpreter lock."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or core_count()
        self._threads = ThreadPoolExecutor(self.jobs, "fold", initializer=_start_thread)
        self._processes: ProcessPoolExecutor | None = None
        self._locked_seconds = 0.0
        self._stopping = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._stopping = True
        if self._processes:
            self._lifeline.close()
        self._threads.shutdown(cancel_futures=True)
        if self._processes:
            self._processes.shutdown(cancel_futures=True)

    def check(self) -> None:
        """For long steps to call now and then."""
        if self._stopping:
            raise Cancelled

    def map(
        self, work: Callable[[Item], T], items: Iterable[Item], total: int, progress: Progress, stage: str
    ) -> Iterator[T]:
        """Results in order. Only the caller's thread reports progress; `stage` may hold {done} and {total}."""
        submitted = (self._threads.submit(work, item) for item in items)
        running: deque[Future[T]] = deque(islice(submitted, 4 * self.jobs))
        for done in range(total):
            while True:
                progress(done / total, stage.format(done=done + 1, total=total))
                if wait([running[0]], _POLL_SECONDS).done:
                    break
            running.extend(islice(submitted, 1))
            yield running.popleft().result()

    def run_locked(self, work: Callable[..., T], *arguments: Any, long: bool) -> T:
        """Run interpreter-bound work here while little is needed, and in a process once that pays."""
        if not long and (self.jobs == 1 or self._locked_seconds < _SECONDS_WORTH_PROCESSES):
            start = time.thread_time()
            result = work(*arguments)
            self._locked_seconds += time.thread_time() - start
            return result
        with self._lock:
            self.check()
            if self._processes is None:
                context = multiprocessing.get_context("spawn")
                theirs, self._lifeline = context.Pipe(duplex=False)
                most = min(self.jobs, 61)  # Windows' limit.
                self._processes = ProcessPoolExecutor(most, context, _start_process, (theirs,))
            future = self._processes.submit(work, *arguments)
        return future.result()
