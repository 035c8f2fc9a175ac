"""The licences of the libraries that Socialink stands on."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata

from socialink_resources import FONT_FAMILY, resource

# An installer's build writes this resource, from what it ships.
NOTICES_FILE = "THIRD-PARTY-NOTICES.txt"
_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)")


@dataclass(frozen=True)
class Notice:
    name: str
    licence: str
    text: str
    # The name and licence of each library that is compiled into it.
    parts: Sequence[tuple[str, str]] = ()


def is_gpl(licence: str) -> bool:
    """Whether an SPDX expression leaves no choice but the GPL or AGPL, without an exception."""
    while (simpler := re.sub(r"\(([^()]*)\)", lambda inner: "GPL" * is_gpl(inner[1]), licence)) != licence:
        licence = simpler
    return all(
        any(re.search(r"(?<!L)GPL", term) and " WITH " not in term for term in choice.split(" AND "))
        for choice in licence.split(" OR ")
    )


def _parts(bill_of_materials: str) -> Iterator[tuple[str, str]]:
    for part in json.loads(bill_of_materials).get("components", ()):
        for licence in part.get("licenses", ()):
            if "expression" in licence:
                yield f"{part['name']} {part.get('version', '')}", licence["expression"]


def library_notice(library: metadata.Distribution) -> Notice:
    about, files = library.metadata.json, library.files or ()
    classified = [
        each.rpartition(" :: ")[2] for each in about.get("classifier", ()) if each.startswith("License")
    ]
    # Some libraries put their whole licence where its name belongs.
    stated = str(about.get("license", ""))
    licence = about.get("license_expression") or ("\n" not in stated and stated) or " OR ".join(classified)
    texts = [file.read_binary().decode(errors="replace") for file in files if _LICENCE_FILE.search(str(file))]
    bills = [file.read_text() for file in files if file.match("sboms/*.json")]
    parts = sorted({part for bill in bills for part in _parts(bill)})
    return Notice(f"{library.name} {library.version}", str(licence), "\n\n".join(texts) or stated, parts)


def dependencies(name: str) -> list[metadata.Distribution]:
    """The installed libraries that `name` needs, directly or not, without optional ones."""
    found: dict[str, metadata.Distribution] = {}
    waiting = list(metadata.distributions(name=name))
    while waiting:
        for requirement in waiting.pop().requires or ():
            needed = re.split(r"[^\w.-]", requirement)[0]
            for library in () if "extra ==" in requirement else metadata.distributions(name=needed):
                if found.setdefault(library.name.lower(), library) is library:
                    waiting.append(library)
    return [found[key] for key in sorted(found)]


def own_notices() -> list[Notice]:
    return [Notice(f"{FONT_FAMILY} font", "Apache-2.0", resource("fonts/LICENSE.txt").read_text("utf-8"))]


def as_text(notices: Iterable[Notice]) -> str:
    """A list of names and licences, and then every notice in full."""
    summary, details = ["Socialink is built on this software, each under its own licence.", ""], []
    for notice in notices:
        summary.append(": ".join(filter(None, (notice.name, notice.licence))))
        details += ["", "=" * 78, summary[-1], "=" * 78, "", notice.text.replace("\r", "").strip()]
        details += ["", "It is built from:"] * bool(notice.parts) + [": ".join(part) for part in notice.parts]
    return "\n".join([*summary, *details, ""])


def notices_text() -> str:
    if (shipped := resource(NOTICES_FILE)).exists():
        return shipped.read_text("utf-8")
    return as_text([*map(library_notice, dependencies("socialink")), *own_notices()])
