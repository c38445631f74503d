"""Faces from tables, files of words and folders of pictures, as teachers really keep them."""

import warnings

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from memgame.board.faces import Face, pairs_of, spoken

COUPLES = [("dog", "Hund"), ("to go up", "hinaufgehen"), ("size", "Größe"), ("007", "NA")]
WORDS = [(second, second) for _, second in COUPLES]


def names(faces):
    with warnings.catch_warnings(action="error"):
        return [(first.name, second.name) for first, second in pairs_of(faces)]


def lines(form, ending="\n"):
    return "".join(form.format(*couple) + ending for couple in COUPLES)


def test_a_table_deals_its_rows():
    table = pd.DataFrame(COUPLES, columns=["English", "German"], index=[5, 6, 7, 8])
    assert names(table) == names(table.to_numpy()) == COUPLES
    assert names(table[["German"]]) == names(table.German) == WORDS
    assert names(pd.DataFrame({"sum": [1, 2], "half": [0.5, 1.5]})) == [("1", "0.5"), ("2", "1.5")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [3, 4], "c": [5, 6]}), "this table has 'a', 'b' and 'c'"),
        (pd.DataFrame({"a": ["x", "y"], "b": ["z", np.nan]}), "row 1 of the table has an empty cell"),
        (pd.Series(["x", None, "y"]), "row 1 of the table has an empty cell"),
        (pd.DataFrame({"a": []}), "faces is empty"),
    ],
)
def test_a_table_that_is_no_deck_is_refused(table, cause):
    with pytest.raises(ValueError, match=cause):
        pairs_of(table)


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (lines("{},{}").encode(), COUPLES),
        (lines('"{}", "{}"', "\r\n").encode("utf-8-sig"), COUPLES),
        ((";;\n" + lines(";{};{};", "\r\n") + ";;").encode(), COUPLES),
        (lines("{}\t{}").encode("utf-16"), COUPLES),
        (lines(" {1} \n", "\r").encode(), WORDS),
        (lines("{1},").encode(), WORDS),
        (lines("{1};").encode(), WORDS),
        (lines("{1}", ", ").encode(), WORDS),
        (b"1/2;0,5\n1/4;0,25", [("1/2", "0,5"), ("1/4", "0,25")]),
        (b'"yes, please"\nno', [("yes, please",) * 2, ("no",) * 2]),
        ("犬,dog\n猫,cat".encode(), [("犬", "dog"), ("猫", "cat")]),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, contents, expected):
    (tmp_path / "words.csv").write_bytes(contents)
    assert names(str(tmp_path / "words.csv")) == expected


@pytest.mark.parametrize(
    ("word", "encoding", "read_as"), [("Größe", "cp1252", "Größe"), ("собака", "cp1251", "ñîáàêà")]
)
def test_an_old_encoding_cannot_be_told_for_sure_so_the_accented_words_are_shown(tmp_path, word, encoding, read_as):
    (tmp_path / "words.csv").write_text(f"a;{word}\nb;c\n", encoding=encoding)
    with pytest.warns(UserWarning, match=f"if {read_as} look wrong, save it as CSV UTF-8"):
        assert pairs_of(tmp_path / "words.csv")[0][1].name == read_as


def test_a_workbook_is_read(tmp_path):
    pd.DataFrame([("dog", "Hund"), ("seven", 7)]).to_excel(tmp_path / "a.xlsx", header=False, index=False, startcol=1)
    assert names(tmp_path / "a.xlsx") == [("dog", "Hund"), ("seven", "7")]


@pytest.mark.parametrize(
    ("text", "doubt", "pairs"),
    [("English,German\n" + lines("{},{}"), "for headings", 4), (lines("{} - {}"), "put a comma between", 4)],
)
def test_a_guess_about_a_file_is_announced(tmp_path, text, doubt, pairs):
    (tmp_path / "words.txt").write_text(text, encoding="utf-8")
    with pytest.warns(UserWarning, match=doubt):
        assert len(pairs_of(tmp_path / "words.txt")) == pairs


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.csv", b"Unit 3\n\ndog,Hund\ncat,Katze", "row 1: 'Unit 3' has no partner"),
        ("a.csv", b"dog,Hund\ncat,\n", "row 2: 'cat' has no partner"),
        ("a.csv", b"dog,Hund\ncat,Katze,die", "row 2: it has 3 cells"),
        ("a.csv", b'dog,Hund\ncat,"Katze\nox,Ochse', "row 2: .*quotation mark"),
        ("a.csv", b"dog,#N/A\ncat,Katze", "row 1: a formula"),
        ("a.csv", b"dog,Hund\nhound,Hund", "'Hund' belongs to 2 pairs"),
        ("a.csv", b"\n", "holds no faces"),
        ("a.csv", b"a\n" * 600_000, "over the limit"),
        ("a.docx", b"PK", "save it as CSV"),
        ("a.xlsx", b"PK", "cannot be opened"),
        ("a.png", b"", "give the folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_deck_is_refused_with_the_cause(tmp_path, name, contents, cause):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(ValueError, match=f"^faces: .*{cause}"):
        pairs_of(tmp_path / name)


@pytest.fixture
def pictures(tmp_path):
    for name in ("red.png", "blue.TIF", "green.jfif"):
        Image.new("RGB", (9, 9), name.partition(".")[0]).save(tmp_path / name)
    for name in (".DS_Store", "Thumbs.db"):
        (tmp_path / name).write_bytes(b"")
    return tmp_path


def test_each_file_of_a_folder_is_dealt_or_named(pictures):
    assert [first for first, _ in names(pictures)] == ["blue.TIF", "green.jfif", "red.png"]
    (pictures / "IMG_1.HEIC").write_bytes(b"ftypheic")
    (pictures / "logo.svg").write_text("<svg/>")
    with pytest.warns(UserWarning, match="left out IMG_1.HEIC and logo.svg"):
        assert len(pairs_of(pictures)) == 3
    with pytest.raises(ValueError, match=r"logo\.svg' cannot be opened as a picture"):
        pairs_of([str(pictures / "logo.svg"), "text"])
    (pictures / "torn.png").write_bytes((pictures / "red.png").read_bytes()[:40])
    with pytest.raises(ValueError, match=r"torn\.png' cannot be opened"), warnings.catch_warnings(action="ignore"):
        pairs_of(pictures)


def test_a_folder_with_no_picture_that_can_be_read_says_what_it_holds(tmp_path):
    (tmp_path / "IMG_1.heic").write_bytes(b"")
    with pytest.raises(ValueError, match=r"holds only IMG_1\.heic; save pictures as PNG or JPEG"):
        pairs_of(tmp_path)


def test_a_file_may_name_pictures_beside_it(pictures):
    (pictures / "colours.csv").write_text("red.png,rot\ngreen.jfif,grün", encoding="utf-8")
    pairs = pairs_of(pictures / "colours.csv")
    assert [(picture.picture[:10], word) for picture, word in pairs] == [
        ("data:image", Face(n)) for n in ("rot", "grün")
    ]


def test_a_screen_reader_is_given_words():
    assert [*map(spoken, [Face("♣"), Face("dog"), Face("red.png", "data:")])] == ["club suit", "dog", "red"]
