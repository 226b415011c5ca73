"""Which of a text's labels belong to each figure: those of its clause, its row and column, or its heading."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import chain, pairwise

from tool_agent.check.label_finding import find_labels
from tool_agent.check.label_words import (
    ASPECTS,
    DAY,
    HOUR,
    NAME,
    PLACE,
    ROW,
    SMALL_WORDS,
    TOKEN,
    LabelVocabulary,
)
from tool_agent.prose.clauses import Clause, Label, clauses_of, headings_of
from tool_agent.prose.languages import words
from tool_agent.prose.mentions import Mention
from tool_agent.prose.text import ROW_MARK, Prose

MAX_IN_CLAUSE = 16
MAX_CLAUSES_BACK = 6
_NEARBY_ONLY = (HOUR, NAME)  # These reach less far from where they stand than a place, a day or a row.
_FILLERS = SMALL_WORDS - {"with", "per", "not", "no"} | words(
    "about around near roughly approximately just only expected local time come comes out should"
)
_QUALIFIER = re.compile(
    r"\b(?:with|without|including|incl|excluding|plus|minus|less|per|across|over|on|pre|post|net of)"
    r"\W+(?:(?:the|an?|your|all|\S*\d\S*) )*\Z"
)
_FOLLOWS_FIGURE = re.compile(
    r"\W{0,3}(?:of (?:that|this|it|which) )?(?:(?:in|on|at|by|for|of|as|is|under|right|goes (?:to|on)) )?"
    r"(?:(?:the|your|an?) )?"
)
_CARRIES_ON = re.compile(r" ?(?:when|at|reaching|hitting)\b")
_PRESENT = re.compile(r" ?(?:(?:and|but|while) )?(?:it)?(?:'s| is) (?:(?:at|about|around|only|just) )?")
_ENDS_IN_PLACE = re.compile(r" ?(?:and|with) (?:[a-z]+ ){1,4}in ")  # 18 °C and partly cloudy in Kyoto


class Labels:
    """Reads a line only when one of its figures is asked about."""

    def __init__(self, prose: Prose, mentions: list[Mention], known: LabelVocabulary) -> None:
        self._prose, self._lower, self._known = prose, prose.lower, known
        self._mentions = [mention for mention in mentions if not mention.is_in_name]
        self._starts = [mention.start for mention in self._mentions]
        self._lines = [0, *(match.end() for match in re.finditer("\n", prose.text)), len(prose.text) + 1]
        self._read: dict[int, list[Clause]] = {}

    def of(self, mention: Mention) -> list[Label]:
        """A figure takes names from all around it, but only the nearest place, day, row and hour."""
        line, clauses, index = self._locate(mention.start)
        clause, found = clauses[index], []
        if max(len(clause.labels), len(clause.mentions)) > MAX_IN_CLAUSE:
            return []
        is_alone = len(clauses) == 1 and line not in self._headings
        own = _outside(mention, clause.labels) if mention.kind == "date" else clause.labels
        present = {label.aspect for label in own}
        for aspect in ASPECTS:
            if (is_alone and aspect not in present) or (aspect == HOUR and mention.clocks):
                continue
            near = [label for label in own if label.aspect == aspect]
            labels = self._own(mention, near, clause)
            if not is_alone and (aspect == NAME or not near):
                labels = labels + self._inherited(mention.kind, aspect, line, index)
            found += self._in_order(mention, [x for x in labels if not x.is_vague] or labels, clauses, index)
        return self._with_present(mention, clause, found)

    def _with_present(self, mention: Mention, clause: Clause, found: list[Label]) -> list[Label]:
        """A day named further off gives way to "now". With no other label, "it is" means now."""
        if not clause.of(DAY) and any("now" in label.words for label in found):
            return [label for label in found if label.aspect != DAY]
        if not mention.clocks and all(x.aspect == PLACE for x in found) and self._is_present(mention, clause):
            found.append(Label(mention.start, mention.start, NAME, frozenset(["now"]), is_vague=True))
        return found

    def is_plain(self, at: int) -> bool:
        """Whether the clause at this place has nothing but labels, figures and small words."""
        _, clauses, index = self._locate(at)
        return self._is_plain(clauses[index])

    def between(self, start: int, end: int) -> list[Label]:
        """The labels in a part of one line."""
        _, clauses, first = self._locate(start)
        nearby = clauses[first : first + 2 * MAX_CLAUSES_BACK]
        return [label for clause in nearby for label in clause.labels if start <= label.start < end]

    @cached_property
    def all(self) -> list[Label]:
        lines = range(len(self._lines) - 1)
        return [label for line in lines for clause in self._clauses(line) for label in clause.labels]

    def _own(self, mention: Mention, labels: list[Label], clause: Clause) -> list[Label]:
        """Of its clause's labels of one aspect, those that belong to this figure."""
        if not (labels := [x for x in labels if x.start != mention.start or x.aspect not in (NAME, ROW)]):
            return []
        aspect, kind = labels[0].aspect, mention.kind
        rivals = [x for x in clause.mentions if x is mention or (x.kind == kind and not x.is_year)]
        if aspect != NAME and len(rivals) == len(labels) == 1:
            return labels
        if aspect == NAME:
            return self._own_names(mention, labels, rivals, clause)
        if aspect == PLACE and labels[1:]:  # "Kyoto (18 °C) is milder than Oslo" gives no figure of Oslo.
            labels = [label for label in labels if label.words or label.start < mention.start] or labels
        return self._shared_out(mention, labels, rivals)

    def _shared_out(self, mention: Mention, labels: list[Label], rivals: list[Mention]) -> list[Label]:
        """Labels that take turns with the figures pair off. Otherwise each goes to the figure beside it."""
        if len(rivals) == len(labels) and _take_turns(rivals, labels):
            return [labels[rivals.index(mention)]]
        if (own := self._owned(mention, labels, rivals)) or labels[0].aspect == HOUR or mention.clocks:
            return own
        # In "11 medals to Russia's 8", Russia is not held against the 11.
        return [label._replace(is_weak=label.start > mention.start) for label in labels]

    def _own_names(
        self, mention: Mention, names: list[Label], rivals: list[Mention], clause: Clause
    ) -> list[Label]:
        """The names before a clause's first figure count weakly for its later ones."""
        own = self._owned(mention, names, rivals)
        shared = [x._replace(is_weak=True) for x in names if x.end <= rivals[0].start and x not in own]
        return [x._replace(is_weak=x.is_weak or not self._is_tied(x, mention, clause)) for x in own] + shared

    def _owned(self, mention: Mention, labels: list[Label], rivals: list[Mention]) -> list[Label]:
        return [label for label in labels if self._owner(label, rivals) is mention]

    def _owner(self, label: Label, figures: list[Mention]) -> Mention:
        """The figure that it directly follows, as in "42 returns" and "148 in 2018", or else the next one."""
        before = [figure for figure in figures if figure.start <= label.start]
        if before and _FOLLOWS_FIGURE.fullmatch(self._lower, min(before[-1].end, label.start), label.start):
            return before[-1]
        return figures[min(len(before), len(figures) - 1)]

    def _is_tied(self, label: Label, mention: Mention, clause: Clause) -> bool:
        """Whether a name is said of the figure, as in "a tip of $33" but not "with tip it is $33"."""
        counts = (other for other in clause.mentions if other is not mention and not other.kind)
        if any(other.start < label.start <= other.end + 1 for other in counts):  # across 20 polls
            return False
        if label.start >= mention.start:
            lead = min((x.start for x in clause.labels if mention.start <= x.start), default=label.start)
            is_next = _FOLLOWS_FIGURE.fullmatch(self._lower, min(mention.end, lead), lead)
            return bool(is_next) and not self._other_words(clause, lead, label.start)
        if self._is_qualifier(label) and self._lower[label.end : mention.start] not in (" ", " of ", " at "):
            return False
        return len(self._other_words(clause, label.end, mention.start)) <= 2

    def _is_qualifier(self, label: Label) -> bool:
        return _QUALIFIER.search(self._lower, max(label.start - 24, 0), label.start) is not None

    def _is_present(self, mention: Mention, clause: Clause) -> bool:
        """Whether it is put as "It's 18 °C" or "Kyoto is 18 °C"."""
        opening = (x.end for x in clause.of(PLACE) if not self._lower[clause.start : x.start].strip())
        return _PRESENT.fullmatch(self._lower, next(opening, clause.start), mention.start) is not None

    def _in_order(
        self, mention: Mention, labels: list[Label], clauses: list[Clause], index: int
    ) -> list[Label]:
        """Labels and figures pair off in "High/low: 21/12", and in a sentence with "respectively"."""
        if len(labels) < 2:
            return labels
        lower, nearby = self._lower, clauses[max(index - 3, 0) : index + 4]
        sentence = [clause for clause in nearby if clause.sentence == clauses[index].sentence]
        rivals = [other for clause in sentence for other in clause.mentions if other.kind == mention.kind]
        joints = {lower[a.end : b.start].strip() for a, b in pairwise(labels)}
        joints |= {lower[a.end : b.start].strip() for a, b in pairwise(rivals)}
        is_paired = joints == {"/"} or "respectively" in lower[sentence[0].start : sentence[-1].end]
        if is_paired and len(rivals) == len(labels) and mention in rivals:
            return [labels[rivals.index(mention)]]
        return labels

    def _inherited(self, kind: object, aspect: str, line: int, index: int) -> list[Label]:
        """The labels that a clause takes from its row and column, its sentence, its line and its headings."""
        clauses, headings = self._clauses(line), self._headings.get(line, ())
        own, previous = clauses[index], clauses[index - 1] if index else None
        if own.cell:
            sources, headings = self._in_table(kind, aspect, own, clauses, headings)
            direct = list(chain(*sources))
        else:
            sources = [
                self._in_sentence(kind, aspect, clauses, index),
                _in_line(kind, aspect, clauses, index),
            ]
            direct = [previous] if previous and previous.is_lead else []
        sources += map(self._last_sentence, headings)
        if aspect == NAME:
            return [x for c in chain(*sources) for x in self._names_from(c, c in direct)]
        goes_on = previous if _CARRIES_ON.match(self._lower, own.start) else None
        return self._from_nearest(sources, kind, aspect, goes_on)

    def _from_nearest(
        self, sources: list[list[Clause]], kind: object, aspect: str, goes_on: Clause | None
    ) -> list[Label]:
        """The labels of the first source that has any. The figure's clause continues `goes_on`."""
        for source in sources:
            if aspect == HOUR:
                source = [c for c in source if c is goes_on or self._is_plain(c)]
            # The day of an earlier figure is not held against one that covers the whole span.
            is_vague = aspect == DAY and any(c.has(kind) and c.of(DAY) for c in source)
            if found := [x._replace(is_vague=True) if is_vague else x for c in source for x in c.of(aspect)]:
                return found
        return []

    def _in_table(
        self, kind: object, aspect: str, own: Clause, row: list[Clause], headings: tuple[int, ...]
    ) -> tuple[list[list[Clause]], tuple[int, ...]]:
        """Its column's heading and its row's, and the lines that the table stands under."""
        header = self._clauses(headings[0]) if headings else []
        column = [clause for clause in header if clause.cell == own.cell]
        cells = row[: 3 if aspect in _NEARBY_ONLY else MAX_IN_CLAUSE]
        keys = [cell for cell in cells if cell is not own and not cell.has(kind) and cell.of(aspect)]
        if aspect == ROW and keys and self._lower.startswith(ROW_MARK, keys[0].start):
            title = self._lower[header[0].start : header[0].end].strip() if header else ""
            keys = keys if title == "#" or self._known.may_number_rows(title) else keys[1:]
        return [column, keys[:1]], headings[1:] if header and header[-1].cell else headings

    def _last_sentence(self, line: int) -> list[Clause]:
        clauses = self._clauses(line)[-MAX_CLAUSES_BACK:]
        return [clause for clause in clauses if clause.sentence >= clauses[-1].sentence]

    def _names_from(self, clause: Clause, is_direct: bool) -> list[Label]:
        """Another clause's names are weak, unless it is a row's heading, a lead, or nothing but labels."""
        is_firm = bool(clause.labels) and (is_direct or self._is_plain(clause))
        return [
            x._replace(is_weak=x.is_weak or not is_firm or self._is_qualifier(x)) for x in clause.of(NAME)
        ]

    def _in_sentence(self, kind: object, aspect: str, clauses: list[Clause], index: int) -> list[Clause]:
        """A place or a day holds until another is named. The rest stop at another figure of the same kind."""
        own, found = clauses[index], []
        lasts = aspect in (PLACE, DAY) and kind != "clock"
        if aspect == NAME and own.labels and not own.of(NAME):  # a high of 21 today, and 12 on Sunday
            lasts = self._is_plain(own)
        for clause in reversed(clauses[max(index - MAX_CLAUSES_BACK, 0) : index]):
            if clause.sentence != own.sentence or (clause.has(kind) and not lasts):
                break
            if clause.of(aspect):
                found.append(clause)
                break
        return self._with_later(found, kind, aspect, clauses, index)

    def _with_later(
        self, found: list[Clause], kind: object, aspect: str, clauses: list[Clause], index: int
    ) -> list[Clause]:
        """A sentence may end with its place or its hour, or name a second place after the first."""
        own = clauses[index]
        later = [clause for clause in clauses[index + 1 : index + 4] if clause.sentence == own.sentence]
        for clause in later[:2]:
            if clause.has(kind) or clause.is_lead:
                break
            is_place = aspect == PLACE and _ENDS_IN_PLACE.match(self._lower, clause.start)
            is_tail = clause is later[-1] and aspect != NAME and (is_place or self._is_plain(clause))
            found += [clause] if is_tail or (found and aspect not in _NEARBY_ONLY) else []
        return found

    def _is_plain(self, clause: Clause) -> bool:
        return clause.end - clause.start < 200 and not self._other_words(clause, clause.start, clause.end)

    def _other_words(self, clause: Clause, start: int, end: int) -> list[str]:
        """The words in a part of a clause that are no label, figure or filler."""
        spans = [*((x.start, x.end) for x in clause.labels), *((x.start, x.end) for x in clause.mentions)]
        tokens = (
            x for x in TOKEN.finditer(self._lower, start, min(end, start + 200)) if x[0] not in _FILLERS
        )
        return [x[0] for x in tokens if not any(first <= x.start() < last for first, last in spans)]

    @cached_property
    def _headings(self) -> dict[int, tuple[int, ...]]:
        return headings_of(self._prose.text, self._lines, lambda n: not all(m.dates for m in self._within(n)))

    def _within(self, line: int) -> list[Mention]:
        first, last = (bisect_left(self._starts, at) for at in self._lines[line : line + 2])
        return self._mentions[first:last]

    def _locate(self, at: int) -> tuple[int, list[Clause], int]:
        """The line at this place, its clauses, and which of them holds the place."""
        line = max(bisect_right(self._lines, at) - 1, 0)
        clauses = self._clauses(line)
        return line, clauses, max(bisect_right(clauses, at, key=lambda clause: clause.start) - 1, 0)

    def _clauses(self, line: int) -> list[Clause]:
        if line not in self._read:
            start, end, mentions = self._lines[line], self._lines[line + 1] - 1, self._within(line)
            labels = find_labels(self._prose, start, end, mentions, self._known)
            self._read[line] = clauses_of(self._lower, start, end, mentions, labels)
        return self._read[line]


def _outside(date: Mention, labels: list[Label]) -> list[Label]:
    """A date does not label itself, or it would always match its own row. It still hides any other day."""
    others = [label for label in labels if not date.start <= label.start < date.end]
    return sorted([*others, Label(date.start, date.end, DAY, frozenset())])


def _take_turns(figures: list[Mention], labels: list[Label]) -> bool:
    """Whether each figure and its label come before the next pair, as in "Kyoto 18 °C Oslo 4 °C"."""
    pairs = [sorted((a.start, b.start)) for a, b in zip(figures, labels, strict=True)]
    return all(first[1] < second[0] for first, second in pairwise(pairs))


def _in_line(kind: object, aspect: str, clauses: list[Clause], index: int) -> list[Clause]:
    """A place holds for the rest of its line, and so does a day or a row that leads the line."""
    earlier = clauses[max(index - 3 * MAX_CLAUSES_BACK, 0) : index]
    leads = (
        aspect not in _NEARBY_ONLY and clauses[0].is_lead and clauses[0].of(aspect) and index <= len(earlier)
    )
    return earlier if leads or (aspect == PLACE and kind != "clock") else []
