"""Whether a pack can run without a download."""

from suggestmine.encoder.assembly import assembled_folder
from suggestmine.encoder.locating import EncoderSource, locate
from suggestmine.encoder.packs import Pack
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import SetupError


def is_at_hand(source: EncoderSource, pack: Pack, options: RunOptions) -> bool:
    if assembled_folder(source, pack, int8=options.device == "cpu").is_dir():
        return True
    try:
        locate(EncoderSource(source.name, source.revision, {}), offline=True)  # no slow hashing
    except SetupError:
        return False
    return True
