"""Left to itself, ONNX Runtime stores a device id, and reports home some ten seconds later."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from loopback_only import requests_of

from suggestmine.encoder.locating import DEFAULT_ENCODER, cache_folder, locate

ROOT = Path(__file__).parents[2]
# Nothing else is handed down: not our own setting, nor the marks of CI, which silence it too.
KEPT = ("PATH", "PYTHONPATH", "SUGGESTMINE_ENCODERS", "SUGGESTMINE_THREADS", "OMP_NUM_THREADS")
PLAIN = {name: os.environ[name] for name in KEPT if name in os.environ}

LONG_RUN = """
import atexit, time
from suggestmine.cli import main
atexit.register(time.sleep, 15)
main()
"""
# Stops at the import, so that ONNX Runtime never starts here, whatever the setting.
SETTING_AT_IMPORT = """
import os, runpy, sys
class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
            sys.exit()
sys.meta_path.insert(0, Watcher())
exec(sys.argv[1])
import onnxruntime
"""


def test_mining_offline_sends_nothing_and_stores_no_device_id(tmp_path):
    locate(DEFAULT_ENCODER)
    home, output = tmp_path / "home", tmp_path / "out"
    home.mkdir()
    folders = {"HOME": home, "HF_HUB_CACHE": HF_HUB_CACHE, "SUGGESTMINE_CACHE": cache_folder()}
    mine = ["mine", ROOT / "examples/reviews.csv", "-o", output, "--offline"]
    sent = requests_of([sys.executable, "-c", LONG_RUN, *mine], PLAIN | folders)
    assert (output / "report.html").is_file()
    assert (sent, [path.name for path in home.rglob("*") if path.is_file()]) == ([], [])


@pytest.mark.parametrize(
    "start",
    [
        pytest.param("from suggestmine.pipeline.ray_scoring import Worker", id="Ray worker"),
        pytest.param("runpy.run_path('benchmarks/peers.py')", id="fastembed's benchmark"),
    ],
)
def test_other_processes_set_it_before_the_import(start):
    command = [sys.executable, "-c", SETTING_AT_IMPORT, start]
    assert subprocess.check_output(command, env=PLAIN, cwd=ROOT, text=True) == "1\n"
