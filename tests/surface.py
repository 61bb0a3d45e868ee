"""All that users' scripts can depend on, as one fact a line, so that an addition changes no line.

At a release: `python tests/surface.py > tests/formats/surface.txt`.
"""

import csv
import inspect
import io
import json
import tempfile
from contextlib import chdir, redirect_stdout
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import pyarrow.parquet
import typer

import suggestmine
from suggestmine.cli.root import app
from suggestmine.server.app import create_app

LABELLED = """text,suggestion,domain
Please add a map of the stores because I get lost.,1,software
You should add a dark mode but keep the icons.,1,software
We cook from it daily and we love the photos.,0,software
The recipes were easy and my family liked them.,0,software
"""
POSTS = [
    {"post_id": "1", "author": "ann", "text": "How do I print?", "labels": ["question"]},
    {"post_id": "2", "author": "bo", "text": "Press Print in the menu.", "labels": ["solution"]},
]
PRINTING_JSON = (
    "predict texts.jsonl",
    "group texts.jsonl",
    "search out map --json",
    "evaluate labelled.csv --json",
    "explain Please --json",
    "keywords labelled.csv --by suggestion --json",
    "acts label threads.jsonl",
    "acts evaluate threads.jsonl --json",
)
WRITING_FILES = (
    "mine labelled.csv threads.jsonl -o out",
    "mine labelled.csv -o parquet --parquet",
    "augment labelled.csv -o augmented/rows.csv",
    "augment labelled.csv -o augmented/rows.jsonl",
)
# Their keys are data: a kind, a domain, an act or a reason.
KEYED_BY_DATA = {"kinds", "domains", "skipped", "act_spans", "by_act"}


def facts(folder):
    with chdir(folder):
        outputs = list(_outputs())
        api = create_app(Path("out"))
        return sorted({*_command(typer.main.get_command(app)), *_python(), *_http(api), *outputs})


def _command(command, name="suggestmine"):
    positions = [p for p in command.params if p.param_type_name == "argument"]
    required = ["argument" if p in positions else p.opts[0] for p in command.params if p.required]
    yield f"command {name} requires {sorted(required)}"
    for p in command.params:
        takes = "nothing" if getattr(p, "is_flag", False) else "one value"
        takes = "many values" if p.multiple or p.nargs == -1 else takes
        names = [f"argument {positions.index(p)}"] if p in positions else p.opts + p.secondary_opts
        for flag in names:
            yield f"command {name} {flag} takes {takes}, default {_shown(p.default)}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command(inner, f"{name} {word}")


def _python():
    parquet = suggestmine.mine_to_parquet(Path("labelled.csv"), "parquet")
    imported_late = {type(parquet).__name__: type(parquet)}
    for name in suggestmine.__all__:
        value = getattr(suggestmine, name)
        if inspect.isfunction(value):
            yield from _signature(name, value)
            yield from _members(f"{name}()", get_type_hints(value, None, imported_late)["return"])
        elif issubclass(value, Exception):
            yield from (f"python {name} is {base.__name__}" for base in value.__mro__[:-1])
        else:
            yield from _signature(name, value)
            yield from _members(name, value)


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    yield f"python {name} requires {[p.name for p in named if p.default is p.empty]}"
    for position, p in enumerate(named):
        default = "" if p.default is p.empty else f"={_shown(p.default)}"
        yield f"python {name}({p.name}{default})"
        if p.kind != p.KEYWORD_ONLY:
            yield f"python {name}({p.name}) is argument {position}"


def _members(path, kind):
    for inner in get_args(kind):
        yield from _members(path, inner)
    if not (inspect.isclass(kind) and kind.__module__.startswith("suggestmine")):
        return
    hints = get_type_hints(kind)
    for field in fields(kind) if is_dataclass(kind) else ():
        yield f"python {path}.{field.name}"
        yield from _members(f"{path}.{field.name}", hints[field.name])
    for name, member in inspect.getmembers(kind):
        if not name.startswith("_") and inspect.isfunction(member):
            yield from _signature(f"{path}.{name}", member)
        elif isinstance(member, property):
            yield f"python {path}.{name}"


def _shown(default):
    is_quiet = isinstance(default, suggestmine.Progress)
    return "quiet" if is_quiet else json.dumps(default, default=str)


def _http(api):
    schema = api.openapi()
    for route in api.routes:
        if "GET" in getattr(route, "methods", ()) and not route.include_in_schema:
            yield f"http GET {route.path}"
    for path, methods in schema["paths"].items():
        for method, about in methods.items():
            name, given = f"http {method.upper()} {path}", about.get("parameters", [])
            yield f"{name} requires {[p['name'] for p in given if p['required']]}"
            for p in given:
                yield from _shape(f"{name} {p['in']} {p['name']}", p["schema"], schema, True)
            yield from (f"{name} answers {status}" for status in about["responses"])
            bodies = {"body": about.get("requestBody", {}), **about["responses"]}
            for label, body in bodies.items():
                for content in body.get("content", {}).values():
                    is_sent = label == "body"
                    yield from _shape(f"{name} {label} ", content["schema"], schema, is_sent)


def _shape(path, node, schema, is_sent):
    if "$ref" in node:
        node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
    properties = node.get("properties", {})
    path += properties.get("action", {}).get("const", "")
    if is_sent and properties:
        yield f"{path} requires {sorted(node.get('required', []))}"
    if "type" in node:
        yield f"{path} may be {node['type']}"
    if "default" in node:
        yield f"{path} default {_shown(node['default'])}"
    yield from (f"{path} may be {_shown(value)}" for value in node.get("enum", ()))
    for name, inner in properties.items():
        yield from _shape(f"{path}.{name}", inner, schema, is_sent)
    for inner in node.get("anyOf", []) + node.get("oneOf", []):
        yield from _shape(path, inner, schema, is_sent)
    if "items" in node:
        yield from _shape(f"{path}[]", node["items"], schema, is_sent)


def _outputs():
    Path("labelled.csv").write_text(LABELLED)
    Path("texts.jsonl").write_text('{"id": 1, "text": "Please add a map."}\n')
    Path("threads.jsonl").write_text(json.dumps({"thread_id": "t", "posts": POSTS}) + "\n")
    for line in WRITING_FILES:
        _run(line)
    for line in PRINTING_JSON:
        yield from _keys(f"output of {line}: ", json.loads(_run(line).splitlines()[0]))
    for path in Path().glob("*/[!.]*.*"):
        name = f"file {path.as_posix()}"
        yield name
        if path.suffix == ".csv":
            header = next(csv.reader(path.read_text("utf-8-sig").splitlines()))
            yield from (f"{name} column {n:02} {column}" for n, column in enumerate(header))
        elif path.suffix == ".json":
            yield from _keys(f"{name} ", json.loads(path.read_bytes()))
        elif path.suffix == ".jsonl":
            yield from _keys(f"{name} ", json.loads(path.read_bytes().splitlines()[0]))
    part = pyarrow.parquet.read_schema(min(Path("parquet").glob("kind=*/*.parquet")))
    yield from (f"file parquet column {column.name} {column.type}" for column in part)


def _run(line):
    with redirect_stdout(io.StringIO()) as printed:
        app(line.split(), standalone_mode=False)
    return printed.getvalue()


def _keys(path, value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if path.rpartition(".")[2] in KEYED_BY_DATA:
                yield from _keys(f"{path}.*", item)
            else:
                yield f"{path}.{key}"
                yield from _keys(f"{path}.{key}", item)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("\n".join(facts(scratch)))  # noqa: T201
