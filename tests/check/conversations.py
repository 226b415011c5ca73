"""Conversations put together by hand and given to the check, with no model."""

import re

from tool_agent.check.audit import Audit
from tool_agent.core.tool import Call, Result
from tool_agent.core.turn import Outcome, Round, Turn
from tool_agent.reading.regions import Region

TOLD = "Today is Thursday 2027-01-14."


_TWINS = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")


def check_twins(talk, table):
    """In each line of the table, {right|wrong} makes a right answer and a wrong one."""
    for answer in table.strip().replace("⏎", "\r").split("\n"):
        answer = answer.strip().replace("\r", "\n")
        right, wrong = _TWINS.sub(r"\1", answer), _TWINS.sub(r"\2", answer)
        assert (right, talk.marked(right), talk.sent_back) == (right, {}, []), (right, talk.marked(right))
        if wrong != right:
            assert "contradicted" in talk.marked(wrong).values() and talk.sent_back, wrong


class Talk:
    def __init__(self, question="", *, told=TOLD, region="none", tools=(), attachments=()):
        self.turns = [Turn(question, "model", told=told, attachments=list(attachments))]
        self.audit = Audit(self.turns, "", list(tools), Region(region))
        self.sent_back = []

    def ask(self, question):
        self.turns.append(Turn(question, "model"))
        return self

    def got(self, result, name="tool", /, **arguments):
        result = Result(result) if isinstance(result, str) else result
        self.turns[-1].rounds.append(Round("step", outcomes=[Outcome(Call(name, arguments), result)]))
        return self

    def run(self, tool, /, **arguments):
        """Run a real tool, with the names that the results so far have given."""
        quantities = (q for turn in self.turns for each in turn.outcomes for q in each.result.quantities)
        names = {"names": {name: q for q in quantities for name in q.names}} if tool.takes_names else {}
        return self.got(tool(**tool.validate(arguments), **names), tool.name, **arguments)

    def figures(self, answer):
        self.turns[-1].answer = answer
        self.sent_back = [figure.text for figure in self.audit.review()]
        return self.turns[-1].figures

    def marked(self, answer):
        return {figure.text: figure.status for figure in self.figures(answer) if not figure.is_verified}

    @property
    def assumed(self):
        self.audit.review()
        return self.turns[-1].outcomes[-1].assumed
