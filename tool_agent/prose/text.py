"""A text without its markup, which still knows where each character came from."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from tool_agent.prose import languages
from tool_agent.reading.spelling import plain_marks
from tool_agent.reading.units.extent import CURRENCY_SIGNS

ROW_MARK = "row_"  # It turns the number of a table's row into a name, which is no figure.
_CODE = re.compile(r"(```|~~~)(.*?)(?:\1|\Z)|`([^`\n]{1,400})`", re.DOTALL)
_SUM = re.compile(rf"\s?[-+~≈( {CURRENCY_SIGNS}]{{0,9}}\d[^\n]*\s*")
_REFERENCE = re.compile(
    r"(?=[hw \[&C])"
    r"(?:(?:https?://|www\.| ~?/[a-z]{2,12}/)[^\s)>]*"
    r"|\[\^?\d\d?\]|&#\d{1,6};|CC[ -]BY[-A-Z]{0,6} \d\.\d)"
)
_MARKER = re.compile(
    r"(?m)(?=[\t>#|\d]| [ \t>#|\d(])"
    r"(?:^([ \t>#]{0,12})(?:(\d{1,3})(?:\.\d\d?\.|[.)])|\| ?(\d{1,3}) {0,9}(?=\|))(?=[ \t|]+\S)"
    r"| \(?(\d\d?)\)(?= \w)|(?<=# )\d\.\d(?= [A-Z])|\d\ufe0f?\u20e3)"
)
_EMPHASIS = re.compile(r"[*_]+")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,40}\}){0,60}\}){1,80})\}"  # braces nested three deep
_LATEX = (
    rf"\\[dt]?frac ?(?:{_GROUP}|(\d)) ?(?:{_GROUP}|(\d))|\\(?:text|math|boxed)[a-z]{{0,3}}{_GROUP}"
    r"|(?:\^\{?(?=\\circ))?\\([a-zA-Z]{1,20}|[,;:! $%()\[\]])(?:(?<=circ)\})?|\{([,.])\}|(?<=\d\^)\{(\d+)\}"
)
_LATEX_NAMES = ("times", "cdot", "div", "approx", "sim", "circ", "sqrt", "pi", "%", "$")
_LATEX_SIGNS = dict(zip(_LATEX_NAMES, "**÷≈~°√π%$", strict=True))
# Dollar signs that hug a formula are not money, as those of "$5 or $6" are.
_FORMULA = r"\$(?:\$|(?<![\\\w]\$)(?=\S)((?:\\.|[^\\$\n]){1,400}+)(?<=\S)\$(?!\d))"
_SIGN_OF_LATEX = re.compile(
    r"\\[a-z]{2}|\$(?:\d[^$ ]*|[a-zA-Z]{1,3}|[^$=<>^\n]{1,40}[=<>^][^$\n]{0,40}\S)\$(?!\d)"
)
# Spaces take the place of the markup, so that the figure is reported without it.
_BOLD_NUMBER = r"(?<=[ =])(\\(?:math|text)bf\{)(-?[\d.,]+)\}"
_INDEX = r"(?<=[a-zA-Z])(?:\^\{?-\d\}?|_\{\d{1,9}\})"  # mol^{-1} and x_{12}
_POWER_OF_TEN = (
    r"(?:(?<=\d) ?[*x] ?|(?<![\d.,])(?P<alone>))10"
    r"(?:(?:\^|\*\*)[{(]?([-+]?\d{1,4})[})]?|(⁻?[⁰¹²³⁴-⁹]{1,4}))(?!\d)"
)
_SPACES = r" (?<=\S ) +"
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
_UNUSUAL = re.compile(r"[^\x00-\x7f]")
_FOLDED = dict(zip("﹣‒٫٬٪İ", "--.,%I", strict=True))


class Stretch(Protocol):
    """Anything that has a place in a text, such as a figure or a label."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Prose:
    """`text` has plain marks, single spaces and English dates.

    `is_foreign` says that decimal commas are likely. The argument is for a text too short to tell.
    """

    def __init__(
        self, written: str, *, is_markdown: bool = False, has_latex: bool = False, is_foreign: bool = False
    ) -> None:
        self.is_markdown = is_markdown
        self.text = written if written.isascii() else _UNUSUAL.sub(_fold, plain_marks(written))
        self._edits: list[tuple[list[int], list[tuple[int, int, int]]]] = []
        if is_markdown:
            self._without_markup()
        else:
            self._rewrite(_REFERENCE, lambda _: " ")
            if has_latex and _SIGN_OF_LATEX.search(written):
                self._without_latex()
        if "10" in self.text and (not written.isascii() or "^" in written or "10**" in self.text):
            self._rewrite(_POWER_OF_TEN, _exponent)
        if "  " in self.text:
            self._rewrite(_SPACES, lambda _: " ")
        told = languages.is_foreign(self.text)
        self.is_foreign = is_foreign if told is None else told
        if self.is_foreign or told is None or (not self.text.isascii() and _FOREIGN_LETTER.search(self.text)):
            for rewrite in languages.FOREIGN:
                self._rewrite(*rewrite)
        for rewrite in languages.ALWAYS:
            self._rewrite(*rewrite)

    @cached_property
    def lower(self) -> str:
        return self.text.lower()

    def spelling(self, part: Stretch) -> str:
        return self.text[part.start : part.end]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a part of `text` is in what was written."""
        for starts, edits in reversed(self._edits):
            if index := bisect_right(starts, start):
                new_end, old_start, old_end = edits[index - 1]
                start = old_start if start < new_end else old_end + start - new_end
            if index := bisect_left(starts, end):
                new_end, _, old_end = edits[index - 1]
                end = old_end + max(end - new_end, 0)
        return start, end

    def _rewrite(self, pattern: str | re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        starts: list[int] = []
        edits: list[tuple[int, int, int]] = []
        shift = 0

        def record(match: re.Match[str]) -> str:
            nonlocal shift
            new, (start, end) = replace(match), match.span()
            if len(new) != end - start:
                starts.append(start + shift)
                edits.append((start + shift + len(new), start, end))
                shift += len(new) - (end - start)
            return new

        self.text = re.sub(pattern, record, self.text)
        if edits:
            self._edits.append((starts, edits))

    def _without_latex(self) -> None:
        self._rewrite(_FORMULA, _formula)
        self._rewrite(_BOLD_NUMBER, lambda match: f"{' ' * len(match[1])}{match[2]} ")
        self._rewrite(_LATEX, _latex)
        self._rewrite(_INDEX, lambda _: "")

    def _without_markup(self) -> None:
        if "`" in self.text or "~~~" in self.text:
            self._rewrite(_CODE, _code)
        self._rewrite(_REFERENCE, lambda _: " ")
        if any(sign in self.text for sign in "\\${^"):
            self._without_latex()
        self._rewrite(_EMPHASIS, _emphasis)
        if markers := list(_MARKER.finditer(self.text)):
            numbers = {int(match[match.lastindex]) for match in markers if match.lastindex}
            self._rewrite(_MARKER, lambda match: _marker(match, numbers))


def _code(match: re.Match[str]) -> str:
    """Backticks around a bare figure or sum are emphasis, and must not hide it."""
    code = match[2] or match[3] or ""
    is_figure = _SUM.fullmatch(code) and len(re.findall(r"[^\W\d]{4,}|[;_\[]", code)) < 2
    fence = " " * (3 if match[1] else 1)
    return f"{fence}{code}{fence}" if is_figure and match[0].endswith(("`", "~")) else " … "


def _formula(match: re.Match[str]) -> str:
    """In a formula, the g of 9g is an unknown and no unit, so it becomes an n."""
    return f" {re.sub(r'(?<=[0-9])[a-z](?![a-z0-9])', 'n', match[1])} " if match[1] else "  "


def _latex(match: re.Match[str]) -> str:
    above, below = match[1] or match[2], match[3] or match[4]
    if above:
        gap = " " * match.string[match.start() - 1 : match.start()].isdigit()  # 2\frac12 is 2 1/2.
        parts = (re.sub(_LATEX, _latex, part).strip() for part in (above, below))
        return gap + "/".join(part if re.fullmatch(r"-?[\w.,]+", part) else f"({part})" for part in parts)
    if match[5]:
        return re.sub(_LATEX, _latex, match[5])
    return match[7] or match[8] or _LATEX_SIGNS.get(match[6], " " * (match[6] != "!"))


def _emphasis(match: re.Match[str]) -> str:
    """Remove the marks of bold and italics, but not the stars of 2*3, a bullet or the underscore of x_1."""
    start, end = match.span()
    left, right = match.string[start - 1 : start], match.string[end : end + 1]
    if match[0][0] == "_":
        return match[0] if left.isalnum() and right.isalnum() else ""
    between_terms = (left.isdigit() or left == ")") and (right.isdigit() or right == "(")
    return match[0] if between_terms or (left in " \n" and right == " ") else ""


def _marker(match: re.Match[str], numbers: set[int]) -> str:
    """Remove a list's number, if it is 1 or the list has the next one. "36. That is the tip." is no list."""
    if match.lastindex:
        number = int(match[match.lastindex])
        if not (match[2] == "1" or number - 1 in numbers or number + 1 in numbers):
            return match[0]
    return f"{match[1]}-" if match[2] else f"{match[1]}|{ROW_MARK}{match[3]}" if match[3] else " "


def _exponent(match: re.Match[str]) -> str:
    power = match[2] or plain_marks(unicodedata.normalize("NFKC", match[3]))
    return f"{'1' * (match['alone'] is not None)}e{power}"


def _fold(match: re.Match[str]) -> str:
    char = match[0]
    if char.isdecimal():
        return str(unicodedata.decimal(char))
    return " " if char.isspace() else _FOLDED.get(char, char)
