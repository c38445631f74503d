"""Find the games that a log holds twice, as when a file is handed in again."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame._names import BOARD_LABEL
from memgame._text import counted, first_few
from memgame.people.logs.game_boundaries import spans_of
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.options import option
from memgame.people.logs.player_names import SHEET
from memgame.people.logs.sheet_games import BEGINS, game_name
from memgame.people.logs.sheets import Sheet

_COPY_MARK = re.compile(r"^copy of |( ?\(\d+\)| - copy( \(\d+\))?|[ _]copy( \d+)?)$", re.IGNORECASE)

_TELLING_FLIPS = 12  # Two games seldom share this many by chance.
_TIMES_CHANCE = 20
_FEWEST_FLIPS = 4


class _Game(NamedTuple):
    span: slice
    sheet: int
    player: str
    logged_player: str
    condition: str
    label: str
    pairs: int
    positions: tuple[int, ...]
    faces: tuple[int, ...]  # -1 where the log gives none.

    @property
    def is_from_the_board(self) -> bool:
        return BOARD_LABEL.fullmatch(self.label) is not None

    def is_the_start_of(self, other: "_Game") -> bool:
        same_faces = all(face in (-1, its) for face, its in zip(self.faces, other.faces, strict=False))
        return same_faces and self.positions == other.positions[: len(self.positions)]

    def fingerprints(self) -> Iterator[Hashable]:
        """A copy of this game would share one of these with it."""
        if self.is_from_the_board:
            yield self.logged_player, self.label
            return
        person = _without_copy_mark(self.player)
        yield person, self.condition, self.label, self.positions[:_FEWEST_FLIPS]
        if len(self.positions) >= _TELLING_FLIPS:
            yield person, self.positions[:_TELLING_FLIPS]


def without_duplicates(log: pd.DataFrame, sheets: Sequence[Sheet], ledger: Ledger) -> pd.DataFrame:
    """Of one person's copies of a game in several sheets, the longest stays. Other likenesses are only noted."""
    games = _games_in(log)
    originals = _originals(games, sheets) if len(sheets) > 1 else {}
    _note_twins([game for number, game in enumerate(games) if number not in originals], log, sheets, ledger)
    if not originals:
        return log
    copies_between = defaultdict(list)
    is_kept = np.ones(len(log), bool)
    plain_names: dict[str, str] = {}
    for number, original in sorted(originals.items()):
        copy = games[number]
        copies_between[copy.sheet, original.sheet].append(copy)
        if copy.condition != original.condition:
            ledger.note(
                f"a game is in the condition {copy.condition!r} here, and in {original.condition!r} in "
                f"{sheets[original.sheet].name}, whose copy is the one that counts; remove the file that is wrong",
                sheets[copy.sheet].name,
            )
        is_kept[copy.span] = False
        if _without_copy_mark(copy.player) == _without_copy_mark(original.player) and copy.player != original.player:
            plain_names |= dict.fromkeys([copy.player, original.player], _without_copy_mark(copy.player))
    for (sheet, other_sheet), copies in copies_between.items():
        what = game_name(log.iloc[copies[0].span]) if len(copies) == 1 else f"a set of {counted(len(copies), 'game')}"
        why = f"it is also in {sheets[other_sheet].name}; to count both, give {option('duplicates', 'keep')}"
        ledger.leave_out(sheets[sheet].name, what, why)
    return log[is_kept].replace({"player": plain_names})


def _without_copy_mark(name: str) -> str:
    return _COPY_MARK.sub("", name)


def _games_in(log: pd.DataFrame) -> list[_Game]:
    positions = pd.factorize(log.position)[0].tolist()
    faces = pd.factorize(log.face.mask(log.face == ""))[0].tolist()
    firsts = log[log[BEGINS]]
    players = firsts.get("player", pd.Series("", firsts.index))
    logged = firsts.get("logged_player", players).fillna("")
    conditions = firsts.get("condition", pd.Series("", firsts.index)).fillna("")
    spans = spans_of(log[BEGINS].to_numpy())
    facts = (spans, firsts[SHEET], players, logged, conditions, firsts.game, firsts.pairs)
    play = ([tuple(positions[span]) for span in spans], [tuple(faces[span]) for span in spans])
    return list(map(_Game._make, zip(*facts, *play, strict=True)))


def _flips_by_sheet(games: Sequence[_Game]) -> Counter[int]:
    flips: Counter[int] = Counter()
    for game in games:
        flips[game.sheet] += len(game.positions)
    return flips


def _same_deals(games: int, pairs: int) -> float:
    """How many couples of these games would have their pairs in the same places by chance."""
    layouts = math.prod(range(1, 2 * min(pairs, 20), 2))
    return math.comb(games, 2) / layouts


def _originals(games: Sequence[_Game], sheets: Sequence[Sheet]) -> dict[int, _Game]:
    """For each game that is a copy, by its number, the game that stays."""
    flips_in = _flips_by_sheet(games)

    def preference(number: int) -> tuple[int, int, int]:
        game = games[number]
        return -len(game.positions), -flips_in[game.sheet], len(sheets[game.sheet].name)

    kept: defaultdict[Hashable, list[_Game]] = defaultdict(list)
    originals = {}
    for number in sorted(range(len(games)), key=preference):
        game = games[number]
        alike = (other for key in game.fingerprints() for other in kept[key] if other.sheet != game.sheet)
        if original := next(filter(game.is_the_start_of, alike), None):
            originals[number] = original
        else:
            for key in game.fingerprints():
                kept[key].append(game)
    return originals


def _note_twins(games: Sequence[_Game], log: pd.DataFrame, sheets: Sequence[Sheet], ledger: Ledger) -> None:
    """Games that stay, though they are the same flip for flip, or bear the same label from the board."""
    first_with: dict[Hashable, _Game] = {}
    alike = []
    for game in games:
        first = first_with.setdefault(game.label if game.is_from_the_board else (game.positions, game.faces), game)
        if first is not game:
            alike.append((game, first))
    games_on = Counter(game.pairs for game in games)
    alike_on = Counter(game.pairs for game, _ in alike)
    flips_alike_in: Counter[tuple[int, int]] = Counter()
    for game, first in alike:
        flips_alike_in[game.sheet, first.sheet] += len(game.positions)
    flips_in = _flips_by_sheet(games)

    def is_telling(game: _Game, first: _Game) -> bool:
        if game.is_from_the_board:
            return True
        if game.sheet != first.sheet and flips_alike_in[game.sheet, first.sheet] == flips_in[game.sheet]:
            return flips_in[game.sheet] >= _TELLING_FLIPS
        is_beyond_chance = alike_on[game.pairs] > _TIMES_CHANCE * _same_deals(games_on[game.pairs], game.pairs)
        return is_beyond_chance and len(game.positions) >= _TELLING_FLIPS

    twins = [(game, first) for game, first in alike if is_telling(game, first)]
    if twins:
        copy, original = (f"{game_name(log.iloc[game.span])} in {sheets[game.sheet].name}" for game in twins[0])
        files = first_few(sheets[game.sheet].name for game, _ in twins[1:])
        more = f", and there are {len(twins) - 1:,} more such games, in {files}" if twins[1:] else ""
        ledger.note(
            f"{copy} seems to repeat {original}{more}. Both are counted; "
            f"remove the copy, or confirm it with {option('duplicates', 'keep')}"
        )
