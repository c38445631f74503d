"""Name a player after the place where the log lies: its sheet, its file or its folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from memgame.people.logs.options import option
from memgame.people.logs.sheets import Sheet

_OCCASIONS = (
    "session sess ses day week month term game games round trial trials block run part wave visit time level attempt "
    "condition test retest pretest posttest pre post before after baseline followup practice control first second "
    "third final morning afternoon monday tuesday wednesday thursday friday saturday sunday"
)
_SHEETS = "sheet tabelle feuil hoja foglio blad"
_FILES = "flip flips log logs data raw result results export output memory memgame record records csv copy of untitled"
_GENERIC_WORDS = frozenset(f"{_OCCASIONS} {_SHEETS} {_FILES}".split())
_DATE = re.compile(r"(19|20)\d\d[-_. ]?[01]\d[-_. ]?[0-3]\d(t(?=\d))?|\d\d?[-_.]\d\d?[-_.](19|20)\d\d")
_IDENTIFIER = re.compile(r"(p|pp|s|id|sub|subj|subject|participant|player|student|child|user)?[-_ ]?\d+", re.IGNORECASE)


class Place(NamedTuple):
    player: str
    source: str  # The value of player_from that would give it.
    doubt: str = ""


def places_of(sheets: Sequence[Sheet], root: str, player_from: str | None) -> list[Place]:
    """A place for each sheet. `root` is the name of the folder that holds them all."""
    files = _Files([sheet.file for sheet in sheets], root)
    if player_from is not None:
        return [Place(files.name_from(player_from, sheet), player_from) for sheet in sheets]
    titles: defaultdict[str, list[str]] = defaultdict(list)
    for sheet in sheets:
        if sheet.has_siblings:
            titles[sheet.file].append(sheet.title)
    uses = Counter(frozenset(its_titles) for its_titles in titles.values())
    return [
        _place_in_workbook(sheet, files.place_of(sheet), titles[sheet.file], uses)
        if sheet.has_siblings
        else files.place_of(sheet)
        for sheet in sheets
    ]


def is_generic(name: str) -> bool:
    """Whether a name, such as "Session 2" or "flips 2026-01-05", can hardly be a person's."""
    without_dates, dates = _DATE.subn(" ", name.casefold())
    words = re.findall(r"[^\W\d_]+", without_dates)
    return bool(words or dates) and _GENERIC_WORDS.issuperset(words)


def _place_in_workbook(sheet: Sheet, of_file: Place, titles: Sequence[str], uses: Counter[frozenset[str]]) -> Place:
    of_sheet = Place(sheet.title, "sheet")
    are_shared = uses[frozenset(titles)] > 1
    choice = (
        f"give {option('player_from', of_file.source)} if a workbook is one person's, {option('player_from', 'sheet')} "
        f"if a title is, or {option('player_from', 'path')} if every sheet is another's"
    )
    as_one = f"the sheets of a workbook are taken as one player's; to settle it, {choice}"
    as_several = f"each sheet of a workbook is taken as another player's; to settle it, {choice}"
    if not all(map(is_generic, titles)):
        file_names_someone = of_file.source != "path" and not is_generic(of_file.player)
        return of_file._replace(doubt=as_one) if are_shared and file_names_someone else of_sheet
    are_unnamed = all(re.sub(r"[\W\d]", "", title.casefold()) in _SHEETS.split() for title in titles)
    if uses.total() == 1 and (are_unnamed or is_generic(of_file.player)):
        return of_sheet._replace(doubt=as_several)
    return of_file._replace(doubt=as_one) if are_unnamed or uses.total() == 1 else of_file


class _Files:
    def __init__(self, names: Sequence[str], root: str) -> None:
        self.root = root
        paths = [PurePosixPath(name) for name in dict.fromkeys(names)]
        self.count = len(paths)
        self.logs_in = Counter(path.parent for path in paths)
        self.shared_folders = set.intersection(*(set(path.parent.parts) for path in paths))
        self.folders_of: defaultdict[str, set[PurePosixPath]] = defaultdict(set)
        for path in paths:
            self.folders_of[path.stem].add(path.parent)
        self.is_named_by_folder = {
            stem: is_generic(stem) or (len(folders) > 1 and all(map(self._seems_to_be_one_person, folders)))
            for stem, folders in self.folders_of.items()
        }

    def name_from(self, source: str, sheet: Sheet) -> str:
        path = PurePosixPath(sheet.file)
        if source == "folder":
            return self._telling_folders(path) or "/".join(path.parent.parts) or self.root
        if source == "path":
            return str(path.with_suffix("")) + (f" [{sheet.title}]" if sheet.has_siblings else "")
        return sheet.title if source == "sheet" and sheet.title else path.stem

    def place_of(self, sheet: Sheet) -> Place:
        path = PurePosixPath(sheet.file)
        if not self.is_named_by_folder[path.stem]:
            return Place(path.stem, "file")
        if folders := self._telling_folders(path):
            return Place(folders, "folder")
        has_namesakes = len(self.folders_of[path.stem]) > 1
        if not is_generic(path.stem):
            return Place(path.stem, "file")
        doubt = (
            "files whose names name nobody are taken as different players'; confirm it with "
            f"{option('player_from', 'path')}, or if a folder is one person's, give {option('player_from', 'folder')}"
        )
        name = str(path.with_suffix("")) if has_namesakes else path.stem
        return Place(name, "path", doubt if self.count > 1 else "")

    def _telling_folders(self, path: PurePosixPath) -> str:
        """The folders above a file that set it apart from others, and may name a person."""
        return "/".join(part for part in path.parent.parts if part not in self.shared_folders and not is_generic(part))

    def _seems_to_be_one_person(self, folder: PurePosixPath) -> bool:
        return self.logs_in[folder] == 1 or any(_IDENTIFIER.fullmatch(part) for part in folder.parts)
