"""Offers a toolbox to other agents, as an MCP server on stdin and stdout."""

import signal
from importlib.metadata import version

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from tool_agent.core.events import ignore
from tool_agent.core.tool import Call
from tool_agent.core.toolbox import Toolbox
from tool_agent.core.turn import Outcome


async def serve(toolbox: Toolbox) -> None:
    """Serve until the client closes stdin."""
    # Let Ctrl-C end the process outright. Cancelling would wait for the SDK's thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=types.ToolAnnotations(read_only_hint=not tool.sensitive),
            )
            for tool in toolbox.tools.values()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        outcomes: list[Outcome] = []
        await toolbox.run([Call(params.name, params.arguments or {})], outcomes, ignore)
        result = outcomes[0].result
        # Some clients show a model only this object, so it includes the text, which says how the input was
        # read.
        structured = None if result.is_error else {"text": result.text, "value": result.value}
        return types.CallToolResult(
            content=[types.TextContent(text=result.text)],
            structured_content=structured,
            is_error=result.is_error,
        )

    server = Server(
        "tool-agent", version=version("tool-agent"), on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
