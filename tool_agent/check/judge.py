"""Gives each figure of one answer its status."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from tool_agent.check import directions, implied
from tool_agent.check.backing import backing, opposites
from tool_agent.check.derived import follow_dates, follow_sums, follow_unstated_sums
from tool_agent.check.evidence import Evidence
from tool_agent.check.facts import Fact, unstated
from tool_agent.check.label_check import LabelCheck
from tool_agent.check.label_words import NAME, PLACE, ROW
from tool_agent.check.verdicts import Verdict
from tool_agent.prose import everyday
from tool_agent.prose.cells import scale_in
from tool_agent.prose.cues import Cues, is_about_spending
from tool_agent.prose.measures import MONEY, TIME
from tool_agent.prose.mentions import MAX_FIGURES, Mention, Number, scan
from tool_agent.prose.text import Prose
from tool_agent.prose.working import verify
from tool_agent.quantities.printing import WEEKDAYS, show_date
from tool_agent.reading.prose_times import time_words

MAX_DERIVED = 250  # With more figures, sums that are not written out are not tried.
_BOLD = re.compile(
    r"\*\*(?=\S)[^*\n]{1,200}\*\*|\\(?:boxed|mathbf|textbf)\{(?:[^{}]|\{[^{}]{0,40}\}){1,80}\}"
)


class Judge:
    def __init__(self, evidence: Evidence, answer: str) -> None:
        self._evidence, self._facts, self._answer = evidence, evidence.facts, answer
        self.prose = Prose(answer, is_markdown=True, is_foreign=evidence.question.prose.is_foreign)
        found = scan(self.prose, evidence.region)
        self._mentions = [mention for mention in found[:MAX_FIGURES] if not mention.is_in_name]
        if len(found) >= MAX_FIGURES:  # The rest stands as one figure that is not checked.
            self._mentions.append(Mention(found[MAX_FIGURES - 1].end, len(self.prose.text)))
        self.by_label = LabelCheck(evidence, self.prose, self._mentions)
        self._in_algebra: set[Mention] = set()
        evidence.look_for(self._mentions)

    def verdicts(self) -> list[Verdict]:
        verdicts = list(map(self._by_value, self._mentions))
        self._pass_over_algebra(verdicts)
        self.by_label.apply(verdicts)
        self._hold_to_implied(verdicts)
        self._follow_working(verdicts)
        self._pass_over_small(verdicts)
        stated = {fact for verdict in verdicts if not verdict.is_passing for fact in verdict.facts}
        for verdict in verdicts:
            if verdict.status == "unchecked" and verdict.replaces_a_result(stated):
                verdict.contradict(self._facts.latest(verdict.expected))
        if "many" in self._evidence.question.words and not self._evidence.final_results:
            self._hold_main_count(verdicts, stated)
        return [*verdicts, *self._lone_weekday()]

    def is_bold(self, verdict: Verdict) -> bool:
        if not self._bold:
            return False
        _, end = self.prose.span(verdict.cues.mention.start, verdict.cues.mention.start + 1)
        index = bisect_right(self._bold, (end, 0))
        return bool(index) and end <= self._bold[index - 1][1]

    def main_figure(self, verdicts: list[Verdict]) -> Verdict | None:
        """The figure that answers the question: a final result in bold, or the nearest to that."""
        final = set(self._evidence.final_results)

        def rank(verdict: Verdict) -> tuple[bool, ...]:
            is_new = verdict.status != "given" and not verdict.is_passing
            is_final, is_bold = not final.isdisjoint(verdict.facts), self.is_bold(verdict)
            return (
                is_bold and is_final,
                is_bold and is_new,
                is_final and not is_bold,
                is_bold,
                is_new,
                not verdict.is_passing,
                not verdict.cues.after.startswith((" =", " ≈")),  # Of "147/2 = 73.5", the last is the answer.
            )

        return max(verdicts[:200], key=rank, default=None)

    @cached_property
    def _bold(self) -> list[tuple[int, int]]:
        return [match.span() for match in _BOLD.finditer(self._answer)]

    def _by_value(self, mention: Mention) -> Verdict:
        verdict = Verdict(cues := Cues(self.prose, mention))
        is_amount = bool(mention.numbers and not mention.clocks)
        is_small = is_amount and mention.size <= everyday.SMALL
        if is_small and cues.spelling.isalnum() and everyday.is_picked_out(cues):
            return Verdict(cues, is_passing=True)
        found = self._backing(cues)
        if (is_small and everyday.is_count(cues)) or (is_amount and self._is_passing(cues, bool(found))):
            verdict.is_passing = True
            found = list(filter(_may_back_a_count, found))
        elif is_amount and self._has_direction(verdict, found):
            return verdict
        if found:
            verdict.back(found)
        elif not verdict.is_passing:
            self._without_backing(verdict)
        return verdict

    def _backing(self, cues: Cues) -> list[Fact]:
        """A fall that was worked out comes before a file's cell that happens to have the same size."""
        found = backing(self._facts, cues)
        if found and found[0].origin.is_data and cues.says_less:
            return [fact for fact in opposites(self._facts, cues) if fact.is_outcome] or found
        return found

    def _is_passing(self, cues: Cues, is_backed: bool) -> bool:
        """Whether it is a label, a constant or a part of a name, and so claims nothing."""
        if cues.mention.size > 1000 and is_backed:
            return False
        if everyday.is_label(cues):
            is_numbered = cues.previous_word in self._evidence.passages.numbered
            return is_backed or not is_numbered or everyday.is_everyday(cues.mention.numbers[0].value)
        if not is_backed and everyday.is_constant(cues):
            return True
        if is_backed or self._evidence.results or self._evidence.question.has_terms:
            return False
        return everyday.may_be_name(cues) or (cues.spelling.isdigit() and len(cues.spelling) == 1)

    def _has_direction(self, verdict: Verdict, found: list[Fact]) -> bool:
        """Judge a figure that is said to be more or less, ahead or behind. False if it is no such figure."""
        cues, evidence = verdict.cues, self._evidence
        is_comparison = cues.is_comparison
        way = directions.between_places(cues, self.by_label.labels, evidence) if is_comparison else None
        sizes = [f for f in found or opposites(self._facts, cues) if f.is_outcome or directions.is_change(f)]
        if sizes and not way:
            way = directions.of_difference(cues, sizes[-1], evidence)
        if way and way.is_right:
            verdict.back([way.fact, *sizes])
        elif way:
            verdict.contradict(way.fact, way.says)
        elif is_comparison and (found := found or sizes):
            verdict.back(found)
        return bool(way) or (is_comparison and bool(found))

    def _pass_over_algebra(self, verdicts: list[Verdict]) -> None:
        """The 2 and 3 of "2n - 3" are no figures. Nor is the 32 of "4x = 32", once the result is stated."""
        is_answered = any(fact.is_outcome for verdict in verdicts for fact in verdict.facts)
        starts = [verdict.cues.mention.start for verdict in verdicts]
        for start, equals, end in everyday.algebra_in(self.prose.lower):
            for verdict in verdicts[bisect_left(starts, start) : bisect_left(starts, end)]:
                self._in_algebra.add(verdict.cues.mention)
                is_a_step = is_answered and not verdict.facts and not self.is_bold(verdict)
                if verdict.cues.mention.start < equals or is_a_step:
                    verdict.pass_over()

    def _pass_over_small(self, verdicts: list[Verdict]) -> None:
        """Once the result is stated, a small whole number or a constant beside it raises no alarm."""
        question = self._evidence.question
        unchecked = [verdict for verdict in verdicts if verdict.status == "unchecked"]
        for verdict in unchecked if unchecked and self._is_answered(verdicts) else ():
            cues, numbers = verdict.cues, verdict.cues.mention.numbers
            if numbers and not (verdict.expected or self.is_bold(verdict)):
                is_counted = cues.mention.size <= everyday.SMALL and implied.is_in_asked_unit(cues, question)
                is_bare = cues.mention.kind == "" or cues.spelling[:1].isalpha() or is_counted
                if is_bare and numbers[0].value >= 0 and everyday.is_everyday(numbers[0].value):
                    verdict.is_passing = True

    def _is_answered(self, verdicts: list[Verdict]) -> bool:
        """Whether the answer states every final result, or some figure of the turn's queries."""
        stated = {fact for v in verdicts if not v.is_passing or self.is_bold(v) for fact in v.facts}
        if final := self._evidence.final_results:
            return not unstated(final, stated)
        return any(
            fact.words.of(NAME) and not (fact.words.of(PLACE) or fact.record)
            for fact in stated & set(self._evidence.results)
        )

    def _hold_main_count(self, verdicts: list[Verdict], stated: set[Fact]) -> None:
        """A small count in bold that answers "how many" is not said in passing, so a result must give it."""
        main = self.main_figure(verdicts)
        if not (main and main.is_passing and self.is_bold(main) and everyday.is_count(main.cues)):
            return
        self.by_label.hold_count(main, stated)
        is_of_a_table = any(fact.words.of(ROW) for fact in self._evidence.results)
        if is_of_a_table and main.cues.mention.size > 1 and not backing(self._facts, main.cues):
            main.is_passing = False

    def _hold_to_implied(self, verdicts: list[Verdict]) -> None:
        """A figure with the right digits may still have the wrong scale, period, unit or currency."""
        for verdict in verdicts:
            cues, fact = verdict.cues, verdict.facts[0] if verdict.facts else None
            if not fact or verdict.is_passing or fact.number is None or not cues.mention.numbers:
                continue
            if fact.scale.is_sure and not self._names_a_scale:
                is_main = self.is_bold(verdict) or len(verdicts) < 4
                if all(
                    implied.lacks_scale(cues, each, is_main) for each in verdict.facts if not each.is_step
                ):
                    verdict.contradict(fact, implied.with_scale(fact))
            if verdict.status == "checked" and fact.is_outcome:
                self._hold_to_units(verdict, fact)

    def _hold_to_units(self, verdict: Verdict, fact: Fact) -> None:
        if period := implied.other_period(verdict.cues, fact):
            verdict.contradict(fact, f"{fact.says} for each {period}")
        elif not verdict.cues.mention.kind or any(each.measures for each in verdict.facts):
            return
        elif units := implied.other_units(verdict.cues, fact, self._evidence.question):
            verdict.contradict(fact, f"{fact.says}, from figures in {units}")
        elif all(implied.lacks_exchange_rate(verdict.cues, each) for each in verdict.facts):
            verdict.status, verdict.says = "assumed", "an exchange rate"

    @cached_property
    def _names_a_scale(self) -> bool:
        is_stated = scale_in(self.prose.lower, is_heading=True).factors
        return bool(is_stated) or any(mention.scale > 1 for mention in self._mentions)

    def _follow_working(self, verdicts: list[Verdict]) -> None:
        """A figure that follows from verified figures is verified. Each kind of sum may feed the other."""
        found = {verdict.cues.mention: verdict for verdict in verdicts}
        sums = verify(self.prose, [m for m in found if m not in self._in_algebra], self._evidence.region)
        follow_sums(sums, found)
        final = set(self._evidence.final_results)
        # If the answer leaves out what a tool worked out, its own sums must not stand in for that.
        if len(found) <= MAX_DERIVED and (not final or any(final.intersection(v.facts) for v in verdicts)):
            asides = {v for v in verdicts if not self.is_bold(v)} if self._is_answered(verdicts) else set()
            amounts = [v for m, v in found.items() if m.numbers and not m.clocks]
            follow_unstated_sums(amounts, asides, self._evidence, self.by_label)
            follow_dates([v for m, v in found.items() if m.kind == "date"], asides, self._evidence)
        follow_sums(sums, found)

    def _without_backing(self, verdict: Verdict) -> None:
        """It may be said in parts, or be a result with another sign, scale, unit or weekday."""
        mention = verdict.cues.mention
        if mention.parts and self._holds_in_parts(verdict):
            return
        if mention.dates and not mention.numbers:
            self._check_weekday(verdict)
        if mention.numbers and not mention.clocks:
            self._check_digits(verdict)

    def _check_digits(self, verdict: Verdict) -> None:
        """Look for a result with the same digits, and another sign, scale or unit."""
        cues, mention = verdict.cues, verdict.cues.mention
        number = mention.numbers[0]
        short = (
            Number(number.value / mention.scale, number.step / mention.scale) if mention.scale > 1 else None
        )
        if other_sign := opposites(self._facts, cues):
            self._check_sign(verdict, other_sign)
        elif short and (scaled := [fact for fact in self._facts.with_digits(short) if fact.scale.is_sure]):
            verdict.contradict(scaled[-1], implied.with_scale(scaled[-1]))
        elif number.measures and (
            number.value > 12 or number.step < 1 or mention.kind != TIME or self.by_label.kinds[TIME] == 1
        ):
            same_digits = self._facts.with_digits(number)
            verdict.expected = [
                f for f in same_digits if f.kind == mention.kind and self._evidence.is_fresh(f)
            ]

    def _check_sign(self, verdict: Verdict, other_sign: list[Fact]) -> None:
        cues = verdict.cues
        is_unsigned = cues.mention.numbers[0].value > 0
        if (self._may_lack_minus if is_unsigned else self._may_have_minus)(cues, other_sign):
            verdict.back(other_sign)
        else:
            verdict.expected = [fact for fact in other_sign if self._evidence.is_fresh(fact)]

    def _may_lack_minus(self, cues: Cues, negatives: list[Fact]) -> bool:
        """Words may carry the minus: "a fall of", an earlier "fell", or "spent" for a statement's debits."""
        if cues.says_less:
            return True
        if any(map(directions.is_difference, negatives)):
            return cues.is_in_a_fall or cues.is_margin
        is_cell = any(fact.is_cell for fact in negatives)
        return is_cell and cues.mention.kind in ("", MONEY) and self._is_about_spending

    def _may_have_minus(self, cues: Cues, positives: list[Fact]) -> bool:
        """A list may put a minus on a deduction, as in "Discount: -$12"."""
        is_reading = any(fact.is_outcome or fact.words.of(PLACE) for fact in positives)
        is_used = positives[0].is_outcome and set(positives).isdisjoint(self._evidence.final_results)
        return cues.before.endswith((": ", "| ", "(")) and (cues.says_less or not is_reading or is_used)

    @cached_property
    def _is_about_spending(self) -> bool:
        return is_about_spending(f"{self._evidence.question.prose.lower} {self.prose.lower}")

    def _holds_in_parts(self, verdict: Verdict) -> bool:
        """3/4 is two numbers only in working, or else the terms of 1/3 + 1/4 would back it."""
        cues = verdict.cues
        is_fraction = "/" in cues.spelling
        if is_fraction and not (cues.is_working or cues.is_equated or cues.mention.kind):
            return False
        if "," in cues.spelling and cues.mention.kind:  # ($1,250)
            return False
        found = {part: backing(self._facts, Cues(self.prose, part)) for part in cues.mention.parts}
        unbacked = [part.numbers[0].value for part, facts in found.items() if not facts]
        if unbacked and not (is_fraction and all(map(everyday.is_everyday, unbacked))):
            return False
        if facts := [fact for facts in found.values() for fact in facts]:
            verdict.back(facts)
        verdict.is_passing = not facts
        return True

    def _check_weekday(self, verdict: Verdict) -> None:
        day = verdict.cues.mention.dates[0]
        for fact in self._facts.on(day._replace(weekday=0)) if day.weekday and day.month else ():
            if whole := (fact.date and fact.date.whole) or day.whole:
                verdict.contradict(fact, show_date(whole))
                return

    def _lone_weekday(self) -> list[Verdict]:
        """A weekday with no date beside it, if it is the whole answer about a date that was worked out."""
        days = [fact for fact in self._evidence.results if fact.is_outcome]
        day = days[0].date if len(days) == 1 and not isinstance(days[0].said, str) else None
        if not day or "date" in self.by_label.kinds:
            return []
        lower = self.prose.lower
        names = [match for match in time_words(lower, 0, len(lower)) if match[0].title() in WEEKDAYS]
        if len(names) != 1 or names[0][0] in self._evidence.question.words:
            return []
        verdict = Verdict(Cues(self.prose, Mention(*names[0].span(), dates=(day,))))
        if names[0][0].title() == WEEKDAYS[day.weekday - 1]:
            verdict.back(days)
        else:
            verdict.contradict(days[0])
        return [verdict]


def _may_back_a_count(fact: Fact) -> bool:
    """A temperature that happens to have the same digits must not back a number said in passing."""
    return fact.is_outcome or fact.origin.is_user or bool(fact.words.of(NAME) and not fact.kind)
