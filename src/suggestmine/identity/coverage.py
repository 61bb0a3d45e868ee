"""When one export repeats another, so that the rows that both skip count once.

A skipped row has no text to be known by, so the records around it speak for it.
"""

from suggestmine.identity.rows import Export

_NEARLY_ALL = 0.9


def covering(one: Export, other: Export, shared: int) -> tuple[Export, Export] | None:
    """The longer and the shorter export, if their `shared` records make one part of the other."""
    part, whole = sorted((one, other), key=lambda export: (export.rows, export.reading))
    is_covered = shared > 0 and shared >= _NEARLY_ALL * part.records
    if one.is_like(other):  # another --text finds other records
        is_covered = 2 * shared >= min(one.records, other.records)
    return (whole, part) if is_covered else None
