"""What the name of a place or a column says about it, in English, Chinese and Dutch."""

import re
from collections.abc import Iterable


def _plain(name: object) -> str:
    """`previousGPA_2` becomes `previous gpa 2`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


class Words:
    """Finds whole Latin words, or Chinese ones anywhere. `*` stands for any letters, `_` for a space."""

    def __init__(self, words: str) -> None:
        choices = [word.replace("*", "[a-zé]*").replace("_", " ") for word in words.split()]
        latin = "|".join(word for word in choices if word.isascii() or "é" in word)
        others = [word for word in choices if not (word.isascii() or "é" in word)]
        self._pattern = re.compile("|".join([f"(?<![a-zé])(?:{latin})(?![a-zé])", *others]))

    def __call__(self, name: object) -> bool:
        return self._pattern.search(_plain(name)) is not None


# The first match wins: a library's café is a canteen.
KINDS = {
    "canteen": Words(
        "canteen* cafe* café* dining refectory restaurant* mensa food meal* breakfast lunch* dinner supper "
        "*kantine* ontbijt 食堂 餐 饭堂"
    ),
    "loans": Words("loan* borrow* lending uitlen* uitleen 借书 借阅"),
    "library": Words("librar* reading_room study_room self_study *bibliothe* mediathe* 图书馆 自习 阅览"),
    "laboratory": Words("lab labs laborator* research 实验 科研"),
    "classroom": Words("class classroom* lesson* lecture* teaching *lokaal les 教室 教学楼 上课"),
    "sport": Words("sport* gym* pool stadium fitness exercise 体育 运动 健身 游泳 操场"),
    "online": Words("internet gateway online 上网 网关"),
}
TOP_UP = Words("top_up* topup* deposit* recharge* refund* opwaarder* 充值 存款 圈存 退款")

GRADE = Words(
    "grade* gpa cgpa score* mark marks rank* exam exams result* g_[0-9] *cijfer* "
    "成绩 排名 名次 绩点 分数 总分 均分"
)
RANK = Words("rank* 排名 名次")
# Known only once the grades are, so they would give a grade away.
OUTCOME = Words("pass* fail* credits total average mean final percentile gemiddeld* 及格 挂科 学分 奖学金")
EARLIER = Words(
    "earlier previous prev prior past entry entrance admission baseline last_term last_year last_semester "
    "midterm* mock vorig* eerder* 期中 上学期 上学年 上次 入学 高考 中考"
)
FAMILIES = {
    "research": Words(
        "research* paper* publication* patent* forum* project* onderzoek* 论文 科研 课题 专利 论坛"
    ),
    "spending": Words("spend* spent consum* amount* purchase* uitgave* 消费 金额"),
    "learning": Words(
        "attend* absen* stud*time study* librar* book* loan* homework course* credits pass* fail* "
        "aanwezig* verzuim huiswerk 出勤 考勤 缺勤 借 自习 学习 作业 学分 及格"
    ),
    "habits": Words(
        "sleep* rising wake* online internet exercise sport* meal* slaap* 作息 上网 锻炼 运动 起床"
    ),
}
PERSONAL = Words(
    "gender sex male female ethnic* race religio* nationality citizenship immigra* migra* disab* sen iep "
    "special_needs health medical pregnan* orientation romantic caste language_at_home home_language "
    "first_language native_language mother_tongue birth* dob income poverty fsm free_school_meal* free_lunch "
    "postcode zip zipcode geslacht etni* afkomst nationaliteit geloof geboorte* inkomen "
    "性别 民族 宗教 国籍 籍贯 户籍 户口 生源 政治面貌 残疾 贫困 家庭收入 出生"
)
SEXES = ({"m", "f"}, {"male", "female"}, {"boy", "girl"}, {"man", "woman"}, {"m", "v"}, {"男", "女"})
IDENTIFIER = Words(
    "id ids uid *userid studentid pupilid student pupil no nr number code index row card* name phone email "
    "*nummer naam 学号 卡号 编号 序号 姓名 证号"
)


def is_id_name(name: str) -> bool:
    pattern = r"u?id|(student|pupil|user|leerling) ?(id|no|nr|number|nummer)?|学号"
    return re.fullmatch(pattern, _plain(name)) is not None


def kind_of(name: object) -> str:
    """The kind of place or activity that `name` means; empty if it is none of `KINDS`."""
    return next((kind for kind, words in KINDS.items() if words(name)), "")


def family_of(column: str) -> str:
    if GRADE(column):
        return "learning"
    return next((family for family, words in FAMILIES.items() if words(column)), "other")


def moment(name: object) -> tuple[int, ...]:
    """The numbers in a name, years first, so that `term 2 2024` comes before `term 1 2025`."""
    return tuple(sorted(map(int, re.findall(r"\d+", str(name))), key=lambda number: number < 1900))


def _same_series(first: str, second: str) -> bool:
    return re.sub(r"\d+", "0", _plain(first)) == re.sub(r"\d+", "0", _plain(second))


def _same_clock(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """A year cannot be compared with the number of a term."""
    return [number < 1900 for number in first] == [number < 1900 for number in second]


def earlier_grades(target: str, columns: Iterable[str]) -> list[str]:
    """The grade columns whose names show that they came before `target`, the most recent last."""
    earlier = [
        column
        for column in columns
        if (
            moment(column) < moment(target)
            if _same_series(column, target)
            else GRADE(column) and EARLIER(column) and not EARLIER(target)
        )
    ]
    return sorted(earlier, key=lambda column: (_same_series(column, target), moment(column)))


def is_later(column: str, target: str) -> bool:
    """Whether the names show that `column` was measured after the grade `target`."""
    if not GRADE(target):
        return False
    if EARLIER(target) and GRADE(column) and not EARLIER(column):
        return True
    mine, its = moment(target), moment(column)
    dated = _same_series(column, target) or (family_of(column) != "other" and column[-1].isdigit())
    return dated and _same_clock(its, mine) and its > mine
