"""Scripts in which no space marks the end of a word. `report/static/matching.js` has them too."""

import re

# For a character class: Thai and Lao, Myanmar, Khmer, kana, and Han.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u31f0-\u31ff\uff66-\uff9f"
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
# Korean has spaces, but joins particles to its words, so a word can't be looked up whole.
JOINED = UNSPACED + "\uac00-\ud7a3"
JOINED_LANGUAGES = ("ja", "km", "ko", "lo", "my", "th", "zh")

JOINED_RUN = re.compile(f"[{JOINED}]+")
