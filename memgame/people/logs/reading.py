"""Read flip logs."""

import functools
import itertools
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards import Game
from memgame.cards.table import MAX_PAIRS
from memgame.people.logs.columns import checked_mapping, flips_of, is_header
from memgame.people.logs.errors import LogError, warn
from memgame.people.logs.files import MAX_ROWS, read_sheets
from memgame.people.logs.game_boundaries import KEYS, places_in_game, split_games
from memgame.people.logs.replay import LoggedGame, Replayed, partners_in
from memgame.people.logs.sheets import Sheet, sheet_of_frame

OF_PLAY = ("game", "pairs", "move", "position", "face")
_NATIVE = ("player", "condition", *OF_PLAY)
_PLAIN_INTEGER = r"0|[1-9][0-9]{0,17}"

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_log(source: Source, columns: Mapping[str, Any] | None = None, *, pairs: int | None = None) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file of flips, a folder of them, or a DataFrame, and replay every game.

    Args:
        source: the file, the folder or the DataFrame.
        columns: the log's own headers for native columns, such as {"position": "Card"}. For a row to a move, give two,
            as in {"position": ["First", "Second"]}.
        pairs: the size of the deck, where the log does not state it.

    Returns:
        A row to a flip, game by game, with the columns game, pairs, move, position and face, and any others that the
        log has.

    Raises:
        LogError: for a file that is no log, or an impossible game. It names the file, the row and the cause.

    Examples:
        >>> import pandas as pd
        >>> clicks = pd.DataFrame({"Card": ["A1", "B2", "A2", "A1"], "Face": ["cat", "dog", "cat", "cat"]})
        >>> read_log(clicks, columns={"position": "Card"}, pairs=2)
           game  pairs  move position face
        0     1      2     1       A1  cat
        1     1      2     1       B2  dog
        2     1      2     2       A2  cat
        3     1      2     2       A1  cat
    """
    mapping = checked_mapping(columns)
    pairs = None if pairs is None else _checks.whole("pairs", pairs, 1, MAX_PAIRS)
    header_test = functools.partial(is_header, mapping=mapping)
    if isinstance(source, pd.DataFrame):
        logs = _logs_in([sheet_of_frame(source, header_test)], mapping, pairs)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        logs = _logs_in(read_sheets(path, header_test), mapping, pairs)
        if len(logs) > 1 or path.is_dir():
            logs = {name: _with_its_file(flips, name) for name, flips in logs.items()}
    else:
        raise TypeError(f"log must be a path or a DataFrame, not {type(source).__name__}")
    return _native_first(_typed(pd.concat(logs.values(), ignore_index=True)))


def _logs_in(sheets: Iterable[Sheet], mapping: Mapping[str, str], pairs: int | None) -> dict[str, pd.DataFrame]:
    logs = {}
    rows = 0
    for sheet in sheets:
        rows += len(sheet.cells)
        if rows > MAX_ROWS:
            raise LogError(f"{sheet.name}: more than the limit of {MAX_ROWS:,} rows in all; read the log in parts")
        if len(sheet.cells):
            logs[sheet.name] = _log_of_sheet(sheet, mapping, pairs)
        else:
            warn(f"{sheet.name} has a header and no flips")
    if not logs:
        raise LogError("the log holds no flips")
    return logs


def _with_its_file(flips: pd.DataFrame, name: str) -> pd.DataFrame:
    """Add a file column. A log that names no player is taken to be by the one in its name: "file" or "file [page]"."""
    flips = flips.rename(columns={"file": "file_"}).assign(file=name)
    if "player" in flips:
        return flips
    file, _, page = name.partition(" [")
    return flips.assign(player=page[:-1] or Path(file).stem)


def _log_of_sheet(sheet: Sheet, mapping: Mapping[str, str], pairs: int | None) -> pd.DataFrame:
    """Replay the sheet's games, and fill in the native columns that it lacks."""
    flips, begins = split_games(sheet, flips_of(sheet, mapping))
    stated_sizes = _stated_sizes(sheet, flips, begins, pairs)
    replays, pair_labels = _replay_all(sheet, flips, begins, stated_sizes)
    sizes = np.array(_deck_sizes(sheet, stated_sizes, replays))
    flips = flips.assign(pairs=sizes[begins.cumsum() - 1], move=places_in_game(begins) // 2 + 1)
    if "face" not in flips:
        flips["face"] = pair_labels
    elif pair_labels != flips.face.tolist():
        flips["pair"] = pair_labels
    if "game" not in flips:
        flips["game"] = _game_numbers(flips, begins)
    return flips.drop(columns="match", errors="ignore")


def _replay_all(
    sheet: Sheet, flips: pd.DataFrame, begins: np.ndarray, stated_sizes: Sequence[int | None]
) -> tuple[list[Replayed], list[Hashable]]:
    """What each game shows of its deck, and for each flip the label of its pair."""
    rows = flips.index.tolist()
    columns = {name: flips[name].tolist() for name in ("position", "face", "pair", "match") if name in flips}
    edges = [*np.flatnonzero(begins).tolist(), len(flips)]
    spans = [slice(start, end) for start, end in itertools.pairwise(edges)]

    def game_in(span: slice, faces: str) -> LoggedGame:
        cut = {name: column[span] for name, column in columns.items()}
        return LoggedGame(sheet, rows[span], cut["position"], cut.get(faces), cut.get("match"))

    identity = "pair" if "pair" in flips else "face"
    partners = partners_in(game_in(span, identity) for span in spans) if "match" in flips else {}
    replays = []
    pair_labels = []
    with progress_bar(len(flips), "Replaying") as bar:
        for span, size in zip(spans, stated_sizes, strict=True):
            if identity == "pair":
                game_in(span, "face").cards()  # Refuses a card whose face changes.
            game = game_in(span, identity)
            pairs = game.pairs_of(game.cards(), partners)
            replays.append(game.replay(pairs, size))
            pair_labels += [pairs[position] for position in game.positions]
            bar.update(len(game.positions))
    return replays, pair_labels


def _game_numbers(flips: pd.DataFrame, begins: np.ndarray) -> np.ndarray:
    """Count from 1 for each player and condition."""
    keys = [flips[key].to_numpy() for key in KEYS if key in flips]
    numbers = pd.Series(begins).groupby(keys).cumsum() if keys else pd.Series(begins).cumsum()
    return numbers.astype(str).to_numpy()


def _stated_sizes(sheet: Sheet, flips: pd.DataFrame, begins: np.ndarray, pairs: int | None) -> list[int | None]:
    """For each game, the size of its deck according to the log, or else according to the caller."""
    if "pairs" not in flips:
        return [pairs] * int(begins.sum())
    given = flips.pairs.to_numpy()
    first_given = flips.pairs.groupby(begins.cumsum()).transform("first").to_numpy()
    is_wrong = ~np.isnan(given) & ((given != first_given) | (given < 1) | (given > MAX_PAIRS))
    if is_wrong.any():
        row = is_wrong.argmax()
        cause = f"pairs must be from 1 to {MAX_PAIRS:,}, and the same throughout a game, not {given[row]:.0f}"
        raise sheet.error(flips.index[row], cause)
    return [pairs if np.isnan(size) else int(size) for size in first_given[begins]]


def _deck_sizes(sheet: Sheet, stated_sizes: Sequence[int | None], replays: Sequence[Replayed]) -> list[int]:
    """A game cut short is taken to have the smallest deck, among the sheet's other games, that it fits in."""
    certain_sizes = [
        replay.least_pairs if size is None and replay.finished else size
        for size, replay in zip(stated_sizes, replays, strict=True)
    ]
    decks = {size for size in certain_sizes if size is not None}
    largest = max(replay.least_pairs for replay in replays)
    sizes = []
    guesses = 0
    for size, replay in zip(certain_sizes, replays, strict=True):
        if size is None:
            large_enough = [deck for deck in decks if deck >= replay.least_pairs]
            size = min(large_enough, default=largest)
            if len(large_enough) != 1:
                guesses += 1
        sizes.append(size)
    if guesses:
        warn(f"{sheet.name}: the deck size of {guesses} unfinished games is a guess; add a pairs column, or give pairs")
    return sizes


def _typed(log: pd.DataFrame) -> pd.DataFrame:
    """Counts become integers, and so do games and positions if all are plain numbers. The rest stays text."""
    if "pair" in log and "file" in log:
        file_has_pairs = log.groupby("file").pair.transform("count") > 0
        log["pair"] = log.pair.where(file_has_pairs, log.face)
    for name in log.columns.difference(["pairs", "move"]):
        column = log[name] if name in ("face", "pair") else log[name].fillna("")
        is_numbers = name in ("game", "position") and column.drop_duplicates().str.fullmatch(_PLAIN_INTEGER).all()
        log[name] = column.astype("int64" if is_numbers else "string")
    return log


def _native_first(log: pd.DataFrame) -> pd.DataFrame:
    native = [name for name in _NATIVE if name in log]
    return log[native + [name for name in log if name not in native]]


def log_of(games: Iterable[Game], **columns: Any) -> pd.DataFrame:
    """The flips of games played at the card table, as a log.

    Args:
        games: the games, which are numbered from 1.
        **columns: further columns, such as `player="sam"`.

    Returns:
        A row to a flip, in the form that `read_log` gives.

    Examples:
        >>> from memgame.cards import play
        >>> list(log_of([play(3, seed=1)], player="sim").columns)
        ['player', 'game', 'pairs', 'move', 'position', 'face']
    """
    numbered = enumerate(_checks.several("games", games), start=1)
    rows = [(number, len(game.deck) // 2, *flip) for number, game in numbered for flip in game.flips]
    return _native_first(pd.DataFrame(rows, columns=list(OF_PLAY)).assign(**columns))
