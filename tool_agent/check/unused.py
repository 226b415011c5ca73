"""The question's figures that no call used. A reader can then see that the working left something out."""

from tool_agent.check.evidence import Evidence
from tool_agent.prose import everyday
from tool_agent.prose.cues import Cues
from tool_agent.prose.measures import MONEY, PERCENT, rough
from tool_agent.prose.mentions import Mention

MAX_ASKED = 200  # figures


def unused_figures(evidence: Evidence) -> list[str]:
    """Dates, times and years are left out, since they often only set the scene. So is a plain 1."""
    question = evidence.question
    used = evidence.used

    def is_used(mention: Mention) -> bool:
        for number in mention.numbers:
            if abs(rough(number.value)) in used:
                return True
            size = abs(number.value)
            forms = {size / mention.scale}
            forms |= (
                {100 - size, *(abs(x + size / 100) for x in (-1, 0, 1))} if mention.kind == PERCENT else set()
            )
            if not used.isdisjoint(map(rough, forms)) or (size == 1 and mention.kind not in (MONEY, PERCENT)):
                return True
        return bool(mention.parts) and all(map(is_used, mention.parts))

    amounts = (m for m in question.mentions[:MAX_ASKED] if m.numbers and not (m.clocks or m.is_in_name))
    unused = (m for m in amounts if not is_used(m) and not _is_incidental(Cues(question.prose, m)))
    return list(dict.fromkeys(question.prose.text[m.start : m.end] for m in unused))


def _is_incidental(cues: Cues) -> bool:
    """Whether it is a year, a label such as "step 2", or the two of "these two"."""
    size = cues.mention.size
    is_year = cues.spelling.isdecimal() and 1800 <= size <= 2200
    is_picked_out = size <= everyday.SMALL and cues.spelling.isalpha() and everyday.is_picked_out(cues)
    return is_year or is_picked_out or everyday.is_label(cues)
