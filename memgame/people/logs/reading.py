"""Read flip logs."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards import Game
from memgame.cards.table import MAX_PAIRS
from memgame.people.logs.columns import checked_mapping, flips_of, is_header
from memgame.people.logs.game_boundaries import KEYS, places_in_game, split_games
from memgame.people.logs.replay import LoggedGame, Partners
from memgame.people.logs.sheets import MAX_ROWS, LogError, NoHeader, Sheet, as_text, each_distinct, read_sheets, warn

NATIVE = ("player", "condition", "game", "pairs", "move", "position", "face")
Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_log(source: Source, columns: Mapping[str, Any] | None = None, *, pairs: int | None = None) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file of flips, a folder of them, or a DataFrame, and replay every game.

    Returns a row to a flip, game by game, with the columns game, pairs, move, position and face, and any others that
    the log has. An impossible game raises `LogError`, which names the file, the row and the cause.

    Args:
        columns: the log's own headers for native columns, such as {"position": "Card"}. For a row to a move, give two,
            as in {"position": ["First", "Second"]}.
        pairs: the size of the deck, where the log does not state it.
    """
    mapping = checked_mapping(columns)
    pairs = None if pairs is None else _checks.whole("pairs", pairs, 1, MAX_PAIRS)
    header_test = functools.partial(is_header, mapping=mapping)
    sheets: Iterable[Sheet]
    if isinstance(source, pd.DataFrame):
        if not header_test(headers := [str(name) for name in source.columns]):
            raise NoHeader("the table", [headers])
        cells = pd.DataFrame(
            {n: each_distinct(source.iloc[:, n], as_text).array for n in range(len(headers))}, source.index
        )
        sheets = [Sheet("the table", cells.astype(object).set_axis(headers, axis=1))]
    elif isinstance(source, str | os.PathLike):
        sheets = read_sheets(Path(source).expanduser(), header_test)
    else:
        raise TypeError(f"log must be a path or a DataFrame, not {type(source).__name__}")

    tables, rows = {}, 0
    for sheet in sheets:
        if (rows := rows + len(sheet.cells)) > MAX_ROWS:
            raise LogError(f"{sheet.name}: more than the limit of {MAX_ROWS:,} rows in all; read the log in parts")
        if len(sheet.cells):
            tables[sheet.name] = _replayed(sheet, flips_of(sheet, mapping), pairs)
        else:
            warn(f"{sheet.name} has a header and no flips")
    if not tables:
        raise LogError("the log holds no flips")
    if len(tables) > 1 or (not isinstance(source, pd.DataFrame) and Path(source).expanduser().is_dir()):
        tables = {name: _from_file(name, table) for name, table in tables.items()}
    return _typed(pd.concat(tables.values(), ignore_index=True))


def _from_file(name: str, flips: pd.DataFrame) -> pd.DataFrame:
    flips = flips.rename(columns={"file": "file_"}).assign(file=name)
    stem, _, page = name.partition(" [")
    return flips if "player" in flips else flips.assign(player=page[:-1] or Path(stem).stem)


def _replayed(sheet: Sheet, flips: pd.DataFrame, pairs: int | None) -> pd.DataFrame:
    flips, begins = split_games(sheet, flips)
    starts = np.flatnonzero(begins)
    lengths = np.diff(starts, append=len(flips))
    lists = {name: flips[name].tolist() for name in ("position", "face", "pair", "match") if name in flips}
    rows = flips.index.tolist()

    def game_at(start: int, length: int, faces: str) -> LoggedGame:
        parts = (
            lists[name][start : start + length] if name in lists else None for name in ("position", faces, "match")
        )
        return LoggedGame(sheet, rows[start : start + length], *parts)  # type: ignore[arg-type]

    spans = list(zip(starts.tolist(), lengths.tolist(), strict=True))
    identity = "pair" if "pair" in flips else "face"
    partners = _partners(game_at(*span, identity) for span in spans) if "match" in flips else {}
    stated = _stated_sizes(sheet, flips, begins, pairs)
    labels, sizes = [], []
    with progress_bar(len(flips), "Replaying") as bar:
        for span, size in zip(spans, stated, strict=True):
            if identity == "pair":
                game_at(*span, "face").cards()
            game = game_at(*span, identity)
            shared = game.pairs_of(game.cards(), partners)
            sizes.append(game.replay(shared, size))
            labels += [shared[position] for position in game.positions]
            bar.update(span[1])

    flips = flips.assign(
        pairs=np.repeat(_deck_sizes(sheet, stated, sizes), lengths), move=places_in_game(begins) // 2 + 1
    )
    if "face" not in flips:
        flips["face"] = labels
    elif labels != lists["face"]:
        flips["pair"] = labels
    if "game" not in flips:
        keys = [flips[key].to_numpy() for key in KEYS if key in flips] or [np.zeros(len(flips))]
        flips["game"] = pd.Series(begins).groupby(keys).cumsum().astype(str).to_numpy()
    return flips.drop(columns="match", errors="ignore")


def _partners(games: Iterable[LoggedGame]) -> Partners:
    """The different faces that were seen to match. A face with several partners is left without one."""
    found: dict[str, set[str]] = {}
    for game in games:
        for flip in game.matched() if game.faces else ():
            first, second = (game.faces or ())[flip - 1 : flip + 1]
            found.setdefault(first, set()).add(second)
            found.setdefault(second, set()).add(first)
    if all(others == {face} for face, others in found.items()):
        return {}
    return {face: min(others) if len(others) == 1 else "" for face, others in found.items()}


def _stated_sizes(sheet: Sheet, flips: pd.DataFrame, begins: np.ndarray, pairs: int | None) -> list[int | None]:
    if "pairs" not in flips:
        return [pairs] * int(begins.sum())
    first = flips.pairs.groupby(begins.cumsum()).transform("first").to_numpy()
    given = flips.pairs.to_numpy()
    if (wrong := ~np.isnan(given) & ((given != first) | (given < 1) | (given > MAX_PAIRS))).any():
        cause = (
            f"pairs must be from 1 to {MAX_PAIRS:,}, and the same throughout a game, not {given[wrong.argmax()]:.0f}"
        )
        raise sheet.error(flips.index[wrong.argmax()], cause)
    return [pairs if np.isnan(size) else int(size) for size in first[begins]]


def _deck_sizes(sheet: Sheet, stated: Sequence[int | None], replayed: Sequence[tuple[int, bool]]) -> list[int]:
    """A game cut short is taken to have the smallest deck, among the sheet's finished games, that it fits in."""
    whole = sorted(
        {size or least for size, (least, finished) in zip(stated, replayed, strict=True) if size or finished}
    )
    largest = max(least for least, _ in replayed)
    sizes, unsure = [], 0
    for size, (least, finished) in zip(stated, replayed, strict=True):
        fitting = [size] if size else [least] if finished else [deck for deck in whole if deck >= least]
        sizes.append(fitting[0] if fitting else largest)
        unsure += len(fitting) != 1
    if unsure:
        warn(f"{sheet.name}: the deck size of {unsure} unfinished games is a guess; add a pairs column, or give pairs")
    return sizes


def _typed(log: pd.DataFrame) -> pd.DataFrame:
    """Counts become integers, and so do games and positions if all are plain numbers. The rest stays text."""
    if "pair" in log:
        own = log.groupby("file").pair.transform("count") > 0 if "file" in log else True
        log["pair"] = log.pair.where(log.pair.notna() | own, log.face)
    for name in log.columns.difference(["pairs", "move"]):
        plain = name in ("game", "position") and log[name].drop_duplicates().str.fullmatch(r"0|[1-9][0-9]{0,17}").all()
        log[name] = (log[name] if name in ("face", "pair") else log[name].fillna("")).astype(
            "int64" if plain else "string"
        )
    return log[[name for name in NATIVE if name in log] + [name for name in log if name not in NATIVE]]


def log_of(games: Iterable[Game], **columns: Any) -> pd.DataFrame:
    """The flips of games played at the card table, in the native form, with any further columns.

    >>> from memgame.cards import play
    >>> list(log_of([play(3, seed=1)], player="sim").columns)
    ['player', 'game', 'pairs', 'move', 'position', 'face']
    """
    records = enumerate(_checks.several("games", games), start=1)
    rows = [(number, len(game.deck) // 2, *flip) for number, game in records for flip in game.flips]
    log = pd.DataFrame(rows, columns=list(NATIVE[2:])).assign(**columns)
    return log[[name for name in NATIVE if name in log] + [name for name in columns if name not in NATIVE]]
