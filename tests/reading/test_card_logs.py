"""What card systems write: their headers, top-ups and shared cards."""

import pytest

from socialink.data.project.project import Project
from socialink.data.reading.files import read_with_summary
from socialink.data.reading.non_visits import SHARED_CARD, TOP_UP
from socialink.data.reading.vocabulary import header_roles
from socialink.errors import InputError
from tests.reading.looking import rows, skipped

NOON = "2025-03-03 12:00"
TOP_UPS = ["Top-up", "TOPUP", "Online top up", "Top-up (cash)", "Refund", "Refund: lunch", "Deposit"]
TOP_UPS += ["Top-up £20.00", "Opwaardering", "存款", "支付宝充值", "退款"]
PURCHASES = ["Lunch", "Coffee top-up", "Bottle deposit", "Non-refundable", "Top-up card", "Recharge Café", ""]


@pytest.mark.parametrize("header", ["Transaction", "type", "Remarks", "xyz"])
def test_top_ups_are_known_by_their_values_however_late(load, header):
    values = [PURCHASES[0]] * 300 + PURCHASES + TOP_UPS
    lines = (f"s{at},{NOON},Hall,{value}" for at, value in enumerate(values))
    content = " / ".join([f"student,time,place,{header}", *lines])
    first = len(values) - len(TOP_UPS) + 2
    assert skipped(load(content)) == [(first + at, TOP_UP) for at in range(len(TOP_UPS))]
    assert skipped(load(content, where=f"{header}!=Nothing")) == skipped(load(content))
    assert len(load(content, keep_top_ups=True).data.checkins) == len(values)
    assert len(load(content, where=f"{header}=Top-up|Refund").data.checkins) == 2


def test_a_place_marks_a_top_up_only_if_it_can_be_nothing_else(load):
    content = f"student,time,place / A,{NOON},Recharge / B,{NOON},Online top-up / C,{NOON},Online"
    assert rows(load(content).data.checkins, "place") == [("Recharge",), ("Online",)]
    assert list(Project().adding(load(content).sources).place_names()) == ["Online", "Recharge"]


def test_a_file_of_top_ups_alone_is_named(write):
    top_ups = write(f"student,time,place,type / A,{NOON},Online,Top-up", "money.csv")
    with pytest.raises(InputError, match="only top-ups and refunds"):
        read_with_summary(top_ups)
    both = read_with_summary(top_ups, write(f"student,time,place / A,{NOON},Hall"))
    assert len(both.data.checkins) == 1
    assert "money.csv holds no visits" in both.notes[0]


@pytest.mark.parametrize("header", ["student,time,place", "username,start,ap"])
def test_shared_cards_are_nobody(load, header):
    people = ["NA", "0", "000", "007", "000001", "guestrin", "temp20190001"]
    shared = ["Guest", "VISITOR", "Visitor 03", "guest_card", "000000", "99999999", "Cash", "访客"]
    found = load(" / ".join([header, *(f"{name},{NOON},Hall" for name in people + shared)]))
    assert list(found.data.people()) == sorted(people)
    assert [reason for _, reason in skipped(found)] == [SHARED_CARD] * len(shared)


@pytest.mark.parametrize(
    ("role", "headers"),
    [
        (
            "place",
            ["Till / Reader", "Door or gate", "POS terminal", "Till No.", "Card reader", "地点 Location"],
        ),
        (
            "amount",
            ["Value £", "Amount EUR", "Amount in GBP", "Total (€)", "Purchase value", "Bedrag / Amount"],
        ),
        ("student", ["Card / Fob", "学号/Student ID"]),
        ("time", ["Date / Time", "Time UTC"]),
    ],
)
def test_compound_headers_and_units(role, headers):
    assert [header for header in headers if role not in header_roles(header)] == []


@pytest.mark.parametrize("header", ["Visits / day", "Y/N", "km/h", "Place / Time"])
def test_a_header_whose_parts_disagree_suggests_nothing(header):
    assert header_roles(header) == {}


def test_a_vague_header_needs_values_that_fit(load):
    header = "Date;Time;Card No;Till/Reader;Value £;Transaction / 17/02/2025;06:23:54;33249981;Hall;"
    assert rows(load(header + "5,2;Breakfast").data.checkins, "place", "amount", "activity") == [
        ("Hall", 5.2, "Breakfast")
    ]
    assert not {"amount", "activity"} & set(load(header + "high;TX10023").data.checkins.frame)
    assert load(f"username,start,ap,Total (MB) / A,{NOON},AP-1,12").data.wifi
