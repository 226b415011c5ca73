"""How much of a calendar one question may cover."""

from tool_agent.errors import ToolError

MAX_DAYS = 366


def require_short(days: int) -> None:
    if days > MAX_DAYS:
        raise ToolError(f"An agenda covers 1 to {MAX_DAYS} days. Ask for fewer.")
