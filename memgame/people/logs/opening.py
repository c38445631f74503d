"""Open each file of a log by its kind."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from memgame.people.logs.errors import LogError, NoHeader
from memgame.people.logs.files import JSON_SUFFIXES, File, files_at, is_folder
from memgame.people.logs.json_files import sheet_of_json
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.sheets import IsHeader, Sheet
from memgame.people.logs.text_files import decoded, sheet_of_text
from memgame.people.logs.workbooks import sheets_of_workbook

_START_OF_XLS = b"\xd0\xcf\x11\xe0"
_START_OF_ZIP = b"PK\3\4"


def sheets_at(path: Path, is_header: IsHeader, ledger: Ledger) -> Iterator[Sheet]:
    """The sheets in a file, or in all of a folder's files. A folder may also hold tables that are no logs."""
    with files_at(path, ledger) as files:
        for file in files:
            with ledger.skipping(file.name):
                try:
                    yield from _sheets_of(file, is_header, ledger)
                except NoHeader as error:
                    if not is_folder(path):
                        raise
                    ledger.leave_out_file(file.name, error)


def _sheets_of(file: File, is_header: IsHeader, ledger: Ledger) -> Iterable[Sheet]:
    contents = file.read()
    if contents.startswith(_START_OF_XLS):
        raise LogError(f"{file.name}: this is an old or password-protected Excel file; save it as .xlsx or .csv")
    if contents.startswith(_START_OF_ZIP):
        return sheets_of_workbook(file.name, contents, is_header, ledger)
    text = decoded(file.name, contents)
    is_json = file.suffix in JSON_SUFFIXES or "".join(text[:100].split()).startswith(('{"', '[{"'))
    return [(sheet_of_json if is_json else sheet_of_text)(file.name, text, is_header, ledger)]
