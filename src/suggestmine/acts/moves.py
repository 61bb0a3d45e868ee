"""A post's move: the one thing that it does to its thread's status."""

from collections.abc import Sequence
from enum import StrEnum

from suggestmine.acts.labels import FAILED, FEEDBACK, OTHER, SOLUTION, WORKED


class Move(StrEnum):
    NONE = "none"
    ANSWERS = "answers"
    WORKED = "worked"  # these three are the asker's alone
    FAILED = "failed"
    SELF_SOLVED = "self_solved"
    ANNOUNCES = "announces"  # an opening post that asks for nothing


_ACTS_OF = {
    Move.NONE: (),
    Move.ANSWERS: (SOLUTION,),
    Move.WORKED: (FEEDBACK,),
    Move.FAILED: (FEEDBACK,),
    Move.SELF_SOLVED: (SOLUTION, FEEDBACK),
    Move.ANNOUNCES: (OTHER,),
}
_OUTCOME_OF = {Move.WORKED: WORKED, Move.SELF_SOLVED: WORKED, Move.FAILED: FAILED}


def move_of(
    acts: Sequence[str], outcome: str | None, *, opens: bool, by_asker: bool, given: bool
) -> Move:
    """The move that the acts imply, for given labels and for a pack that has learned none."""
    # Beside any act but feedback, an inferred `solution` is too often wrong to move a thread.
    solves = SOLUTION in acts and (given or acts[0] in (SOLUTION, FEEDBACK))
    if opens and not given:
        return Move.NONE
    if (by_asker or opens) and solves and outcome == WORKED:
        return Move.SELF_SOLVED
    if opens:
        return Move.ANNOUNCES if acts[0] == OTHER else Move.NONE
    if by_asker and outcome:
        return Move(outcome)
    return Move.ANSWERS if solves else Move.NONE


def showing(
    move: Move, acts: Sequence[str], outcome: str | None, *, by_asker: bool, otherwise: str
) -> tuple[tuple[str, ...], str | None]:
    """The acts and outcome, made to agree with a learned move, so that a reader sees its cause.

    `otherwise` is the main act of a post that is left with none.
    """
    needed = _ACTS_OF[move]
    kept = [act for act in acts if act != SOLUTION or act in needed] or [*needed] or [otherwise]
    leads = move in (Move.SELF_SOLVED, Move.ANNOUNCES) or (
        move is Move.ANSWERS and kept[0] != FEEDBACK
    )
    shown = tuple(dict.fromkeys([*needed, *kept] if leads else [*kept, *needed]))
    return shown, _OUTCOME_OF.get(move) if by_asker else outcome if FEEDBACK in shown else None
