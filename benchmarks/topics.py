"""BERTopic with its defaults on a JSON Lines file. Like `mine`, it is timed as a whole process."""

import json
import sys
from pathlib import Path

from bertopic import BERTopic

if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    BERTopic().fit_transform([json.loads(line)["text"] for line in lines])
