import threading

from socialink.errors import Cancelled, InputError
from tests.driving import pause, settle


def until_cancelled(progress):
    while True:
        progress.report("Waiting", 0.5)
        threading.Event().wait(0.005)


def test_a_stale_result_never_arrives(window):
    release, results = threading.Event(), []
    window.jobs.start("same", lambda _: release.wait() and "old", results.append, results.append)
    window.jobs.start("same", lambda _: "new", results.append)
    release.set()
    settle(window)
    pause(50)
    assert results == ["new"]


def test_the_cancel_button_shows_with_progress_and_stops_the_job(window, qtbot):
    outcomes = []
    window.jobs.start("long", until_cancelled, outcomes.append, outcomes.append)
    qtbot.waitUntil(window.status.cancel.isVisible)
    window.status.cancel.click()
    assert [type(each) for each in outcomes] == [Cancelled]
    assert not window.status.cancel.isVisible()


def test_bad_input_in_a_job_becomes_a_message(window, qtbot):
    def refuse(_):
        raise InputError("<b>No</b>")

    with qtbot.waitSignal(window.jobs.refused) as message:
        window.jobs.start("bad", refuse, print)
    assert message.args == ["<b>No</b>"]


def test_closing_while_busy_ends_the_jobs(window):
    window.jobs.start("long", until_cancelled, print)
    window.jobs.start("drawing", lambda progress: window.jobs.on_interface(int, progress), print)
    window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("socialink")]
