"""Cleaning ids, names, numbers, durations and yes or no."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from socialink.data.reading.options import NeedsChoice
from socialink.data.reading.scan import Text
from socialink.data.tables import NOT_CLOSE

PLAIN_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
NO_VALUE = {"", "*", "-", "--", "–", "—", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
WIFI_SCAN = re.compile(r"(in|near)\[(.*)\]")
_WIDE_CHARACTERS = re.compile("[０-９Ａ-Ｚａ-ｚ]")
_BYTE = "[0-9a-fA-F]{2}"
_ADDRESS = re.compile(rf"({_BYTE}(?:[-:.]?{_BYTE}){{5}})(?::.*)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?[eE]\+(\d\d)")
_UNIT_SECONDS = {
    "d": 86_400,
    "天": 86_400,
    "h": 3600,
    "u": 3600,
    "小": 3600,
    "m": 60,
    "分": 60,
    "s": 1,
    "秒": 1,
}
_YES = {"yes", "y", "true", "t", "x", "ja", "j", "waar", "是", "friend", "friends", "vriend", "朋友"}
NOT_FRIENDS = {"n", "false", "f", "nee", "onwaar", "否", *NOT_CLOSE}


def mostly(test: Callable[[str], object], values: list[str]) -> bool:
    values = [value for value in values if value.lower() not in NO_VALUE]
    return bool(values) and sum(bool(test(value)) for value in values) >= 0.8 * len(values)


def are_flags(values: list[str]) -> bool:
    return mostly(lambda value: value in ("0", "1") or value.lower() in _YES | NOT_FRIENDS, values)


def truth(mask: pa.Array) -> np.ndarray:
    return mask.fill_null(False).to_numpy(zero_copy_only=False)


def categorical(text: Text, clean: Callable[[str], str]) -> pd.Categorical:
    """Each value cleaned; one that cleans to nothing is an empty cell."""
    return from_names(text.codes, [clean(value) for value in text.values.to_pylist()])


def from_names(codes: np.ndarray, names: list[str]) -> pd.Categorical:
    """`names[code]` for each code. Names may repeat or be empty, and -1 is an empty cell."""
    positions, distinct = pd.factorize(pd.Index([name or None for name in names], dtype="str"), sort=True)
    narrow = np.min_scalar_type(-len(distinct) - 2)
    return pd.Categorical.from_codes(np.append(positions, -1).astype(narrow)[codes], distinct, validate=False)


def relabelled(column: pd.Series, change: Callable[[str], str]) -> pd.Categorical:
    return from_names(column.cat.codes.to_numpy(), [change(name) for name in column.cat.categories.tolist()])


def same_spellings(columns: Sequence[pd.Series]) -> dict[str, str]:
    """For names that differ only in case, each spelling and the commonest one."""
    variants: dict[str, set[str]] = {}
    for name in (name for column in columns for name in column.cat.categories.tolist()):
        variants.setdefault(name.casefold(), set()).add(name)
    clashes = [names for names in variants.values() if len(names) > 1]
    counts: Counter[str] = Counter()
    for column in columns if clashes else ():
        counts.update(column.value_counts(sort=False).to_dict())
    return {
        name: min(names, key=lambda each: (-counts[each], each.isupper(), each))
        for names in clashes
        for name in names
    }


def clean_name(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060\ufeff\u00ad]", "", text))
        text = _WIDE_CHARACTERS.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = " ".join(text.split())
    # How spreadsheets are told that a cell is text.
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text[1:] if text.startswith("'") and text[1:2] in tuple("=+-@0123456789") else text


def is_rounded(name: str) -> bool:
    """Whether a spreadsheet has turned a long id into something like 2.01901E+11."""
    match = _SCIENTIFIC.fullmatch(name)
    return match is not None and len(match[1] or "") < int(match[2])


def clean_id(text: str) -> str:
    """Ids stay text, but a whole number that a program wrote as 7000.0, 7,000 or 7.000e+03 is 7000."""
    name = clean_name(text)
    if name.isalnum():
        return name
    if (match := _SCIENTIFIC.fullmatch(name)) and not is_rounded(name):
        digits = name[0] + (match[1] or "")
        return name if digits[int(match[2]) + 1 :].strip("0") else digits[: int(match[2]) + 1]
    if re.fullmatch(r"[1-9]\d{0,2}(([, ]\d{3})+|(\.\d{3}){2,})", name):
        return re.sub("[,. ]", "", name)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", name)


def clean_person(text: str) -> str:
    """A dash or a star, as a till writes for a cash sale, is nobody. Words such as NA may be real ids."""
    name = clean_id(text)
    return name if name.strip("-–—*?./\\_ ") else ""


def is_address(name: str) -> bool:
    return bool(_ADDRESS.fullmatch(name)) and not name.isdigit()


def clean_device(text: str) -> str:
    """One spelling for a hardware address, without the network name that RADIUS adds."""
    name = clean_name(text)
    if match := _ADDRESS.fullmatch(name):
        return ":".join(re.findall(_BYTE, match[1])).lower()
    return "" if name.lower() in NO_VALUE else name


def clean_place(text: str) -> str:
    name = clean_name(text)
    return clean_device(name) if is_address(name) else name


def shown_mark(values: pa.Array) -> str:
    """The decimal mark that these values prove, or ""."""

    def shows(mark: str, other: str) -> int:
        # A mark is decimal if it cannot separate thousands, or if it follows the other mark.
        pattern = (
            rf"^[-+]?(\d*[{mark}](\d{{1,2}}|\d{{4,}})|(0?|\d{{4,}}|.*[{other}]\d+)[{mark}]\d+)([eE].*)?$"
        )
        grouped = rf"^[-+]?\d+([{other}]\d{{3}}){{2,}}$"
        return int(truth(pc.match_substring_regex(values, f"{pattern}|{grouped}")).sum())

    points, commas = shows(".", ","), shows(",", ".")
    return "," if commas > points else "." if points else ""


def _decimal_mark(values: pa.Array, hint: str, beside: str, name: str) -> str:
    if mark := shown_mark(values) or hint.strip(","):
        return mark
    if beside and (hint or truth(pc.match_substring(values, ",")).any()):
        return beside
    # Where commas may be decimal, 1.222 among whole numbers may well be a thousand and more.
    whole = hint == "," and truth(pc.match_substring_regex(values, r"^[-+]?\d+$")).any()
    unsure = values.filter(
        pc.match_substring_regex(values, rf"^[-+]?\d{{1,3}}[,{'.' * bool(whole)}]\d{{3}}$")
    )
    if not len(unsure):
        return "."
    mark, other, word = (",", ".", "comma") if "," in unsure[0].as_py() else (".", ",", "point")
    raise NeedsChoice(
        f"In the column {name}, the {word} in {unsure[0]} could be a decimal mark or separate thousands.",
        "decimal",
        "Say which is the decimal mark with --decimal , or --decimal .",
        {mark: "A decimal mark", other: "It separates thousands"},
    )


def parse_numbers(
    values: pa.Array, name: str, decimal: str = "", hint: str = "", beside: str = ""
) -> np.ndarray:
    """NaN for what is not a number.

    One decimal mark holds for a column: `decimal`, or the one that it shows, or the one that the columns
    `beside` it show. `hint` is as `Sheet.decimal`.
    """
    if decimal == "." or "," not in (decimal, hint, beside):
        try:
            numbers = pc.if_else(pc.equal(values, ""), None, values).cast(pa.float64())
            return np.array(pc.if_else(pc.is_finite(numbers), numbers, None).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            pass
    values = pc.replace_substring_regex(
        pc.utf8_normalize(values, "NFKC"), r"[\s\p{Z}\p{Sc}'’元°%]|^(EUR|USD|RMB|CNY)|(EUR|USD|RMB|CNY)$", ""
    )
    values = pc.replace_substring_regex(values, r"^−(.*)|^\((.*)\)$|^(.+)-$", r"-\1\2\3")
    mark = decimal or _decimal_mark(values, hint, beside, name)
    other = "," if mark == "." else "."
    grouped = pc.match_substring_regex(values, rf"^[-+]?[1-9]\d{{0,2}}([{other}]\d{{3}})+([{mark}]\d*)?$")
    values = pc.replace_substring(
        pc.if_else(grouped, pc.replace_substring(values, other, ""), values), ",", "."
    )
    numbers = pc.if_else(pc.match_substring_regex(values, PLAIN_NUMBER), values, None).cast(pa.float64())
    return np.array(pc.if_else(pc.is_finite(numbers), numbers, None).to_numpy(zero_copy_only=False))


def unreadable(values: pa.Array, numbers: np.ndarray) -> np.ndarray:
    """Which values hold something, yet gave no number."""
    failed = np.isnan(numbers)
    words = pc.utf8_lower(pc.utf8_trim_whitespace(values.filter(failed)))
    failed[failed] = ~truth(pc.is_in(words, pa.array(sorted(NO_VALUE))))
    return failed


def _spelled_duration(text: str) -> float:
    if clock := re.fullmatch(r"(?:(\d+) ?(?:d|days?)?[ ,.]+)?(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?", text):
        return sum(
            float(part or 0) * unit for part, unit in zip(clock.groups(), (86_400, 3600, 60, 1), strict=True)
        )
    parts = re.findall(r"(\d+(?:\.\d+)?)\s*([^\W\d_]+)", text)
    if not parts or any(unit[0] not in _UNIT_SECONDS for _, unit in parts):
        return np.nan
    return sum(float(count) * (0.001 if unit == "ms" else _UNIT_SECONDS[unit[0]]) for count, unit in parts)


def parse_durations(values: pa.Array, header: str, numbers: np.ndarray) -> np.ndarray:
    """Seconds, from 1:02:03, 1 hrs 2 min 3 sec, or plain `numbers` in the unit that the header names."""
    named = re.search(r"(?i)(min|分钟)|(hour|小时|\bh\b)", header)
    seconds = numbers * (1 if not named else 60 if named[1] else 3600)
    spelled = np.flatnonzero(np.isnan(seconds))
    seconds[spelled] = [_spelled_duration(text.strip().lower()) for text in values.take(spelled).to_pylist()]
    return np.where(seconds < 0, np.nan, seconds)


def parse_flag(text: str) -> float:
    """1 for yes, 0 for no or an empty cell, NaN for anything else."""
    word = clean_name(text).lower()
    if re.fullmatch(r"-?\d+([.,]\d+)?", word):
        return float(float(word.replace(",", ".")) > 0)
    return 1.0 if word in _YES else 0.0 if word in NOT_FRIENDS or not word else np.nan
