import gc
import threading

import pytest

from genegui.errors import InputError
from genegui.ui.tasks import OUT_OF_MEMORY, UNEXPECTED


def test_restarting_a_name_drops_the_earlier_result(app):
    tasks, heard, release = app.session.tasks, [], threading.Event()
    started = threading.Event()
    tasks.start("job", lambda _: started.set() or (release.wait() and "old"), heard.append, heard.append)
    app.wait(started.is_set)
    tasks.start("job", lambda _: "new", heard.append, heard.append)
    app.wait(lambda: heard)
    release.set()
    app.wait()
    assert heard == ["new"]


def test_cancel_ends_the_thread_at_its_next_report(app):
    tasks, heard = app.session.tasks, []

    def endless(progress):
        while True:
            progress(0.5, "Working")

    tasks.start("job", endless, heard.append, heard.append)
    app.wait(lambda: tasks.running("job").stage == "Working")
    tasks.cancel("job")
    app.wait()
    assert heard == []


@pytest.mark.parametrize(
    ("error", "message", "is_bug"),
    [
        (InputError("Mend it."), "Mend it.", False),
        (MemoryError(), OUT_OF_MEMORY, False),
        (KeyError(), UNEXPECTED, True),
    ],
)
def test_a_failure_becomes_a_message(app, qtbot, error, message, is_bug):
    heard = []

    def fail(_):
        raise error

    app.session.tasks.start("job", fail, heard.append, heard.append)
    qtbot.waitUntil(lambda: bool(heard), timeout=60_000)
    assert (heard, app.errors) == ([message], [error] * is_bug)
    app.errors.clear()


def test_cycles_are_collected_only_on_the_windows_thread(app):
    threads = set()

    class Cycle:
        def __init__(self):
            self.me = self

        def __del__(self):
            threads.add(threading.current_thread())

    app.session.tasks.start("job", lambda _: all(Cycle() for _ in range(20 * gc.get_threshold()[0])), bool, print)
    app.wait(lambda: threads and app.session.tasks.idle)
    assert threads == {threading.main_thread()}


def test_a_worker_can_have_the_window_draw(app):
    tasks, heard = app.session.tasks, []
    tasks.start("job", lambda _: tasks.on_window_thread(threading.current_thread), heard.append, heard.append)
    app.wait()
    assert heard == [threading.main_thread()]
