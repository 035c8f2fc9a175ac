"""Kinds of table, the roles of their columns, and the headers that suggest a role."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Kind:
    title: str
    # Each need is met by any one of its alternatives, which "|" separates.
    needs: tuple[str, ...]
    extras: tuple[str, ...] = ()

    @property
    def roles(self) -> tuple[str, ...]:
        return (*dict.fromkeys(role for need in self.needs for role in need.split("|")), *self.extras)

    @property
    def is_log(self) -> bool:
        return "time" in self.roles


_WHEN = "time|date"
KINDS = {
    "checkins": Kind("Check-ins", ("student", _WHEN, "place"), ("activity", "amount", "term")),
    "wifi": Kind("Wi-Fi log", ("student|device", _WHEN, "place"), ("end", "duration")),
    "contacts": Kind("Contacts", ("student_a", "student_b", _WHEN), ("end", "duration", "recording")),
    "positions": Kind("Positions", ("student", _WHEN, "x|longitude", "y|latitude"), ("recording",)),
    "sightings": Kind("Sightings", ("student", _WHEN), ("recording",)),
    "students": Kind(
        "Student list",
        ("student",),
        ("class", "dormitory", "gender", "term", "other_id", "device", "attribute"),
    ),
    "survey": Kind("Survey", ("student_a", "student_b"), ("friend", "relationship")),
    "places": Kind("Places", ("place",), ("building", "type", "x", "y", "latitude", "longitude")),
    "devices": Kind("Device owners", ("student", "device")),
    "groups": Kind("Groups, one a row", ("member",)),
}
ROLE_TITLES = {
    "student": "Student",
    "student_a": "First student",
    "student_b": "Second student",
    "time": "Time",
    "date": "Date",
    "end": "End time",
    "duration": "Duration",
    "place": "Place",
    "activity": "Activity",
    "amount": "Amount",
    "term": "Term",
    "device": "Device",
    "recording": "Which break",
    "x": "x",
    "y": "y",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "class": "Class",
    "dormitory": "Dormitory",
    "gender": "Gender",
    "other_id": "Card or other id",
    "attribute": "Keep as it is",
    "friend": "Friend or not",
    "relationship": "Relationship",
    "building": "Building",
    "type": "Type of place",
    "member": "Member",
}


def repeatable(kind: str, role: str) -> bool:
    """Whether several columns of one table may have this role."""
    several = {"survey": ("student_b",), "students": ("other_id", "device", "attribute")}
    return role in {**several, "devices": ("device",), "groups": ("member",)}.get(kind, ())


# Patterns for whole headers, without case, spaces or punctuation. The earlier pattern wins.
_ID = "(id|no|nr|num|number|nummer|code)"
_WHO = "(student|pupil|child|kid|person|participant|subject|user|learner|leerling|kind|deelnemer|tag)"
_HEADERS = {
    "student": f"(your|je|jouw)?{_WHO}{_ID} (stu|std){_ID} 学号 学生(编号|id|号) "
    "学工号 学籍号 stamnummer llnr [us]id "
    f"(?!tag|kind){_WHO} 学生 card{_ID}? (pas|kaart){_ID}? (校园|一卡通)?卡号 (client)?username login(name)? "
    f"gebruiker(snaam)? 用户(名|id|编号)? [账帐]号 (tag|badge|account){_ID}? accesscard{_ID} 门禁卡号 "
    f"(admission|adm|roll|enroll?ment|matric(ulation)?|cardholder|personnel){_ID} upn peono code id kind",
    "student_a": f"{_WHO}?{_ID}?[a1i] {_WHO}{_ID}?x source from ego respondent nominator van "
    f"(学生|学号)[a1甲]",
    "student_b": f"{_WHO}?{_ID}?[b2j] {_WHO}{_ID}?y target to alter nominee naar partner other{_WHO}? "
    rf"(学生|学号)[b2乙] (friend|vriend|朋友|好友)({_ID}|\d+|学号)",
    "time": "(sign|check|log|swipe|entry|transaction|event|visit|scan|access|record|local)"
    "(in)?(date)?time(stamp)? "
    "acctstarttime (association|connect|connection|session)(start)?time "
    "(session)?start(ed|s)?(at|date)?(time)? "
    "(date(and)?)?time(stamp)? begin(tijd|time)? (datum(en)?)?tijd(stip)? starttijd "
    "(交易|消费|刷卡|开始|上线|签到|打卡|通行|进出|记录|日期)?时间 时刻 when ts t frame unix(time)? "
    "epoch seconds",
    "date": "(signin|checkin|transaction|start|event|local)?date datum (交易|消费|刷卡)?日期 day dag",
    "end": "acctstoptime (session)?(end|stop|disconnect|disassociation|logout)(ed)?(at|date)?(time)? "
    "eind(e|tijd) (结束|下线)时间",
    "duration": "(session|contact)?(duration|length)(in)?(s|secs?|seconds|mins?|minutes|h|hours)? "
    "(acct)?sessiontime (sessie)?duur (在线|上网)?时长 minutes weight",
    "place": "(signin|checkin)?(location|place)(name|id)? (ap|accesspoint)(name|id)? calledstationid "
    "(交易|消费|刷卡|签到)?(地点|位置) 场所 商户(名称)? 接入点 ap名称 locatie plaats plek dept address 地址 "
    "(venue|site|room|door|gate|reader|merchant|outlet|terminal|loc|spot|area|zone)(name|id)? lokaal ruimte "
    "where bssid (ap|accesspoint)mac(address)? (till|kassa)(name)? "
    "(card|badge|door|pos|till|sales?)?(location|till|reader|terminal|door|gate|outlet|register|checkout|kiosk)"
    f"(name|description|{_ID})? pointofsale(name)? (pos|shop|store|vendor|canteen|entrance|turnstile)name "
    f"(kassa|(kaart|pas)?lezer|deur|automaat)(naam|{_ID})? verkooppunt (终端|设备|门禁|窗口)名称",
    "activity": "activity(type)? (transaction)?type (交易|消费|活动)?类型 活动 activiteit soort category "
    "meal event action",
    "amount": "(consumption|transaction)?amount money (交易|消费)?金额 bedrag price prijs cost spent "
    "(purchase|sales?|payment|total|net|gross|transaction)(amount|value|price|cost|total) "
    "(amount|total)(paid|spent|charged) (transactie|totaal|aankoop)bedrag",
    "term": "term semester 学期 trimester periode",
    "device": "callingstationid (client|device|station)?mac(addr|address|adres|地址)? device(id|address)? "
    "apparaat 设备(号|id)? 终端mac client",
    "recording": "recording break playgroup pauze",
    "x": "(pos|position)?x(m|pos|coord|coordinate)?",
    "y": "(pos|position)?y(m|pos|coord|coordinate)?",
    "latitude": "lat(itude)? breedte(graad)? 纬度",
    "longitude": "lo?ng? longitude lengte(graad)? 经度",
    "class": "(school)?class(name|id)? klas 班级? (stam)?groep form homeroom (play)?group "
    "(tutor|reg|registration|form)group major 专业(名称)?",
    "dormitory": "dorm(itory)? 宿舍号? 寝室号? residence",
    "gender": "gender sex geslacht 性别",
    "friend": "(is|are)?friends? friendship vriend(en|schap)? (是否)?(朋友|好友) label",
    "relationship": "relation(ship)?(type)? relatie 关系(类型)? type label",
    "building": "building(name)? gebouw 楼宇? 建筑物?",
    "type": "(place|location|building)?(type|category|kind) typeofplace soort (地点|场所)?类型 类别",
    # Recognised so that they are left out.
    "private": "(first|last|given|family|full|sur|nick|middle|student|pupil|parent|guardian)?names? "
    ".*naam tussenvoegsel .*姓名 .*(phone|mobile|telefoon|电话|手机).* (home|street)?(address|adres) .*住址 "
    "post(al)?code zip(code)? .*(birth|geboorte|出生).* dob bsn ssn 身份证.* notes? remarks? "
    "comments? opmerking(en)? 备注",
    "counter": r"index 序号 row(no|number)? unnamed\d* nr no",
}
# Headers that say too little alone: the column's values must fit the role too.
_VAGUE_HEADERS = {
    "amount": "value total sum paid charged? debit spend waarde totaal",
    "activity": "(transaction|purchase|transactie)(kind|category|soort|type)? (trans|txn|sale)type",
    "place": "pos shop store vendor canteen entrance turnstile",
}
# Ranks start here for a header that was understood from a part of it, and for a vague one.
_IN_PART, VAGUE = 100, 1000
_PATTERNS = [
    (role, first + rank, re.compile(word))
    for first, headers in ((0, _HEADERS), (VAGUE, _VAGUE_HEADERS))
    for role, words in headers.items()
    for rank, word in enumerate(words.split())
]
_UNIT = re.compile(r"[\W_]+(in[\W_]+)?(eur|euros?|gbp|pounds|usd|rmb|cny|元|utc|gmt|local|deg|degrees)\W*$")
# Between alternatives, and between a Chinese header and its translation.
_BETWEEN_PARTS = re.compile(
    r"[/|&]| (?:or|and|of|en|-|–) |(?<=[一-鿿])\s*(?=[a-z]{2})|(?<=[a-z])\s+(?=[一-鿿])"
)
TOTAL = re.compile(r"(?i)\s*((grand |sub)?(totals?|totaal)\b|[合总小]计|共计)[\s:：]*")


def _whole_roles(text: str) -> dict[str, int]:
    word = re.sub(r"[\W_]", "", text)
    return {role: rank for role, rank, pattern in reversed(_PATTERNS) if pattern.fullmatch(word)}


def _shared_roles(parts: list[str]) -> dict[str, int]:
    """The roles on which the known parts of a header like "Till / Reader" agree."""
    suggested = [_whole_roles(part) if len(part.strip()) > 1 else {} for part in parts]
    known = [roles for roles in suggested if roles]
    if any("private" in roles and "place" not in roles for roles in known):
        return {"private": 0}
    # In "Visits / day" the stroke means "per".
    return {
        role: _IN_PART + min(roles[role] for roles in known)
        for role in suggested[0] or ["place"]
        if known and all(role in roles for roles in known)
    }


@lru_cache(maxsize=4096)
def header_roles(header: str) -> dict[str, int]:
    """The roles that a header suggests, each with a rank; lower is surer."""
    plain = re.sub(r"\(.*\)|\[.*\]", "", unicodedata.normalize("NFKC", header[:80]).casefold())
    bare = _UNIT.sub("", plain)
    return _whole_roles(plain) or _whole_roles(bare) or _shared_roles(_BETWEEN_PARTS.split(bare))
