"""Encodings, workbooks, JSON and zips."""

import json
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame.people import LogError, inspect_log, log_of
from memgame.people.logs import files
from memgame.people.logs.text_files import decoded

LOG = log_of(mg.cards.play_many(4, mg.cards.PaperPlayer(mg.Memory.uniform(0.6)), 3, seed=1), player="José")
CLEAN = mg.read_log(LOG)
RECORDS = LOG.to_dict("records")


@given(
    st.sampled_from(["José", "ÉÈ", "Takáč", "李明", "Иван", "محمد", "O’Neil", "sam"]),
    st.lists(st.sampled_from("♣★🐱🦊éüß€½猫A1"), min_size=1, max_size=40),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]),
)
def test_any_names_and_faces_in_any_documented_encoding(name, faces, encoding):
    text = "player,position,face\n" + "".join(f"{name},{place},{face}\n" for place, face in enumerate(faces))
    contents = text.encode(encoding, errors="replace")
    assert decoded("log.csv", contents) == contents.decode(encoding)


def test_a_file_of_mixed_encodings_is_not_read_in_silence(tmp_path):
    path = tmp_path / "log.csv"
    more = LOG.assign(game=LOG.game + 3).to_csv(index=False, header=False)
    path.write_bytes(LOG.to_csv(index=False).encode("cp1252") + more.encode())
    assert "'José' and 'JosÃ©'" in inspect_log(path).notes[-1]
    path.write_bytes(LOG.to_csv(index=False).encode("utf-8-sig") + more.encode("cp1252"))
    with pytest.raises(LogError, match="starts in UTF-8 and goes on in another"):
        mg.read_log(path)


def test_a_file_cut_inside_a_character_keeps_its_accents(tmp_path):
    (tmp_path / "log.csv").write_bytes(LOG.to_csv(index=False).encode() + "José".encode()[:-1])
    summary = inspect_log(tmp_path / "log.csv")
    pd.testing.assert_frame_equal(summary.log, CLEAN)
    assert list(summary.left_out.what) == [f"row {len(LOG) + 2}"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.json", json.dumps(RECORDS, indent=2)),
        ("log.jsonl", "\r\n".join(map(json.dumps, RECORDS)) + "\r\n\r\n"),
        ("log.txt", "\n".join(map(json.dumps, RECORDS))),
        ("log.json", json.dumps({"player": "José", "flips": LOG.drop(columns="player").to_dict("records")})),
        (
            "log.json",
            json.dumps([{"game": game, "flips": its.to_dict("records")} for game, its in LOG.groupby("game")]),
        ),
    ],
    ids=["records", "lines", "lines as txt", "wrapped", "by game"],
)
def test_json_reads_as_csv_does(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    pd.testing.assert_frame_equal(mg.read_log(tmp_path / name), CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(RECORDS)[:-9], "this is not JSON"),
        ("[1, 2]", "a list of records"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps(RECORDS[:1] + RECORDS[2:]), "record 2: move is 2"),
        ("\n".join(map(json.dumps, RECORDS))[:-9], f"line {len(LOG)}: it is not a whole JSON record"),
    ],
    ids=["cut short", "no records", "nested", "a record missing", "a line cut short"],
)
def test_bad_json_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "log.json").write_text(text)
    with pytest.raises(LogError, match=message):
        mg.read_log(tmp_path / "log.json")


@pytest.fixture
def workbook(tmp_path):
    """Saves the log, with the player in column A and the face in column F, after a change to its sheet."""

    def save(change, log=LOG):
        book = openpyxl.Workbook()
        for row in [list(log), *log.to_numpy().tolist()]:
            book.active.append(row)
        change(book.active)
        book.save(tmp_path / "log.xlsx")
        return tmp_path / "log.xlsx"

    return save


def test_merged_cells_belong_to_all_their_rows(workbook):
    def merge(sheet):
        sheet.merge_cells(f"A2:A{len(LOG) + 1}")
        for row in range(2, len(LOG) + 2, 2):
            sheet.merge_cells(f"D{row}:D{row + 1}")

    pd.testing.assert_frame_equal(mg.read_log(workbook(merge)), CLEAN)


@pytest.mark.parametrize("cell", ["A3", "F3"])
@pytest.mark.parametrize(("value", "cause"), [("#N/A", "error value #N/A"), ("=A2", "formula with no stored value")])
def test_a_cell_without_a_value_is_no_name_and_no_face(workbook, cell, value, cause):
    with pytest.raises(LogError, match=f"row 3: the (player|face) is .*{cause}"):
        mg.read_log(workbook(lambda sheet: sheet.__setitem__(cell, value)))


def test_formulas_outside_the_log_do_no_harm(workbook):
    def add_formulas(sheet):
        sheet["G1"], sheet["G2"], sheet["F200"] = "check", "=F2=F3", "=SUM(F2:F20)"

    pd.testing.assert_frame_equal(mg.read_log(workbook(add_formulas)).drop(columns="check"), CLEAN)


@pytest.mark.parametrize("cell", ["XFD1", "XFD5", "XFD5000"])
def test_a_stray_cell_costs_no_memory(workbook, cell):
    log = pd.concat(LOG.assign(game=LOG.game + 3 * copy) for copy in range(8))

    def read_with_peak(change):
        path = workbook(change, log)
        tracemalloc.start()
        read = inspect_log(path).log
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return read[list(LOG)], peak

    clean, clean_peak = read_with_peak(lambda sheet: None)
    stray, stray_peak = read_with_peak(lambda sheet: sheet.__setitem__(cell, "x"))
    pd.testing.assert_frame_equal(stray, clean)
    assert stray_peak < 2 * clean_peak


def test_a_hidden_sheet_is_read_if_it_is_the_only_log(workbook):
    def hide(sheet):
        sheet.parent.create_sheet("Front")
        sheet.parent.active = 1
        sheet.sheet_state = "hidden"

    pd.testing.assert_frame_equal(mg.read_log(workbook(hide)), CLEAN)


def test_a_zip_is_measured_unpacked_even_when_skipping(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", LOG.to_csv(index=False) + "\n" * 100_000)
    monkeypatch.setattr(files, "MAX_BYTES", 50_000)
    assert (tmp_path / "logs.zip").stat().st_size < 50_000
    with pytest.raises(LogError, match="over the limit"):
        mg.read_log(tmp_path / "logs.zip", errors="skip")


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("b.xlsx", b"PK\3\4 cut short"),
        ("b.xlsx", b"\xd0\xcf\x11\xe0 locked"),
        ("b.csv", b"move,position\n1,2\n"),
        ("b.csv", b"position,face\n\x81\x8d,\x8f\n"),
    ],
)
def test_one_bad_file_does_not_stop_a_class(tmp_path, name, contents):
    LOG.to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(LogError, match=name):
        mg.read_log(tmp_path)
    summary = inspect_log(tmp_path, errors="skip")
    assert len(summary.log) == len(LOG)
    assert summary.left_out[["file", "what"]].to_numpy().tolist() == [[name, "the whole file"]]


def test_a_folder_without_logs_says_what_it_found(tmp_path):
    (tmp_path / "a.csv").write_text("Karte,Bild\n1,x\n")
    with pytest.raises(LogError, match=r"no flips; a.csv was left out: no header.*Karte"):
        mg.read_log(tmp_path)


@pytest.mark.parametrize("closed_later", [False, True])
def test_a_stray_quotation_mark_does_not_swallow_games(tmp_path, closed_later):
    lines = LOG.assign(note="").to_csv(index=False).splitlines()
    lines[(LOG.game == 1).sum()] += '" so easy'
    lines[(LOG.game <= 2).sum()] += '"' * closed_later
    (tmp_path / "log.csv").write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(LogError, match=f"row {(LOG.game == 1).sum() + 1}: a quotation mark is not closed"):
        mg.read_log(tmp_path / "log.csv")


def test_a_note_may_run_over_several_lines(tmp_path):
    LOG.assign(note="tired,\nhungry, bored").to_csv(tmp_path / "log.csv", index=False)
    pd.testing.assert_frame_equal(mg.read_log(tmp_path / "log.csv").drop(columns="note"), CLEAN)


@pytest.mark.parametrize("wrap", [lambda name: {"player": name}, lambda name: {"meta": {"name": name}}])
def test_names_around_json_records_are_not_lost(tmp_path, wrap):
    people = [wrap(f"p{game}") | {"flips": its.to_dict("records")} for game, its in LOG.groupby("game")]
    (tmp_path / "log.json").write_text(json.dumps(people))
    assert "may tell people apart" in inspect_log(tmp_path / "log.json").notes[0]
