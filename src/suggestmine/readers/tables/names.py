"""What a column's name says about its content, once it is put into English.

Names settle what cells can't: which of two ids is the row's own, or whose words a text is.
"""

import re
from functools import lru_cache

from suggestmine.readers.tables.glossary import in_english, words_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Names without case, spaces or punctuation. An earlier one wins over a later one.
_ROLE_NAMES = {
    "id": "reviewid commentid postid messageid responseid feedbackid recordid submissionid tweetid "
    "idstr id uuid guid ticketid issuekey issueid respondentid entryid key sentenceid rowid",
    "author": "author authorname username reviewer reviewername user screenname userlogin "
    "authorlogin nickname reviewernickname profilename postedby createdby poster sender reporter "
    "requester customer customername displayname authorid userid reviewerid customerid "
    "respondentid respondent submittedby guest from name",
    "time": "time timestamp datetime date createdat created createdutc createddate creationdate "
    "unixreviewtime submitteddate submittedat submitted recordeddate postedat posted publishedat "
    "published at enddate completiontime startdate",
    "rating": "rating stars starrating overallrating overall userrating star reviewerscore "
    "overallscore score nps npsscore csat note",
    "link": "reviewlink reviewurl permalink htmlurl posturl commenturl url link href",
    "thread": "threadid thread topicid conversationid conversation discussionid discussion",
    "reply_to": "replyto replytoid inreplyto inreplytoid replytopostid parentid parentpostid "
    "parentcommentid parent",
    "accepted": "accepted isaccepted acceptedanswer issolution solution",
    "staff": "staff isstaff ismoderator isagent",
    "question": "question questiontext questionwording prompt",
}
_RANKS = {
    role: {name: rank for rank, name in enumerate(names.split())}
    for role, names in _ROLE_NAMES.items()
}
_RECORDS = _set("review comment post message feedback")
_ASPECTS = _set("pros cons")
_BODIES = _RECORDS | _set(
    "text body content reviews comments sentence verbatim remarks suggestion suggestions tweet "
    "selftext complaint opinion reviewtext freetext"
)
_ANSWERS = _set("answer answers response responses note notes")
# These name the user's words only where no other column does: "Response" may be the firm's.
_WEAK_BODIES = _ANSWERS | _set("description details reason idea data")
_TITLES = _set("title summary headline subject heading")
_TEXTS = _BODIES | _ASPECTS | _WEAK_BODIES | _TITLES
_SEGMENTS = _set("kind domain label labels category class product app language")
_MAKERS = _set("developer dev owner company business management manager seller vendor agent host")
_THINGS = _set("product item app job movie book hotel listing page category course place")
_LABELS = _set("id name label category subcategory type status tag tags code")
_ASKING = _set("what how why which where who any anything tell describe share let if please")
_PERSONAL = re.compile(
    r"\b(?:e ?mail|ip|ipaddress|phone|telephone|mobile number|address|street|post ?code|postal|zip|"
    r"zipcode|city|town|location|latitude|longitude|lat|lon|lng|recipient|birth|birthday|dob|ssn|"
    r"password|surname|(?:first|last|full|given|family|middle|contact|customer|user|your|patient|"
    r"reviewer|author|display|profile|employee|respondent|requester) ?name|external (?:data )?"
    r"reference|custom data|contact (?:details|info|information|number)|user image|avatar)\b|"
    r"^(?:name|mobile|contact|tel)(?: \d+)?$"
)


def key_of(name: str) -> str:
    """The name without case, spaces or punctuation."""
    return "".join(words_of(name))


def noun_of(name: str) -> str:
    """The last word in English, which says what the column is: "text" in "Texte de l'avis"."""
    return "".join(in_english(name)[-1:])


def role_rank(role: str, name: str) -> float | None:
    """How well the name fits the role, lower being better. Its words may come in either order."""
    ranks, words = _RANKS[role], in_english(name)
    for key in ("".join(words), "".join(words[::-1])):
        if key in ranks:
            return ranks[key]
    keys = ["".join(words).removeprefix(record) for record in _RECORDS]  # "Review Stars"
    parent, _, leaf = name.rpartition(".")
    is_own = role not in ("id", "link") or key_of(parent) in _BODIES  # unlike "user.id"
    if parent and is_own and key_of(parent) not in _THINGS and not is_reply(name):
        keys.append(key_of(leaf))
    return min((ranks[key] + 0.5 for key in keys if key in ranks and key != "name"), default=None)


def is_known(name: str) -> bool:
    """Whether the cell reads as a column's name, which shows its row to be the header."""
    if len(name) > 40 or name.rstrip().endswith((".", "!")):
        return False
    nouns = set(in_english(name)) - {"customer", "user", "free", "full", "open", "your", "guest"}
    if key_of(name) in _SEGMENTS or (nouns and nouns <= _TEXTS):
        return True
    return any(role_rank(role, name.replace(".", " ")) is not None for role in _RANKS)


@lru_cache(maxsize=256)  # asked of every object in a JSON file
def is_body(name: str) -> bool:
    """Whether the name says "the user's own words", and does not count them."""
    is_measure = not {"is", "has", "num", "total"}.isdisjoint(in_english(name))
    return noun_of(name) in _BODIES | _ASPECTS and not is_measure


def is_weak_body(name: str) -> bool:
    """Whether the name is used for the user's words and for other things too."""
    return noun_of(name) in _WEAK_BODIES or not _BODIES.isdisjoint(in_english(name))


def is_title(name: str) -> bool:
    """Whether the column holds a review's or post's own title."""
    return noun_of(name) in _TITLES and len(in_english(name)) <= 3 and not is_about_a_thing(name)


def is_about_a_thing(name: str) -> bool:
    """Whether the column describes the product, or classifies the row."""
    noun = noun_of(name)
    describes = noun in {"description", "details", *_TITLES} and in_english(name)[0] in _THINGS
    return (describes or noun in _LABELS) and not is_question(name)


def is_reply(name: str) -> bool:
    """Whether the column holds the maker's answer or notes."""
    words = set(in_english(name))
    if is_question(name) or words & {"to", "on", "for", "about", "count"}:
        return False
    # "Private feedback" is what a customer tells the maker alone.
    is_by_maker = words & {"private", *_MAKERS} and words & {"comment", "comments", *_ANSWERS}
    return bool(words & {"reply", "replies", "replied", "internal"} or is_by_maker)


def is_personal(name: str) -> bool:
    """Whether the name asks for something that identifies a person."""
    return bool(_PERSONAL.search(" ".join(in_english(name))))


def is_question(name: str) -> bool:
    """Whether the header is a question's wording, after any "Q3"."""
    words = words_of(name)
    first, second, *_ = *(word for word in words if word != "q" and not word.isdigit()), "", ""
    is_asking = first in _ASKING or second in ("you", "your", "there")
    return "?" in name or "？" in name or (is_asking and len(words) >= 3)


def is_total(cell: str) -> bool:
    """Whether the cell labels a row of sums."""
    words = set(in_english(cell)) - {"grand", "sub", "row"} if len(cell) < 30 else set()
    return len(words) == 1 and words < {"total", "totals", "subtotal", "sum", "average", "overall"}


def as_question(name: str) -> str | None:
    """What a header asks: "Advice to management" for "advice_to_management", nothing for "text"."""
    words = in_english(name)
    is_phrase = len(words) >= 3 and "." not in name and not (is_title(name) or is_body(name))
    if is_question(name) or (is_phrase and " " in name.strip()):
        return name.strip()
    is_aspect = len(words) == 1 and words[0] in _ASPECTS
    return " ".join(words_of(name)).capitalize() if is_phrase or is_aspect else None
