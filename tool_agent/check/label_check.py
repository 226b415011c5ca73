"""Holds the figures of one answer to the rule for labels, which is in `rivals.py`."""

import re
from collections import Counter
from functools import cached_property

from tool_agent.check.evidence import Evidence
from tool_agent.check.facts import Fact
from tool_agent.check.label_words import DAY, HOUR, NAME, PLACE, ROW
from tool_agent.check.labels import Labels
from tool_agent.check.rivals import best_matches, is_of_another_day, matched, rival_of
from tool_agent.check.verdicts import Verdict
from tool_agent.prose.clauses import Label
from tool_agent.prose.cues import Cues
from tool_agent.prose.mentions import Mention, is_year
from tool_agent.prose.text import Prose

MAX_COUNT = 30  # A result that is larger is not what a small number was meant for.
MAX_SOURCES = 40  # of one figure, that are held against its labels


class LabelCheck:
    def __init__(self, evidence: Evidence, prose: Prose, mentions: list[Mention]) -> None:
        self._evidence, self._facts = evidence, evidence.facts
        self.prose, self._mentions = prose, mentions
        self.kinds = Counter(mention.kind for mention in mentions if not mention.is_year)
        self._repeats: Counter[Fact] = Counter()  # how many of the figures each fact backs
        self._rivals: dict[object, Fact | None] = {}

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.prose, self._mentions, self._evidence.known)

    @cached_property
    def asked_labels(self) -> list[Label]:
        question = self._evidence.question
        return Labels(question.prose, question.mentions, self._evidence.known).all

    def _labels_of(self, cues: Cues) -> list[Label]:
        labels = self.labels.of(cues.mention)
        if self.kinds[cues.mention.kind] == 1 and not cues.mention.is_year and self._left_to_question:
            labels = _with_asked(labels, self._left_to_question, is_clock=bool(cues.mention.clocks))
        # "Revenue rose by 154" and "Tolls: 2 × €54.30" do not say that revenue or the tolls are that figure.
        has_names = any(label.aspect == NAME for label in labels)
        if has_names and (cues.is_difference or (cues.is_working and re.search("[=≈]", cues.nearby))):
            return [label._replace(is_weak=True) if label.aspect == NAME else label for label in labels]
        return labels

    @cached_property
    def _left_to_question(self) -> list[Label]:
        """The question's labels, for each aspect that it has just one of and the answer never names."""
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

    def apply(self, verdicts: list[Verdict]) -> None:
        """Contradict each figure that has a rival, and note what an unbacked one should have been."""
        disputes = {}
        self._repeats.update(verdict.facts[0] for verdict in verdicts if verdict.facts)
        for verdict in verdicts:
            if verdict.status == "unchecked" and not verdict.is_passing:
                verdict.expected = self._expected(verdict)
            elif any(fact.words.all for fact in verdict.facts) and (dispute := self._dispute(verdict)):
                disputes[verdict] = dispute
        stated = {fact for verdict in verdicts if verdict not in disputes for fact in verdict.facts}
        for verdict, (own, rival, labels) in disputes.items():
            wrong = [x for x in labels if x.words and not x.is_weak and not matched(own, [x])]
            self._settle(verdict, own, rival, wrong, is_rival_stated=rival in stated)

    def hold_count(self, verdict: Verdict, stated: set[Fact]) -> None:
        """A small number that is the answer's main figure must be the count that its labels name."""
        if any(not fact.origin.is_user for fact in verdict.facts) or verdict.cues.is_denied:
            return
        labels = self._labels_of(verdict.cues)
        named = [fact for fact in best_matches("", labels, self._facts) if self._evidence.is_fresh(fact)]
        if len(named) == 1 and named[0] not in stated and (named[0].number or 0) in range(MAX_COUNT):
            verdict.contradict(named[0])

    def _settle(
        self, verdict: Verdict, own: Fact, rival: Fact, wrong: list[Label], *, is_rival_stated: bool
    ) -> None:
        """Contradict a disputed figure. `rival` is `own` if the labels name a day that has no result."""
        wrong = matched(rival, wrong) if rival is not own else [x for x in wrong if x.aspect == DAY]
        # If the answer gives the rival its own figure, its name here only describes this one.
        if is_rival_stated and all(label.aspect == NAME for label in wrong):
            return
        if verdict.is_passing and not any(x.start == verdict.cues.mention.end + 1 for x in wrong):
            return
        verdict.contradict(rival)
        if self._evidence.question.asks_when or rival is own:
            verdict.blamed = [x for x in wrong if x.aspect in (DAY, HOUR) and x.start >= 0 and not x.is_vague]

    def _dispute(self, verdict: Verdict) -> tuple[Fact, Fact, list[Label]] | None:
        """If every fact that backs the figure has a rival: the first such fact, its rival, and the labels."""
        cues = verdict.cues
        labels = self._labels_of(cues)
        labelled = [fact for fact in verdict.facts if fact.words]
        if len(labelled) > 1:
            labelled.sort(key=lambda fact: -len(matched(fact, labels)))
            if verdict.facts[0] in labelled[1:] and not labelled[0].origin.assumed:
                verdict.back(verdict.facts, labelled[0])
        pairs = []
        for fact in labelled[:MAX_SOURCES]:
            if rival := self._rival(fact, labels, cues):
                pairs.append((fact, rival))
            elif not fact.origin.is_data or _is_named_cell(fact, labels):
                return None
        if not pairs or any(_is_independent(fact, *pairs[0]) for fact in verdict.facts if not fact.words):
            return None
        if cues.mention.is_year and not is_year(str(pairs[0][1].number)):
            return None
        return None if _is_no_claim(cues, labelled) else (*pairs[0], labels)

    def _rival(self, fact: Fact, labels: list[Label], cues: Cues) -> Fact | None:
        if len(matched(fact, labels)) == sum(bool(label.words) for label in labels):
            return None
        names = [label for label in labels if label.aspect == NAME and not label.is_weak]
        places = [cues.mention.start, *(label.start for label in names)]
        is_plain = bool(names) and all(at >= 0 and self.labels.is_plain(at) for at in places)
        # In "it costs $57", the word is a verb and no name.
        is_plain &= not any(
            x.end + 1 == cues.mention.start and cues.previous_word.endswith("s") for x in names
        )
        # A result that is given twice, under two names, is likely to be right under only one.
        is_plain |= bool(names) and self._repeats[fact] > 1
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
        named = [
            f for f in best_matches(kind, labels, self._facts) if self._evidence.is_fresh(f) and not f.record
        ]
        is_specific = any(
            x.aspect in (HOUR, NAME, ROW) and not x.is_weak for f in named for x in matched(f, labels)
        )
        if cues.hedge in ("above", "below") or not (is_specific or len(named) == self.kinds[kind] == 1):
            return verdict.expected
        return [fact for fact in named if fact in verdict.expected] or verdict.expected or named


def _with_asked(labels: list[Label], asked: list[Label], *, is_clock: bool) -> list[Label]:
    """The only figure of its kind also takes the question's labels, of the aspects that it lacks."""
    if any(label.aspect in (NAME, DAY, HOUR) for label in asked):  # Then "it is" need not mean now.
        labels = [label for label in labels if not (label.aspect == NAME and label.is_vague)]
    own = {label.aspect for label in labels}
    own |= {NAME} if HOUR in own else set()  # It is that hour's figure, whatever was asked for.
    return labels + [x for x in asked if x.aspect not in own and not (x.aspect == HOUR and is_clock)]


def _is_named_cell(cell: Fact, labels: list[Label]) -> bool:
    """A file has almost any value somewhere, so a cell clears a figure only if the labels are its own."""
    own = matched(cell, labels)
    firm = [label for label in labels if label.words and not label.is_weak]
    return any(label.aspect != NAME for label in own) or (bool(own) and all(label in own for label in firm))


def _is_no_claim(cues: Cues, facts: list[Fact]) -> bool:
    """Whether it is a denial, a limit, a gap, or advice that shares a value with a time or a reading."""
    is_advice = cues.is_supposed and any(fact.words.of(PLACE) or fact.number is None for fact in facts)
    return is_advice or cues.is_denied or cues.is_comparison or cues.hedge in ("above", "below")


def _is_independent(fact: Fact, own: Fact, rival: Fact) -> bool:
    """Whether a fact with no labels is a source of the figure in its own right, and so clears it."""
    if fact.is_step or fact.origin.is_data:
        return own.origin.is_data
    if fact.clock is not None:  # The user's 3 pm is the one that was converted, and an hour is not a sunrise.
        return not (fact.origin.is_user or fact.origin.source == rival.origin.source) or bool(
            rival.words.of(ROW)
        )
    return not (own.is_input and fact.origin.is_user)
