"""The page on which a workspace is corrected, and the HTTP API."""

from suggestmine.server.serving import serve

__all__ = ["serve"]
