"""The indicators that can be derived from logs and ties, each explained in a line."""

from typing import NamedTuple

FAMILY_TITLES = {
    "spending": "Spending",
    "learning": "Learning",
    "habits": "Habits",
    "research": "Research",
    "ties": "Ties",
    "other": "Other",
}


class Indicator(NamedTuple):
    family: str
    label: str
    explanation: str
    # How an effort group low or high on it is described. Only indicators with these words shape the groups.
    low: str = ""
    high: str = ""


CATALOGUE = {
    "spending_per_week": Indicator("spending", "Spending a week", "Money spent a week, without top-ups."),
    "purchases_per_week": Indicator("spending", "Purchases a week", "Payments made a week."),
    "mean_purchase": Indicator("spending", "Mean purchase", "The mean amount of a payment."),
    "canteen_share": Indicator("spending", "Canteen share", "The share of the money that went to canteens."),
    "spending_variation": Indicator(
        "spending",
        "Uneven spending",
        "Standard deviation ÷ mean of the amount spent, over days with a payment.",
    ),
    "library_visits": Indicator(
        "learning", "Library visits", "Visits a week; records within half an hour of the last are one visit."
    ),
    "library_days": Indicator(
        "learning",
        "Library days",
        "Days a week with a library visit.",
        "seldom in the library",
        "often in the library",
    ),
    "library_hours": Indicator(
        "learning", "Library hours", "Hours a week between each day's first and last library record."
    ),
    "library_weekends": Indicator(
        "learning", "Library at weekends", "Saturdays and Sundays a week with a library visit."
    ),
    "library_evenings": Indicator(
        "learning", "Library in the evening", "Days a week with a library record after 18:00."
    ),
    "library_mornings": Indicator(
        "learning", "Library in the morning", "Days a week with a library record before 10:00."
    ),
    "library_days_recent": Indicator(
        "learning", "Recent library days", "Days a week with a library visit, in the last third of the log."
    ),
    "loans": Indicator("learning", "Loans", "Books borrowed a week.", "few loans", "many loans"),
    "classroom_days": Indicator(
        "learning",
        "Classroom days",
        "Days a week with a record in a classroom or teaching building.",
        "few classroom records",
        "many classroom records",
    ),
    "active_days": Indicator("habits", "Days seen", "Days a week with any record."),
    "meals": Indicator("habits", "Meals a week", "Canteen breakfasts, lunches and dinners a week."),
    "breakfasts": Indicator(
        "habits",
        "Breakfasts a week",
        "Days a week with a canteen record before 10:00.",
        "few breakfasts",
        "many breakfasts",
    ),
    "meal_irregularity": Indicator(
        "habits",
        "Irregular meal times",
        "Standard deviation in minutes of a meal's time around the student's usual time for that meal.",
        "regular meal times",
        "irregular meal times",
    ),
    "first_record": Indicator(
        "habits",
        "Start of the day",
        "Mean hour of a weekday's first record after 4:00; it stands in for rising time.",
        "early starts",
        "late starts",
    ),
    "last_record": Indicator(
        "habits", "End of the day", "Mean hour of a day's last record; 25 is 1:00 at night."
    ),
    "late_nights": Indicator("habits", "Late nights", "Nights a week with a record between 23:00 and 4:00."),
    "routine_entropy": Indicator(
        "habits",
        "Varied routine",
        "Entropy rate in bits of the half-hours in which the student is seen; low is orderly.",
    ),
    "sport_days": Indicator("habits", "Sport days", "Days a week with a record at a sports place."),
    "online_days": Indicator("habits", "Days online", "Days a week with an internet gateway login."),
    "online_hours": Indicator(
        "habits",
        "Hours online",
        "Hours a day connected to the Wi-Fi.",
        "little time online",
        "much time online",
    ),
    "laboratory_days": Indicator(
        "research",
        "Laboratory days",
        "Days a week with a record in a laboratory.",
        "seldom in a laboratory",
        "often in a laboratory",
    ),
    "clear_ties": Indicator("ties", "Clear ties", "How many others the student is clearly seen with."),
    "ties_earlier_grade": Indicator(
        "ties", "Ties' earlier grade", "The mean earlier grade of the student's clear ties."
    ),
}
