"""One name for each account, where people choose their own names and two may choose the same."""

from collections.abc import Iterable, Mapping
from itertools import count


def distinct_names(wanted: Iterable[tuple[str, str]], known: Mapping[str, str]) -> dict[str, str]:
    """`known`, and each other account with the name that it wants: "Sam", or else "Sam (2)"."""
    names, taken = dict(known), set(known.values())
    for account, name in wanted:
        if account not in names:
            choices = (f"{name} ({number})" if number > 1 else name for number in count(1))
            names[account] = next(choice for choice in choices if choice not in taken)
            taken.add(names[account])
    return names
