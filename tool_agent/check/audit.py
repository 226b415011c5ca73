"""Follows a conversation, marks its answers, and says when sending one back can help."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from tool_agent.check.comparison import StatedFigures, agreement
from tool_agent.check.evidence import Evidence
from tool_agent.check.judge import Judge
from tool_agent.check.outcomes import hold_to_outcomes
from tool_agent.check.slips import is_slip
from tool_agent.check.unused import unused_figures
from tool_agent.core.tool import Tool
from tool_agent.core.turn import Figure, Turn
from tool_agent.errors import ToolError
from tool_agent.prose.cues import is_about_totals
from tool_agent.quantities.quantity import NO_NAMES
from tool_agent.reading.regions import Region

MAX_RECOGNISED = 300  # characters of a question
MAX_WORKED_IN_THE_HEAD = 4  # figures. With more, the answer is a plan or an explanation.
MAX_RESULTS = 10  # of one answer, that a second working is compared with
_APOLOGY = re.compile(
    r"(?i)\b(?:sorry|apolog\w+|my (?:mistake|error|bad)"
    r"|you(?:'re| are) (?:\w+ )?right|thanks?|noted|understood)\b"
)
_RETRACTION = re.compile(
    r"(?i)\b(?:not sure|unsure|cannot|can't|could not|couldn't|unable|don't know|do not know)\b"
)


class Audit:
    """Follows one growing list of turns, reading each question and result once."""

    def __init__(self, turns: list[Turn], instructions: str, tools: Iterable[Tool], region: Region) -> None:
        self._turns = turns
        self._tools = tools
        self._evidence = Evidence(region, tools)
        self._evidence.add_words(instructions)
        self._rounds_read = 0

    def review(self) -> list[Figure]:
        """Mark the newest turn's figures and assumed inputs. Returns the figures that are worth a request."""
        self._catch_up()
        turn = self._turns[-1]
        figures, stand_ins = self._figures(turn.answer, is_final=True)
        turn.figures = figures
        turn.unused = unused_figures(self._evidence) if turn.rests_on_working(self._tools) else []
        earlier, _ = self._figures("\n\n".join(r.text for r in turn.rounds if r.outcomes and r.text))
        unverified = (figure.text for figure in earlier if not figure.is_verified)
        turn.unverified_earlier = [text for text in dict.fromkeys(unverified) if text not in turn.unverified]
        doubtful = {figure.text for figure in figures if figure.status in ("assumed", "unchecked")}
        if doubtful and self._wanted_a_tool(turn, len(doubtful)):
            return [figure for figure in figures if not figure.is_verified]
        return [
            figure
            for figure in figures
            if figure.status == "contradicted" or figure.start in stand_ins or self._is_miscopied(figure)
        ]

    def only_apologises(self, reply: str) -> bool:
        """Whether a reply to a correction is an apology with no answer. "I cannot tell" is an answer."""
        return bool(_APOLOGY.search(reply) and not _RETRACTION.search(reply) and not self._figures(reply)[0])

    def compared_with(self, other: Self) -> tuple[bool | None, str, str]:
        """Whether the two newest answers agree, and the figure of each that shows it."""
        agrees, *shown = agreement(self._stated(), other._stated())
        one, another = (verdict.cues.written if verdict else "" for verdict in shown)
        return agrees, one, another

    def _stated(self) -> StatedFigures:
        """The newest answer's results are its main figure, and those that are in bold or end its working."""
        self._catch_up()
        judge = Judge(self._evidence, self._turns[-1].answer)
        verdicts = [v for v in judge.verdicts() if v.facts or not v.is_passing or judge.is_bold(v)]
        final, main = set(self._evidence.final_results), judge.main_figure(verdicts)
        others = (
            v for v in verdicts if v.status != "given" and (judge.is_bold(v) or not final.isdisjoint(v.facts))
        )
        results = {v.cues.mention.numbers[:1] or v.cues.spelling: v for v in reversed([main, *others]) if v}
        first = [main] if main else []
        return StatedFigures(
            [*first, *(v for v in reversed(results.values()) if v is not main)][:MAX_RESULTS], verdicts
        )

    def _catch_up(self) -> None:
        evidence = self._evidence
        for number, turn in enumerate(self._turns[max(evidence.turn - 1, 0) :], max(evidence.turn, 1)):
            if number > evidence.turn:
                evidence.begin(turn.question, turn.told)
                for attachment in turn.attachments:
                    evidence.add_file(attachment)
                self._rounds_read = 0
            for round in turn.rounds[self._rounds_read :]:
                evidence.add_round(round.outcomes, by_model=round.kind == "step")
            self._rounds_read = len(turn.rounds)

    def _figures(self, answer: str, *, is_final: bool = False) -> tuple[list[Figure], set[int]]:
        """The figures in order, and the starts of those that may be given in place of a result."""
        judge = Judge(self._evidence, answer)
        verdicts = judge.verdicts()
        stand_ins = hold_to_outcomes(verdicts, judge, self._evidence) if is_final else []
        spans = {
            (v.cues.mention.start, v.cues.mention.end): v for v in verdicts if v.facts or not v.is_passing
        }
        spans |= {(label.start, label.end): verdict for verdict in verdicts for label in verdict.blamed}
        main = judge.main_figure(verdicts) if is_final else None
        figures = []
        for span, verdict in sorted(spans.items(), key=lambda item: item[0]):
            if not verdict.is_passing or any(fact.is_outcome or fact.words for fact in verdict.facts[:1]):
                start, end = judge.prose.span(*span)
                is_main = verdict is main and span[0] == verdict.cues.mention.start
                about = verdict.says, verdict.label, is_main
                figures.append(Figure(answer[start:end], verdict.source, verdict.status, start, end, *about))
        return figures, {judge.prose.span(v.cues.mention.start, v.cues.mention.end)[0] for v in stand_ins}

    def _wanted_a_tool(self, turn: Turn, doubtful: int) -> bool:
        """Whether the question is one that a tool on offer answers, and the model did without it."""
        question = self._evidence.question
        is_answered = any(not fact.origin.assumed for fact in self._evidence.results)
        if is_answered or doubtful > MAX_WORKED_IN_THE_HEAD:
            return False
        failed = {outcome.call.name for outcome in turn.outcomes if outcome.result.is_error}
        for tool in self._tools if len(turn.question) <= MAX_RECOGNISED else ():
            with suppress(ToolError):
                if tool.recognise and (call := tool.recognise(turn.question, NO_NAMES)):
                    return call.name not in failed
        has_terms = question.has_terms or (bool(turn.attachments) and is_about_totals(question.prose.lower))
        return not turn.outcomes and has_terms and any(t.takes_names for t in self._tools)

    def _is_miscopied(self, figure: Figure) -> bool:
        """Whether it rests on a slip in copying the user's figure: 4872 for 4827, or 90 years for 90 days."""
        if figure.status != "assumed":
            return False
        question, used = self._evidence.question, self._evidence.used
        given = {m: _digits(question.prose.spelling(m)) for m in question.mentions[:50]}
        unused = [digits for m, digits in given.items() if not (m.numbers and m.size in used)]
        sent = filter(None, map(_digits, figure.says.split("; ")))
        return any(each in given.values() or any(is_slip(each, other) for other in unused) for each in sent)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
