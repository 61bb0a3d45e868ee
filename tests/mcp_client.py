"""`suggestmine mcp` in a process of its own, asked by the SDK's own client."""

import json
import os
import sys
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def call(self, tool, **arguments):
        result = self._portal.call(partial(self._client.call_tool, tool, arguments))
        (content,) = result.content
        return bool(result.is_error), content.text

    def ask(self, tool, **arguments):
        is_error, text = self.call(tool, **arguments)
        assert not is_error, text
        return json.loads(text)

    def refusal(self, tool, **arguments):
        is_error, text = self.call(tool, **arguments)
        assert is_error, text
        return text

    def pages(self, tool, **arguments):
        replies = [self.ask(tool, **arguments)]
        while "next_offset" in replies[-1]:
            replies.append(self.ask(tool, **arguments, offset=replies[-1]["next_offset"]))
        return replies


@contextmanager
def connected(folder, *flags, mode="auto"):
    arguments = ["-m", "suggestmine", "mcp", str(folder), *flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode)) as client,
    ):
        yield Assistant(portal, client)
