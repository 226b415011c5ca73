"""The question's figures that no call used. A reader can then see that the working left something out."""

from tool_agent.check import everyday
from tool_agent.check.cues import Cues
from tool_agent.check.evidence import Evidence
from tool_agent.check.measures import PERCENT
from tool_agent.check.mentions import Mention, with_parts

MAX_ASKED = 200  # figures


def unused_figures(evidence: Evidence) -> list[str]:
    """Dates, times and years are left out, since they often only set the scene."""
    question = evidence.question
    sizes = {abs(n.value) for sent in evidence.sent for m in with_parts(sent.mentions) for n in m.numbers}
    sizes |= {
        abs(each.number) for fact in evidence.results for each in fact.inputs if each.number is not None
    }

    def is_used(mention: Mention) -> bool:
        for number in mention.numbers:
            size = abs(number.value)
            forms = {size, size / mention.scale}
            forms |= (
                {100 - size, *(abs(x + size / 100) for x in (-1, 0, 1))} if mention.kind == PERCENT else set()
            )
            if not sizes.isdisjoint(forms):
                return True
        return bool(mention.parts) and all(map(is_used, mention.parts))

    amounts = (m for m in question.mentions[:MAX_ASKED] if m.numbers and not (m.clocks or m.is_in_name))
    unused = (m for m in amounts if not is_used(m) and not _is_incidental(Cues(question.prose, m)))
    return list(dict.fromkeys(question.prose.text[m.start : m.end] for m in unused))


def _is_incidental(cues: Cues) -> bool:
    """A year, a label such as "plan 2", or a 1, which changes no product."""
    size = cues.mention.size
    is_year = cues.spelling.isdecimal() and 1800 <= size <= 2200
    is_one = size == 1 and cues.mention.kind not in ("money", PERCENT)
    is_picked_out = size <= everyday.SMALL and cues.spelling.isalpha() and everyday.is_picked_out(cues)
    return is_year or is_one or is_picked_out or everyday.is_label(cues)
