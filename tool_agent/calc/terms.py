"""The terms of a loan or a saving, in any order: "on $320,000 at 6.25% for 30 years"."""

import re

from tool_agent.calc.function_row import UNIT_OF
from tool_agent.calc.operands import Spans
from tool_agent.calc.parser import Parser
from tool_agent.calc.tree import Literal, Node, Unread, apply, written_amount
from tool_agent.calc.work import meanings_of
from tool_agent.once import lazy_pattern
from tool_agent.quantities.values import Amount
from tool_agent.reading.amounts import scan_amount, undecided
from tool_agent.reading.units.vocabulary import named

MISSING = {
    "principal": "the amount is missing, such as $200,000",
    "regular": "the regular payment is missing, such as $200 a month",
    "rate": "the rate is missing, such as: at 5%",
    "term": "the term is missing, such as: for 30 years",
    "elapsed": "the time so far is missing, such as: after 5 years",
}
OPTIONAL = ("often", "compounded")
ROLES = (*MISSING, *OPTIONAL)

_HOW_OFTEN = {
    "annually": r"annual(?:ly)?(?! (?:interest|rate|return|growth))|yearly"
    r"|(?:once )?(?:a|per|each|every) year",
    "semiannually": r"semi-? ?annual(?:ly)?|half-?yearly|twice a year",
    "quarterly": r"quarterly|(?:a|per|each|every) quarter",
    "monthly": r"monthly|(?:a|per|each|every) month",
    "fortnightly": r"fortnightly|bi-?weekly|(?:a|per|each|every) fortnight",
    "weekly": r"weekly|(?:a|per|each|every) week",
    "daily": r"daily|(?:a|per|each|every) day",
    "continuously": r"continuous(?:ly)?",
}
_OFTEN = "(?:" + "|".join(f"(?P<{word}>{pattern})" for word, pattern in _HOW_OFTEN.items()) + ")"
_FREQUENCY = lazy_pattern(rf"(?i)(?:compound(?:ed|ing|s)? )?{_OFTEN}(?: compound(?:ing|ed)(?! [a-z]+ly))?\b")
_YEARLY = lazy_pattern(
    r"(?i)(?:p\.a\.?|pa|apr|per annum|(?:annual(?:ly)?|yearly)(?! compounding)|nominal)(?!\w)"
)
_PAID = r"pay(?:ing)?|saving|saved?|deposit(?:s|ed|ing)?|contribut\w+|adding|(?:re)?payments?|instal?lments?"
# They say nothing that changes the sum. Any other word stops the reading.
_FILLER = lazy_pattern(
    r"(?i)(?:on|at|for|over|in|of|a|an|the|my|with|and|plus|to|is|be|if|i|we|it|will|would|do|have|get|from|now|"
    r"loan|mortgage|car|home|house|student|personal|credit|card|debt|balance|borrow(?:ed|ing)?|fixed|rate|term|"
    r"interest|annual|return|growth|growing|earning|invest(?:ed|ing|ment)?|savings|account|principal|due|"
    r"discount(?:ed)?|received|repaid|paid|start(?:ing)?|initial|after|compound(?:ed)?|put|away|reach"
    r"|(?:the )?end of(?= (?:each|every) )|"
    rf"{_PAID})\b|[,;:@]"
)
# At the head of a line, these say what is asked for.
_ASKS = lazy_pattern(r"(?i)(?:\w+ )?(?:interest|rate|term|balance|return|growth|discount|(?:re)?payments?)\b")
_THEN_PAID = lazy_pattern(r"(?i) (?:paid|deposited|invested|saved)\b")
_DOWN = lazy_pattern(r"(?i) (?:down(?: payment)?|deposit(?! of))\b")


def read_terms(spans: Spans, start: int, end: int, *, is_first: bool) -> dict[str, Node] | None:
    """By role. What an amount is for follows from its unit, and from the words just before it."""
    text, place, said = spans.text[:end], start, start
    if is_first and _ASKS.match(text, start):
        return None
    found: dict[str, list[Node]] = {
        role: [] for role in ("money", "regular", "rate", "term", "elapsed", "down")
    }
    often: dict[str, Node] = {}
    paid: list[Node] = []
    while (place := place + text.startswith(" ", place)) < end:
        is_after_rate = bool(found["rate"]) and place == said + 1 and text[said - 1] in "%t"
        if is_after_rate and (yearly := _YEARLY.match(text, place)):
            place = yearly.end()
        elif frequency := _FREQUENCY.match(text, place):
            role = "compounded" if "compound" in frequency[0].lower() else "often"
            word = Literal(str(frequency.lastgroup), place, str(frequency.lastgroup))
            if often.setdefault(role, word)[0] != word.value:
                return None
            place = frequency.end()
        elif item := _item(spans, text, place):
            node, after = item
            role, lead = _role(spans, node), text[said:place].lower()
            if (down := _DOWN.match(text, after)) and (found["money"] or role == "rate" or "down" in down[0]):
                role, after = "down", down.end()
            elif role == "money" and (re.search(_PAID, lead) or _THEN_PAID.match(text, after)):
                paid.append(node)
            found["elapsed" if role == "term" and "after" in lead else role].append(node)
            place = said = after
        elif filler := _FILLER.match(text, place):
            place = filler.end()
        else:
            return None
    return _by_role(found, often, paid)


def _item(spans: Spans, text: str, place: int) -> tuple[Node, int] | None:
    parser = Parser(spans, text, place)
    if (
        text[place] == "("
        or (parser.name_at(place) and not _FILLER.match(text, place))
        or _is_alone(parser, place)
    ):
        try:
            return parser.operand(), parser.at
        except Unread:
            return None
    found = (
        None if re.match(r"(?i)an? (?!year|month)", text[place:]) else scan_amount(text, place, spans.home)
    )
    if not found or not isinstance(found.value, Amount):
        return None
    amount = found.value
    if money := [unit for unit in meanings_of(amount) if unit.has("money")]:  # pounds
        amount = undecided(amount.figure, money)
    is_fit = amount.unit.above.kind in ("money", "time", "proportion") or not amount.unit.above
    return (Literal(amount, place, text[place : found.end]), found.end) if is_fit else None


def _is_alone(parser: Parser, place: int) -> bool:
    """A name that is also a filler, such as rate, counts only after a word such as "at"."""
    before = parser.text[max(place - 6, 0) : place].lower()
    return bool(parser.name_at(place)) and before.endswith((" at ", " on ", " of ", " for ", " over "))


def _role(spans: Spans, node: Node) -> str:
    amount = spans.amount_in(node)
    if amount is None:
        return "money"
    if amount.unit.above.kind == "proportion":
        return "rate"
    return "regular" if amount.unit.below else "term" if amount.unit.kind == "time" else "money"


def _by_role(
    found: dict[str, list[Node]], often: dict[str, Node], paid: list[Node]
) -> dict[str, Node] | None:
    money, frequency = found.pop("money"), often.get("often")
    if isinstance(frequency, Literal) and frequency.value in UNIT_OF and not found["regular"] and money:
        # "saving $200 monthly", "monthly deposits of $200"
        near = [
            node
            for node in money
            if isinstance(node, Literal) and node.place + len(node.text) + 1 == frequency.place
        ]
        if (node := next(iter(near or paid), None)) and (amount := written_amount(node)):
            per = named(UNIT_OF[str(frequency.value)]).inverse
            units = [unit.times(per) for unit in meanings_of(amount)]
            found["regular"].append(Literal(undecided(amount.figure, units), node.place, ""))
            money.remove(node)
            del often["often"]
    if found["elapsed"] and not found["term"]:
        found["term"], found["elapsed"] = found["elapsed"], []
    if money and (down := found["down"]):
        money[0] = apply("-", [money[0], down.pop()], money[0].place)
    found["principal"] = money
    if found["down"] or any(nodes[1:] for nodes in found.values()):
        return None
    return often | {role: nodes[0] for role, nodes in found.items() if nodes}
