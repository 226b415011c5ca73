"""Gives each figure of one answer its status."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property

from tool_agent.check import directions, everyday, implied
from tool_agent.check.backing import backing, opposites
from tool_agent.check.cells import scale_in
from tool_agent.check.clauses import Label
from tool_agent.check.cues import Cues
from tool_agent.check.evidence import Evidence
from tool_agent.check.facts import Fact
from tool_agent.check.label_words import DAY, HOUR, NAME, PLACE, ROW
from tool_agent.check.labels import Labels
from tool_agent.check.measures import TIME
from tool_agent.check.mentions import MAX_FIGURES, Mention, Number, scan
from tool_agent.check.prose import Prose
from tool_agent.check.rivals import best_matches, is_of_another_day, matched, rival_of
from tool_agent.check.unstated_sums import unstated_sum
from tool_agent.check.verdicts import WORKING, Verdict, soundness
from tool_agent.check.working import Worked, verify
from tool_agent.quantities.printing import WEEKDAYS, show_date
from tool_agent.reading.prose_times import time_words

MAX_SOURCES = 40  # of one figure, that are held against its labels
MAX_UNSTATED_SUMS = 40
_BOLD = re.compile(r"\*\*(?=\S)[^*\n]{1,200}\*\*|\\boxed\{(?:[^{}]|\{[^{}]{0,40}\}){1,80}\}")


class Judge:
    def __init__(self, evidence: Evidence, answer: str) -> None:
        self._evidence, self._facts, self._answer = evidence, evidence.facts, answer
        self.prose = Prose(answer, is_markdown=True, is_foreign=evidence.question.prose.is_foreign)
        found = scan(self.prose, evidence.region)
        self._mentions = [mention for mention in found[:MAX_FIGURES] if not mention.is_in_name]
        if len(found) >= MAX_FIGURES:  # The rest stands as one figure that is not checked.
            self._mentions.append(Mention(found[MAX_FIGURES - 1].end, len(self.prose.text)))
        self._kinds = Counter(mention.kind for mention in self._mentions)
        self._rivals: dict[object, Fact | None] = {}
        evidence.look_for(self._mentions)

    def verdicts(self) -> list[Verdict]:
        found = {mention: self._by_value(mention) for mention in self._mentions}
        verdicts = list(found.values())
        self._pass_over_algebra(verdicts)
        self._hold_to_labels(verdicts)
        self._hold_to_implied(verdicts)
        self._follow_working(found)
        self._pass_over_small(verdicts)
        stated = {fact for verdict in verdicts if not verdict.is_passing for fact in verdict.facts}
        for verdict in verdicts:
            if verdict.status == "unchecked" and verdict.expected and stated.isdisjoint(verdict.expected):
                verdict.contradict(self._facts.latest(verdict.expected))
        return [*verdicts, *self._lone_weekday()]

    def is_bold(self, verdict: Verdict) -> bool:
        if not self._bold:
            return False
        _, end = self.prose.span(verdict.cues.mention.start, verdict.cues.mention.start + 1)
        index = bisect_right(self._bold, (end, 0))
        return bool(index) and end <= self._bold[index - 1][1]

    def main_figure(self, verdicts: list[Verdict]) -> Verdict | None:
        """The figure that answers the question: the first in bold, or else the first final result."""
        final = set(self._evidence.final_results)

        def rank(verdict: Verdict) -> tuple[bool, ...]:
            is_new = verdict.status != "given" and not verdict.is_passing
            is_final, is_bold = not final.isdisjoint(verdict.facts), self.is_bold(verdict)
            return (
                is_bold and (is_new or is_final),
                is_final and not is_bold,
                is_bold,
                is_new,
                not verdict.is_passing,
            )

        return max(verdicts[:200], key=rank, default=None)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.prose, self._mentions, self._evidence.known)

    @cached_property
    def asked_labels(self) -> list[Label]:
        question = self._evidence.question
        return Labels(question.prose, question.mentions, self._evidence.known).all

    @cached_property
    def _bold(self) -> list[tuple[int, int]]:
        return [match.span() for match in _BOLD.finditer(self._answer)]

    def _by_value(self, mention: Mention) -> Verdict:
        cues = Cues(self.prose, mention)
        is_amount = bool(mention.numbers and not mention.clocks)
        is_small = is_amount and mention.size <= everyday.SMALL
        if is_small and cues.spelling.isalnum() and everyday.is_picked_out(cues):
            return Verdict(cues, is_passing=True)
        verdict, found = Verdict(cues), backing(self._facts, cues)
        if (is_small and everyday.is_count(cues)) or (is_amount and self._is_passing(cues, bool(found))):
            verdict.is_passing = True  # A temperature that happens to have its digits must not back it.
            found = [
                fact
                for fact in found
                if fact.is_outcome or fact.origin.is_user or (fact.words.of(NAME) and not fact.kind)
            ]
        elif is_amount and self._has_direction(verdict, found):
            return verdict
        if found:
            verdict.back(found)
        elif not verdict.is_passing:
            self._without_backing(verdict)
        return verdict

    def _is_passing(self, cues: Cues, is_backed: bool) -> bool:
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
        way = directions.between_places(cues, self.labels, evidence) if cues.is_comparison else None
        sizes = [fact for fact in found or opposites(self._facts, cues) if fact.is_outcome]
        if sizes and not way:
            way = directions.of_difference(cues, sizes[-1], evidence)
        if way and way.is_right:
            verdict.back([way.fact, *sizes])
        elif way:
            verdict.contradict(way.fact, way.says)
        elif cues.is_comparison and (found := found or sizes):
            verdict.back(found)
        return bool(way) or (cues.is_comparison and bool(found))

    def _pass_over_algebra(self, verdicts: list[Verdict]) -> None:
        """The 2 and 3 of "2n - 3" are no figures. Nor is the 32 of "4x = 32", once the result is stated."""
        is_answered = any(fact.is_outcome for verdict in verdicts for fact in verdict.facts)
        starts = [verdict.cues.mention.start for verdict in verdicts]
        for start, equals, end in everyday.algebra_in(self.prose.lower):
            for verdict in verdicts[bisect_left(starts, start) : bisect_left(starts, end)]:
                if verdict.cues.mention.start < equals or (
                    is_answered and not verdict.facts and not self.is_bold(verdict)
                ):
                    verdict.status, verdict.facts, verdict.expected, verdict.is_passing = (
                        "unchecked",
                        [],
                        [],
                        True,
                    )

    def _pass_over_small(self, verdicts: list[Verdict]) -> None:
        """Once the result is stated, a small whole number or a constant beside it raises no alarm."""
        for verdict in verdicts if self._is_answered(verdicts) else ():
            cues, numbers = verdict.cues, verdict.cues.mention.numbers
            if verdict.status == "unchecked" and numbers and not (verdict.expected or self.is_bold(verdict)):
                is_bare = cues.mention.kind == "" or cues.spelling[:1].isalpha()
                verdict.is_passing |= (
                    is_bare and numbers[0].value >= 0 and everyday.is_everyday(numbers[0].value)
                )

    def _is_answered(self, verdicts: list[Verdict]) -> bool:
        """Whether the answer states every final result, or some figure of the turn's queries."""
        stated = {
            fact
            for verdict in verdicts
            for fact in verdict.facts
            if not verdict.is_passing or self.is_bold(verdict)
        }
        if final := self._evidence.final_results:
            return stated.issuperset(final)
        return any(
            fact.words.of(NAME) and not (fact.words.of(PLACE) or fact.record)
            for fact in stated & set(self._evidence.results)
        )

    def _labels_of(self, cues: Cues) -> list[Label]:
        """The only figure of its kind also takes the question's labels, of aspects that the answer omits."""
        labels = self.labels.of(cues.mention)
        if self._kinds[cues.mention.kind] == 1 and (asked := self._left_to_question):
            is_narrowed = any(label.aspect in (NAME, DAY, HOUR) for label in asked)
            labels = [x for x in labels if not (is_narrowed and x.aspect == NAME and x.is_vague)]
            own = {label.aspect for label in labels}
            own |= {NAME} if HOUR in own else set()  # It is that hour's figure, whatever was asked for.
            labels += (
                x for x in asked if x.aspect not in own and not (x.aspect == HOUR and cues.mention.clocks)
            )
        # "Revenue rose by 154" and "Tolls: 2 × €54.30" do not say that revenue or the tolls are that figure.
        has_names = any(label.aspect == NAME for label in labels)
        if has_names and (cues.is_difference or (cues.is_working and re.search("[=≈]", cues.nearby))):
            return [label._replace(is_weak=True) if label.aspect == NAME else label for label in labels]
        return labels

    @cached_property
    def _left_to_question(self) -> list[Label]:
        answered = {label.aspect for label in self.labels.all if label.words}
        counts = Counter(label.aspect for label in self.asked_labels)
        is_sum = any(fact.is_outcome for fact in self._evidence.results)  # Its question names the inputs too.
        return [
            label._replace(start=-1)
            for label in self.asked_labels
            if counts[label.aspect] == 1
            and label.aspect not in answered
            and not (is_sum and label.aspect == NAME)
        ]

    def _hold_to_labels(self, verdicts: list[Verdict]) -> None:
        disputes = []
        for verdict in verdicts:
            cues = verdict.cues
            if verdict.facts and not any(fact.words for fact in verdict.facts):
                continue
            if verdict.status == "unchecked" and not verdict.is_passing:
                verdict.expected = self._expected(verdict)
            elif verdict.facts and not cues.is_comparison and (dispute := self._dispute(verdict)):
                disputes.append((verdict, *dispute))
        disputed = {verdict for verdict, *_ in disputes}
        stated = {fact for verdict in verdicts if verdict not in disputed for fact in verdict.facts}
        for verdict, own, rival, labels in disputes:
            wrong = [x for x in labels if x.words and not x.is_weak and not matched(own, [x])]
            wrong = matched(rival, wrong) if rival is not own else [x for x in wrong if x.aspect == DAY]
            # If the answer gives the rival its own figure, its name here only describes this one.
            if rival in stated and all(label.aspect == NAME for label in wrong):
                continue
            if verdict.is_passing and not any(x.start == verdict.cues.mention.end + 1 for x in wrong):
                continue
            verdict.contradict(rival)
            if self._evidence.question.asks_when or rival is own:
                verdict.blamed = [
                    x for x in wrong if x.aspect in (DAY, HOUR) and x.start >= 0 and not x.is_vague
                ]

    def _dispute(self, verdict: Verdict) -> tuple[Fact, Fact, list[Label]] | None:
        """Its own fact, a rival and its labels, if every fact that has its value has a rival."""
        cues = verdict.cues
        labels = self._labels_of(cues)
        labelled = [fact for fact in verdict.facts if fact.words]
        if len(labelled) > 1:
            labelled.sort(key=lambda fact: (len(matched(fact, labels)), soundness(fact)), reverse=True)
            if not labelled[0].origin.assumed and verdict.facts[0].words:
                verdict.back(verdict.facts, labelled[0])
        # Advice such as "you could leave at 9" may share a value with a reading or an appointment by chance.
        is_advice = cues.is_supposed and any(f.words.of(PLACE) or f.number is None for f in labelled)
        if not labels or cues.is_denied or is_advice or cues.hedge in ("above", "below"):
            return None
        pairs = []
        for fact in labelled[:MAX_SOURCES]:
            if rival := self._rival(fact, labels, cues):
                pairs.append((fact, rival))
            elif not fact.origin.is_data or matched(
                fact, labels
            ):  # Some cell of a file has almost any value.
                return None
        if not pairs or any(_is_independent(fact, *pairs[0]) for fact in verdict.facts if not fact.words):
            return None
        return *pairs[0], labels

    def _rival(self, fact: Fact, labels: list[Label], cues: Cues) -> Fact | None:
        names = [label for label in labels if label.aspect == NAME and not label.is_weak]
        places = [cues.mention.start, *(label.start for label in names)]
        is_plain = bool(names) and all(at >= 0 and self.labels.is_plain(at) for at in places)
        # In "it costs $57", the word is a verb and no name.
        is_plain &= not any(
            x.end + 1 == cues.mention.start and cues.previous_word.endswith("s") for x in names
        )
        key = fact, is_plain, *(label[2:] for label in labels)
        if key not in self._rivals:
            rival = rival_of(fact, labels, self._facts, is_plain)
            self._rivals[key] = rival or (fact if is_of_another_day(fact, labels, self._facts) else None)
        return self._rivals[key]

    def _expected(self, verdict: Verdict) -> list[Fact]:
        """For a figure that no fact backs, this turn's results that its labels name."""
        cues, kind = verdict.cues, verdict.cues.mention.kind
        if not self._facts.has_labels(kind) or cues.is_denied or cues.is_supposed or cues.is_difference:
            return verdict.expected
        labels = self._labels_of(cues)
        named = [f for f in best_matches(kind, labels, self._facts) if self._is_fresh(f) and not f.record]
        is_specific = any(
            x.aspect in (HOUR, NAME, ROW) and not x.is_weak for f in named for x in matched(f, labels)
        )
        if cues.hedge in ("above", "below") or not (is_specific or len(named) == self._kinds[kind] == 1):
            return verdict.expected
        return [fact for fact in named if fact in verdict.expected] or verdict.expected or named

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
            if verdict.status != "checked" or not fact.is_outcome:
                continue
            if period := implied.other_period(cues, fact):
                verdict.contradict(fact, f"{fact.says} for each {period}")
            elif verdict.facts[1:] and any(each.measures for each in verdict.facts):
                continue
            elif units := implied.other_units(cues, fact, self._evidence.question.words):
                verdict.contradict(fact, f"{fact.says}, from figures in {units}")
            elif all(implied.lacks_exchange_rate(cues, each) for each in verdict.facts):
                verdict.status, verdict.says = "assumed", "an exchange rate"

    @cached_property
    def _names_a_scale(self) -> bool:
        is_stated = scale_in(self.prose.lower, is_heading=True).factors
        return bool(is_stated) or any(mention.scale > 1 for mention in self._mentions)

    def _follow_working(self, found: dict[Mention, Verdict]) -> None:
        """A figure that follows from verified figures is verified, and then backs its other mentions."""
        sums = verify(self.prose, self._mentions, self._evidence.region)
        for attempt in range(2):
            for mention, worked in sums.items():
                _apply(worked, found[mention], [found[term] for term in worked.terms])
            if not attempt:
                self._add_up(list(found.values()))
            derived = {
                v.cues.mention.numbers[0].value: v
                for v in found.values()
                if v.source == WORKING and v.is_verified
            }
            for verdict in (
                v for v in found.values() if derived and v.status == "unchecked" and v.cues.mention.numbers
            ):
                mention = verdict.cues.mention
                if (same := derived.get(mention.numbers[0].value)) and _is_same_unit(
                    mention, same.cues.mention
                ):
                    verdict.follow_from(same.label)

    def _add_up(self, verdicts: list[Verdict]) -> None:
        """Verify sums that are not written out, unless the answer has left out what a tool worked out."""
        amounts = [v for v in verdicts if v.cues.mention.numbers and not v.cues.mention.clocks]
        stated = {fact for verdict in verdicts for fact in verdict.facts}
        final = self._evidence.final_results
        if len(amounts) > 200 or (final and stated.isdisjoint(final)):
            return
        is_answered = self._is_answered(verdicts)
        unchecked = [v for v in amounts if v.status == "unchecked" and not (v.expected or v.is_passing)]
        for verdict in unchecked[:MAX_UNSTATED_SUMS]:
            terms = [v.cues for v in amounts if v.is_verified]
            if working := unstated_sum(
                verdict.cues, terms, is_aside=is_answered and not self.is_bold(verdict)
            ):
                verdict.follow_from(working)

    def _without_backing(self, verdict: Verdict) -> None:
        """It may be said in parts, or be a result with another sign, scale, unit or weekday."""
        cues, mention = verdict.cues, verdict.cues.mention
        if mention.parts and self._holds_in_parts(verdict):
            return
        if mention.dates and not mention.numbers:
            self._check_weekday(verdict)
        if not mention.numbers or mention.clocks:
            return
        number = mention.numbers[0]
        short = (
            Number(number.value / mention.scale, number.step / mention.scale) if mention.scale > 1 else None
        )
        if other_sign := opposites(self._facts, cues):
            self._check_sign(verdict, other_sign)
        elif short and (scaled := [fact for fact in self._facts.with_digits(short) if fact.scale.is_sure]):
            verdict.contradict(scaled[-1], implied.with_scale(scaled[-1]))
        elif number.measures and (
            number.value > 12 or number.step < 1 or mention.kind != TIME or self._kinds[TIME] == 1
        ):
            same_digits = self._facts.with_digits(number)
            verdict.expected = [f for f in same_digits if f.kind == mention.kind and self._is_fresh(f)]

    def _check_sign(self, verdict: Verdict, other_sign: list[Fact]) -> None:
        """Words such as "a fall of" may carry a minus, and a list may give one to a deduction."""
        cues = verdict.cues
        if cues.mention.numbers[0].value > 0:
            is_excused = cues.says_less
        else:
            is_listed = cues.before.endswith((": ", "| ", "("))  # Discount: -$12
            is_reading = any(fact.is_outcome or fact.words.of(PLACE) for fact in other_sign)
            is_used = not any(fact in self._evidence.final_results for fact in other_sign)
            is_excused = is_listed and (
                cues.says_less or not is_reading or (is_used and other_sign[0].is_outcome)
            )
        if is_excused:
            verdict.back(other_sign)
        else:
            verdict.expected = [fact for fact in other_sign if self._is_fresh(fact)]

    def _is_fresh(self, fact: Fact) -> bool:
        is_recent = fact.origin.turn == self._evidence.turn or not self._evidence.results
        return is_recent and not (fact.origin.is_user or fact.is_aside or fact.is_step)

    def _holds_in_parts(self, verdict: Verdict) -> bool:
        """3/4 is two numbers only in working or as a score, or the terms of 1/3 + 1/4 would back it."""
        cues = verdict.cues
        is_fraction = "/" in cues.spelling
        is_score = cues.spelling.endswith(("/5", "/10", "/100")) and not self._evidence.final_results
        if is_fraction and not (cues.is_working or cues.is_equated or cues.mention.kind or is_score):
            return False
        if "," in cues.spelling and cues.mention.kind:  # ($1,250)
            return False
        found = {part: backing(self._facts, Cues(self.prose, part)) for part in cues.mention.parts}
        unbacked = [part.numbers[0].value for part, facts in found.items() if not facts]
        if unbacked and not (is_fraction and all(map(everyday.is_everyday, unbacked))):
            return False
        if is_score and not found[cues.mention.parts[0]]:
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
        if (
            len(days) != 1
            or "date" in self._kinds
            or not (day := days[0].date)
            or isinstance(days[0].said, str)
        ):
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


def _is_independent(fact: Fact, own: Fact, rival: Fact) -> bool:
    """Whether a fact with no labels is a source of the figure in its own right, and so clears it."""
    if fact.is_step or fact.origin.is_data:
        return own.origin.is_data
    if fact.clock is not None:  # The user's 3 pm is the one that was converted, and an hour is not a sunrise.
        return not (fact.origin.is_user or fact.origin.source == rival.origin.source) or bool(
            rival.words.of(ROW)
        )
    return not (own.is_input and fact.origin.is_user)


def _is_same_unit(one: Mention, other: Mention) -> bool:
    ours, theirs = one.numbers[0].measures, other.numbers[0].measures
    return not (ours and theirs) or ours[0].is_same(theirs[0])


def _apply(worked: Worked, verdict: Verdict, terms: list[Verdict]) -> None:
    """Right working makes a figure as sound as its terms. Wrong working contradicts it, whatever backs it."""
    is_conversion = len(terms) == 1
    unsound = [term for term in terms if not (term.is_verified or term.is_passing)]
    if worked.is_right is False and not verdict.cues.is_denied:
        if verdict.status != "contradicted" and not (is_conversion and verdict.is_verified):
            verdict.contradict(None, worked.says)
    elif not worked.is_right or verdict.status == "contradicted":
        return
    elif verdict.is_verified:
        # A right sum with a verified result leaves one value for a term that nothing else backs.
        if (
            not is_conversion
            and len(unsound) == 1
            and unsound[0].status == "unchecked"
            and verdict.source != WORKING
        ):
            unsound[0].follow_from(f"a term of {worked.written}")
    elif worked.scale > 1 and not any(worked.scale in f.scale.factors for t in terms for f in t.facts):
        return
    elif not unsound:
        verdict.follow_from(worked.written)
    elif verdict.status == "unchecked" and (not is_conversion or unsound[0].status == "assumed"):
        assumed = (term.says if term.status == "assumed" else term.cues.spelling for term in unsound)
        verdict.follow_from(worked.written, "; ".join(assumed))
