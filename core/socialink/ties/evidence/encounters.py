"""Each student's likeliest companions, and every time that they turned up within the wide window."""

from typing import NamedTuple

import numpy as np
from numba import njit

from socialink.ties.prefetch import prefetch

# Ranks in a first, rough score. Up to INNER they may be friends. Those from there to REGULARS are too many
# to be, and stand in for what a shared timetable does.
INNER, REGULARS = 8, 24
# Someone who sees fewer visits than this has every neighbour scored, however far apart the two arrived.
_FEW_SEEN = 2000
_CLASSMATE_START = 1.0
_LEAST_GAIN = np.float32(1e-3)
_COST_PER_VISIT = 0.01
_AHEAD, _CACHE_LINE = 3, 16


class Encounters(NamedTuple):
    """Pairs seen from `a`'s side, and their encounters `start[k]:start[k + 1]`, in the order of a's visits.

    `rough` is b's rough score with a, and `bars` are a's scores at the ranks INNER, REGULARS and last
    candidate. An encounter is a's visit number `turn`, counted through the batch, and b's visit `theirs`,
    `lag` ticks apart. `without` is the rough score less this encounter, so that it cannot vouch for itself.
    """

    a: np.ndarray
    b: np.ndarray
    start: np.ndarray
    rough: np.ndarray
    bars: np.ndarray
    turn: np.ndarray
    theirs: np.ndarray
    lag: np.ndarray
    without: np.ndarray


@njit(nogil=True, cache=True)
def gather(
    students: np.ndarray,
    seen: np.ndarray,
    candidates: int,
    also: np.ndarray,
    class_order: np.ndarray,
    class_span: np.ndarray,
    student: np.ndarray,
    tick: np.ndarray,
    by_student: np.ndarray,
    student_start: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    near_low: np.ndarray,
    near_high: np.ndarray,
    surprise: np.ndarray,
    log_tight: np.ndarray,
) -> tuple:
    """The `Encounters` of `students` with their best `candidates`, their classmates, and those in `also`."""
    room = seen.sum()
    a, b, start = np.empty(room, np.int32), np.empty(room + 1, np.int32), np.empty(room + 1, np.int64)
    rough, bars = np.empty(room, np.float32), np.empty((room, 3), np.float32)
    turn, theirs, lag = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    without = np.empty(room, np.float32)
    found_turn, found = np.empty(room, np.uint32), np.empty(room, np.uint32)
    met, cursor = np.empty(len(also) + 1, np.uint32), np.zeros(len(also), np.int32)
    score, best = np.zeros(len(also), np.float32), np.empty(candidates + 1, np.float32)
    wanted = also.copy()
    pairs = encounters = turns = start[0] = 0
    for me, crowd in zip(students, seen):  # noqa: B905
        first, last = (low, high) if crowd < _FEW_SEEN else (near_low, near_high)
        own = by_student[student_start[me] : student_start[me + 1]]
        spans = np.empty((4, len(own)), np.int32)
        ticks, odds = np.empty(len(own), np.int32), np.empty(len(own), np.float32)
        # Unsigned positions spare numba its check for negative ones, which doubles the speed of these loops.
        others = np.uint64(0)
        for each, visit in enumerate(own):
            spans[0, each], spans[1, each] = first[visit], last[visit]
            spans[2, each], spans[3, each] = low[visit], high[visit]
            ticks[each], odds[each] = tick[visit], surprise[visit]
        for each in range(len(own)):
            ahead = min(each + _AHEAD, len(own) - 1)
            for other in range(spans[2, ahead], spans[3, ahead] + _CACHE_LINE - 1, _CACHE_LINE):
                prefetch(student, other)
                prefetch(tick, other)
                prefetch(surprise, other)
            now, odd = ticks[each], odds[each]
            for other in range(np.uint64(spans[0, each]), np.uint64(spans[1, each])):
                who = met[others] = np.uint32(student[other])
                others += np.uint64(score[who] == 0)
                gain = odd + surprise[other] + log_tight[np.uint64(abs(np.int32(tick[other] - now)))]
                score[who] += max(gain, _LEAST_GAIN)
        mates = class_order[class_span[me, 0] : class_span[me, 1]]
        for mate in mates:
            score[mate] += _CLASSMATE_START * (score[mate] > 0)
            wanted[mate] = True
        for rank in range(len(best)):
            best[rank] = -np.inf
        for who in met[:others]:
            score[who] -= _COST_PER_VISIT * np.sqrt(len(own) * (student_start[who + 1] - student_start[who]))
            rank = candidates
            while who != me and rank > 0 and best[rank - 1] < score[who]:
                best[rank] = best[rank - 1]
                rank -= 1
            best[rank] = score[who]
        # Of those level with the last candidate, who may be a whole crowd, only the first fill the list.
        level = np.count_nonzero(best[:candidates] == best[candidates - 1])
        for who in met[:others]:
            fills = (score[who] == best[candidates - 1]) & (level > 0) & (who != me)
            wanted[who] |= fills | (score[who] > best[candidates - 1])
            level -= fills
        wanted[me] = False

        count = np.uint64(0)
        for each in range(len(own)):
            before = count
            for other in range(np.uint64(spans[2, each]), np.uint64(spans[3, each])):
                found[count] = other
                count += np.uint64(wanted[np.uint32(student[other])])
            for at in range(before, count):
                found_turn[at] = each
        first_pair = pairs
        for each in range(count):
            partner = b[pairs] = student[found[each]]
            pairs += cursor[partner] == 0
            cursor[partner] += 1
        for pair in range(first_pair, pairs):
            a[pair], start[pair] = me, encounters
            rough[pair] = score[b[pair]] if score[b[pair]] else -np.inf
            bars[pair, 0], bars[pair, 1], bars[pair, 2] = best[INNER], best[REGULARS], best[candidates - 1]
            encounters += cursor[b[pair]]
            cursor[b[pair]] = start[pair]
        start[pairs] = encounters
        for each in range(count):
            mine, neighbour = found_turn[each], found[each]
            partner, apart = student[neighbour], abs(np.int32(tick[neighbour] - ticks[mine]))
            slot = cursor[partner]
            cursor[partner] += 1
            turn[slot], theirs[slot], lag[slot] = turns + mine, neighbour, apart
            scored = (spans[0, mine] <= neighbour) & (neighbour < spans[1, mine])
            gain = max(odds[mine] + surprise[neighbour] + log_tight[apart], _LEAST_GAIN)
            without[slot] = score[partner] - gain * scored if score[partner] else -np.inf
        turns += len(own)
        for partner in b[first_pair:pairs]:
            cursor[partner] = 0
        for who in met[:others]:
            score[who], wanted[who] = 0, also[who]
        for mate in mates:
            wanted[mate] = also[mate]
    by_pair = a[:pairs], b[:pairs], start[: pairs + 1], rough[:pairs], bars[:pairs]
    return (*by_pair, turn[:encounters], theirs[:encounters], lag[:encounters], without[:encounters])
