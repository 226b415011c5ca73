"""The grammar, from the loosest binding to the tightest.

    line       = [name "="] span ["#" comment]                       sheet.py
    span       = expression | phrase | phrase conversion             spans.py
    expression = bits conversion*
    conversion = ("in" | "to" | "as" | "->") target ("," target)*    targets.py
    bits       = sum (("&" | "|" | "xor" | "<<" | ">>") sum)*
    sum        = share (("+" | "-") share)*
    share      = stretch (("of" | "off") stretch)*
    stretch    = product [("to" | "on") product]                     between days and times only
    product    = signed (("*" | "/" | "//" | "mod" | "at") signed | signed)*
    signed     = ("-" | "+") signed | suffixed ["^" signed]
    suffixed   = operand ("²" | "!" | "%" | scale | unit | "choose" number)*
    operand    = amount | date | time | name | constant | call | "(" span ")"     operands.py

Where one language is hard:

- "in" is inches straight after a number, if an operator, another conversion or nothing follows.
  Otherwise it converts.
- After a number, m is metres, except beside money (millions) and hours (minutes). k is a thousand, except in
  5k to miles and 300k to °C. min is minutes, except before a bracket.
- 7:30 is a duration until it meets a date, a place, "to" or a time with am or pm.
- +02:00 is an offset in a timestamp and after UTC. After any other date and time it is refused.
- 20 °C is a reading. What is added to one, and one less another, is a difference.
- A word is a unit only after a number, "per" or "in". Elsewhere it is a name, and an unknown one is an error.
- Exchange rates are asked for while the tree is worked out, never while it is read.
"""

import re
from fractions import Fraction

from tool_agent.calc.cursor import MAX_DEPTH, too_deep
from tool_agent.calc.operands import Operands
from tool_agent.calc.second_readings import SPAN_OR_DIFFERENCE, may_be_span
from tool_agent.calc.targets import conversion
from tool_agent.calc.tree import (
    AMOUNT,
    DAY,
    EITHER,
    Apply,
    Literal,
    Name,
    Node,
    Unread,
    apply,
    is_applied,
    written_amount,
)
from tool_agent.effort import check_in
from tool_agent.once import lazy_pattern
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.amounts import undecided
from tool_agent.reading.numbers import scan_fraction, scan_number, scan_scale
from tool_agent.reading.units.extent import scan_unit


def _words(pattern: str) -> re.Pattern[str]:
    """A spelling that ends in a letter must end a word."""
    return lazy_pattern(rf"(?ai)(?:{pattern})(?!(?<=[a-z])[a-z_])")


_BITS = _words(r"&|\||xor|<<|>>")
_SUM = _words(r"\+|-(?!>)|plus|minus|less(?! than)")
_SHARE = _words("off(?: of)?|of")
_STRETCH = _words("to|until|till|til|on")
_PRODUCT = _words(
    r"\*(?!\*)|x|times|multiplied by|by|//|/|÷|divided by|over|out of|per|div|modulo|mod|%|at|@"
)
_SIGN = _words(r"-(?!>)|\+|minus|negative")
_POWER = _words(r"\^|\*\*|(?:raised )?to the power(?: of)?|raised to")
_SUFFIX = _words(
    r"(?P<power>[⁻⁺]?[⁰¹²³⁴-⁹]+|squared|cubed)|!|%|per ?cent|pct|each|(?P<count>choose|ncr|npr|c(?=\d))"
)
_NAMES = {
    "plus": "+", "minus": "-", "less": "-", "x": "*", "times": "*", "multiplied by": "*", "by": "*", "÷": "/",
    "divided by": "/", "over": "/", "out of": "/", "per": "/", "div": "//", "modulo": "mod", "%": "mod",
    "@": "at", "off of": "off", "until": "to", "till": "to", "til": "to",
}  # fmt: skip
# What an amount is for, where that changes nothing: + 2 h layover.
_LABELS = {
    "time": _words("layover|stopover|break|lunch(?: break)?|delay|wait|overtime"),
    "money": _words("shipping|delivery|postage|fees?|tip|tax|bill|total|rent|salary|budget"),
}
_SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_KEYWORD = _words("in|to|into|as|of|off|on|and|is|plus|minus|less|until|till|til|xor")


def _name(match: re.Match[str]) -> str:
    return _NAMES.get(match[0].lower(), match[0].lower())


class Parser(Operands):
    def whole(self) -> Node:
        node = self._bits()
        while converted := conversion(self, node):
            check_in()
            node = converted
        if self.next < len(self.text):
            raise self.stuck()
        return self.refusal._replace(gives=node.gives) if self.refusal else node

    def _bits(self) -> Node:
        node = self.sum()
        while (operator := self.peek(_BITS)) and not (operator[0] == "|" and self.open_bars):
            self.at = operator.end()
            if is_applied(node, "&", "|", "xor", "<<", ">>") and not is_applied(node, _name(operator)):
                self.refuse("languages differ on which of these comes first. Add brackets", operator.start())
            node = apply(_name(operator), [node, self.sum()], operator.start())
        return node

    def sum(self) -> Node:
        node = self._share()
        while operator := self.take(_SUM):
            if self.text.startswith("+", self.next):
                raise Unread("a number is missing here", self.next)
            other = self._share()
            if operator[0] == "-" and node.gives != AMOUNT and may_be_span(node, other, self.spans.today):
                self.refuse(SPAN_OR_DIFFERENCE, operator.start())
            node = apply(_name(operator), [node, other], operator.start())
        return node

    def _share(self) -> Node:
        """`10% off 20% off 50` works from the right."""
        nodes, operators = [self._stretch()], []
        while operator := self.take(_SHARE):
            if is_applied(last := nodes[-1], "/", "//", "mod") and not _is_fraction(last):
                self.refuse("it is unclear what is divided by what. Add brackets", operator.start())
            share = self.spans.amount_in(last)
            if share and not share.unit and share.figure.denominator == 1 and share.figure:
                self.refuse("a percentage or a fraction belongs before this", operator.start())
            nodes.append(self._stretch())
            operators.append(operator)
        for operator in reversed(operators):
            nodes[-2:] = [apply(_name(operator), nodes[-2:], operator.start())]
        return nodes[0]

    def _stretch(self) -> Node:
        node = self._product()
        start, refusal = self.at, self.refusal
        if node.gives != AMOUNT and (operator := self.take(_STRETCH)):
            try:
                other = self._product()
                if other.gives == DAY if _name(operator) == "on" else other.gives != AMOUNT:
                    return apply(_name(operator), [node, other], operator.start())
            except Unread:
                pass
            self.at, self.refusal = start, refusal
        return node

    def _product(self) -> Node:
        node, name = self.signed(), "*"
        while True:
            operator, previous, place = self._product_operator(node), name, self.next
            if operator:
                name, self.at = _name(operator), operator.end()
                right = self._factor(operator)
            elif not self.peek(_KEYWORD) and self.starts_factor():
                self._check_implied(node, previous)
                name, right = "*", self.signed()
            else:
                return node
            amount = written_amount(right)
            if name == "at" and amount and amount.unit.has("proportion"):
                raise Unread("interest needs a term, as in: $500 at 4% for 3 years", right.place)
            if name == "/" and amount and amount.unit.kind == "angle" and _is_share_of_pi(node):  # pi/2 rad
                node = apply(
                    "/", [node, Literal(Amount(amount.number), right.place, str(amount.number))], place
                )
                name, right = "unit", Literal(Amount(Fraction(1), amount.unit), right.place, "")
            node = apply(name, [node, right], place)

    def _product_operator(self, left: Node) -> re.Match[str] | None:
        operator = self.peek(_PRODUCT)
        word = operator[0].lower() if operator else ""
        if operator and word == "x" and "x" in self.spans.names:
            return operator if re.match(r" ?[\d.$£€]", self.text[operator.end() :]) else None
        if word == "by" and not (
            is_applied(left, "*") or ((a := written_amount(left)) and a.unit.kind == "length")
        ):
            return None
        return operator

    def _factor(self, operator: re.Match[str]) -> Node:
        word = operator[0].lower()
        if word == "x" and re.match(r" ?(?:\+|- )|-", self.text[self.at :]):
            raise Unread(
                "x has no value. Give it one first, as in x = 5, or use * to multiply", operator.start()
            )
        if word not in ("/", "÷"):
            return self.signed()
        fraction = scan_fraction(self.text, self.next)
        if not fraction or "-" in self.text[self.next : fraction.end] or not (self.is_spaced or word == "÷"):
            self.takes_fraction = False
            return self.signed()
        place, node = self.next, self.signed()
        if self.at < fraction.end:  # It has no unit, so it was not taken as one number.
            if word == "/":
                self.refuse("it is unclear whether this is one fraction. Add brackets", place)
            slash, self.at = self.at, self.at + 1
            return apply("/", [node, self.signed()], slash)
        return node

    def _check_implied(self, left: Node, previous: str) -> None:
        place, before = self.next, self.text[self.at - 1]
        amount = written_amount(left)
        if before not in ")]}" and (scan_number(self.text, place) or (amount and amount.unit)):
            raise Unread("an operator is missing before this", place)
        if left.gives not in (AMOUNT, EITHER) or (isinstance(left, Name) and self.is_spaced):
            raise Unread("an operator is missing before this", place)
        if previous != "*":
            self.refuse(
                "an unwritten multiplication after a division has two readings. "
                "Write a/(b*c) or (a/b)*c, whichever is meant",
                place,
            )
        elif self.text[place].isalpha() and re.search(r"\^-?[\d.]+$", self.text[max(place - 30, 0) : place]):
            self.refuse("it is unclear whether this is in the exponent. Add brackets", place)

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(self.next)
        if sign := self.take(_SIGN):
            node = self.signed()
            node = node if sign[0] == "+" else apply("negate", [node], sign.start())
        else:
            node = self._suffixed()
            if operator := self.take(_POWER):
                self.takes_fraction, start = False, self.next
                exponent = self.signed()
                if (number := scan_number(self.text, start)) and scan_scale(self.text, number.end):
                    scale_start = number.end + self.text.startswith(" ", number.end)
                    self.refuse("it is unclear how much this applies to. Add brackets", scale_start)
                node = apply("^", [node, exponent], operator.start())
        self.depth -= 1
        return node

    def _suffixed(self) -> Node:
        check_in()
        start = self.next
        node = self.operand()
        amount, written = written_amount(node), self.text[max(start - 2, 0) : self.at]
        if "/" in written and re.fullmatch(r"[1-9]/[1-9] ?(?:%|[a-z].*)", written):
            is_scaled = scan_scale(self.text, start + 1) or (amount and amount.is_percentage)
            if is_scaled and not self.text[start - 3 : start - 2].isdigit():
                self.refuse("it is unclear how much this applies to. Add brackets", start + 2)
        if amount and amount.unit.above.kind in _LABELS:
            self.take(_LABELS[amount.unit.above.kind])
        while suffixed := self._suffix(node) or self._unit(node):
            node = suffixed
        return node

    def _suffix(self, node: Node) -> Node | None:
        check_in()
        if not (suffix := self.peek(_SUFFIX)) or (suffix[0] == "%" and self.is_remainder(suffix.start())):
            return None
        place, word, self.at = suffix.start(), suffix[0].lower(), suffix.end()
        if suffix["power"]:
            digits = {"squared": "2", "cubed": "3"}.get(word) or word.translate(_SUPERSCRIPTS)[:20]
            return apply("^", [node, Literal(Amount(Fraction(digits)), place, digits)], place)
        if suffix["count"]:
            return apply("perm" if word == "npr" else "comb", [node, self.operand()], place)
        if word == "!" and self.text[place - 1] == "!":
            self.refuse("!! is not supported. Write (n!)! for the factorial of a factorial", place)
        return node if word == "each" else apply("factorial" if word == "!" else "percent", [node], place)

    def _unit(self, node: Node) -> Node | None:
        """A scale or a unit after a bracket, a name or a call. A number takes its own."""
        if isinstance(node, Literal) or node.gives not in (AMOUNT, EITHER) or is_applied(node, "unit"):
            return None
        place, text = self.next, self.text
        if self.name_at(place) or text.startswith(("/", "%", "(", "|"), place):
            return None
        if scale := scan_scale(text, self.at):
            self.at = scale.end
            return apply(
                "*", [node, Literal(Amount(Fraction(scale.sure())), place, str(scale.sure()))], place
            )
        if not text[place : place + 1].strip("+-*^,)") or not (
            found := scan_unit(text, self.at, self.spans.home, self.spans.names)
        ):
            return None
        if isinstance(found.value, list) and _is_twice_per_time(self.spans.amount_in(node), found.value[0]):
            return None  # "salary per month" is a conversion.
        self.at = found.end
        if not isinstance(found.value, list):
            return self.refuse(found.value, place)
        if found.value[0].kind == "angle" and is_applied(
            node, "sin", "cos", "tan", "asin", "acos", "atan", "atan2"
        ):
            self.refuse("put the unit on the angle, as in sin(30 deg), or use degrees(asin(1))", place)
        return apply("unit", [node, Literal(undecided(Fraction(1), found.value), place, "")], place)


def _is_twice_per_time(price: Amount | None, unit: Unit) -> bool:
    return bool(price and not unit.above and price.unit.priced_by.kind == unit.below.kind == "time")


def _is_fraction(node: Node) -> bool:
    """Such as 2/3, with no spaces."""
    if not isinstance(node, Apply) or node.name != "/":
        return False
    is_plain = all((amount := written_amount(each)) and not amount.unit for each in node.operands)
    return is_plain and node.operands[1].place == node.place + 1


def _is_share_of_pi(node: Node) -> bool:
    return is_applied(node.operands[1] if isinstance(node, Apply) and node.name == "*" else node, "pi")
