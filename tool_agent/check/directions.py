"""Whether an answer has a difference the right way round: ahead or behind, more or less, ago or to come."""

import re
from datetime import timedelta
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from tool_agent.check.evidence import Evidence
from tool_agent.check.facts import Fact
from tool_agent.check.label_words import NAME, PLACE, SMALL_WORDS, TOKEN, place_word
from tool_agent.check.labels import Labels
from tool_agent.prose.cues import Cues
from tool_agent.prose.languages import words
from tool_agent.prose.measures import MONEY, TIME, measures_named, rough
from tool_agent.prose.mentions import Number, is_year
from tool_agent.quantities.printing import counted
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount

MAX_ASKED = 300  # characters. In a longer question, the words near a figure do not show which came first.
_THEN = re.compile(
    r"\b(?:from|was|were|last|previous\w*|old|ago|before|used to|originally|bought|yesterday)\b"
)
_NOW = re.compile(r"\b(?:now|this|new|today|currently|sold)\b")
_SAYS_NOTHING = SMALL_WORDS - {"this", "a"} | words("spent paid cost costs made got earned")
_SUBTRACTS = re.compile(r"[\w)%] ?- ?[\w(]|\bchange\(")
_PIVOT = re.compile(r"\b(?:than|compared|versus|vs|over|under|above|below)\b")


class Direction(NamedTuple):
    is_right: bool
    fact: Fact
    says: str


def between_places(cues: Cues, labels: Labels, evidence: Evidence) -> Direction | None:
    """For "Tokyo is 9 hours ahead of London" and "Kyoto is 14 °C warmer than Oslo"."""
    mention = cues.mention
    start = mention.start - min(len(cues.opening), len(cues.before))
    end = mention.end + len(re.split(r"[.!?,;] |\n| and ", cues.after)[0])
    before, after = (_places(labels, cues, span) for span in ((start, mention.start), (mention.end, end)))
    if mention.kind == TIME and (way := cues.ahead_or_behind) and not cues.is_supposed:
        subject, other = ([place for place in side if place in evidence.offsets] for side in (before, after))
        return _of_clocks(cues, subject[-1:], other[:1], bool(way["up"]), evidence)
    if not (before and after and (way := cues.more_or_less)):
        return None
    named = {word for label in labels.of(mention) if label.aspect == NAME for word in label.words} or {"now"}
    ours, theirs = (evidence.facts.labelled(mention.kind, [place]) for place in (before[-1], after[0]))
    return _of_readings(mention.numbers[0], [a for a in ours if a.words.all & named], theirs, bool(way["up"]))


def _of_readings(number: Number, ours: list[Fact], theirs: set[Fact], is_more: bool) -> Direction | None:
    for a, b in product(ours, theirs):
        gap = (a.number or Fraction()) - (b.number or Fraction())
        is_like = a.words.of(NAME) == b.words.of(NAME) and a.fits(b.measures) and a.fits(number.measures)
        if is_like and abs(abs(gap) - number.value) <= number.step / 2:
            return Direction((gap > 0) == is_more, a, f"{a.says}, and {b.says}")
    return None


def _places(labels: Labels, cues: Cues, span: tuple[int, int]) -> list[str]:
    """A place after "than" has no label words, so it is read from the text."""
    found = (label for label in labels.between(*span) if label.aspect == PLACE)
    return [word for x in found for word in x.words or [place_word(cues.prose.spelling(x))]]


def _of_clocks(
    cues: Cues, subject: list[str], other: list[str], is_ahead: bool, evidence: Evidence
) -> Direction | None:
    """Holds the figure against two places' offsets."""
    clocks = [fact for fact in evidence.results if fact.clock is not None and fact.words.of(PLACE)][:50]
    if (subject and subject == other) or (not subject and "you" in cues.before[-16:]):
        return None
    subject, other = _with_unnamed(cues, subject, other, clocks)
    if not (len(subject) == len(other) == 1 and clocks and {*subject, *other} <= evidence.offsets.keys()):
        return None
    minutes, number = evidence.offsets[subject[0]] - evidence.offsets[other[0]], cues.mention.numbers[0]
    stated = rough(number.value) * number.measures[0].size / 60 * (1 if is_ahead else -1)
    size = counted(hour=abs(minutes) // 60, minute=abs(minutes) % 60) or "no time"
    says = f"{subject[0].title()} is {size} {'ahead of' if minutes > 0 else 'behind'} {other[0].title()}"
    return Direction(abs(stated - minutes) < 1, clocks[0], says)


def _with_unnamed(
    cues: Cues, subject: list[str], other: list[str], clocks: list[Fact]
) -> tuple[list[str], list[str]]:
    """If the turn has the clocks of just two places, either may go unnamed."""
    places = list(dict.fromkeys(word for fact in clocks for word in fact.words.of(PLACE)))
    if len(places) != 2 or re.match(r" \w+ (?:of |than )?(?:you|utc|gmt|here|us)\b", cues.after):
        return subject, other
    if not (subject or other):  # It is said of the place earlier in the sentence, or of the one asked about.
        subject = [place for place in places if place in cues.opening]
        subject = subject or [word for fact in clocks if fact.is_outcome for word in fact.words.of(PLACE)]
    subject = subject or [place for place in places if place not in other]
    return subject, other or [place for place in places if place not in subject]


def of_difference(cues: Cues, fact: Fact, evidence: Evidence) -> Direction | None:
    """For a figure that gives the size of this result, with words for its sign."""
    value = fact.said.value if isinstance(fact.said, Quantity) else None
    if isinstance(value, Amount) and value.start:
        return _of_days(cues, fact, value, evidence)
    if is_change(fact):
        return _of_change(cues, fact, evidence)
    if not (pair := _compared(fact)) or not (way := (change := cues.rise_or_fall) or cues.more_or_less):
        return None
    if any(each.origin.is_data for each in pair):
        subject = _of_later_year(*pair) if change else None
    else:
        is_short = len(evidence.question.prose.text) <= MAX_ASKED
        subject = _spoken_of(cues, pair, is_over_time=bool(change)) if is_short else None
    if subject is None:
        return None
    other = pair[pair[0] is subject]
    is_more = (subject.number or 0) > (other.number or 0)
    says = f"{subject.says} is {'more' if is_more else 'less'} than {other.says}"
    return Direction(is_more == bool(way["up"]), fact, says)


def is_change(fact: Fact) -> bool:
    """Whether its tool gives it as a change over time, so that its sign says which way that went."""
    return isinstance(fact.said, Quantity) and fact.said.of.get("measure") == "change"


def is_difference(fact: Fact) -> bool:
    """Whether it comes of a subtraction, so that an answer may give its sign in words."""
    lines = [each for each in (fact, *fact.inputs) if each.is_outcome]
    return is_change(fact) or fact.is_step or any(_SUBTRACTS.search(each.working) for each in lines)


def _of_change(cues: Cues, change: Fact, evidence: Evidence) -> Direction | None:
    """When the price of pounds in euros rises, the pound goes up and the euro goes down."""
    if not (way := cues.rise_or_fall or cues.more_or_less) or not change.number:
        return None
    beside = (f for f in evidence.facts.labelled(MONEY, change.words.all) if f.origin == change.origin)
    price = next((fact.measures[0] for fact in beside if fact.measures[0].per), None)
    subject = TOKEN.findall(re.sub(r"(?:against|versus|vs) (?:the )?(?:u\.?s\.? )?\w+", "", cues.opening))
    named = {measure.unit for word in subject for measure in measures_named(word)}
    is_inverse = price is not None and price.unit in named
    if price and is_inverse and price.per in named:  # Either currency may be the subject.
        return Direction(True, change, "")
    return Direction(((change.number > 0) != is_inverse) == bool(way["up"]), change, change.says)


def _of_later_year(a: Fact, b: Fact) -> Fact | None:
    """The later of two cells that differ only in their year. A loss that grows falls, so both are above 0."""
    own = a.words.all - b.words.all, b.words.all - a.words.all
    years = [word for words in own for word in words if len(words) == 1 and is_year(word)]
    if len(years) < 2 or min(a.number or 0, b.number or 0) <= 0:
        return None
    return a if years[0] > years[1] else b


def _spoken_of(cues: Cues, pair: tuple[Fact, Fact], *, is_over_time: bool) -> Fact | None:
    """The input that is said to be more or less. In a change over time it is the later one."""
    if is_over_time or (any("from" in _said_near(each) for each in pair) and not _THEN.search(cues.nearby)):
        return _later(*pair)
    return _subject(cues, *pair) or (None if _PIVOT.search(cues.nearby) else _later(*pair))


def _of_days(cues: Cues, fact: Fact, span: Amount, evidence: Evidence) -> Direction | None:
    assert span.start
    ends = {span.start, span.start + timedelta(int(span.figure))} if span.unit.name() == "days" else set()
    is_past = cues.after.startswith(" ago")
    is_to_come = cues.previous_word == "in" or re.match(
        r" (?:away|to go|left|from (?:now|today)|until)", cues.after
    )
    if evidence.today not in ends or len(ends) < 2 or not (is_past or is_to_come):
        return None
    (day,) = ends - {evidence.today}
    has_passed = day < evidence.today
    return Direction(is_past == has_passed, fact, f"{day} is in the {'past' if has_passed else 'future'}")


@lru_cache(4096)
def _compared(fact: Fact) -> tuple[Fact, Fact] | None:
    """The two inputs that this result is the difference of, outright or as a percentage of one."""
    inputs = [each for each in dict.fromkeys(fact.inputs) if each.number and each.number != 100]
    if len(inputs) == 2 and inputs[0].inputs:  # The difference was worked out first.
        return _compared(inputs[0])
    if len(inputs) != 2 or fact.number is None:
        return None
    a, b = (rough(each.number or fact.number) for each in inputs)
    sizes = [abs(a - b) * factor for factor in (1, 1 / a, 1 / b, 100 / a, 100 / b)] if a and b else []
    is_gap = any(abs(abs(size) - abs(rough(fact.number))) <= abs(size) * 1e-6 for size in sizes)
    return (inputs[0], inputs[1]) if is_gap else None


def _subject(cues: Cues, a: Fact, b: Fact) -> Fact | None:
    """Which of two inputs the sentence is about, going by the words that only one of them was given with."""
    own = [set(TOKEN.findall(" ".join([_said_near(fact), *fact.words.of(PLACE)]))) for fact in (a, b)]
    marks = [ours - theirs - _SAYS_NOTHING for ours, theirs in (own, own[::-1])]
    before, *after = (set(TOKEN.findall(side)) for side in _PIVOT.split(cues.nearby, 1))
    later = after[0] if after else set()
    votes = [bool(marks[0] & before or marks[1] & later), bool(marks[1] & before or marks[0] & later)]
    return None if votes[0] == votes[1] else a if votes[0] else b


def _said_near(fact: Fact) -> str:
    return "" if fact.is_outcome else fact.context


def _later(a: Fact, b: Fact) -> Fact | None:
    """Which of two inputs came second in time: "from 120 to 150", or "was 80, now 60"."""
    ages = [bool(_THEN.search(text)) - bool(_NOW.search(text)) for text in map(_said_near, (a, b))]
    return None if ages[0] == ages[1] else a if ages[0] < ages[1] else b
