"""Finds the labels in a line of text: days, hours, and the label words of the conversation's quantities."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tool_agent.check.label_words import (
    DAY,
    HOUR,
    NAME,
    PLACE,
    ROW,
    SMALL_WORDS,
    TOKEN,
    LabelVocabulary,
    date_word,
    hour_words,
    stem,
)
from tool_agent.prose.clauses import Label
from tool_agent.prose.measures import MONEY
from tool_agent.prose.mentions import Mention
from tool_agent.prose.text import ROW_MARK, Prose
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.printing import WEEKDAYS
from tool_agent.reading.numbers import ORDINALS
from tool_agent.reading.periods import position
from tool_agent.reading.prose_times import NAMED_HOURS, PARTS_OF_DAY, time_words

_WEEK = [name.lower() for name in WEEKDAYS]
_UNSPECIFIED = re.compile(
    r"\b(?=[a-z]{3})(?:(?P<day>week|days|then|later|next|following|previous|rest|midweek)"
    r"|your time|local time|here|elsewhere|others?|both|utc|gmt)\b"
)
_ORDINAL = "|".join([*ORDINALS, r"\d{1,3}(?:st|nd|rd|th)"])
_ROW_NUMBER = re.compile(
    rf"\b(?P<ordinal>{_ORDINAL})(?= ([a-z]+))|(?:\b|(?<=_))\d{{1,3}}(?![.,]?\d|[a-z%])(?=(?:[ -]([a-z]+))?)"
)
_BOUNDARY = re.compile(
    r"\b(?:after|before|until|till|from|since|than|except|unlike|past|through|followed by|ahead of) "
    rf"(?:the |your |about |around )?(?:(?:{_ORDINAL}|\d+|last|final) )?\Z"
)
_SPAN = re.compile(r" ?- ?| (?:to|through|until|till) ")


def find_labels(
    prose: Prose, start: int, end: int, mentions: list[Mention], known: LabelVocabulary
) -> list[Label]:
    """In order. A label that is only a limit, as in "after 5 pm" or "than Oslo", is left with no words."""
    found = [*_times(prose, start, end, mentions), *_known_words(prose, start, end, mentions, known)]
    rows = set(_numbered_rows(prose.lower, start, end, known)) if known.row_headings else set()
    labels = _with_spans_joined(prose.lower, sorted({*found, *rows}))
    for index, label in enumerate(labels):
        if not (label.is_vague or label in rows) and _BOUNDARY.search(
            prose.lower, max(label.start - 16, 0), label.start
        ):
            is_name = label.aspect == NAME
            labels[index] = label._replace(is_weak=True) if is_name else label._replace(words=frozenset())
    return labels


def _times(prose: Prose, start: int, end: int, mentions: list[Mention]) -> Iterator[Label]:
    dated = [mention for mention in mentions if mention.dates and not mention.numbers]
    yield from (Label(m.start, m.end, HOUR, hour_words(*m.clocks)) for m in mentions if m.clocks)
    for mention in dated:
        days = (date_word(day.month, day.day) for day in mention.dates if day.month and day.day)
        yield Label(mention.start, mention.end, DAY, frozenset(days))
    for match in time_words(prose.lower, start, end):
        if not _mention_at(dated, match.start()):
            yield from _of_time_word(match, prose.text[match.start()].isupper())
    for match in _UNSPECIFIED.finditer(prose.lower, start, end):
        yield Label(*match.span(), DAY if match["day"] else PLACE, frozenset())


def _of_time_word(match: re.Match[str], has_capital: bool) -> Iterator[Label]:
    word, span = match[match.lastgroup or 0], match.span()
    is_night = match.string.startswith(" night", match.end())  # A night runs into the next day.
    if match["weekday"] and (has_capital or len(word) > 3):
        index = position(word[:3], WEEKDAYS) or 0
        yield Label(*span, DAY, frozenset(_WEEK[(index + n) % 7] for n in range(1 + is_night)))
    elif match["relative"] or match["weekend"]:
        yield Label(*span, DAY, frozenset(() if is_night else _WEEK[5:] if match["weekend"] else [word]))
    elif match["part"]:
        yield Label(
            *span, HOUR, hour_words(*(hour * SECONDS_AN_HOUR for hour in PARTS_OF_DAY[word])), is_vague=True
        )
        if word in ("tonight", "overnight"):
            yield Label(*span, DAY, frozenset(["today", "tomorrow"] if word == "tonight" else ()))
    elif match["hour"]:
        yield Label(*span, HOUR, hour_words(NAMED_HOURS[word] * SECONDS_AN_HOUR))


def _numbered_rows(lower: str, start: int, end: int, known: LabelVocabulary) -> Iterator[Label]:
    """A row is named by "3 people", "month 3", "the third payment" or "after 3 payments"."""
    for match in _ROW_NUMBER.finditer(lower, start, end):
        ordinal, noun = match["ordinal"], match[2] or match[3] or ""
        number = str(ORDINALS.get(ordinal) or match[0].rstrip("stndrh"))
        before = lower[max(match.start() - 24, start) : match.start()]
        previous = before.removesuffix(" ").rpartition(" ")[2].lstrip("(|")
        if ordinal or previous == "after":
            is_row = known.may_number_rows(noun)
        else:
            is_row = stem(noun) in known.row_headings or previous == ROW_MARK
            is_row |= before.endswith(" ") and not noun.endswith("s") and known.may_number_rows(previous)
        if is_row and known.phrases.get(number):
            yield Label(*match.span(), ROW, frozenset([number]))


def _known_words(
    prose: Prose, start: int, end: int, mentions: list[Mention], known: LabelVocabulary
) -> Iterator[Label]:
    """The longest known phrase at each word. The numbers of rows are left to `_numbered_rows`."""
    text, phrases, reach = prose.text, known.phrases, 0
    for token in TOKEN.finditer(text, start, end) if phrases else ():
        if stem(token[0]) not in phrases or token.start() < reach:
            continue
        aspect, word, phrase_end = _longest_phrase(token, end, known)
        if not aspect or (aspect == ROW and known.row_headings and word.isdecimal() and len(word) < 4):
            continue
        inside = _mention_at(mentions, token.start())
        following = TOKEN.match(text, token.end() + 1) if token[0].isdecimal() else None
        is_beside = 0 < reach >= token.start() - 1 or bool(following and stem(following[0]) in phrases)
        if _is_meant(token, aspect, word, inside if inside and inside.numbers else None, is_beside):
            reach = phrase_end
            yield Label(token.start(), reach, aspect, frozenset([word]))


def _longest_phrase(first: re.Match[str], end: int, known: LabelVocabulary) -> tuple[str, str, int]:
    """Its aspect, its label word and where it ends. The aspect is "" if no whole phrase begins here."""
    found, phrase = ("", "", 0), ""
    for token in TOKEN.finditer(first.string, first.start(), end):
        phrase = f"{phrase} {stem(token[0])}".lstrip()
        if phrase not in known.phrases:
            break
        if meaning := known.phrases[phrase]:
            found = *meaning, token.end()
    return found


def _is_meant(token: re.Match[str], aspect: str, word: str, figure: Mention | None, is_beside: bool) -> bool:
    """Whether a known word is used as a label here.

    `figure` is the one that it is a part of, if any. `is_beside` says that another known word is next to it.
    """
    if word.isdecimal():  # a year, the 2 of "plan 2" or "2 people", or the 15 of "15-year"
        is_whole = not figure or figure.numbers[0].value == int(word)
        has_unit = token.string.startswith("-", token.end()) or (figure and figure.kind not in ("", MONEY))
        # A table's rows may be numbered, and "30 years" does not mean its 30th.
        return is_whole and (len(word) == 4 or is_beside or bool(has_unit and aspect == NAME))
    if figure and (figure.kind or figure.scale > 1):  # the unit of "24 months" or "30 dozen"
        return False
    if len(word) == 1:  # the A of "plan A", or the Q of "Q1"
        follows_word = token.string[max(token.start() - 2, 0) : token.start()].strip().isalpha()
        return token[0].isupper() and (follows_word or word != "a")
    if word in SMALL_WORDS:  # IT
        return token[0].isupper()
    needs_capital = aspect == PLACE or word == "may"  # Nice and May
    return not (needs_capital and token[0].islower())


def _mention_at(mentions: list[Mention], at: int) -> Mention | None:
    index = bisect_right(mentions, at, key=lambda mention: mention.start)
    return mentions[index - 1] if index and at < mentions[index - 1].end else None


def _with_spans_joined(lower: str, labels: list[Label]) -> list[Label]:
    """A span of hours becomes one label with every hour in it. A span of days becomes one with no words."""
    joined: list[Label] = []
    for label in labels:
        last = joined[-1] if joined else label
        is_between = lower[last.end : label.start] == " and " and lower.endswith("between ", 0, last.start)
        is_pair = last is not label and last.aspect == label.aspect and label.aspect in (HOUR, DAY)
        if is_pair and (is_between or _SPAN.fullmatch(lower, last.end, label.start)):
            hours = [[int(word[:-3]) for word in x.words] for x in (last, label) if x.aspect == HOUR]
            between = range(min(hours[0]), max(hours[1]) + 1) if hours and all(hours) else ()
            joined[-1] = Label(
                last.start, label.end, label.aspect, hour_words(*(h * SECONDS_AN_HOUR for h in between)), True
            )
        else:
            joined.append(label)
    return joined
