import sqlite3

import pytest

from suggestmine.errors import SetupError
from suggestmine.workspace.store import DATABASE, open_workspace


def test_an_old_sqlite_is_named_with_the_version_needed(monkeypatch, tmp_path, cli):
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    (tmp_path / "in.csv").write_text("review\nPlease add a dark mode to the app.\n")
    done = cli("mine", tmp_path / "in.csv", "-o", tmp_path / "out", "--offline")
    assert done.status == 1
    assert "SQLite is 3.34.1, and a workspace needs 3.35.0" in done.err.splitlines()[-1]
    assert not (tmp_path / "out" / DATABASE).exists()


def test_a_build_without_full_text_search_is_named(monkeypatch, tmp_path):
    class WithoutFts(sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(statement.replace("fts5", "absent"), *values)

    monkeypatch.setattr(sqlite3, "connect", WithoutFts)
    with pytest.raises(SetupError, match="without FTS5"), open_workspace(tmp_path, create=True):
        pass
    assert not list(tmp_path.iterdir())
