"""The one way that the window runs long work."""

import gc
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from importlib import import_module
from typing import Any, TypeVar

from PySide6.QtCore import QDeadlineTimer, QObject, QThread, QTimer, Signal

from genegui.errors import Cancelled, InputError
from genegui.progress import Progress

T = TypeVar("T")

OUT_OF_MEMORY = "The computer ran out of memory. Your work is still here: close other programs, then try again."
UNEXPECTED = "GeneGUI met an unexpected error and could not finish this step. Your work is still here."

_importing = threading.Lock()


def _load_libraries() -> None:
    """Import what the first paint did without. Two threads importing one package can deadlock."""
    with _importing:
        import_module("genegui.ui.panes.later")


class Task(QThread):
    """A plain function on its own thread. The window polls its progress, so reporting costs nothing."""

    def __init__(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[str], None],
        stage: str,
    ) -> None:
        super().__init__()
        self.setStackSize(16 * 2**20)  # macOS gives a thread 512 kB, too little for numba and BLAS.
        self.work, self.done, self.failed = work, done, failed
        self.fraction, self.stage = 0.0, stage
        self.cancelled = False
        self.value: Any = None
        self.error: Exception | None = None
        self._started_at = time.monotonic()

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self._started_at

    @property
    def seconds_left(self) -> float | None:
        """`None` until there is enough to go on."""
        spent = self.seconds_spent
        return spent * (1 - self.fraction) / self.fraction if self.fraction > 0.01 and spent > 1 else None

    def run(self) -> None:
        try:
            _load_libraries()
            self._report(0, self.stage)
            self.value = self.work(self._report)
        except Exception as error:
            self.error = error

    def _report(self, fraction: float, stage: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction, self.stage = fraction, stage


class TaskRunner(QObject):
    """Runs tasks by name. Starting a name again cancels its earlier task and drops that task's result."""

    changed = Signal()  # A task started, advanced or ended.
    crashed = Signal(object)  # An exception that is a bug rather than bad input.
    _asked = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[str, Task] = {}
        self._alive: list[Task] = []
        self._closed = False
        self._littered = False  # Long work has ended, and its cycles may be holding whole matrices.
        self._asked.connect(self._run_errand)
        # The cycle collector runs on whichever thread allocates, and a widget must not die on a worker.
        gc.disable()
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self._tick)
        self._clock.start()

    def start(
        self,
        name: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[str], None],
        stage: str = "",
    ) -> None:
        """Run `work` on a thread; then call `done`, or `failed` with a message, on this one."""
        if self._closed:
            return
        self._drop(name)
        task = self._wanted[name] = Task(work, done, failed, stage)
        self._alive.append(task)
        task.finished.connect(self._collect)
        task.start()
        self.changed.emit()

    def cancel(self, *names: str) -> None:
        for name in self._wanted.keys() & names:
            self._drop(name)
            self.changed.emit()

    def running(self, name: str) -> Task | None:
        return self._wanted.get(name)

    def on_window_thread(self, errand: Callable[[], T]) -> T:
        """For a worker that needs something drawn: the window does it in one turn of its event loop."""
        future: Future[T] = Future()
        self._asked.emit(errand, future)
        while not wait([future], 0.1).done:
            if self._closed:
                raise Cancelled
        return future.result()

    @property
    def idle(self) -> bool:
        """No thread is left, not even a cancelled one that has yet to notice."""
        return not self._alive

    def close(self) -> None:
        """Cancel everything, and accept nothing more."""
        self._closed = True
        for name in list(self._wanted):
            self._drop(name)

    def wait(self, seconds: float) -> bool:
        """After `close`: whether every thread ended in time."""
        deadline = QDeadlineTimer(round(seconds * 1000))
        if not all(task.wait(deadline) for task in self._alive):
            return False
        self._clock.stop()
        gc.enable()
        return True

    def _drop(self, name: str) -> None:
        if task := self._wanted.pop(name, None):
            task.cancelled = True

    def _run_errand(self, errand: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(errand())
        except Exception as error:
            future.set_exception(error)

    def _tick(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if self._littered and self.idle:
            self._littered = False
            gc.collect()
        elif due[0]:
            gc.collect(2 if due[2] and self.idle else int(due[1]))
        if self._wanted:
            self.changed.emit()

    def _collect(self) -> None:
        task = self.sender()
        assert isinstance(task, Task)
        task.wait()
        self._alive.remove(task)
        self._littered |= task.seconds_spent > 2
        value, error, task.value, task.error = task.value, task.error, None, None
        if task.cancelled:
            return
        self._wanted = {name: other for name, other in self._wanted.items() if other is not task}
        try:
            if error is None:
                task.done(value)
            else:
                task.failed(self._explain(error))
        finally:
            self.changed.emit()

    def _explain(self, error: Exception) -> str:
        """The message for the user. A bug is also reported through `crashed`."""
        if isinstance(error, InputError):
            return str(error)
        if isinstance(error, MemoryError):
            logging.getLogger(__name__).warning("Out of memory", exc_info=error)
            return OUT_OF_MEMORY
        self.crashed.emit(error)
        return UNEXPECTED
