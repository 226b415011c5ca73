"""A tool that runs on an MCP server."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from jsonschema.exceptions import best_match
from mcp import types
from pydantic import ValidationError
from referencing import Registry
from referencing.exceptions import Unresolvable

from tool_agent.core.definitions import schema_fault
from tool_agent.core.tool import Json, Result, Tool
from tool_agent.errors import ToolError

MAX_DESCRIPTION_CHARACTERS = 4_000

Send = Callable[[str, Json], Awaitable[Result]]


class RemoteTool(Tool):
    """It always needs consent, since a server's claim that its tool is harmless cannot be trusted."""

    def __init__(self, listed: types.Tool, send: Send, timeout: float) -> None:
        async def call(**arguments: Any) -> Result:
            return await send(listed.name, arguments)

        super().__init__(call, sensitive=True, timeout=timeout)
        self.name = self.remote_name = listed.name
        description = " ".join((listed.description or "").split()) or listed.title or listed.name
        self.description = description[:MAX_DESCRIPTION_CHARACTERS]
        self._schema: Json = {"properties": {}} | listed.input_schema
        self._schema.pop("$schema", None)
        # With an empty registry, a $ref to an address is never fetched.
        self._validator = Draft202012Validator(self._schema, registry=Registry())

    @property
    def schema(self) -> Json:
        return self._schema

    def validate(self, arguments: Json) -> Json:
        try:
            error = best_match(self._validator.iter_errors(arguments))
        except (Unresolvable, re.error, RecursionError):
            return arguments  # The schema says something that only its server can check.
        if error:
            place = ".".join(map(str, error.absolute_path))
            raise ToolError(f"Invalid input: {f'{place}: ' if place else ''}{error.message:.300}.")
        return arguments


def listing_fault(entry: Any) -> str | None:
    """Why an entry of a server's tool list cannot be offered to the model, if it cannot."""
    try:
        schema = types.Tool.model_validate(entry).input_schema
        # Formats go unchecked, as a `pattern` may be in a dialect that Python lacks.
        Draft202012Validator.check_schema(schema, format_checker=FormatChecker(formats=()))
    except ValidationError as error:
        return first_problem(error)
    except SchemaError as error:
        return f"its input schema is not valid JSON Schema: {error.message:.100}"
    except RecursionError:
        return "its input schema is nested too deeply"
    return schema_fault(schema)


def first_problem(error: ValidationError) -> str:
    detail = error.errors()[0]
    return f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}".removeprefix(": ")


def read_result(result: types.CallToolResult) -> Result:
    """The value is the structured content if there is any, and otherwise the text."""
    structured = result.structured_content
    texts = [text for text in map(_text, result.content) if text.strip()]
    if structured is not None and not any(
        isinstance(b, types.TextContent) and b.text for b in result.content
    ):
        texts.append(json.dumps(structured, ensure_ascii=False))
    text = "\n".join(texts)
    if result.is_error:
        return Result(text or "The server reported an error and gave no reason.", is_error=True)
    return Result(text, text if structured is None else structured)


def _text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.ResourceLink):
        return f"[Link: {block.name} {block.uri}]"
    if not isinstance(block, types.EmbeddedResource):
        return f"[Left out, as it is not text: {block.mime_type}]"
    if isinstance(block.resource, types.TextResourceContents):
        return block.resource.text
    return f"[Left out, as it is not text: {block.resource.uri}]"
