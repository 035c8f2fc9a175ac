import pytest

import socialink
from socialink.errors import InputError
from socialink.schoolyard.analysis import find_proximity, study_parts
from socialink.schoolyard.parameters import ProximityParameters
from tests.schoolyard.yards import NOON, playing, yard


def names(data, per="all"):
    return list(study_parts(data, ProximityParameters(per=per)))


def test_days_and_breaks_can_be_taken_apart():
    starts = (NOON, NOON + 7200, NOON + 86_400)
    data = yard([row for start in starts for row in playing("ABC", start, start + 100)])
    assert names(data) == ["Whole study"]
    assert names(data, "day") == ["2025-05-12", "2025-05-13"]
    assert names(data, "break") == ["2025-05-12 12:00", "2025-05-12 14:00", "2025-05-13 12:00"]
    assert len(find_proximity(data, ProximityParameters(per="day", part="2025-05-13")).touches) == 15
    with pytest.raises(InputError, match="There are: 2025-05-12, 2025-05-13"):
        find_proximity(data, ProximityParameters(per="day", part="Tuesday"))


def test_playgroups_are_kept_apart_with_their_own_positions_and_classes():
    contacts = playing("ABC", NOON, NOON + 100, "Juniors") + playing("WXYZ", NOON, NOON + 100, "Seniors")
    contacts += playing("AB", NOON + 7200, NOON + 7300, "Lunch")
    fixes = [(child, NOON + time, 0, 0) for child in "ABCWXYZ" for time in range(100)]
    data = yard(contacts, fixes, listed=dict.fromkeys("ABCD", "1") | dict.fromkeys("WXYZ", "6"))
    assert names(data) == ["Juniors + Lunch", "Seniors"]
    assert names(data, "day") == ["Juniors + Lunch 2025-05-12", "Seniors 2025-05-12"]
    assert list(find_proximity(data).children.index) == list("ABCD")
    seniors = find_proximity(data, ProximityParameters(part="Seniors"))
    assert list(seniors.children.index) == list(seniors.tracks.children) == list("WXYZ")
    assert (seniors.children["availability_in"] == 1).all()


def test_recordings_that_each_count_from_zero_are_never_joined():
    assert names(yard(playing("ABC", recording="Monday") + playing("ABC", recording="Tuesday"))) == [
        "Monday",
        "Tuesday",
    ]


def test_the_studys_own_folder_layout(tmp_path):
    for playgroup, (a, b) in {"PG1": "AB", "PG2": "XY"}.items():
        times = range(1_605_172_000, 1_605_172_100, 10)
        files = {
            "{}_mirrored_edge_list": [",tagX,tagY,StartTime,Weight"]
            + [f"0,{one},{other},{time},4" for time in times for one, other in ((a, b), (b, a))],
            "interactions_{}": ["tag,time"] + [f"{tag},{time}" for time in times for tag in (a, b)],
            "{}_all_gps_combined_normalised": ["Code,time,X,Y"]
            + [f"{tag},{time},{x},1" for time in times for tag, x in ((a, 1), (b, 3))],
        }
        for name, lines in files.items():
            (tmp_path / f"{name.format(playgroup)}.csv").write_text("\n".join(lines))
    data = socialink.read(tmp_path, timezone="Europe/Amsterdam")
    assert names(data) == ["PG1", "PG2"]
    children = find_proximity(data, ProximityParameters(part="PG2")).children
    assert children[["contact_seconds", "tag_heard", "spatiotemporal_in"]].T.to_dict("list") == {
        "X": [40, 1, 2],
        "Y": [40, 1, 2],
    }
