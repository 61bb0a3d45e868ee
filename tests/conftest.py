import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # some tests import ONNX Runtime before they import us
# Results must not depend on what is in the cache. Tests of other languages ask for them.
os.environ["SUGGESTMINE_LANGUAGES"] = "english"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real data and exports in ../shared")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process: `cli("mine", path, stdin="...")`."""
    from suggestmine.cli import main

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["suggestmine", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run
