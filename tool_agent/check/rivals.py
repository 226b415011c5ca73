"""The one rule for labels.

A figure is contradicted when another quantity of its kind matches every label that its own does, and more.
"""

from tool_agent.check.facts import Fact, Facts
from tool_agent.check.label_words import DAY, HOUR, NAME, PLACE, ROW, words_of
from tool_agent.prose.clauses import Label

MAX_COMPARED = 300
# An answer may leave these out of a name: "interest" still means `total_interest`.
_OPTIONAL = words_of("total amount cost value price sum count number") | words_of("num pct percent avg fy")


def matched(fact: Fact, labels: list[Label]) -> list[Label]:
    return [label for label in labels if not label.words.isdisjoint(fact.words.all)]


def rival_of(own: Fact, labels: list[Label], facts: Facts, is_plain: bool) -> Fact | None:
    """The quantity that the labels fit better than they fit the figure's own.

    `is_plain` says that the figure comes with its labels and nothing else, as in "The tip is $33".
    """
    shared = matched(own, labels)
    against = [
        x for x in labels if not (x in shared or x.is_weak) and (not x.is_vague or own.words.of(x.aspect))
    ]
    better = set[Fact]().union(*(facts.labelled(own.kind, label.words) for label in against))
    for label in shared if better else ():
        better &= facts.labelled(own.kind, label.words)

    def closeness(fact: Fact) -> tuple[int, ...]:
        alike = len(fact.words.all & own.words.all)
        return len(matched(fact, against)), fact.origin.turn, alike, -facts.order[fact]

    for rival in sorted(better, key=closeness, reverse=True)[:MAX_COMPARED]:
        extra = matched(rival, against)
        if _is_comparable(own, rival, extra) and _is_named(own, rival, labels, extra, is_plain):
            return rival
    return None


def _is_comparable(own: Fact, rival: Fact, extra: list[Label]) -> bool:
    """Whether the two can be mistaken for each other. `extra` has the labels that only the rival matches."""
    if rival.origin.is_user != own.origin.is_user or rival.size == own.size:
        return False
    # A line that is named `tuesday` is not of that day in the way that a forecast or a dated row is.
    if all(label.aspect == DAY for label in extra) and not (rival.words.of(DAY) or rival.words.of(ROW)):
        return False
    # A row with no key may be a total of the others, and an hour of a forecast is of no place or day itself.
    if all(label.aspect == ROW for label in extra) and own.words.of(NAME) and not own.words.of(ROW):
        return False
    if own.words.all == own.words.of(HOUR) and all(label.aspect != NAME for label in extra):
        return False
    if rival.origin.call != own.origin.call:
        # A result from before may be a first try or a look at the data. A place stays the same place.
        if rival.origin.round < own.origin.round and not rival.words.of(PLACE) and not own.rests_on(rival):
            return False
        # Results of different calls can only disagree in an aspect that both have.
        return any(own.words.of(label.aspect) for label in extra)
    return True


def _is_named(own: Fact, rival: Fact, labels: list[Label], extra: list[Label], is_plain: bool) -> bool:
    """Whether the answer names the rival, and does not merely share a word with it."""
    if any(label.aspect in (PLACE, DAY, HOUR) for label in extra):
        return True
    if not _says_most_of_a_name(own, rival, labels, extra):
        return False
    if any(label.aspect == ROW for label in extra):
        return True
    if own.record != rival.record:  # The keys of a tool's JSON are compared only within one object.
        return False
    # A result is often described by what went into it: "Fuel comes to $19 each", for `fuel / 3`.
    if own.rests_on(rival) or not own.words.of(NAME):
        names = [label for label in labels if label.aspect == NAME]
        return is_plain and bool(own.words) and not rival.is_input and matched(rival, names) == names
    return True


def _says_most_of_a_name(own: Fact, rival: Fact, labels: list[Label], extra: list[Label]) -> bool:
    """Whether the labels have over half of the words in which a name of the rival differs from `own`."""
    said = {word for label in labels for word in label.words}
    firm = {word for label in extra for word in label.words}
    distinct = (name - own.words.all for name in rival.words.names if name & firm)
    return any(2 * len(name & said) > len(name) for name in (name - _OPTIONAL or name for name in distinct))


def is_of_another_day(own: Fact, labels: list[Label], facts: Facts) -> bool:
    """Whether the labels name a day for which there is no such result at all."""
    days = [label for label in labels if label.aspect == DAY]
    if not (days and own.words.of(DAY) and all(label.words for label in days)) or matched(own, days):
        return False
    return not any(facts.labelled(own.kind, label.words) for label in days)


def best_matches(kind: object, labels: list[Label], facts: Facts) -> list[Fact]:
    """The results that the labels name, for a figure that has the value of none."""
    pool: set[Fact] | None = None
    for label in (
        label for label in labels if not (label.is_weak or (label.is_vague and label.aspect == HOUR))
    ):
        having = facts.labelled(kind, label.words)
        if narrowed := having if pool is None else pool & having:
            pool = narrowed
        elif label.aspect == DAY and label.words:
            return []
    results = [fact for fact in pool or () if not fact.origin.is_user]
    return results if len(results) < 20 else []
