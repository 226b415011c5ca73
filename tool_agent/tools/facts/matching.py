"""Finding a topic among the facts files, or the topics that come close."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.tools.facts import topic_keys
from tool_agent.tools.facts.files import FactsFile

NEARBY = 5
SHORTLIST = 100


class StoredFact(NamedTuple):
    topic: str
    text: str
    path: Path


def find(query: str, files: Sequence[FactsFile]) -> StoredFact | None:
    """The fact that the query names, from the first file that has it."""
    query = query.strip()
    for key, condition in dict.fromkeys(topic_keys.readings(query)):
        for file in files:
            topics = [query] if query in file.texts else _with_key(key, file)
            if len({file.texts[topic] for topic in topics}) > 1:
                names = " and ".join(f'"{topic}"' for topic in topics[:NEARBY])
                raise ToolError(f'"{query}" fits {names} in {file.path.name}. Send one exactly as written.')
            if topics:
                fact = StoredFact(topics[0], file.texts[topics[0]], file.path)
                if topic_keys.mentions(fact.text, condition):
                    return fact
                break  # This file overrides the same topic in later ones.
    return None


def same_topic(topic: str, file: FactsFile) -> list[str]:
    """The file's wordings of this topic."""
    return _with_key(topic_keys.key(topic_keys.words(topic)), file)


def nearby(query: str, files: Sequence[FactsFile]) -> list[str]:
    """Topics that share words with the query, or the beginnings of words, the closest first."""
    folded = {topic: plain for file in files for topic, plain in file.folded.items()}
    asked = sorted(topic_keys.content_words(query))
    scores: Counter[str] = Counter()
    for piece in asked + [word[:3] for word in asked]:
        scores.update([topic for topic, plain in folded.items() if piece in plain])

    def closeness(topic: str) -> tuple[float, int]:
        has = topic_keys.content_words(topic)
        best = (max((_likeness(word, other) for other in has), default=0) for word in asked)
        return sum(best), -len(has)

    ranked = {topic: closeness(topic) for topic, _ in scores.most_common(SHORTLIST)}
    return sorted((t for t in ranked if ranked[t][0]), key=ranked.__getitem__, reverse=True)[:NEARBY]


def _with_key(key: topic_keys.Key, file: FactsFile) -> list[str]:
    if not key:
        return []
    # Working out a key is slow, so first narrow the topics with a substring search.
    topics = file.folded
    for word in sorted(set(key), key=len, reverse=True):
        search = re.compile("|".join(map(re.escape, topic_keys.spellings(word)))).search
        topics = {topic: plain for topic, plain in topics.items() if search(plain)}
    return [topic for topic in topics if topic_keys.key(topic_keys.words(topic)) == key]


def _likeness(word: str, other: str) -> float:
    ratio = SequenceMatcher(None, word, other).ratio()
    return ratio if ratio >= 0.7 else 0
