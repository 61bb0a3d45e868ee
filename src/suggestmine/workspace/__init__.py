"""The output folder's SQLite file: its schema, migrations and queries."""

from suggestmine.workspace.training_data import labelled_examples, labelled_threads

__all__ = ["labelled_examples", "labelled_threads"]
