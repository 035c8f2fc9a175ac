import base64
import gzip
import struct
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest
import typst
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QTableView

import socialink
from socialink.data.project.storage import open_project
from socialink.data.reading.limits import PICTURE_BYTES
from socialink.data.scope import Scope
from socialink.data.tables import Positions
from socialink.errors import InputError
from socialink.parameters import Settings
from socialink.schoolyard.parameters import MapParameters, ProximityParameters
from socialink.schoolyard.plan import Placement
from socialink.schoolyard.sample import sample_settings
from socialink.schoolyard.tracks import Ground
from socialink_gui.actions import Edit
from socialink_gui.blocks import Note, Table, flattened
from socialink_gui.pages.schoolyard import PAGE
from socialink_gui.pages.schoolyard.area_editor import AreaEditor
from socialink_gui.pages.schoolyard.plan_editor import PlanEditor
from socialink_gui.pages.schoolyard.plan_files import load_plan, remove_plan
from socialink_gui.pages.schoolyard.plan_picture import plan_picture
from socialink_gui.pages.schoolyard.replay import Replay
from socialink_gui.pages.schoolyard.yard_map import PlanItem, Trail, YardMap
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.picture import picture
from socialink_gui.plots.surface import Surface
from socialink_gui.report.content import build_report
from socialink_gui.shell.chart_view import ChartView
from socialink_gui.theme import LIGHT
from tests.driving import control, pause, settle, show
from tests.schoolyard.yards import NOON, playing, yard

TABS = {tab.title: number for number, tab in enumerate(PAGE.tabs)}
# A plan of 400 by 200 pixels with three coloured squares, by their centres.
MARKS = {"#ff0000": (60, 40), "#00ff00": (340, 150), "#0000ff": (100, 160)}
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">{}</svg>'
SQUARES = "".join(
    f'<rect x="{x - 10}" y="{y - 10}" width="20" height="20" fill="{colour}"/>'
    for colour, (x, y) in MARKS.items()
)


def on_ground(x, y):
    """Where a pixel of the plan truly lies: ten to the metre, and turned by 30°."""
    point = complex(x, -y) / 10 * np.exp(1j * np.pi / 6) + (10 + 20j)
    return point.real, point.imag


def as_pdf(content, kind):
    source = "#set page(width: auto, height: auto, margin: 0pt)\n"
    source += f'#image(bytes({tuple(content)}), format: "{kind}")'
    return typst.compile(source.encode(), ignore_system_fonts=True)


def plan_file(folder, suffix):
    path, drawing = folder / f"plan.{suffix}", DRAWING.format(SQUARES).encode()
    if suffix in ("svg", "pdf"):
        path.write_bytes(drawing if suffix == "svg" else as_pdf(drawing, "svg"))
        return path
    image = QImage(400, 200, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        for colour, (x, y) in MARKS.items():
            painter.fillRect(x - 10, y - 10, 20, 20, QColor(colour))
    image.save(str(path))
    return path


def centre_of(image, colour):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3]
    # A map's colour bar is at its right edge.
    pixels = pixels[:, : image.width() * 9 // 10]
    rows, columns = np.nonzero((np.abs(pixels - np.array(QColor(colour).getRgb()[:3])) < 40).all(axis=2))
    return np.array([columns.mean(), rows.mean()]) + 0.5


def pixel(view, x, y):
    return view.surface.mapFromScene(view.surface.canvas.view.mapViewToScene(QPointF(x, y)))


def click(window, view, x, y):
    pause(10)
    QTest.mouseClick(view.surface.viewport(), Qt.MouseButton.LeftButton, pos=pixel(view, x, y))
    settle(window)


def drag(window, view, start, end):
    port = view.surface.viewport()
    path = [pixel(view, *point) for point in np.linspace(start, end, 3)]
    pause(20)
    QTest.mouseMove(port, path[0])
    QTest.mousePress(port, Qt.MouseButton.LeftButton, pos=path[0])
    for point in path[1:]:
        # pyqtgraph drops moves that come too quickly.
        pause(20)
        QTest.mouseMove(port, point)
    QTest.mouseRelease(port, Qt.MouseButton.LeftButton, pos=path[-1])
    settle(window)


def visible(window, kind):
    return next(widget for widget in window.findChildren(kind) if widget.isVisible())


def go(window, title):
    return show(window, page="schoolyard", tab=TABS[title])


def change(window, group, **values):
    window.session.apply(Edit(group, values))
    return show(window)


def answer(window, text):
    settle(window)
    next(each for each in visible(window, QMessageBox).buttons() if each.text() == text).click()
    return show(window)


def built(title, data, *groups):
    return PAGE.tabs[TABS[title]].build(socialink.Study(data, Settings().using(*groups)))


def placement(window):
    return Placement.from_points(window.session.settings.get(MapParameters).plan_points, Ground())


@pytest.fixture
def opened(window, sample):
    window.choose_theme("light")
    window.session.open(sample, sample_settings())
    return window


@pytest.fixture
def editor(opened, tmp_path):
    go(opened, "Floor plan")
    opened.projects.open_paths([plan_file(tmp_path, "png")])
    assert "not in place" in answer(opened, "Use the new plan")[0].text
    return visible(opened, PlanEditor)


@pytest.mark.parametrize("suffix", ["png", "jpg", "svg", "pdf"])
def test_every_kind_of_plan_gives_the_same_picture(qapp, tmp_path, suffix):
    path = plan_file(tmp_path, suffix)
    image = plan_picture(path.name, path.read_bytes())
    for colour, centre in MARKS.items():
        assert centre_of(image, colour) * 400 / image.width() == pytest.approx(centre, abs=1)


def blank_png(side):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes((side // 8 + 1) * side))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def holding(png):
    return DRAWING.format(
        f'<image width="9" height="9" href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
    ).encode()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("big.png", lambda: bytes(PICTURE_BYTES + 1), "at most 50 MB"),
        ("big.SVG", lambda: bytes(11 << 20), "at most 10 MB"),
        ("wide.png", lambda: blank_png(8000), "at most 60 million pixels, and this has 8,000 × 8,000"),
        ("wide.svg", lambda: holding(blank_png(8000)), "60 million pixels"),
        (
            "scan.pdf",
            lambda: as_pdf(blank_png(8), "png").replace(b"/Width 8", b"/Width 8000000"),
            "60 million pixels",
        ),
        ("packed.svg", lambda: gzip.compress(b"<svg/>"), "compressed"),
        *((f"text.{suffix}", lambda: b"hello", "cannot be read") for suffix in ("png", "svg", "pdf")),
    ],
)
def test_a_plan_past_a_limit_or_broken_is_refused(qapp, name, make, cause):
    with pytest.raises(InputError, match=cause):
        plan_picture(name, make())


def test_a_refused_plan_leaves_the_old_one_in_place(opened, tmp_path, qtbot):
    (tmp_path / "plan.png").write_text("hello")
    with qtbot.waitSignal(opened.jobs.refused):
        load_plan(opened, tmp_path / "plan.png")
    assert "in place, 60.0 m wide" in go(opened, "Floor plan")[0].text


def test_a_known_point_lands_on_its_pixel_of_a_turned_plan(opened, tmp_path):
    """Two marks place the plan, and a child who stands on the third must be shaded exactly there."""
    spot = on_ground(*MARKS["#0000ff"])
    fixes = [("A", time, *spot) for time in range(9)]
    fixes += [("B", time, *corner) for time, corner in enumerate([(5, 0), (60, 45)] * 4)]
    known = [(x / 400, y / 400, *on_ground(x, y)) for x, y in list(MARKS.values())[:2]]
    data = replace(
        yard([("A", "B", 0), ("A", "B", 8)], fixes),
        attachments={"plan.png": plan_file(tmp_path, "png").read_bytes()},
    )
    opened.session.open(
        data, Settings().using(MapParameters(plan_points=known, bandwidth=0.3), Scope(student="A"))
    )
    go(opened, "Map")
    darkest, seen = opened.theme.sequential[-1], {}
    for opacity, colour in ((0, "#0000ff"), (100, darkest)):
        change(opened, MapParameters, opacity=opacity)
        pause(20)
        view = visible(opened, ChartView)
        on_screen = centre_of(view.surface.viewport().grab().toImage(), colour)
        assert on_screen == pytest.approx(pixel(view, *spot).toTuple(), abs=1)
        seen[opacity] = [centre_of(exported(view.chart, kind), colour) for kind in ("png", "svg", "pdf")]
    np.testing.assert_allclose(seen[0], seen[100], atol=1.5)


def exported(chart, kind):
    content = picture(chart, kind, titled=False)
    return QImage.fromData(content) if kind == "png" else plan_picture(f"map.{kind}", content)


def test_two_pairs_of_clicks_place_the_plan(opened, editor):
    for x, y in list(MARKS.values())[:2]:
        click(opened, editor.picture, x / 400, -y / 400)
        assert "now click the same spot" in editor.hint.text()
        click(opened, editor.map, *on_ground(x, y))
    assert placement(opened).to_ground(np.array([100, 160]) / 400) == pytest.approx(
        on_ground(100, 160), abs=0.3
    )
    opened.session.history.undo()
    assert "not in place" in show(opened)[0].text


def test_a_click_leaves_no_ghost_and_its_number_is_whole(opened, editor):
    for across in (0.02, 0.98):
        click(opened, editor.picture, across, -0.01)
        pause(10)
        items = editor.map.surface.scene().items()
        assert sum(isinstance(item, PlanItem) for item in items) == 1
        assert not any(isinstance(item, pg.TargetItem) for item in items)
        surface = editor.picture.surface
        (number,) = (item for item in surface.scene().items() if isinstance(item, pg.TextItem))
        assert surface.canvas.view.sceneBoundingRect().contains(number.sceneBoundingRect())


def test_a_placed_plan_asks_for_no_point_and_is_not_discarded_unasked(opened):
    go(opened, "Floor plan")
    editor = visible(opened, PlanEditor)
    assert editor.hint.text().startswith("Nothing more is needed")
    for discard in (editor.again.click, lambda: remove_plan(opened)):
        discard()
        assert "is in place" in answer(opened, "Cancel")[0].text
    editor.again.click()
    assert "not in place" in answer(opened, "Start again")[0].text
    assert editor.hint.text().startswith("Point 1")


def test_a_turned_plan_does_not_shrink_the_map(qapp):
    plan = QImage(400, 400, QImage.Format.Format_RGB32)
    turned = Placement.fitted(np.array([(0, 0), (1, 0)]), np.array([(-40, 20), (30, 90)]))
    bench = "Bench", np.array([(60, 0), (70, 0), (70, 5)])
    surface = Surface()
    surface.draw(YardMap(title="", bounds=(0, 0, 60, 40), plan=plan, placement=turned, areas=[bench]), LIGHT)
    frame = surface.canvas.view.targetRect()
    assert frame.contains(QRectF(0, 0, 70, 40))
    assert frame.width() < 75 or frame.height() < 45


def test_the_plan_shows_through_a_printed_trail(qapp):
    plan = QImage(40, 40, QImage.Format.Format_RGB32)
    plan.fill("black")
    line = np.column_stack([np.tile([0.0, 10], 1500), np.linspace(0, 10, 3000)])
    chart = YardMap(title="", bounds=(0, 0, 10, 10), trails=[Trail("", [line], 0, "1")], plan=plan)
    image = exported(replace(chart, placement=Placement.covering(chart.bounds, 1)), "pdf")
    assert image.pixelColor(image.rect().center()).value() < 0.8 * QColor(LIGHT.colour(0)).value()


def test_time_outside_the_named_areas_is_never_passed_over(sample):
    sandpit = MapParameters(areas=[("Sandpit", [(46, 12), (56, 12), (56, 21), (46, 21)])])
    lead = built("Map", sample, sandpit)[0].text
    assert lead == "84% of the time was spent outside the named areas, and 16% in Sandpit."
    table = next(each for each in flattened(built("Clusters", sample, sandpit)) if isinstance(each, Table))
    assert list(table.frame["area"][:2]) == [f"Outside the named areas ({share}%)" for share in (55, 98)]
    whole = MapParameters(areas=[("Yard", [(-9, -9), (99, -9), (99, 99), (-9, 99)])])
    assert built("Map", sample, whole)[0].text == "The most used area was Yard (100% of the time)."
    assert built("Areas", sample, sandpit)[0].text.endswith("outside the named areas.")


def test_no_record_at_all_is_listed_and_explained():
    lead, contrast, *_ = built("Hard to reach", yard(playing("ABC"), listed={"X": "1"}))
    assert lead.text == (
        "1 of 4 children was hard to reach: X. "
        "Of these, 1 has no record at all, which may only mean absent or no tag."
    )
    assert "Few ties seen" in contrast.text


@pytest.mark.parametrize("title", ["Hard to reach", "Paths"])
def test_the_childrens_tables_fit_a_laptop(opened, title):
    opened.resize(1366, 768)
    go(opened, title)
    pause(20)
    assert not visible(opened, QTableView).horizontalScrollBar().maximum()


def test_coordinates_can_be_typed(opened, editor):
    for across, text in ((0.1, "0 5"), (0.9, "80,0 5,0")):
        click(opened, editor.picture, across, -0.25)
        QTest.keyClicks(editor.typed, text + "\r")
        settle(opened)
    assert placement(opened).width == pytest.approx(100, abs=1)


def test_gps_coordinates_place_the_plan_and_a_project_keeps_it(window, tmp_path):
    fixes = {"student": "A", "time": [0.0, 1], "latitude": [60, 60.0003], "longitude": [5, 5.001]}
    window.session.open(socialink.Dataset(positions=Positions(pd.DataFrame(fixes))))
    load_plan(window, plan_file(tmp_path, "pdf"))
    go(window, "Floor plan")
    editor = visible(window, PlanEditor)
    for across, text in ((0.25, "60.0, 5.0"), (0.75, "60.0, 5.001")):
        click(window, editor.picture, across, -0.25)
        QTest.keyClicks(editor.typed, text + "\r")
        settle(window)
    window.projects.document.save(tmp_path / "yard.socialink", "")
    settle(window)
    project = open_project(tmp_path / "yard.socialink")
    chart = PAGE.tabs[TABS["Map"]].build(socialink.Study(project.dataset(), project.settings))[1]
    np.testing.assert_allclose(chart.placement.matrix, np.diag([111.6, -111.6]), atol=1)


def test_handles_move_scale_and_turn_the_plan(opened, editor):
    def spots():
        return np.array([(handle.pos().x(), handle.pos().y()) for handle in editor.handles])

    before = spots()
    drag(opened, editor.map, before[2], before[2] + (4, -3))
    np.testing.assert_allclose(spots(), before + np.array([4, -3]), atol=0.3)
    before = spots()
    drag(opened, editor.map, before[1], (35, 35))
    np.testing.assert_allclose(spots()[:2], [before[0], (35, 35)], atol=0.3)
    assert "miss" not in show(opened)[0].text


def test_an_area_is_drawn_named_and_removed(opened):
    go(opened, "Areas")
    areas = visible(opened, AreaEditor)
    for corner in ((52, 32), (59, 32), (59, 39), (52, 39)):
        click(opened, areas.map, *corner)
    QTest.keyClicks(areas.name, "<b>Fence</b>\r")
    row = show(opened)[-1].frame.set_index("area").loc["<b>Fence</b>"]
    assert (row["children"], row["contacts"]) == (1, 0)
    assert row["minutes"] == pytest.approx(30, abs=1)
    areas.existing.setCurrentText("<b>Fence</b>")
    areas.remove.click()
    assert "<b>Fence</b>" not in set(show(opened)[-1].frame["area"])


def test_the_replay_follows_the_slider_plays_and_exports_its_moment(opened, sample, qtbot):
    go(opened, "Replay")
    replay = visible(opened, Replay)
    replay.slider.setValue(900 + 61)
    assert replay.clock.text() == "2025-05-12 12:31:01"
    fixes = sample.positions.frame.query(f"time == {NOON + 1861}")
    assert set(zip(fixes["x"], fixes["y"], strict=True)) <= set(
        zip(*replay.players.dots.getData(), strict=True)
    )
    assert len(replay.map.chart.data()) == 27
    assert picture(replay.map.chart, "png") != picture(replace(replay.map.chart, moment=NOON + 1800), "png")
    click(opened, replay.map, *fixes.set_index("student").loc["B09", ["x", "y"]])
    assert opened.session.settings.get(Scope).student == "B09"
    replay.play.click()
    qtbot.waitUntil(lambda: replay.slider.value() > 961)


def test_the_side_panel_chooses_the_break_and_the_bandwidth(opened):
    assert go(opened, "Hard to reach")[0].text.startswith("2 of 27 children were hard to reach: B09, C09.")
    change(opened, ProximityParameters, per="break")
    parts = control(opened, ProximityParameters, "part")
    parts.setCurrentIndex(1)
    parts.activated.emit(1)
    assert go(opened, "Map")[0].text.startswith("Lunch break")
    control(opened, MapParameters, "bandwidth").setValue(3)
    assert show(opened)[1].density.bandwidth == pytest.approx(3)
    assert "Football pitch" in change(opened, MapParameters, subject="group:B")[0].text


def test_students03_opens_on_its_walking_groups(window, shared_data):
    lead, chart, table, *_ = show(
        window, socialink.read(shared_data / "students03"), "schoolyard", TABS["Map"]
    )
    assert f"{len(table.frame)} walking groups" in lead.text
    assert len(chart.trails) == len(table.frame) + 1 > 100
    window.session.apply(table.on_select(40))
    assert [trail.tag for trail in show(window)[1].trails if trail.tag] == ["41"]


SMALL_STUDIES = {
    "one contact": yard([("A", "B", 0)]),
    "a tag that hears itself": yard([("A", "A", 0)]),
    "one fix": yard(positions=[("A", 0, 1, 1)]),
    "nobody close": yard(
        positions=[(child, time, 9 * x, 0) for x, child in enumerate("ABC") for time in range(9)]
    ),
    "all alike, one tracked": yard(playing("ABCD"), [("A", 0, 1, 1)], listed={"A": "1", "Z": "2"}),
    "a stranger's track": yard(playing("ABC"), [("Z", 5, 1, 1)]),
}


@pytest.mark.parametrize("name", SMALL_STUDIES)
def test_every_tab_draws_or_explains_a_tiny_study(window, name):
    area = MapParameters(areas=[("Bench", [(0, 0), (2, 0), (2, 2)])])
    window.session.open(SMALL_STUDIES[name], Settings().using(area))
    for title in TABS:
        assert go(window, title), title


def test_the_report_holds_the_papers_figures(qapp, sample):
    report = build_report(socialink.Study(sample, sample_settings()).using(ProximityParameters(per="break")))
    blocks = list(flattened([block for section in report.sections for block in section.blocks], "screen"))
    kinds = [type(block).__name__ for block in blocks if isinstance(block, Chart)]
    assert [kinds.count(kind) for kind in ("BlockHeatmap", "Boxes", "Dendrogram", "XY")] == [3, 3, 1, 2]
    assert all(block.height > 20 * len(block.rows) for block in blocks if hasattr(block, "rows"))
    assert all(block.placement for block in blocks if isinstance(block, YardMap))
    assert any(isinstance(block, Table) and "davies_bouldin" in block.frame for block in blocks)
    assert any(isinstance(block, Note) and "covers Morning break only" in block.text for block in blocks)
    assert not report.left_out
