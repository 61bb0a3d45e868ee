import pytest

from suggestmine.errors import InputError

PLAIN = "id,text\n" + "1,Please add a dark mode.\n" * 20


@pytest.mark.parametrize("text", ["Add tags.\u200b", "Add tags \ufffd", "😀" * 40, "Ã©"])
def test_valid_utf8_is_utf8_whatever_it_holds(load, save, text):
    result = load(save("a.csv", f"{PLAIN}2,{text} now\n"))
    assert (result.texts[-1], result.found.encoding, result.warnings) == (
        f"{text} now",
        "utf-8",
        "",
    )


def test_a_windows_row_in_a_utf8_file_spoils_no_other_and_is_named(load, save):
    path = save("a.csv", f"{PLAIN}2,The café’s loud\n".encode() + b"3,It won\x92t open\n")
    result = load(path)
    assert result.texts[-2:] == ["The café’s loud", "It won\ufffdt open"]
    assert "line 23" in result.warnings and "--encoding" in result.warnings
    with pytest.raises(InputError, match=r"line 23: .*--encoding"):
        load(path, strict=True)


def test_windows_text_that_happens_to_hold_a_utf8_pair(load, save):
    text = "Die Schrift ist „zu groß“ für mich."
    assert load(save("a.csv", f"text\n{text}\n".encode("cp1252"))).texts == [text]


@pytest.mark.parametrize(("encoding", "text"), [("cp1251", "Нужна тема"), ("cp932", "暗いテーマ")])
def test_another_code_page_names_the_line_and_the_flag(load, save, encoding, text):
    path = save("a.csv", f"{PLAIN}2,{text}\n".encode(encoding))
    assert "line 22" in load(path).warnings and "--encoding" in load(path).warnings
    told = load(path, encoding=encoding)
    assert (told.texts[-1], told.warnings) == (text, "")


def test_a_whole_file_in_another_code_page_is_not_binary_and_strict_refuses_it(load, save):
    japanese = save("a.csv", ("text\n" + "テーマ、メール、データ。\n" * 20).encode("cp932"))
    assert "line 2: some bytes are not cp1252" in load(japanese).warnings
    with pytest.raises(InputError, match=r"line 2: .*--encoding"):
        load(save("b.csv", "text\nНужна тема\n".encode("cp1251")), strict=True)


def test_a_file_cut_inside_its_only_accent_is_utf8(load, save):
    assert load(save("a.csv", f"{PLAIN}2,Café".encode()[:-1])).found.encoding == "utf-8"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_beats_the_flag(load, save, encoding):
    assert load(save("a.csv", "text\nCafé\n".encode(encoding)), encoding="cp1251").texts == ["Café"]


def test_json_as_python_writes_it(load, save):
    assert load(save("a.json", '[\n{"text": "Add\ttags", "stars": NaN}\n]')).texts == ["Add\ttags"]
