"""A user's correction to a post, laid over what the model found."""

from dataclasses import replace

from suggestmine.acts.labels import FEEDBACK, SOLUTION
from suggestmine.acts.model import PostActs
from suggestmine.acts.moves import Move


def corrected(found: PostActs, act: str, outcome: str | None, length: int) -> PostActs:
    """A solution that worked is the asker's own. `length` is that of the post's text."""
    if _confirms(found, act, outcome):
        if found.move is None and SOLUTION in found.acts[1:] and act != FEEDBACK:
            # This act never counted, and would once it was given.
            found = replace(found, acts=tuple(a for a in found.acts if a != SOLUTION))
        return replace(found, confidence=1.0, given=True)
    acts = (act, FEEDBACK) if outcome and act != FEEDBACK else (act,)
    shown = found.spans.get(found.act) or (0, length)
    spans = {each: found.spans.get(each, shown) for each in acts}
    return PostActs(found.post_id, act, acts, 1.0, spans, outcome, True, merit=found.merit)


def _confirms(found: PostActs, act: str, outcome: str | None) -> bool:
    """The page offers an outcome only with feedback, and with the asker's own solution."""
    is_offered = act == FEEDBACK or found.move is Move.SELF_SOLVED
    return act == found.act and (outcome == found.outcome or not (outcome or is_offered))
