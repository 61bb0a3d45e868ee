import pandas as pd
import pyarrow as pa
import pytest
from workspaces import QUESTION, SOLUTION, table

import suggestmine
from suggestmine import InputError
from suggestmine.readers import texts_of
from suggestmine.suggestions.areas import read_areas

REQUEST, COMPLAINT = "Please add more power sockets.", "The shower was broken."


@pytest.fixture
def frame():
    content = pd.array([REQUEST, None, "We came on Monday.", COMPLAINT], dtype="string")
    columns = {"ticket": [70, 71, 72, 73], "content": content, "plan": ["a", None, "a", "b"]}
    return pd.DataFrame(columns, index=[9, 7, 5, 3])


def test_every_shape_of_a_column_gives_its_texts(frame):
    shapes = [frame.content, frame[["content"]], frame.set_index("ticket")[["content"]]]
    shapes += [frame.content.to_numpy(), frame.content.astype(object).fillna(float("nan"))]
    shapes += [frame.rename(columns={"content": "Text"}), pa.table(frame)["content"]]
    for shape in shapes:
        assert list(texts_of(shape)) == [REQUEST, None, "We came on Monday.", COMPLAINT]
    with pytest.raises(InputError, match=r"Found: ticket, content, plan\. Pick one with text="):
        list(texts_of(frame))


def test_answers_line_up_with_a_frame_that_has_gaps(frame):
    answers = pd.DataFrame(suggestmine.predict(frame[["content"]], questions=frame.plan))
    assert answers.suggestion.tolist() == [True, False, False, False]
    assert answers.sentence[0] == REQUEST
    ids = suggestmine.group(frame, text="content")
    assert [each is None for each in ids] == [False, True, False, False]
    assert suggestmine.explain_text(frame.content[:2]).text == REQUEST


def test_labelled_frames_are_measured_without_their_gaps(frame):
    labels = pd.array([1, 1, 0, None], dtype="Int64")
    labelled = frame.rename(columns={"content": "text"}).assign(suggestion=labels)
    rows = [{"text": REQUEST, "suggestion": 1}, {"text": "We came on Monday.", "suggestion": 0}]
    assert suggestmine.evaluate(labelled) == suggestmine.evaluate(rows)
    assert [row.text for row in suggestmine.augment(labelled)][:2] == [r["text"] for r in rows]


def test_a_frame_of_posts_or_of_threads_is_labelled():
    posts = [{"text": QUESTION, "author": "ann"}, {"text": SOLUTION, "author": None}]
    threads = [{"thread_id": 1, "posts": posts}]
    expected = suggestmine.label_acts(threads)
    assert suggestmine.label_acts(pd.DataFrame(threads)) == expected
    assert suggestmine.label_acts(pd.DataFrame(posts).assign(thread_id=1)) == expected


def test_the_tables_are_those_of_the_files_and_join_back(frame, tmp_path):
    suggestmine.mine(frame, tmp_path, text="content", id="ticket")
    names = ("mentions", "groups", "themes")
    mentions, groups, themes = (pd.DataFrame(getattr(suggestmine, n)(tmp_path)) for n in names)
    assert groups.group_id.tolist() == [row["group_id"] for row in table(tmp_path, "groups")]
    joined = mentions.merge(frame, left_on="record_number", right_on="ticket")
    joined = joined.merge(groups, on="group_id").merge(themes, on="theme_id")
    assert joined.ticket.tolist() == [70, 73]
    assert all(row.content[row.start : row.end] == row.text for row in joined.itertuples())


def test_areas_take_examples_in_every_form(tmp_path):
    files = {
        "areas.txt": 'Food: meals\n  - "It was cold"\n  - No vegan dish\nParking\n',
        "areas.yaml": "areas:\n - Food: meals\n   - It was cold\n   - No vegan dish\n - Parking",
        "areas.csv": "Name,Description,Examples\nFood,meals,It was cold|No vegan dish\nParking,,",
    }
    food = {"description": "meals", "examples": ["It was cold", "No vegan dish"]}
    forms = [
        {"Food": food, "Parking": None},
        pd.DataFrame([{"name": "Food", **food}, {"name": "Parking"}]),
    ]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        forms.append(tmp_path / name)
    for form in forms:
        assert read_areas(form) == {"Food": "meals\nIt was cold\nNo vegan dish", "Parking": ""}
