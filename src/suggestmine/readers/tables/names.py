"""What a column's name says about its content, once it is put into English."""

import re

from suggestmine.readers.tables.glossary import in_english, words_of


def _ranked(names: str) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(names.split())}


# Keys are names without case, spaces or punctuation. An earlier name wins over a later one.
ROLE_NAMES = {
    "id": _ranked(
        "reviewid commentid postid messageid responseid feedbackid recordid submissionid tweetid "
        "idstr id uuid guid ticketid issuekey issueid respondentid entryid key sentenceid rowid"
    ),
    "author": _ranked(
        "author authorname username reviewer reviewername user screenname userlogin authorlogin "
        "nickname reviewernickname profilename postedby createdby poster sender reporter requester "
        "customer customername displayname authorid userid reviewerid customerid respondentid "
        "respondent submittedby guest from name"
    ),
    "time": _ranked(
        "time timestamp datetime date createdat created createdutc createddate creationdate "
        "reviewdate unixreviewtime reviewtime datesubmitted submittedat submitted recordeddate "
        "postedat posted publishedat published at enddate completiontime startdate"
    ),
    "rating": _ranked(
        "rating stars starrating overallrating overall reviewrating userrating star reviewscore "
        "reviewerscore overallscore score nps npsscore csat note note"
    ),
    "link": _ranked("reviewlink reviewurl permalink htmlurl posturl commenturl url link href"),
    "thread": _ranked(
        "threadid thread topicid conversationid conversation discussionid discussion"
    ),
    "reply_to": _ranked(
        "replyto replytoid inreplyto inreplytoid replytopostid parentid parentpostid "
        "parentcommentid parent"
    ),
    "accepted": _ranked("accepted isaccepted acceptedanswer issolution solution"),
    "staff": _ranked("staff isstaff ismoderator isagent"),
    "question": _ranked("question questiontext questionwording prompt"),
}
_LABEL_NAMES = _ranked("suggestion kind domain label labels category class product app language")

_BODY_WORDS = frozenset(
    _ranked(
        "text body content review reviews comment comments feedback message sentence verbatim "
        "remarks suggestion suggestions post tweet selftext complaint opinion"
    )
)
_ASPECT_WORDS = frozenset({"pros", "cons"})  # the user's words too, about one side of the matter
# These name the user's words only where no other column does: "Response" may be the firm's.
_WEAK_BODY_WORDS = frozenset(
    _ranked("answer answers response responses description details notes note reason idea data")
)
_RECORD_WORDS = frozenset({"review", "comment", "post", "message", "feedback"})
_MEASURE_WORDS = frozenset({"is", "has", "num", "total"})
_TITLE_WORDS = frozenset({"title", "summary", "headline", "subject", "heading"})
_OWNER_WORDS = frozenset(
    _ranked("developer dev owner company business management manager seller vendor agent host")
)
_THING_WORDS = frozenset(
    _ranked("product item app job movie book hotel listing page category course place")
)
_LABEL_WORDS = frozenset(
    _ranked("id name label category subcategory type status tag tags url link code version")
)
_PERSONAL = re.compile(
    r"\b(?:e ?mail|ip|ipaddress|phone|telephone|mobile number|address|street|post ?code|postal|zip|"
    r"zipcode|city|town|location|latitude|longitude|lat|lon|lng|recipient|birth|birthday|dob|ssn|"
    r"password|surname|(?:first|last|full|given|family|middle|contact|customer|user|your|patient|"
    r"reviewer|author|display|profile|employee|respondent|requester) ?name|external (?:data )?"
    r"reference|custom data|contact (?:details|info|information|number)|user image|avatar)\b|"
    r"^(?:name|mobile|contact|tel)(?: \d+)?$"
)
_QUESTION_START = re.compile(
    r"(?:q? ?\d+ )?(?:what|how|why|which|where|who|do you|did you|would you|is there|are there|"
    r"any|anything|tell us|describe|if you|in your|share|let us|please (?:tell|describe|explain|"
    r"share|give|provide|specify|rate|enter|list|let|leave|select|indicate|comment|write|use))\b"
)


def key_of(name: str) -> str:
    """The name without case, spaces or punctuation."""
    return "".join(words_of(name))


def role_rank(role: str, name: str) -> float | None:
    """How well the name fits the role, lower being better. A nested field counts by its leaf."""
    ranks, words = ROLE_NAMES[role], in_english(name)
    for order in (words, words[::-1]) if words != words_of(name) or role == "rating" else (words,):
        if (rank := ranks.get("".join(order))) is not None:
            return rank
    first, *rest = words or ("",)
    if first in _RECORD_WORDS and rest != ["name"] and "".join(rest) in ranks:
        return ranks["".join(rest)] + 0.5  # "Review Stars"
    parent, _, leaf = name.rpartition(".")
    if not parent or is_reply(name) or key_of(parent) in _THING_WORDS:
        return None
    if role in ("id", "link") and key_of(parent) not in _BODY_WORDS:
        return None  # "user.id" is not the record's
    rank = ranks.get(key_of(leaf))
    return None if rank is None or key_of(leaf) == "name" else rank + 0.5


def is_known(name: str) -> bool:
    """Whether the cell reads as a column's name, which shows its row to be the header."""
    key = "".join(in_english(name))
    if len(name) > 40 or name.rstrip().endswith((".", "!")):
        return False
    if key in _LABEL_NAMES or any(key in ranks for ranks in ROLE_NAMES.values()):
        return True
    nouns = _BODY_WORDS | _ASPECT_WORDS | _WEAK_BODY_WORDS | _TITLE_WORDS
    qualifiers = {"customer", "user", "free", "full", "open", "your", "guest"}
    words = set(in_english(name))
    return bool(words & nouns) and words <= nouns | qualifiers


def is_body(name: str) -> bool:
    """Whether the name says "the user's own words"."""
    words = in_english(name)
    if not words or not _MEASURE_WORDS.isdisjoint(words):
        return False
    is_plain = words[-1] in _BODY_WORDS or key_of(name) in ("reviewtext", "freetext")
    return is_plain or words[-1] in _ASPECT_WORDS


def is_weak_body(name: str) -> bool:
    """Whether the name is used for the user's words and for other things too."""
    words = in_english(name)
    return bool(words) and (words[-1] in _WEAK_BODY_WORDS or not _BODY_WORDS.isdisjoint(words))


def is_title(name: str) -> bool:
    """Whether the column holds a review's or post's own title."""
    words = in_english(name)
    return 0 < len(words) <= 3 and words[-1] in _TITLE_WORDS and not is_about_a_thing(name)


def is_about_a_thing(name: str) -> bool:
    """Whether the column describes the product, or classifies the row."""
    words = in_english(name)
    if not words or is_question(name):
        return False
    described = words[0] in _THING_WORDS and words[-1] in {"description", "details", *_TITLE_WORDS}
    return described or words[-1] in _LABEL_WORDS


def is_reply(name: str) -> bool:
    """Whether the column holds the maker's answer or notes."""
    words = set(in_english(name))
    if is_question(name) or words & {"to", "on", "for", "about", "count"}:
        return False
    answers = {"response", "responses", "answer", "comment", "comments", "note", "notes"}
    # "Private feedback" is what a customer tells the maker alone.
    is_by_maker = words & {"private", *_OWNER_WORDS} and words & answers
    return bool(words & {"reply", "replies", "replied", "internal"} or is_by_maker)


def is_personal(name: str) -> bool:
    """Whether the name asks for something that identifies a person."""
    return bool(_PERSONAL.search(" ".join(in_english(name))))


def is_question(name: str) -> bool:
    """Whether the header is a question's wording."""
    words = words_of(name)
    return (
        "?" in name
        or "？" in name
        or (len(words) >= 3 and bool(_QUESTION_START.match(" ".join(words))))
    )


def is_total(cell: str) -> bool:
    """Whether the cell labels a row of sums."""
    words = set(in_english(cell)) - {"grand", "sub", "row"} if len(cell) < 30 else set()
    return len(words) == 1 and words < {"total", "totals", "subtotal", "sum", "average", "overall"}


def as_question(name: str) -> str | None:
    """What a header asks: "Advice to management" for "advice_to_management", nothing for "text"."""
    if is_question(name):
        return name.strip()
    words = in_english(name)
    is_phrase = len(words) >= 3 and "." not in name and not (is_title(name) or is_body(name))
    if not (is_phrase or (len(words) == 1 and words[0] in _ASPECT_WORDS)):
        return None
    return name.strip() if " " in name.strip() else " ".join(words_of(name)).capitalize()
