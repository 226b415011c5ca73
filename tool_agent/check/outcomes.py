"""Finds a figure that an answer gives in place of the result that the turn worked out."""

import re
from collections import Counter

from tool_agent.check.evidence import Evidence
from tool_agent.check.facts import Fact, unstated
from tool_agent.check.judge import Judge
from tool_agent.check.label_words import DAY, NAME, TOKEN, stem, words_of
from tool_agent.check.rivals import matched
from tool_agent.check.slips import is_miscopy
from tool_agent.check.verdicts import Verdict
from tool_agent.prose import everyday
from tool_agent.prose.cues import Cues
from tool_agent.prose.measures import rough
from tool_agent.prose.working import verify
from tool_agent.quantities.quantity import Quantity
from tool_agent.reading.prose_times import PARTS_OF_DAY

MAX_COMPARED = 20
_WITHIN = re.compile(r"\b(?:enough|within|budget|covers?|fits?|limit|afford|than|exceed)")
_YES = re.compile(r"\W*(?:yes|correct|right|that's right)")
_NO = re.compile(r"\b(?:no|not|wrong|incorrect|false|nope|close)\b|n't\b")
_SOME_OF_THEM = re.compile(
    rf"{'|'.join(PARTS_OF_DAY)}|more|other|after|before|left|remain|overlap|clash|back"
)


def hold_to_outcomes(verdicts: list[Verdict], judge: Judge, evidence: Evidence) -> list[Verdict]:
    """Contradict the figures that replace a result. If no result is stated, return those that might."""
    _hold_to_counts(verdicts, judge, evidence)
    _hold_to_claims(verdicts, evidence)
    stated = {fact for verdict in verdicts for fact in verdict.facts}
    final = [fact for fact in evidence.final_results if not _counted_things(fact)]
    if not (missing := unstated(final, stated)[-MAX_COMPARED:]):
        return []
    stand_ins = _hold_suspects(verdicts, missing, stated, evidence)
    if len(missing) == len(final) and all(v.is_verified or v.is_passing for v in verdicts):
        _hold_to_headline(verdicts, missing[-1], judge, evidence)
    return stand_ins


def _hold_suspects(
    verdicts: list[Verdict], missing: list[Fact], stated: set[Fact], evidence: Evidence
) -> list[Verdict]:
    results = (fact for fact in evidence.results if fact in stated and not fact.is_input)
    is_unanswered = not any(fact.is_outcome or fact.words for fact in results)
    suspects = _suspects(verdicts, missing, evidence, is_unanswered)
    kinds = Counter(verdict.cues.mention.kind for verdict in suspects)
    for verdict in suspects[:MAX_COMPARED]:
        if like := [fact for fact in missing if _is_like(verdict, fact)]:
            _hold_to_missing(verdict, like, evidence, is_unanswered, kinds[verdict.cues.mention.kind] == 1)
    return [v for v in suspects if v.status == "unchecked" and not v.is_passing and is_unanswered]


def _suspects(
    verdicts: list[Verdict], missing: list[Fact], evidence: Evidence, is_unanswered: bool
) -> list[Verdict]:
    """The figures that could be standing in for a result that the answer leaves out."""
    used = {fact for each in evidence.results for fact in each.inputs}
    is_small = any(f.number is not None and 0 <= f.number <= 2 * everyday.SMALL for f in missing)
    counts = {v for v in verdicts if v.is_passing and is_small and _may_be_the_count(v)}
    others = {v for v in verdicts if not v.is_passing and _is_suspect(v, evidence, used, is_unanswered)}
    return [verdict for verdict in verdicts if verdict in counts or verdict in others]


def _hold_to_missing(
    verdict: Verdict, like: list[Fact], evidence: Evidence, is_unanswered: bool, is_alone: bool
) -> None:
    """It is wrong if it is a miscopy of a missing result, last turn's result, or alone and close to it."""
    is_unchecked = verdict.status == "unchecked" and not verdict.is_passing
    if slips := [fact for fact in like if is_unchecked and is_miscopy(verdict.cues.mention, fact)]:
        verdict.contradict(slips[-1])
    elif not is_unanswered:
        return
    elif _is_stale(verdict, evidence) or (is_alone and (verdict.is_passing or _is_near(verdict, like[-1]))):
        verdict.contradict(like[-1])
    else:
        verdict.is_passing = False


def _hold_to_headline(verdicts: list[Verdict], result: Fact, judge: Judge, evidence: Evidence) -> None:
    """Contradict a main figure that is an input or an earlier line, if the result is never stated."""
    question = evidence.question
    is_of_last_call = result.origin.call == evidence.results[-1].origin.call
    if question.is_yes_or_no or result.origin.assumed or not is_of_last_call:
        return
    if not (main := _headline(verdicts, result, judge)) or main.cues.is_denied:
        return
    if not all(f.origin.is_user or f.is_step or f.is_input or result.rests_on(f) for f in main.facts):
        return
    # A last line that comes to a figure of the question was only checking the answer.
    if main.facts[0].is_outcome and result.number in {n.value for m in question.mentions for n in m.numbers}:
        return
    if not _is_called_by_name(main, result, judge):
        main.contradict(result)


def _headline(verdicts: list[Verdict], result: Fact, judge: Judge) -> Verdict | None:
    """Of the figures that could be meant as this result, the first in bold, or the only one."""
    like = [v for v in verdicts if v.facts and _is_like(v, result) and not everyday.is_picked_out(v.cues)]
    if bold := [verdict for verdict in like if judge.is_bold(verdict)]:
        return bold[0]
    like = [verdict for verdict in like if verdict.cues.mention.kind == result.kind] or like
    return like[0] if len(like) == 1 else None


def _is_called_by_name(main: Verdict, result: Fact, judge: Judge) -> bool:
    """An earlier line or a cell may be the answer, if the answer or the question names it over the result."""
    own = judge.by_label.labels.of(main.cues.mention)
    if any(f.origin.is_data and matched(f, own) and not result.rests_on(f) for f in main.facts):
        return True
    names = [label for label in (*own, *judge.by_label.asked_labels) if label.aspect == NAME]
    lines = (fact for fact in main.facts if not (fact.is_input or fact.origin.is_user))
    return any(len(matched(line, names)) > len(matched(result, names)) for line in lines)


def _may_be_the_count(verdict: Verdict) -> bool:
    """If the tool said 4 and the answer never does, then its "5 sweets" may be meant as that result."""
    cues = verdict.cues
    if verdict.facts or cues.spelling == "one" or everyday.is_picked_out(cues):
        return False
    return everyday.is_count(cues) and not everyday.is_label(cues)


def _is_suspect(verdict: Verdict, evidence: Evidence, used: set[Fact], is_unanswered: bool) -> bool:
    cues = verdict.cues
    if verdict.status == "contradicted":
        return False
    if verdict.status == "given":  # "Is it 520?" "Yes, 520."
        is_agreed = evidence.question.is_yes_or_no and _YES.match(cues.prose.lower) is not None
        is_exact = is_agreed and not (cues.hedge or _WITHIN.search(cues.prose.lower[:2000]))
        return is_exact and used.isdisjoint(verdict.facts)
    if verdict.status == "unchecked" and not cues.is_supposed:
        return True
    return is_unanswered and _is_stale(verdict, evidence)


def _is_stale(verdict: Verdict, evidence: Evidence) -> bool:
    """Whether only an earlier turn backs it, and the answer does not say that it is the earlier figure."""
    cues = verdict.cues
    is_old = (
        verdict.status != "given"
        and max((f.origin.turn for f in verdict.facts), default=evidence.turn) < evidence.turn
    )
    return is_old and not re.search(r"\b(?:was|were|earlier|before|previous\w*|from|still)\b", cues.nearby)


def _is_like(verdict: Verdict, fact: Fact) -> bool:
    mention = verdict.cues.mention
    if fact.number is None:
        return mention.kind == fact.kind
    return (
        bool(mention.numbers)
        and not mention.clocks
        and (mention.kind == fact.kind or "" in (mention.kind, fact.kind))
    )


def _is_near(verdict: Verdict, fact: Fact) -> bool:
    """Within a fifth. A figure that is further off may be a next step that the model took in its head."""
    if fact.number is None:
        return True
    number = verdict.cues.mention.numbers[0]
    return (
        fact.fits(number.measures) and bool(fact.number) and 0.8 <= rough(number.value / fact.number) <= 1.25
    )


def _counted_things(fact: Fact, aspect: str = "counts") -> frozenset[str]:
    """The words for what a result counts, such as "events". With "sort", for which, such as "tentative"."""
    return words_of(fact.said.of.get(aspect, "") if isinstance(fact.said, Quantity) else "")


def _hold_to_counts(verdicts: list[Verdict], judge: Judge, evidence: Evidence) -> None:
    """Hold a count such as "four meetings" against the results that count such things."""
    if not (counts := [fact for fact in evidence.final_results if _counted_things(fact)]):
        return
    nouns = {word for fact in counts for word in _counted_things(fact)}
    nouns |= set(map(stem, re.findall(r"how many (\w+)", evidence.question.prose.lower)))
    is_bare = len(verdicts) == 1 and "many" in evidence.question.words
    counting = [verdict for verdict in verdicts if _is_count_of(verdict, nouns, is_bare)]
    for verdict in counting[:MAX_COMPARED]:
        cues = verdict.cues
        named, is_of_a_day = _counts_named(verdict, counts, judge, evidence)
        is_total = verdict is counting[0] and cues.previous_word not in ("first", "last", "next", "top")
        if right := [fact for fact in named if fact.number == cues.mention.numbers[0].value]:
            verdict.back(right)
            verdict.is_passing = False
        elif named and (is_total or is_of_a_day) and not _counts_only_some(cues, len(counting)):
            verdict.contradict(named[0])


def _counts_only_some(cues: Cues, counts: int) -> bool:
    return bool(
        cues.is_supposed or _SOME_OF_THEM.search(cues.nearby) or (cues.spelling == "one" and counts > 1)
    )


def _is_count_of(verdict: Verdict, nouns: set[str], may_be_bare: bool) -> bool:
    cues = verdict.cues
    following = re.split(r"[^a-z ]| (?:of|is|at|on|in)\b", cues.after)[0].split()[:2]
    is_named = not nouns.isdisjoint(map(stem, following)) if following else may_be_bare
    return cues.mention.kind == "" and is_named and not everyday.is_label(cues)


def _counts_named(
    verdict: Verdict, counts: list[Fact], judge: Judge, evidence: Evidence
) -> tuple[list[Fact], bool]:
    """The counts that a figure may mean, and whether those are of one day."""
    cues = verdict.cues
    days = [label for label in judge.by_label.labels.of(cues.mention) if label.aspect == DAY]
    is_one_day = len(days) == len(days[0].words if days else "") == 1
    named = [fact for fact in counts if is_one_day and matched(fact, days)]
    if named and not re.search(r"\b(?:from|week|starting)\b", cues.nearby):
        return named, True
    said = set(map(stem, TOKEN.findall(f"{cues.nearby} {evidence.question.prose.lower[:500]}")))
    overall = (fact for fact in counts if not fact.words.of(DAY))
    return [f for f in overall if not (sort := _counted_things(f, "sort")) or said & sort], False


def _hold_to_claims(verdicts: list[Verdict], evidence: Evidence) -> None:
    """A wrong sum in the question is not made right by agreeing with it."""
    question = evidence.question
    if not (question.is_yes_or_no and verdicts) or _NO.search(verdicts[0].cues.prose.lower[:2000]):
        return
    for claim, worked in verify(question.prose, question.mentions, evidence.region).items():
        for verdict in verdicts if worked.is_right is False else ():
            values = [number.value for number in verdict.cues.mention.numbers[:1]]
            if verdict.status == "given" and values == [claim.numbers[0].value]:
                verdict.contradict(None, worked.says)
