"""Look for signs that a sheet, though its games are possible, has been misunderstood."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from memgame.people.logs.columns import AS_TYPED, is_mark, whole
from memgame.people.logs.faults import Faults
from memgame.people.logs.game_boundaries import KEYS
from memgame.people.logs.headers import NATIVE_NAMES, HeaderOf, plain, recognised
from memgame.people.logs.movers import MACHINES
from memgame.people.logs.options import column_option
from memgame.people.logs.places import is_generic
from memgame.people.logs.sheets import Sheet, each_distinct

_PEOPLE = (
    "player|participant|subject|subj|student|child|kid|pupil|learner|user|person|respondent|worker|patient|"
    "login|email|initials|nickname|surname|pid|uid|sid|ppt|vp|teilnehmer|proband"
)
_LABELS = "id|code|name|number|num|no|nr"
_THINGS = re.compile(r"deck|board|layout|deal|seed|stim|theme|card|pair|cond|task|item|set|date|clock|start|stamp")
_SPEAKS_OF = {
    "hinted": (re.compile(r"hint|help|suggest|assist|^cued?$"), "hints, but hinted flips are fitted as the person's"),
    "reshuffled": (re.compile(r"shuffle|redeal|board(change|reset)"), "reshuffles, but no card is taken to move"),
}
_MACHINES = [spelling for word in MACHINES for spelling in (word, word.title(), word.upper())]


def player_header(sheet: Sheet, mapping: HeaderOf) -> str | None:
    headers = list(sheet.cells.columns)
    place = recognised(headers, mapping).get("player")
    return None if place is None else headers[place]


def subject_as_player(sheet: Sheet, mapping: HeaderOf) -> str | None:
    """The doubt, if the player is taken from a column called subject. In a school, that may be botany."""
    header = player_header(sheet, mapping)
    if plain(header) != "subject" or plain(mapping.get("player")) == "subject":
        return None
    return (
        f"the column {header!r} is taken to name the player; confirm it with "
        f"{column_option('player', header)}, name another column, or give {column_option('player', None)}"
    )


def doubts_about(flips: pd.DataFrame, place: np.ndarray, mapping: HeaderOf, player: str | None) -> Iterator[str]:
    """`player` is the header of the player column."""
    if "player" not in mapping and (name := _column_of_people(flips) or _column_that_recounts_games(flips, place)):
        yield (
            f"the column {name!r} may tell people apart who are taken as one; if it does, give "
            f"{column_option('player', *filter(None, [player, name]))}, and if not, {column_option('player', player)}"
        )
    if "player" in flips and (is_machine := flips.player.isin(_MACHINES)).any():
        yield (
            f"{flips.player[is_machine].iloc[0]!r} is fitted as a player; "
            f"if that column says whose turn it is, give {column_option('mover', 'player')}"
        )
    if "mover" not in flips and "mover" not in mapping and (name := _column_of_movers(flips, place)):
        yield (
            f"the column {name!r} seems to mark a machine's flips, but all are fitted as the person's; give "
            f"{column_option('mover', name)} with the person's value as person, or else {column_option('mover', None)}"
        )
    for mark, (_, doubt) in _SPEAKS_OF.items():
        if mark not in mapping and (name := _column_of_marks(flips, place, mark)):
            yield (
                f"the column {name!r} seems to mark {doubt}; "
                f"give {column_option(mark, name)}, or else {column_option(mark, None)}"
            )
    if not {"flip", "move"} & set(mapping) and (name := _counter_that_restarts(flips, place)):
        yield f"the column {name!r} starts again within a game; {_offer_of_counter(name)}"


def advice_on_moved_cards(flips: pd.DataFrame, place: np.ndarray, marks_games: bool) -> str:
    """What may explain a card that comes back, or changes its face."""
    if name := _counter_that_restarts(flips, place):
        return _offer_of_counter(name)
    if name := _column_of_people(flips):
        return f"if {name!r} names the player, give {column_option('player', name)}"
    marks = _column_of_marks(flips, place, "reshuffled") or "HEADER"
    reshuffle = f"if the cards were reshuffled, name the column that marks it: {column_option('reshuffled', marks)}"
    return reshuffle if marks_games else f"if a new game has begun, add a game or a move column; {reshuffle}"


def card_too_many(game: pd.DataFrame, faults: Faults) -> str | None:
    """For a game that won every card but one. That is either a mistyped position, or a game cut short."""
    first_uses = game.drop_duplicates(AS_TYPED)
    spellings = first_uses[AS_TYPED]
    shapes = [re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", position)) for position in first_uses.position]
    counts = Counter(shapes)
    if len(shapes) > 3 and sorted(counts.values()) == [1, len(shapes) - 1]:
        odd = next(place for place, shape in enumerate(shapes) if counts[shape] == 1)
        cause = f"the position {spellings.iloc[odd]!r} is unlike the others, and makes a card too many"
        faults.add(spellings.index[odd], cause)
        return None
    return (
        f"the game that ends at {faults.sheet.row_name(game.index[-1])} wins every card but one, so a position may be "
        "mistyped; if it was only cut short, add a pairs column, or give pairs"
    )


def _offer_of_counter(name: str) -> str:
    return f"if {name!r} counts each game's flips or moves, give {column_option('flip', name)}"


def _other_columns(flips: pd.DataFrame) -> list[str]:
    native = set(NATIVE_NAMES) - set(_SPEAKS_OF)
    return [name for name in flips if name not in native and not name.startswith("_") and flips[name].dtype == object]


def _may_name_a_person(header: str) -> bool:
    """As child, child_code and sona_id may, but not session_id or deck_name."""
    if re.fullmatch(f"(outer)?({_PEOPLE})({_LABELS})?", plain(header)):
        return True
    labelled = re.fullmatch(f"(.*?)({_LABELS})", plain(header))
    return labelled is not None and not _is_of_an_occasion(labelled[1])


def _is_of_an_occasion(header: str) -> bool:
    return is_generic(re.sub(f"({_LABELS})$", "", header)) or _THINGS.search(header) is not None


def _column_that_recounts_games(flips: pd.DataFrame, place: np.ndarray) -> str | None:
    """Where one player has two games of one number, what tells them apart, unless that is a session or the like."""
    games = flips[place == 0]
    keys = [key for key in KEYS if key in flips]
    repeats = games.duplicated(keys).sum()
    if not repeats:
        return None
    of_games = [name for name in _other_columns(flips) if not _varies_within_a_game(flips[name].to_numpy(), place)]
    telling = [name for name in of_games if games.duplicated([*keys, name]).sum() < repeats]
    coarsest = min(telling, key=lambda name: (games[name].nunique(), _is_of_an_occasion(name)), default=None)
    return None if coarsest is None or _is_of_an_occasion(coarsest) else coarsest


def _column_of_people(flips: pd.DataFrame) -> str | None:
    players = flips.player.to_numpy() if "player" in flips else np.zeros(len(flips))
    for name in _other_columns(flips):
        if _may_name_a_person(name):
            values = flips[name].to_numpy()
            comes_in_runs = (values[1:] != values[:-1]).sum() < len(values) / 3
            is_filled = values != ""
            if comes_in_runs and flips[name][is_filled].groupby(players[is_filled]).nunique().max() > 1:
                return name
    return None


def _varies_within_a_game(values: np.ndarray, place: np.ndarray) -> bool:
    return bool(((values != np.roll(values, 1)) & (place > 0)).any())


def _column_of_movers(flips: pd.DataFrame, place: np.ndarray) -> str | None:
    for name in _other_columns(flips):
        if re.fullmatch(f"(is|by)?({'|'.join(MACHINES)})(turn|move|flip)?", plain(name)):
            is_machine = each_distinct(flips[name], is_mark).to_numpy()
        else:
            is_machine = flips[name].isin(_MACHINES).to_numpy()
        if _varies_within_a_game(is_machine, place) and flips[name].nunique() <= 3:  # More would be pictures.
            return name
    return None


def _column_of_marks(flips: pd.DataFrame, place: np.ndarray, mark: str) -> str | None:
    words, _ = _SPEAKS_OF[mark]
    for name in _other_columns(flips):
        if words.search(plain(name)) and _varies_within_a_game(each_distinct(flips[name], is_mark).to_numpy(), place):
            return name
    return None


def _counter_that_restarts(flips: pd.DataFrame, place: np.ndarray) -> str | None:
    """A column that goes up by 0 or 1, except where it falls back to its start."""
    for name in _other_columns(flips):
        first = flips[name].iloc[0]
        start = whole(first)
        if start not in (0, 1) or not (flips[name].iloc[2:] == first).any():
            continue
        counts = each_distinct(flips[name], whole).to_numpy(float)
        steps = np.diff(counts, prepend=start)
        restarts = (steps < -1) & (counts == start)
        counts_on = np.isin(steps, (0, 1)) | restarts | (place == 0)
        rises_with_every_move = (counts != np.roll(counts, 2))[place >= 2].all()
        if counts_on.all() and rises_with_every_move and (restarts & (place > 0)).any():
            return name
    return None
