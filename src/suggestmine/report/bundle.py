"""Join the page's JavaScript modules into one script, so that it needs no build step.

The modules keep to two forms, `import { a, b } from "./file.js";` and `export` before a `const`
or a function. Each keeps its other names to itself, but no two may export the same one.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function) (\w+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    """Each module once, after those that it imports."""
    seen: set[Path] = set()
    parts = []

    def add(path: Path) -> None:
        if path in seen:
            return
        seen.add(path)
        source = path.read_text(encoding="utf-8")
        for name in _IMPORT.findall(source):
            add((path.parent / name).resolve())
        names = ", ".join(_EXPORT.findall(source))
        body = _EXPORT.sub("", _IMPORT.sub("", source))
        scoped = f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();"
        parts.append(scoped if names else f"{{\n{body}}}")

    add(entry.resolve())
    return "\n".join(parts)
