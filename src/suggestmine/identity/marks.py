"""What lets a removed person or record be recognised, while holding no name and no text."""

from suggestmine.identity.rows import Row, is_random_id
from suggestmine.text.normalise import short_hash


class Marks:
    """Hashes under one workspace's salt, which mean nothing in any other."""

    def __init__(self, salt: str) -> None:
        self._salt = salt

    def of_author(self, author: str) -> str:
        return short_hash(self._salt, "author", author)

    def of_title(self, thread_id: str) -> str:
        return short_hash(self._salt, "title", thread_id)

    def of_quotes(self, thread_id: str) -> str:
        return short_hash(self._salt, "quotes", thread_id)

    def of_row(self, row: Row, source: str) -> list[str]:
        """A row that shares any one of these is that record again."""
        parts: list[tuple[object, ...]] = [
            ("place", row.text_digest, row.record_id, row.time or source)
        ]
        if row.time or row.author or row.is_distinctive:
            parts.append(("writing", row.text_digest, row.time, row.author))
        if row.time and (row.is_distinctive or row.has_exact_time):  # under any name
            parts.append(("writing", row.text_digest, row.time, None))
        if is_random_id(row.record_id):  # with any text
            parts.append(("id", row.record_id))
        return [short_hash(self._salt, *part) for part in parts]
