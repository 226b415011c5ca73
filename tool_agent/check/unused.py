"""The question's figures that no call used. A reader can then see that the working left something out."""

from tool_agent.check.evidence import Evidence
from tool_agent.prose import everyday
from tool_agent.prose.cues import Cues
from tool_agent.prose.measures import MONEY, PERCENT, TIME, rough
from tool_agent.prose.mentions import Mention
from tool_agent.reading.prose_times import RELATIVE_DAYS

MAX_ASKED = 200  # figures


def unused_figures(evidence: Evidence) -> list[str]:
    """Dates, times and years are left out, since they often only set the scene. So is a plain 1."""
    question = evidence.question
    used, relative = evidence.used, question.words & RELATIVE_DAYS.keys()

    def is_used(mention: Mention) -> bool:
        for number in mention.numbers:
            if abs(rough(number.value)) in used:
                return True
            size = abs(number.value)
            forms = {size / mention.scale}
            if mention.kind == PERCENT:
                forms |= {100 - size, *(abs(x + size / 100) for x in (-1, 0, 1))}
            elif mention.kind == TIME:  # 5 years may be sent as 60 months, or days counted from "tomorrow".
                forms |= {size * factor for factor in (7, 12, 24, 52, 60, 365)}
                forms |= {size + way * RELATIVE_DAYS[word] for word in relative for way in (1, -1)}
            if not used.isdisjoint(map(rough, forms)) or (size == 1 and mention.kind not in (MONEY, PERCENT)):
                return True
        return bool(mention.parts) and all(map(is_used, mention.parts))

    amounts = (m for m in question.mentions[:MAX_ASKED] if m.numbers and not (m.clocks or m.is_in_name))
    unused = (m for m in amounts if not is_used(m) and not _is_incidental(Cues(question.prose, m)))
    return list(dict.fromkeys(question.prose.spelling(m) for m in unused))


def _is_incidental(cues: Cues) -> bool:
    """Whether it is a year, a label such as "step 2", the two of "these two", or notation such as x < 0."""
    size = cues.mention.size
    is_picked_out = size <= everyday.SMALL and cues.spelling.isalpha() and everyday.is_picked_out(cues)
    is_notation = cues.before.endswith("{") or (not size and cues.before.rstrip().endswith(("<", ">")))
    return cues.mention.is_year or is_picked_out or is_notation or everyday.is_label(cues)
