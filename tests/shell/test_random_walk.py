from socialink.data.campus.simulator import simulate_campus
from socialink.samples import load_sample, sample_settings
from socialink.wifi.sample import simulate_wifi
from tests.random_walk import Walk, stray_widgets


def test_an_impatient_user_meets_no_crash_or_stale_result(window):
    projects = [
        (simulate_campus(60, 21, seed=3).dataset, None),
        (simulate_wifi(40, 7, 1), None),
        (load_sample("schoolyard"), sample_settings("schoolyard")),
    ]
    walk = Walk(
        window, projects, seed=1, pages=("overview", "ties", "groups", "students", "wifi", "schoolyard")
    )
    strays = stray_widgets()
    for _ in range(150):
        walk.step()
    assert walk.checked
    assert stray_widgets() <= strays
    # The fixture then closes the window while it is busy.
    walk.open_project()
