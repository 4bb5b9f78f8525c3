"""From ink to rows of digits: join what belongs together, cut what touches, drop what is stray.

Geometry proposes and the recogniser decides. It was taught that two digits together are not one.
"""

from itertools import combinations
from typing import Protocol

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Array
from ..errors import InputError
from .ink import stroke_width
from .marks import Mark, pieces

MOST_PIECES = 600
SPECK = 0.07  # Sizes here are shares of a digit's height.
FRAGMENT = 0.55
REACH = 0.4


class Judge(Protocol):
    def merits(self, marks: list[Mark]) -> Array:
        """How much each looks like one digit, from −1 to 1."""

    def digits(self, marks: list[Mark]) -> Array:
        """The digit that each looks most like."""


def _usual_height(marks: list[Mark], merits: Array | None = None) -> float:
    heights = np.array([mark.height for mark in marks])
    weights = np.array([mark.area for mark in marks]) * (
        1 if merits is None else np.where(merits > 0, 1, 0.02)
    )
    return float(np.quantile(heights, 0.5, weights=weights, method="inverted_cdf"))


def _groups(marks: list[Mark], links: list[tuple[int, int]]) -> list[list[Mark]]:
    """The marks that these links between their positions connect."""
    linked = np.zeros((len(marks), len(marks)), bool)
    for link in links:
        linked[link] = True
    count, group_of = connected_components(linked, directed=False)
    return [[marks[at] for at in np.flatnonzero(group_of == group)] for group in range(count)]


def _are_near(one: Mark, other: Mark) -> bool:
    return one.is_within(REACH * max(one.height, other.height, min(one.size, other.size)), other)


def _gain(parts: tuple[Mark, ...], whole: Mark, merit: dict[Mark, float]) -> float:
    """How much better these marks read as one digit than apart."""
    # Any short straight piece passes for a 1, so a fragment earns nothing by itself.
    tallest = max(part.height for part in parts)
    apart = [
        min(merit[part], -0.5) if part.height < FRAGMENT * tallest else merit[part]
        for part in parts
    ]
    stacked = sum(part.width for part in parts) > whole.width + 0.3 * min(
        part.width for part in parts
    )
    return (
        merit[whole]
        - float(np.average(apart, weights=[part.area for part in parts]))
        + (0.5 if stacked else 0.1)
    )


def _join(marks: list[Mark], judge: Judge) -> list[Mark]:
    merit: dict[Mark, float] = {}
    offers: dict[tuple[Mark, ...], Mark] = {}

    def offer(groups: list[tuple[Mark, ...]]) -> None:
        offers.update({group: Mark.joined(list(group)) for group in groups})
        unjudged = [mark for mark in (*marks, *offers.values()) if mark not in merit]
        merit.update(zip(unjudged, judge.merits(unjudged), strict=True))

    near = [(i, j) for i, j in combinations(range(len(marks)), 2) if _are_near(marks[i], marks[j])]
    # A digit in many pieces may look right only when all of them are together.
    clusters = [group for group in _groups(marks, near) if 2 < len(group) <= 12]
    offer([(marks[i], marks[j]) for i, j in near] + [tuple(group) for group in clusters])
    # Among several clear digits, nothing much taller than they are is one.
    least = FRAGMENT * _usual_height(marks)
    clear = [mark.height for mark in marks if merit[mark] > 0.5 and mark.height > least]
    tallest = 1.8 * np.median(clear) if len(clear) > 3 else np.inf
    while offers:
        gains = {parts: _gain(parts, whole, merit) for parts, whole in offers.items()}
        worthwhile = [
            parts
            for parts, gain in gains.items()
            if gain > 0
            and (offers[parts].height < tallest or (len(parts) > 3 and merit[offers[parts]] > 0.7))
        ]
        if not worthwhile:
            break
        best = max(worthwhile, key=lambda parts: gains[parts] + merit[offers[parts]])
        whole, others = offers[best], [mark for mark in marks if mark not in best]
        offers = {parts: mark for parts, mark in offers.items() if not set(parts) & set(best)}
        marks = [*others, whole]
        offer([(other, whole) for other in others if _are_near(other, whole)])
    return marks


def _cut(mark: Mark, merit: float, judge: Judge) -> list[Mark]:
    """Digits that touch, cut apart at thin places if every part then reads well."""
    if merit > 0 or not 0.65 < mark.width / mark.height < 12:
        return [mark]
    ink, stride = mark.mask.sum(axis=0), max(2, round(0.12 * mark.height))
    thin = max(3.2 * stroke_width(mark.mask), 0.4 * mark.height)
    thinnest = (
        start + int(ink[start : start + stride].argmin())
        for start in range(stride, mark.width - stride, stride)
    )
    cuts = [0, *(at for at in thinnest if ink[at] <= thin), mark.width]
    parts = {
        (start, stop): part
        for start, stop in combinations(cuts, 2)
        if 0.1 < (stop - start) / mark.height < 1.15 and mark.mask[:, start:stop].any()
        if (part := Mark.around(mark.mask[:, start:stop], mark.top, mark.left + start)).height
        > 0.62 * mark.height
    }
    # The best way to reach each cut: every part costs a little, and a doubtful part a lot.
    best: dict[int, tuple[float, list[Mark]]] = {0: (0, [])}
    for ((start, stop), part), worth in zip(
        parts.items(), judge.merits(list(parts.values())), strict=True
    ):
        if start in best and worth > 0.35:
            cost = best[start][0] + 1.3 - worth
            if stop not in best or cost < best[stop][0]:
                best[stop] = cost, [*best[start][1], part]
    if mark.width not in best:
        return [mark]
    # Any zigzag can be cut into ones and sevens.
    found = best[mark.width][1]
    return [mark] if np.isin(judge.digits(found), (1, 7)).mean() > 0.7 else found


def _rows(marks: list[Mark]) -> list[list[Mark]]:
    """Each mark links to the next on its right at its own level, so a row may slope."""
    marks = sorted(marks, key=lambda mark: mark.left + mark.right)

    def next_on_level(at: int) -> int:
        for after, other in enumerate(marks[at + 1 :], at + 1):
            if marks[at].shared_rows(other) > 0.35 * min(marks[at].height, other.height):
                return after
        return at

    rows = _groups(marks, [(at, next_on_level(at)) for at in range(len(marks))])
    return sorted(rows, key=lambda row: row[0].top + row[0].bottom)


def split(mask: Array, judge: Judge) -> list[list[Mark]]:
    """Rows from top to bottom, each from left to right."""
    marks = pieces(mask)
    if not marks:
        return []
    least = SPECK * _usual_height(marks)
    marks = [mark for mark in marks if mark.size >= least]
    if len(marks) > MOST_PIECES:
        raise InputError(
            f"The picture has {len(marks):,} separate marks, and the limit is {MOST_PIECES}. Crop"
            " it to the digits."
        )
    marks = _join(marks, judge)
    marks = [
        part
        for mark, merit in zip(marks, judge.merits(marks), strict=True)
        for part in _cut(mark, merit, judge)
    ]
    merits = judge.merits(marks)
    height = _usual_height(marks, merits)

    def is_stray(mark: Mark, merit: float) -> bool:
        at_rim = min(mark.top, mark.left, len(mask) - mark.bottom, mask.shape[1] - mark.right) <= 1
        inset = min(mark.bottom, mark.right, len(mask) - mark.top, mask.shape[1] - mark.left)
        if at_rim and inset < 0.035 * min(mask.shape) and len(marks) > 1:
            return True  # What is left of a border or a rule passes for a 1.
        if merit > 0:
            return mark.height < (0.6 if at_rim else 0.35) * height
        return bool((merits > 0).any()) and (at_rim or not 0.6 < mark.height / height < 2.5)

    return _rows(
        [mark for mark, merit in zip(marks, merits, strict=True) if not is_stray(mark, merit)]
    )
