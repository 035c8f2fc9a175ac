"""Rows of a card log that are no student's visit: money put on a card, and cards that anyone may use."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from socialink.data.reading.scan import Text
from socialink.data.reading.sheet import MOMENT, NUMBER, Sheet
from socialink.data.reading.values import mostly, truth
from socialink.data.reading.vocabulary import header_roles
from socialink.errors import InputError

TOP_UP = "A top-up or refund, not a visit"
SHARED_CARD = "A shared card or a placeholder, not a student"
# Short ids such as 0, 000 and NA may be people.
PLACEHOLDER = re.compile(
    r"(?i)(guest|visitor|temp(orary)?|spare|gast(en)?|bezoekers?|访客|游客|临时)"
    r"[ _-]?(card|pass?|user|卡)?[ _#-]*\d{0,3}"
    r"|(cash|test|staff|no|unknown)[ _-]?(card|sale)|cash|unknown|anonymous|onbekend|anoniem|未知"
    r"|0{4,}|9{6,}|f{8,}"
)
_HOW = (
    "(online|web|internet|app|mobile|cash|cheque|card|account|balance|credit|wallet|bank|auto|automatic|"
    "manual|parent|parentpay|payment|partial|full|ideal|saldo)"
)
_SURE = (
    "top(ped)?[ _-]?ups?([ _-](kiosk|machine|station))?|refund(s|ed)?|opwaarder(en|ing)|opgewaardeerd|"
    r"terugbetaling|restitutie|\p{Han}{0,6}(充值|存款|圈存|退款|退费)"
)
# A café may be called Recharge.
_UNLESS_A_PLACE = "deposit|recharge|reload|revalu(e|ation)|add(ed)? (funds|credit|value)|storting"


class OnlyTopUps(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} holds no visits, only top-ups and refunds. Import it with --keep-top-ups to use them."
        )


def _pattern(words: str) -> str:
    """The whole cell must say so: a "Coffee top-up" and a "Bottle deposit" are purchases."""
    detail = r"\s*[(\[:（].*|\s+([-–/]|by|via|from|for|of)\s.*|[ _-](online|cash)|[^\pL]*"
    return rf"(?i)^\s*({_HOW}[\s_:-]*)*({words})({detail})\s*$"


def top_ups(column: Text, is_place: bool) -> np.ndarray | None:
    """Which rows the column marks as a top-up or a refund, or None if it marks none."""
    pattern = _pattern(_SURE if is_place else f"{_SURE}|{_UNLESS_A_PLACE}")
    marks = truth(pc.match_substring_regex(column.values, pattern))
    return marks[column.codes] if marks.any() else None


def top_ups_in_block(cells: pa.Array, header: str) -> np.ndarray:
    """The same for a column with no role, whose text is not kept."""
    coded = cells.dictionary_encode()
    found = top_ups(Text(coded.indices.to_numpy(), coded.dictionary), "place" in header_roles(header))
    return np.zeros(len(cells), bool) if found is None else found


def may_hold_words(sheet: Sheet, column: int) -> bool:
    return not mostly(lambda value: NUMBER.fullmatch(value) or MOMENT.fullmatch(value), sheet.values(column))
