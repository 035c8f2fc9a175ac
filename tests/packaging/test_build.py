"""The parts of a build that can be checked without making one."""

import os
import shutil
import subprocess
import sys
import tomllib

import contents
import linux
import pytest
import shipped_kernels
import third_party
from packaging.requirements import Requirement
from steps import HERE, REQUIREMENTS, ROOT, RUNTIME

from socialink_gui import launch
from socialink_gui.notices import Notice

FROZEN_START = """
import sys
sys._MEIPASS = sys.argv[1]
import shipped_kernels
shipped_kernels.configure_numba()
import numba
@numba.njit(cache=True)
def double(number):
    return 2 * number
print(double(21), "loaded" if double.stats.cache_hits else "compiled")
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about the Linux build")


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
def test_every_dependency_is_pinned_within_its_range(python):
    def applying(lines):
        system = {"python_version": python, "python_full_version": f"{python}.0"}
        found = [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(system)]
        return {each.name.lower(): each.specifier for each in found}

    pins = applying(REQUIREMENTS.read_text().splitlines())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for name, allowed in applying(project["dependencies"]).items():
        assert str(pins[name]).removeprefix("==") in allowed, name


@pytest.mark.parametrize(
    ("place", "shipped"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("socialink_resources/self_check/log.xls", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/Qt6Network.dll", False),
        ("pyarrow/libarrow_flight.so.2700", False),
        ("libreadline.so.8", False),
        ("libstdc++.so.6", False),
        ("libxcb-cursor.so.0", True),
    ],
)
def test_gpl_and_network_libraries_stay_out(place, shipped):
    assert contents.is_shipped(place, str(ROOT / place)) == shipped


@pytest.mark.parametrize(
    "notice", [Notice("copyleft", "GPL-3.0-only", ""), Notice("kit", "MIT", "", [("copyleft", "AGPL-3.0")])]
)
def test_a_gpl_library_stops_the_build(monkeypatch, notice):
    monkeypatch.setattr(third_party.metadata, "distributions", list)
    monkeypatch.setattr(third_party, "_python_notices", lambda _: [notice])
    with pytest.raises(SystemExit, match="would hold copyleft"):
        third_party.shipped_notices([])


def test_shipped_kernels_load_for_another_user_in_another_place(tmp_path):
    def start(runtime, home):
        script = runtime / "start.py"
        script.write_text(FROZEN_START)
        variables = {**os.environ, "PYTHONPATH": str(HERE), "SOCIALINK_HOME": str(tmp_path / home)}
        return subprocess.check_output(
            [sys.executable, script, runtime], cwd=runtime, env=variables, text=True
        ).split()

    (built := tmp_path / "built").mkdir()
    (built / "build-id").write_text("one")
    assert start(built, "builder") == ["42", "compiled"]
    shutil.copytree(tmp_path / "builder/kernels/one", built / "kernels")
    installed = built.rename(tmp_path / "École 学校")
    (tmp_path / "user/kernels/older-build").mkdir(parents=True)
    assert start(installed, "user") == ["42", "loaded"]
    assert [folder.name for folder in (tmp_path / "user/kernels").iterdir()] == ["one"]


@on_linux
@pytest.mark.parametrize(
    ("flags", "family"),
    [
        ("sse4_2 avx avx2 bmi1 bmi2 f16c fma abm movbe avx512f", "x86-64-v3"),
        ("sse4_2 movbe", "x86-64-v2"),
        ("sse4_2 avx avx2 fma", "x86-64-v2"),
        (None, "x86-64-v2"),
    ],
)
def test_a_processor_never_gets_instructions_that_it_lacks(monkeypatch, tmp_path, flags, family):
    if flags:
        (tmp_path / "cpuinfo").write_text(f"processor\t: 0\nflags\t\t: {flags}\n")
    monkeypatch.setattr(shipped_kernels, "_PROCESSORS", tmp_path / "cpuinfo")
    monkeypatch.setattr(shipped_kernels.platform, "machine", lambda: "x86_64")
    assert shipped_kernels.processor_family() == family


@pytest.mark.skipif(
    not (shutil.which("dpkg-query") and shutil.which("readelf")), reason="needs Debian's tools"
)
def test_the_package_declares_its_libraries_and_leads_to_the_program(tmp_path):
    (program := tmp_path / "program").joinpath(RUNTIME).mkdir(parents=True)
    # Any program that links to the C++ library will do.
    shutil.copy(shutil.which("apt-get"), program / "socialink")
    (program / "THIRD-PARTY-NOTICES.txt").write_text("Notices")
    linux.stage_deb(program, root := tmp_path / "root", "amd64")
    control = dict(line.split(": ", 1) for line in (root / "DEBIAN/control").read_text().splitlines()[:-1])
    assert "libstdc++6" in control["Depends"].split(", ")
    started = (root / "usr/bin/socialink").readlink()
    assert (root / started.relative_to("/")).stat().st_mode & 0o777 == 0o755
    assert f"Exec={started} " in (root / "usr/share/applications/socialink.desktop").read_text()
    assert "*.socialink" in (root / "usr/share/mime/packages/socialink.xml").read_text()


@pytest.mark.parametrize("page", [".github/workflows/installers.yml", "docs/installing.md"])
def test_the_lists_of_qts_libraries_agree(page):
    needed = (launch._ALWAYS_NEEDED | launch._NEEDED_FOR_X11).values()
    assert set(needed) <= set((ROOT / page).read_text("utf-8").split())
