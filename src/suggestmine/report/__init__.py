"""The page, the tables and the digest, made from a workspace alone."""

from suggestmine.report.rendering import RENDERED_FILES, discard_rendered, render

__all__ = ["RENDERED_FILES", "discard_rendered", "render"]
