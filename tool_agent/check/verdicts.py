"""What the check makes of one figure."""

from dataclasses import dataclass, field

from tool_agent.check.facts import Fact
from tool_agent.core.turn import Status
from tool_agent.prose.clauses import Label
from tool_agent.prose.cues import Cues

WORKING = "working it out"


@dataclass(eq=False, slots=True)
class Verdict:
    cues: Cues
    status: Status = "unchecked"
    source: str | None = None
    says: str = ""
    label: str = ""  # of what it matches
    facts: list[Fact] = field(default_factory=list)  # those that back it, the best first
    is_passing: bool = False  # A small count, a constant or a name is reported only if it is wrong.
    expected: list[Fact] = field(default_factory=list)  # what its labels or digits say that it should be
    blamed: list[Label] = field(default_factory=list)  # a day or an hour that may be the wrong part

    @property
    def is_verified(self) -> bool:
        return self.status in ("checked", "given")

    def replaces_a_result(self, stated: set[Fact]) -> bool:
        """Whether it stands where a result was expected, and the answer gives that result nowhere else."""
        return bool(self.expected) and stated.isdisjoint(self.expected)

    def back(self, facts: list[Fact], best: Fact | None = None) -> None:
        best = best or (facts[0] if len(facts) == 1 else max(facts, key=soundness))
        self.facts = facts if best is facts[0] else [best, *(fact for fact in facts if fact is not best)]
        origin = best.origin
        self.status = "given" if origin.is_user else "assumed" if origin.assumed else "checked"
        self.source, self.says = origin.source, "; ".join(origin.assumed)
        self.label = "" if origin.is_user else best.label

    def follow_from(self, working: str, assumed: str = "") -> None:
        """Back it by a sum of the answer's own figures."""
        self.status, self.source = "assumed" if assumed else "checked", WORKING
        self.label, self.says = working, assumed

    def pass_over(self) -> None:
        self.status, self.facts, self.expected, self.is_passing = "unchecked", [], [], True

    def contradict(self, by: Fact | None, says: str = "") -> None:
        """With no fact, it is the answer's own working that contradicts it."""
        self.status, self.source = "contradicted", by.origin.source if by else WORKING
        self.says = says or (by.says if by else "")
        self.facts, self.label, self.is_passing = [], "", False


def soundness(fact: Fact) -> tuple[bool, bool, bool, int, int]:
    """Ranks an outcome first, then the user's words or a labelled result, and an assumed one last."""
    origin = fact.origin
    is_result = not (fact.is_outcome and fact.is_input)
    is_direct = not origin.is_data and (origin.is_user or (is_result and bool(fact.words.all)))
    return not origin.assumed, fact.is_outcome and is_result, is_direct, origin.turn, origin.call
