"""What can be varied in a simulated campus, and the occasions that make up its day."""

from dataclasses import dataclass
from datetime import date
from math import inf

from socialink.errors import InputError

# The lowest and highest value of each kind of knob.
_LIMITS = {
    (1, inf): "students days sites class_size resolution",
    (0, inf): "friend_lag timetable_spread habit_spread falling_out_students",
    (0, 1): "together outside_class loners timetable lesson_swipes electives habits dormitory_swipes "
    "roommates interests rare_users",
    (0, 0.6): "repeats",
}


@dataclass(frozen=True)
class Design:
    """The knobs of `simulate_campus`. Shares run from 0 to 1 and spans are in seconds."""

    # Students and places are per site. Sites share nothing but the calendar.
    students: int = 300
    days: int = 60
    places: int | None = None
    sites: int = 1
    class_size: int = 30
    first_day: date = date(2025, 2, 17)
    resolution: int = 1

    friendships: bool = True
    # The share of occasions on which a typical circle of friends sets out together.
    together: float = 0.15
    # The typical time between two friends' swipes.
    friend_lag: float = 25.0
    outside_class: float = 0.3
    loners: float = 0.05
    # From this day on, counted from 0, `falling_out_students` of each site no longer join their friends.
    falling_out_day: int | None = None
    falling_out_students: int = 3

    # The share of weekday meals that follow the class's timetable, and how far a class spreads out.
    timetable: float = 0.6
    timetable_spread: float = 240.0
    # The share of lessons swiped into, and the share that are electives, which no list gives.
    lesson_swipes: float = 0.12
    electives: float = 0.0

    # The share of visits at a student's own usual time and place, and how exactly they keep that time.
    habits: float = 0.4
    habit_spread: float = 420.0
    # The share of evenings with a swipe at the dormitory, and of mornings that follow the room's alarm clock.
    dormitory_swipes: float = 0.35
    roommates: float = 0.2

    # The share of students with an interest: three or four places that they often go to, alone.
    interests: float = 0.0

    rare_users: float = 0.06
    repeats: float = 0.12

    def __post_init__(self) -> None:
        for (low, high), names in _LIMITS.items():
            for name in names.split():
                if not low <= getattr(self, name) <= high:
                    limits = f"at least {low}" if high == inf else f"from {low} to {high}"
                    raise InputError(f"A simulated campus needs {name} to be {limits}.")


@dataclass(frozen=True)
class Occasion:
    """Something that a student does at most once a day."""

    activity: str
    place_type: str
    hour: float
    spread_minutes: float
    weekday_share: float
    weekend_share: float
    price: float = 0.0
    # How it is timed besides habit: by "class", "lesson", "room" or nothing.
    timed_by: str = ""
    # How likely friends are to do it together, next to `Design.together`.
    sociable: float = 1.0
    # How diligence moves the log-odds of going, and the time in minutes.
    diligent_odds: float = 0.0
    diligent_minutes: float = 0.0


def occasions(design: Design) -> list[Occasion]:
    lessons, nights = design.lesson_swipes, design.dormitory_swipes
    return [
        Occasion("Breakfast", "canteen", 7.4, 20, 0.5, 0.22, 3.5, "room", 0.5, 0.6, -11),
        Occasion("Lesson", "classroom", 8.4, 4, lessons, 0, 0, "lesson", 0.5),
        Occasion("Lunch", "canteen", 12.1, 19, 0.8, 0.45, 9.0, "class", 1.3),
        Occasion("Lesson", "classroom", 14.0, 4, lessons, 0, 0, "lesson", 0.5),
        Occasion("Shopping", "shop", 15.8, 130, 0.24, 0.25, 6.0),
        Occasion("Sport", "sport", 16.6, 55, 0.1, 0.16, sociable=1.5),
        Occasion("Dinner", "canteen", 18.0, 23, 0.62, 0.42, 8.0, "class", 1.2),
        Occasion("Library", "library", 19.3, 50, 0.2, 0.2, 0, "", 0.8, 1.1, -8),
        Occasion("Dormitory", "dormitory", 21.9, 25, nights, 0.8 * nights, 0, "room", 0.4),
    ]
