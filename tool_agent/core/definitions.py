"""Tools as the Messages API wants them described."""

import json
import re
from collections.abc import Iterable

from tool_agent.core.tool import Json, Tool

# The API takes 128, but other servers of the same protocol stop at 64.
MAX_NAME_LENGTH = 64
MAX_STRICT_TOOLS = 20
# The API allows 24 optional parameters over all strict tools, yet fails to compile a schema at that limit.
MAX_STRICT_OPTIONALS = 20

_SCALARS = ("string", "integer", "number", "boolean")
_STRICT_KEYWORDS = ("type", "description", "enum", "default")


def definitions(tools: Iterable[Tool], *, strict: bool = True) -> list[Json]:
    """Describe the tools. With `strict`, mark each as strict if its schema and the API's limits allow."""
    described = []
    strict_tools = optionals = 0
    for tool in tools:
        definition: Json = {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
        if strict and _is_flat(tool.schema):
            properties = tool.schema["properties"]
            more = len(properties) - len(tool.schema.get("required", ()))
            if strict_tools < MAX_STRICT_TOOLS and optionals + more <= MAX_STRICT_OPTIONALS:
                strict_tools += 1
                optionals += more
                narrowed = {name: _strict(schema) for name, schema in properties.items()}
                definition |= {"strict": True, "input_schema": tool.schema | {"properties": narrowed}}
        described.append(definition)
    return described


def schema_fault(schema: Json) -> str | None:
    """Why the Messages API would refuse every request that offers this input schema, if it would."""
    if schema.get("type") != "object":
        return "its input schema does not have the type 'object'"
    for keyword in ("oneOf", "allOf", "anyOf"):
        if keyword in schema:
            return f"the API takes no {keyword} at the top of an input schema"
    for name in schema.get("properties", ()):
        if not re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", name):
            return f"the API takes no parameter named {name!r:.80}"
    try:
        json.dumps(schema, allow_nan=False)
    except ValueError:
        return "its input schema holds an infinity or NaN, which JSON cannot carry"
    return None


def _is_flat(schema: Json) -> bool:
    """Whether the schema has only named scalar properties, so that strict mode loses nothing of it."""
    return (
        schema.keys() - {"required"} == {"type", "properties", "additionalProperties"}
        and schema["additionalProperties"] is False
        and all(isinstance(p, dict) and p.get("type") in _SCALARS for p in schema["properties"].values())
    )


def _strict(schema: Json) -> Json:
    """Strict mode rejects bounds, so they move into the description. Validation still enforces them."""
    strict = {key: value for key, value in schema.items() if key in _STRICT_KEYWORDS}
    if moved := ", ".join(f"{key} {value}" for key, value in schema.items() if key not in strict):
        strict["description"] = f"{schema.get('description', '')} ({moved})".lstrip()
    return strict
