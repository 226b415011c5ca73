"""What a conversation has used, in tokens and, at list prices, in dollars."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from tool_agent.core.turn import Turn, Usage


def total_usage(turns: Sequence[Turn]) -> Usage:
    return sum((turn.usage for turn in turns), Usage())


def total_cost(turns: Sequence[Turn]) -> str:
    """The cost as text. It is empty if no request was made, or if any request has no known price."""
    requests = (round for turn in turns for round in turn.requests if round.model)
    prices = [_price(round.model, round.usage) if round.is_billed else None for round in requests]
    if not prices or None in prices:
        return ""
    total = sum(filter(None, prices))
    return f"${total:.2f}" if total >= 1 else f"${total:.4f}".replace("$0.0000", "<$0.0001")


@cache
def _price(model: str, usage: Usage) -> Decimal | None:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_input_tokens,
        cache_write_tokens=usage.cache_creation_input_tokens,
    )
    try:
        return genai_prices.calc_price(tokens, model, provider_id="anthropic").total_price
    except (LookupError, ValueError):
        return None
