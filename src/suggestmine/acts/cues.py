"""Phrases that mark what a sentence does, whatever it is about. A model learns their worth."""

import re

_PATTERNS = {
    "thanks": r"thank\w*|thanx|thnx|thx|tnx|ty|cheers|appreciated?|grateful",
    "advance": r"in advance|any (?:help|ideas?|advice|suggestions?|thoughts)|(?:please|pls) help",
    "worked": (
        r"(?:that|it|this|which) (?:worked|works|helped|helps|fixed|solved|did it)|did the trick"
        r"|(?:works?|working|fine|fixed|good|gone|ok|clear|understand|see|get it) now"
        r"|now (?:it|i|everything) (?:works|understand|see|get)|(?:is|was|all|problem|issue) "
        r"(?:re)?(?:solved|fixed|sorted)|work(?:s|ed) (?:perfectly|great|fine|like|for me)"
    ),
    "failed": (
        r"(?:n't|not|never|dont|doesnt|didnt) (?:seem to )?(?:work\w*|help\w*|fix\w*|solve\w*)"
        r"|no (?:luck|change|difference|effect|joy|success)|same (?:error|result|thing)|persists?"
    ),
    "still": r"still|again|already|unfortunately|sadly",
    "praise": (
        r"(?:good|great|nice|excellent|fair|interesting) (?:answer|point|idea|catch|one|advice)"
        r"|perfect|awesome|brilliant|helpful|makes? sense|i see|got it|\+1"
    ),
    "agree": r"agreed?|you(?:'re| are) (?:\w+ )?(?:right|correct)|exactly|indeed|true",
    "dispute": (
        r"disagree|wrong|incorrect|misleading|mistaken|not (?:quite |really )?"
        r"(?:true|correct|right)|(?:don't|do not) (?:think|believe|agree)|-1|downvot\w*"
    ),
    "the_answer": r"(?:this|your|the) (?:answer|solution|suggestion|explanation|reply|link)",
    "the_question": r"(?:this|your|the|my) (?:question|post|thread|topic)",
    "will_try": r"(?:i'll|i will|will|gonna|let me) (?:\w+ )?(?:try|check|give|look|test|see)",
    "tried": r"tried|followed|(?:i|i've|have) (?:just )?(?:did|ran|checked|changed|tested)",
    "advice": (
        r"(?:you|u) (?:can|could|should|need|must|may|might|have to|will|'ll|want)|you'll"
        r"|(?:i|i'd|would) (?:suggest|recommend)|make sure|the best|better to|instead"
    ),
    "offer": r"(?:have|did) (?:you|u) (?:tr|check|look|consider)\w+|(?:how|what) about|why not",
    "reason": r"because|since|means|therefore|thus|hence|due to|the reason",
    "hedge": r"maybe|perhaps|probably|i think|i guess|afaik|not sure|i (?:don't|dont) know",
    "ask_detail": (
        r"(?:can|could|would) (?:you|u) (?:please )?(?:post|share|provide|give|show|tell|paste|add"
        r"|send|explain|clarify|elaborate|specify|expand|confirm|attach|describe|be more)"
        r"|please (?:post|share|provide|paste|send|clarify|attach|specify)"
        r"|more (?:details?|info\w*)"
    ),
    "ask_meaning": (
        r"(?:you|u) (?:mean|meant|saying|asking|referring|looking for|talking about)|unclear"
        r"|(?:don't|do not|not sure i) (?:\w+ )?(?:understand|follow)|confused"
    ),
    "ask_you": r"(?:do|did|are|have|were|can|could|would) (?:you|u)|(?:is|does|what's) your",
    "ask_anyone": r"any ?(?:one|body)|some ?(?:one|body)|is there|how (?:do|can|to)|wondering",
    "restate": (
        r"i mean\w*|to clarify|to be clear|my point|i(?:'m| am| was) (?:just |only )?(?:asking"
        r"|referring|talking|saying|thinking|looking|using|trying)|as i said|forgot to"
    ),
    "edited": r"edit(?:ed)?|updated?|added|clarified|here(?:'s| is| are)|attached",
    "same_here": r"same (?:here|problem|issue|question)|me too|i(?:'m| am)? also|any updates?",
    "apology": r"sorry|apolog\w+|my (?:bad|mistake)|oops",
    "courtesy": r"welcome|glad|no problem|np|good luck|hope (?:this|that|it) helps|congrat\w+",
    "laugh": r"lol+|lmao|(?:ha|he){2,}h?|rofl|emoji|kidding|jok(?:e|ing)",
    "moderation": r"duplicate|off.topic|clos(?:e|ed|ing)|moved|bump|spam|flag\w*|meta",
    "first_person": r"i|my|me|i'm|i've",
    "second_person": r"you|your|u|ur|you're",
    "third_person": r"he|she|him|her|his",
    "negation": r"no|not|never|\w+n't",
    "contrast": r"but|however|though",
}
_OPENINGS = {
    "yes": r"yes|yeah|yep|yup|sure|correct|right",
    "no": r"no|nope|not|nah",
    "ok": r"ok|okay|ah+|oh+|hm+|well|cool|great|wow",
    "wh": r"what|which|where|when|why|how|who",
    "inverted": r"is|are|do|does|did|can|could|would|have|has|isn't|doesn't|don't|wouldn't",
    "imperative": (
        r"(?:just |please )?(?:try|use|go|check|see|run|call|ask|look|take|get|set|add|open|install"
        r"|contact|visit|type|sudo|make|put|remove|change|read|click|turn)"
    ),
    "if": r"if",
    "i": r"i|i'm|i've|my",
}
_SYMBOLS = {
    "smiley": r"[:;]-?[)(dp](?!\w)",
    "question_mark": r"\?",
    "number": r"\d",
    "mention": r"@",
    "exclamation": r"!",
    "ellipsis": r"\.\.",
}

CUES = {
    **{name: re.compile(rf"(?<!\w)(?:{words})\b") for name, words in _PATTERNS.items()},
    **{
        f"starts_{name}": re.compile(rf"^[@ ]*(?:{words})\b", re.MULTILINE)
        for name, words in _OPENINGS.items()
    },
    **{name: re.compile(symbols) for name, symbols in _SYMBOLS.items()},
}


def find_cues(sentence: str) -> list[bool]:
    lowered = sentence.lower()
    return [pattern.search(lowered) is not None for pattern in CUES.values()]


def has_cue(name: str, text: str) -> bool:
    return CUES[name].search(text.lower()) is not None
