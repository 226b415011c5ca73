"""Gives a status to each figure that an answer works out from its other figures."""

from contextlib import suppress
from datetime import timedelta
from fractions import Fraction
from itertools import product

from tool_agent.check.evidence import Evidence
from tool_agent.check.facts import Fact
from tool_agent.check.label_check import LabelCheck
from tool_agent.check.label_words import ROW
from tool_agent.check.slips import is_miscopy
from tool_agent.check.verdicts import WORKING, Verdict
from tool_agent.prose.clauses import Label
from tool_agent.prose.cues import Cues
from tool_agent.prose.mentions import Mention
from tool_agent.prose.unstated_sums import StatedAmount, one_step, worded_sum
from tool_agent.prose.working import Worked
from tool_agent.reading.prose_times import Date

MAX_UNSTATED_SUMS = 40
MAX_DATES = 3
MAX_RESULTS = 200  # the latest, that a figure may be a miscopy of


def follow_sums(sums: dict[Mention, Worked], found: dict[Mention, Verdict]) -> None:
    """Apply the sums that the answer writes out. A figure that they verify backs its other mentions."""
    for mention, worked in sums.items():
        _apply(worked, found[mention], [found[term] for term in worked.terms])
    amounts = {mention: verdict for mention, verdict in found.items() if mention.numbers}
    derived = {m.numbers[0].value: v for m, v in amounts.items() if v.source == WORKING and v.is_verified}
    for mention, verdict in amounts.items() if derived else ():
        if verdict.status == "unchecked":
            same = derived.get(mention.numbers[0].value)
            if same and _is_same_unit(mention, same.cues.mention):
                verdict.follow_from(same.label)


def follow_unstated_sums(
    amounts: list[Verdict], asides: set[Verdict], evidence: Evidence, by_label: LabelCheck
) -> None:
    """Try the sums that are not written out. `asides` are the figures that stand beside a verified result."""
    stated = {fact for verdict in amounts for fact in verdict.facts}
    unchecked = (v for v in amounts if v.status == "unchecked" and not v.is_passing)
    for verdict in [v for v in unchecked if not v.replaces_a_result(stated)][:MAX_UNSTATED_SUMS]:
        cues, verified = verdict.cues, [each.cues for each in amounts if each.is_verified]
        working = worded_sum(cues, verified, is_aside=verdict in asides)
        if not working and verdict in asides and not cues.is_in_a_sum:
            given = _given(cues, by_label.labels.of(cues.mention), evidence)
            unsaid = {*given, *evidence.results[-MAX_RESULTS:]} - stated
            if not any(is_miscopy(cues.mention, fact) for fact in unsaid):
                working = one_step(cues, verified, [_term(fact, cues.mention.scale) for fact in given])
        if working:
            verdict.follow_from(working)


def follow_dates(dated: list[Verdict], asides: set[Verdict], evidence: Evidence) -> None:
    """A date on the way to a verified one may be one of the question's lengths of time from another."""
    facts = [*evidence.asked, *(v.facts[0] for v in dated if v.facts and v.is_verified)]
    known = {day for fact in facts if fact.date and (day := fact.date.whole)}
    lengths = evidence.question.lengths_in_days
    for verdict in (v for v in dated if v in asides and v.status == "unchecked"):
        said = verdict.cues.mention.dates[0]
        for start, days, sign in product(sorted(known)[:MAX_DATES], lengths, (1, -1)):
            with suppress(OverflowError):
                reached = Date.of(start + timedelta(sign * days))
                if said.month and all(part in (0, own) for part, own in zip(said, reached, strict=True)):
                    verdict.follow_from(f"{start} {'+' if sign > 0 else '-'} {days} days")


def _given(cues: Cues, labels: list[Label], evidence: Evidence) -> list[Fact]:
    """The cells of the rows that a figure's labels name, or else the figures of the question."""
    facts, rows = evidence.facts, [word for label in labels if label.aspect == ROW for word in label.words]
    cells = facts.labelled("", rows) | facts.labelled(cues.mention.kind, rows)
    found = sorted(cells, key=facts.order.__getitem__) or evidence.asked
    return [fact for fact in found if fact.number and not (fact.origin.assumed or fact.is_aside)]


def _term(fact: Fact, scale: Fraction) -> StatedAmount:
    """A cell of a table in millions is multiplied out if the figure is in millions too."""
    value = (fact.number or Fraction()) * (scale if scale in fact.scale.factors else 1)
    return StatedAmount(value, fact.measures[0] if fact.measures else None, fact.label, fact.origin.is_data)


def _is_same_unit(one: Mention, other: Mention) -> bool:
    ours, theirs = one.numbers[0].measures, other.numbers[0].measures
    return not (ours and theirs) or ours[0].is_same(theirs[0])


def _apply(worked: Worked, verdict: Verdict, terms: list[Verdict]) -> None:
    """Right working makes a figure as sound as its terms. Wrong working contradicts it, whatever backs it."""
    is_conversion = len(terms) == 1
    if verdict.status == "contradicted":
        return
    if worked.is_right is False:
        if not (verdict.cues.is_denied or (is_conversion and verdict.is_verified)):
            verdict.contradict(None, worked.says)
    elif worked.is_right and _has_scale(worked, terms):
        unsound = [term for term in terms if not (term.is_verified or term.is_passing)]
        _follow(worked, verdict, unsound, is_conversion)


def _has_scale(worked: Worked, terms: list[Verdict]) -> bool:
    """The sum "5.2 - 3.1 = $2.1 million" is right only if its terms are in millions."""
    return worked.scale == 1 or any(worked.scale in f.scale.factors for term in terms for f in term.facts)


def _follow(worked: Worked, verdict: Verdict, unsound: list[Verdict], is_conversion: bool) -> None:
    if verdict.is_verified:
        # A right sum with a verified result leaves one value for a term that nothing else backs.
        has_one_gap = [term.status for term in unsound] == ["unchecked"]
        if has_one_gap and not is_conversion and verdict.source != WORKING:
            unsound[0].follow_from(f"a term of {worked.written}")
    elif not unsound:
        verdict.follow_from(worked.written)
    elif verdict.status == "unchecked" and (not is_conversion or unsound[0].status == "assumed"):
        assumed = (term.says if term.status == "assumed" else term.cues.spelling for term in unsound)
        verdict.follow_from(worked.written, "; ".join(assumed))
