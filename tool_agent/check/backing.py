"""The facts that have a figure's value, at the precision that its digits and the words around it claim."""

import re
from fractions import Fraction

from tool_agent.check.facts import Fact, Facts
from tool_agent.check.inputs import as_percentage
from tool_agent.check.label_words import SMALL_WORDS, TOKEN, stem
from tool_agent.prose.cues import Cues, is_about_totals
from tool_agent.prose.measures import PERCENT, TEMPERATURE, TIME, measures_named, rough
from tool_agent.prose.mentions import Number
from tool_agent.reading.prose_times import Date

_FINE = Fraction(1, 100)
_ALMOST = 0.999


def backing(facts: Facts, cues: Cues) -> list[Fact]:
    mention = cues.mention
    found = _of_times(facts, cues)
    if not mention.numbers:
        return found
    for number in mention.numbers:
        found += [fact for fact in _near(facts, number, cues) if _may_back(fact, number, cues)]
    units = mention.numbers[0].measures
    if found[1:] and not mention.parts and any(fact.origin.is_user and fact.fits(units) for fact in found):
        # Repeating the user's 12 km does not state the 7.46 miles that it was converted to.
        return [fact for fact in found if fact.fits(units)]
    return found if found or mention.clocks else _restated(facts, mention.numbers[0], cues)


def opposites(facts: Facts, cues: Cues) -> list[Fact]:
    """Facts that have its size and the other sign."""
    numbers = (n for n in cues.mention.numbers if n.value and (facts.has_negatives or n.value.numerator < 0))
    negated = (number._replace(value=-number.value) for number in numbers)
    return [fact for number in negated for fact in _near(facts, number, cues) if not fact.is_aside]


def _of_times(facts: Facts, cues: Cues) -> list[Fact]:
    """Facts that back it as a date, an offset from UTC or a time of day."""
    mention = cues.mention
    found = [fact for day in mention.dates for fact in facts.on(day)]
    if not found and mention.dates and not mention.dates[0].month:  # "The 3rd" may be a term or a prize.
        ordinal = Number(Fraction(mention.dates[0].day))
        found = [fact for fact in facts.with_digits(ordinal) if fact.origin.is_user]
    if mention.offset in facts.offsets:
        found.append(facts.offsets[mention.offset])
    for clock in mention.clocks:
        found += _at(facts, clock, cues)
    return found


def _at(facts: Facts, clock: int, cues: Cues) -> list[Fact]:
    """Facts at this time. "About 8 PM" allows half an hour either way, and "about 7:55" five minutes."""
    found = facts.minutes.get(clock // 60, [])
    if cues.spelling.count(":") > 1:
        return [fact for fact in found if fact.clock == clock]
    if clock % 300 or not cues.hedge:
        return found
    reach = 5 if ":" in cues.spelling else 30
    return [
        f for shift in range(-reach, reach + 1) for f in facts.minutes.get((clock // 60 + shift) % 1440, ())
    ]


def _near(facts: Facts, number: Number, cues: Cues) -> list[Fact]:
    """Facts that round to this number, in the way that the words around it allow."""
    found = facts.matching(number)
    if len(found) == 1 and found[0].number == number.value and (found[0].is_outcome or not found[0].words):
        return found
    is_whole = number.step == 1
    if is_whole and (worded := _as_worded(facts, number, cues, found)) is not None:
        return worded
    if any(fact.is_outcome for fact in found) or (found and not (is_whole or any(f.words for f in found))):
        return found
    return list(dict.fromkeys([*found, *_loosely(facts, number, cues, len(found))]))


def _as_worded(facts: Facts, number: Number, cues: Cues, found: list[Fact]) -> list[Fact] | None:
    """For a whole number that is not the nearest: how many are needed, an age, or "the low 20s"."""
    if found and not number.measures and _must_be_enough(cues):
        enough = [f for f in found if not (f.is_outcome and f.number and f.number > number.value)]
        return enough + [fact for fact in facts.matching(number, _ALMOST, 0) if fact.is_outcome]
    if cues.after.startswith(" old"):
        return facts.matching(number, 0, _ALMOST)
    if (cues.spelling + cues.after[:1]).endswith("0s") or cues.spelling.endswith("0s"):
        return found + facts.matching(Number(number.value), 0, 10 * _ALMOST)
    return None


def _loosely(facts: Facts, number: Number, cues: Cues, exact: int) -> list[Fact]:
    """Facts that match if the number is hedged, is plainly round, or was rounded up or down on purpose."""
    is_whole = number.step == 1
    is_share = number.step < _FINE and not re.search(r"[.,]\d|e-|\^|⁻", cues.spelling)  # about 2/3
    place = 0.04 / rough(number.step) if is_share else number.roundness
    if len(facts.matching(number, place, place)) == exact:
        return []
    hedge, size, found = cues.hedge, abs(rough(number.value / number.step)), []
    # 2,470,000 is plainly rounded, and so is 220 for 218.33, but 1,230 for 1234 is a slip.
    if not hedge and not 1000 <= place <= size / 10:
        if is_whole and place >= 10 and size > 100:
            found += [f for f in facts.matching(number, 5, 5) if f.number and f.number.denominator > 1]
        place = 1
    return found + _rounded(facts, number, cues, place)


def _rounded(facts: Facts, number: Number, cues: Cues, place: float) -> list[Fact]:
    is_whole, hedge = number.step == 1, cues.hedge
    up = hedge == "below" or (is_whole and cues.may_be_rounded_up)
    down = hedge == "above" or (is_whole and cues.may_be_rounded_down)
    found = facts.matching(number, place * (_ALMOST if up else 0.5), place * (_ALMOST if down else 0.5))
    if is_whole and cues.mention.kind == TIME:  # What takes 13.2 months is done in the 14th.
        found += [
            f for f in facts.with_digits(number, _ALMOST, 0) if f.is_outcome and f.fits(number.measures)
        ]
    return found


def _must_be_enough(cues: Cues) -> bool:
    """Whether it says how many are needed, so that a result of 10.2 backs 11 and not 10."""
    is_needed = cues.previous_word in ("need", "needs", "require", "requires")
    return bool(is_needed and cues.next_word and not cues.may_be_rounded_down)


def _may_back(fact: Fact, number: Number, cues: Cues) -> bool:
    if fact.is_aside:
        return _is_quoted(fact, number, cues)
    if fact.origin.is_data and not fact.words and cues.is_aggregate:
        return is_about_totals(fact.context)  # A line of a file is no total unless it says so.
    is_bare_whole = not number.measures and number.value.denominator == 1
    if is_bare_whole and fact.measures and fact.number != number.value:
        # A small bare number is more likely a count than a rounded measurement.
        return fact.is_outcome or bool(fact.words) or fact.kind == TEMPERATURE or number.value > 12
    if number.measures and number.measures[0].kind == PERCENT and not fact.measures:
        return not (_is_ratio(fact) and abs((fact.number or 0) - number.value) <= number.step)
    return not (fact.origin.is_data and cues.is_aggregate) or _is_own_total(fact, cues)


def _is_own_total(cell: Fact, cues: Cues) -> bool:
    """A cell backs a total only if its row or column is called one, or if the sentence names the cell."""
    said = {stem(word) for word in TOKEN.findall(cues.nearby)}
    return is_about_totals(f"{cell.label.lower()} {cell.context}") or not said.isdisjoint(cell.words.all)


def _is_quoted(aside: Fact, number: Number, cues: Cues) -> bool:
    """A figure in a title or a note backs one with the same unit, a word in common, or many digits."""
    if number.measures and not aside.measures:
        return False
    if number.measures and number.measures[0].size:
        return True
    is_long = not number.measures and aside.context.strip() != "" and number.value > 9999
    return is_long or bool(_words(aside.context) & _words(f"{cues.nearby} {cues.spelling}"))


def _is_ratio(fact: Fact) -> bool:
    """Whether it is a plain quotient such as 45/60, which is 75% and not 0.75%."""
    sum_ = fact.label
    has_percentage = any(each.kind == PERCENT for each in fact.inputs)
    return fact.is_outcome and "/" in sum_ and not has_percentage and not re.search("100|%", sum_)


def _restated(facts: Facts, number: Number, cues: Cues) -> list[Fact]:
    """Facts that give it in another form, such as a percentage, odds, or a part of a date."""
    if number.measures:
        return _as_basis_points(facts, number) or _as_offset(facts, number, cues)
    if found := as_percentage(facts, number.value, as_factor=cues.is_working):
        return found
    if number.value > 1 and cues.before.endswith((" 1 in ", "one in ")):
        share = Number(100 / number.value, 100 * number.step / number.value**2, measures_named("%"))
        return [fact for fact in facts.matching(share) if fact.is_outcome]
    if cues.spelling.isdecimal() and number.value < 3000:
        return _in_dates(facts, int(number.value), cues)
    return []


def _as_basis_points(facts: Facts, number: Number) -> list[Fact]:
    """A change of 0.2%, up or down, backs 20 basis points."""
    unit = number.measures[0].unit.lone
    if not (unit and unit.kind == "proportion") or (percent := unit.size.factor * 100) >= 1:
        return []
    points = (Number(sign * number.value * percent, number.step * percent) for sign in (1, -1))
    return [fact for each in points for fact in facts.with_digits(each) if fact.kind in ("", PERCENT)]


def _as_offset(facts: Facts, number: Number, cues: Cues) -> list[Fact]:
    """UTC-5 backs "5 hours behind UTC"."""
    if not (way := re.match(r" (ahead of|behind) (?:utc|gmt)", cues.after)):
        return []
    minutes = rough(number.value) * number.measures[0].size / 60 * (-1 if way[1] == "behind" else 1)
    return [fact for offset, fact in facts.offsets.items() if offset == minutes]


def _in_dates(facts: Facts, whole: int, cues: Cues) -> list[Fact]:
    """Facts that have this bare number as their year, their hour or their day of the month."""
    if whole > 1000 and whole in facts.years:
        return [facts.years[whole]]
    if whole <= 12 and cues.previous_word in ("at", "until", "by", "till", "from", "to", "um"):
        return [fact for hour in (whole, whole + 12) for fact in facts.minutes.get(hour % 24 * 60, ())]
    if whole <= 31 and (
        re.match(r"st|nd|rd|th", cues.after) or cues.previous_word.rstrip(",").endswith("day")
    ):
        return facts.on(Date(0, 0, whole))
    return []


def _words(text: str) -> set[str]:
    return {word for word in TOKEN.findall(text) if len(word) > 2 and word.isalpha()} - SMALL_WORDS
