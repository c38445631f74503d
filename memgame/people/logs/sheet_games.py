"""Turn one sheet into checked games, with every native column filled in."""

import functools

import numpy as np
import pandas as pd

from memgame._text import counted
from memgame.people.logs import decks, suspicions
from memgame.people.logs.columns import AS_TYPED, flips_of
from memgame.people.logs.deals import deal_begins
from memgame.people.logs.errors import LogError
from memgame.people.logs.faults import Faults
from memgame.people.logs.game_boundaries import KEYS, count_before, places_in_game, spans_of, split_games
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.movers import with_movers
from memgame.people.logs.options import Options
from memgame.people.logs.sheets import Sheet

BEGINS = "_begins"  # Marks the first flip of each game, until the log is complete.


def games_of(sheet: Sheet, options: Options, ledger: Ledger) -> pd.DataFrame:
    """A row to a flip, game by game. Where faults are skipped, it may have no rows."""
    doubt = suspicions.subject_as_player(sheet, options.mapping)
    try:
        flips = _games_of(sheet, options, ledger, has_subject=doubt is not None)
    except LogError as error:
        if doubt is None:
            raise
        raise LogError(f"{error}. Note that {doubt}") from None
    if doubt and not all(any(map(str.isdigit, name)) for name in flips.player.unique()):
        ledger.note(doubt, sheet.name)
    return flips


def _games_of(sheet: Sheet, options: Options, ledger: Ledger, has_subject: bool) -> pd.DataFrame:
    faults = Faults(sheet, options.skips)
    flips = flips_of(sheet, options.mapping, faults, ledger)
    if has_subject and (flips.player == "").nunique() > 1:
        raise sheet.error((flips.player == "").idxmax(), "the player is blank here, and filled in elsewhere")
    marks_games = bool({"game", "move", "flip"} & set(flips))
    flips, begins = split_games(flips, faults)
    flips[BEGINS] = begins
    flips["pairs"] = decks.stated_sizes(flips, begins, options.pairs, faults)
    if "game" not in flips:
        flips["game"] = _game_numbers(flips, begins)
    # Faces that match in one game are evidence in the others, so those are examined again without the faulty ones.
    while len(flips := _without_faulty_games(flips, faults, ledger)):
        evidence, doubts = _examined(flips, marks_games, faults)
        if not faults.causes:
            for doubt in doubts:
                ledger.note(doubt, sheet.name)
            return _completed(sheet, flips, evidence, options, ledger)
    return flips


def _game_numbers(flips: pd.DataFrame, begins: np.ndarray) -> np.ndarray:
    """Count from 1 for each player and condition."""
    keys = [flips[key].to_numpy() for key in KEYS if key in flips]
    numbers = pd.Series(begins).groupby(keys).cumsum() if keys else pd.Series(begins).cumsum()
    return numbers.astype(str).to_numpy()


def _examined(flips: pd.DataFrame, marks_games: bool, faults: Faults) -> tuple[decks.Evidence, list[str]]:
    begins = flips[BEGINS].to_numpy()
    advice = functools.cache(lambda: suspicions.advice_on_moved_cards(flips, places_in_game(begins), marks_games))
    evidence = decks.examined(flips, begins, faults, advice)
    spans = spans_of(begins)
    has_whole_moves = np.array([(span.stop - span.start) % 2 == 0 for span in spans])
    is_unstated = flips.pairs.to_numpy()[begins] == decks.NOT_STATED
    one_card_left = np.flatnonzero((evidence.cards_left == 1) & has_whole_moves & is_unstated)
    doubts = [suspicions.card_too_many(flips.iloc[spans[game]], faults) for game in one_card_left]
    return evidence, [doubt for doubt in doubts if doubt]


def _without_faulty_games(flips: pd.DataFrame, faults: Faults, ledger: Ledger) -> pd.DataFrame:
    """Each game is left out for the first of its faults that was found."""
    if not faults.causes:
        return flips
    begins = flips[BEGINS].to_numpy()
    game_of_flip = begins.cumsum() - 1
    is_faulty = faults.among(flips.index)
    game_of_row = dict(zip(flips.index[is_faulty], game_of_flip[is_faulty], strict=True))
    first_faults: dict[int, int] = {}
    for row in faults.causes:
        first_faults.setdefault(game_of_row[row], row)
    spans = spans_of(begins)
    sheet = faults.sheet
    for game, row in sorted(first_faults.items()):
        its_flips = flips.iloc[spans[game]]
        if its_flips.index.nunique() == 1:
            ledger.leave_out(sheet.name, sheet.row_name(row), faults.causes[row])
        else:
            ledger.leave_out(sheet.name, game_name(its_flips), f"{sheet.row_name(row)}: {faults.causes[row]}")
    faults.causes.clear()
    return flips[~np.isin(game_of_flip, list(first_faults))]


def game_name(flips: pd.DataFrame) -> str:
    """Such as "game 3 of otter (14 flips)"."""
    first = flips.iloc[0]
    whose = f" of {first.player}" if _is_given(first.get("player")) else ""
    when = f" in {first.condition}" if _is_given(first.get("condition")) else ""
    return f"game {first.game}{whose}{when} ({counted(len(flips), 'flip')})"


def _is_given(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _completed(
    sheet: Sheet, flips: pd.DataFrame, evidence: decks.Evidence, options: Options, ledger: Ledger
) -> pd.DataFrame:
    begins = flips[BEGINS].to_numpy()
    place = places_in_game(begins)
    player_header = suspicions.player_header(sheet, options.mapping)
    for doubt in suspicions.doubts_about(flips, place, options.mapping, player_header):
        ledger.note(doubt, sheet.name)
    sizes = decks.deck_sizes(flips.pairs.to_numpy()[begins], evidence, sheet.name, ledger)
    flips = flips.assign(pairs=sizes[begins.cumsum() - 1], move=place // 2 + 1)
    if "face" not in flips:
        flips["face"] = evidence.pair_labels
    elif (evidence.pair_labels != flips.face.to_numpy()).any():
        flips["pair"] = evidence.pair_labels
    if options.mapping.get("reshuffled") is not None:
        is_reshuffle = deal_begins(flips, place) & ~begins
        flips["reshuffles"] = (count_before(is_reshuffle, place) + is_reshuffle).astype(str).astype(object)
        flips = flips.drop(columns="reshuffled", errors="ignore")
    flips = with_movers(sheet, flips, place, options.persons, ledger)
    return flips.drop(columns=["match", AS_TYPED], errors="ignore")
