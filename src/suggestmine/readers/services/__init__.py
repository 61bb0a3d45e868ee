"""Exports with fixed fields: stores, forums, trackers and mail."""
