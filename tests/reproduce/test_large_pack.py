import pytest

from suggestmine.reproduce.packs.large import as_typed, large_data
from suggestmine.reproduce.packs.own_labels import written_sentences
from suggestmine.suggestions.examples import Example


@pytest.mark.parametrize(
    ("stored", "domain", "typed"),
    [
        ("Do n't pay $ 20 -LRB- or more -RRB- !", "travel", "Don't pay $20 (or more)!"),
        ("it 's  light , so i keep it .", "electronics", "It's light, so I keep it."),
        ("support .NET and .gif files", "software", "support .NET and .gif files"),
    ],
)
def test_tokenised_text_is_joined_again(stored, domain, typed):
    assert as_typed(Example.yes_or_no(stored, True, domain)).text == typed


def test_the_first_step_has_no_hotel_sentence_and_every_other_suggestion():
    written = written_sentences()[::10]
    labelled = [
        Example.yes_or_no(f"{form} the {domain} {number}", form == "Mend", domain)
        for domain in ("hotel", "software")
        for form in ("Mend", "We liked")
        for number in range(30)
    ]
    first, second = ({e.text for e in step} for step in large_data(labelled, written))
    hotels = {e.text for e in (*labelled, *written) if e.domain == "hotel"}
    assert not first & hotels and "Mend the hotel 7" in second
    assert sum(text.startswith("Mend the software") for text in first) == 30
    assert 0 < sum(text.startswith("We liked the software") for text in first) < 15
