import json
import shutil
import socket

import pytest

from suggestmine import InputError, SetupError, predict
from suggestmine.encoder.locating import DEFAULT_ENCODER, EncoderSource, identify, locate
from suggestmine.encoder.packs import SHIPPED, shipped_names
from suggestmine.encoder.tokens import WINDOW_TOKENS, Windower


@pytest.fixture
def pack(tmp_path):
    return shutil.copytree(SHIPPED / "paper", tmp_path / "copy")


def edit_manifest(pack, change):
    manifest = json.loads((pack / "manifest.json").read_text())
    change(manifest)
    (pack / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda pack: (pack / "weights.safetensors").write_bytes(b"junk"), "damaged"),
        (lambda pack: (pack / "weights.safetensors").unlink(), "damaged"),
        (lambda pack: (pack / "manifest.json").write_text("{"), "damaged"),
        (lambda pack: (pack / "manifest.json").unlink(), "not a pack"),
        (lambda pack: edit_manifest(pack, lambda m: m["settings"].pop("suggestion")), "damaged"),
        (lambda pack: edit_manifest(pack, lambda m: m.update(format=99)), "Upgrade suggestmine"),
        (lambda pack: edit_manifest(pack, lambda m: m.update(task="acts")), "is for acts"),
    ],
)
def test_a_bad_pack_is_named_with_its_cause(pack, harm, cause):
    harm(pack)
    with pytest.raises(InputError, match=cause) as refusal:
        predict("Add a map.", model=pack)
    assert str(pack) in str(refusal.value)


def test_a_cached_model_makes_no_request(monkeypatch):
    first = predict("Please add a map.")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("opened a connection"))
    monkeypatch.setattr(
        "suggestmine.encoder.assembly.locate", lambda *_, **__: pytest.fail("looked")
    )
    assert predict("Please add a map.") == first


def test_offline_says_what_to_fetch_and_where_and_that_cure_works(tmp_path, monkeypatch):
    real = locate(DEFAULT_ENCODER)
    monkeypatch.setenv("SUGGESTMINE_CACHE", str(tmp_path))
    absent = EncoderSource("example/never-downloaded", None, DEFAULT_ENCODER.hashes)
    with pytest.raises(
        SetupError, match=r"Fetch config\.json, .*example/never-downloaded"
    ) as error:
        locate(absent, offline=True)
    place = str(error.value).split("put them in ")[1].rstrip(".")
    shutil.copytree(real, place)
    folder = locate(absent, offline=True)
    (folder / "config.json").chmod(0o644)
    (folder / "config.json").write_text("{}")
    with pytest.raises(SetupError, match="hash differs"):
        locate(absent, offline=True)


def test_a_mistyped_encoder_folder_is_not_taken_for_a_hub_name(tmp_path):
    with pytest.raises(InputError, match="no such encoder folder"):
        identify(str(tmp_path / "typo"))


def test_windows_cover_every_token_of_a_long_text():
    windower = Windower(locate(DEFAULT_ENCODER) / "tokenizer.json")
    for length in (0, 1, WINDOW_TOKENS, WINDOW_TOKENS + 1, 400):
        windows = windower.windows(["room " * length])
        covered = {w.first + n for w in windows for n in range(len(w.ids) - 2)}
        assert covered == set(range(length))
        assert (len(windows) == 1) == (length <= WINDOW_TOKENS)


def test_cuda_where_it_is_missing_names_the_cure(monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(SetupError, match="onnxruntime-gpu"):
        predict("Add a map.", device="cuda")


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_pack_goes_by_the_name_that_loads_it(name):
    assert json.loads((SHIPPED / name / "manifest.json").read_text())["name"] == name
