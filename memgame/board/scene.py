"""What a notebook's board shows. The browser is sent a face only while its card is showing."""

import functools
from typing import Any

from memgame.board.faces import Face, as_drawn
from memgame.board.review import card_states, review_html
from memgame.board.sitting import Sitting
from memgame.board.visit import Visit


def scene_of(visit: Visit, problem: str = "") -> dict[str, Any]:
    sitting = visit.sitting
    is_finished = sitting.table.finished
    cards = [
        {"state": state} if state == "unseen" else {"state": state, **as_drawn(face)}
        for state, face in zip(card_states(sitting), sitting.faces, strict=True)
    ]
    return {
        "game": sitting.game,
        "cards": cards,
        "columns": sitting.columns,
        "begun": bool(sitting.table.flips),
        "samples": sorted(set(map(_sample_of, sitting.faces))),
        "status": problem or _status(sitting),
        "note": _note(visit),
        "waiting": bool(sitting.missed) or sitting.computers_turn,
        "ending": _ending(sitting) if is_finished else "",
        "review": _review_of(sitting) if is_finished else "",
        "settings": {"player": visit.name, "pairs": sitting.pairs, "opponent": visit.opponent_name},
        "logged": sitting.path is not None,
        "misnamed": visit.is_misnamed,
        "mostPairs": sitting.most_pairs,
        "opponents": list(visit.opponents),
    }


@functools.lru_cache(maxsize=8)
def _review_of(finished: Sitting) -> str:
    """Fitted once, and not again for each letter that is typed in the name box."""
    return review_html(finished)


def _sample_of(face: Face) -> str:
    """Text that needs as much room as the face, with the letters of each word in alphabetical order."""
    return "" if face.picture else " ".join("".join(sorted(word)) for word in face.name.split())


def _status(sitting: Sitting) -> str:
    table = sitting.table
    if sitting.opponent is None:
        score = f"Moves: {table.moves}. Pairs found: {table.scores[0]} of {sitting.pairs}."
        return f"{score} Finished." if table.finished else score
    yours, theirs = table.scores
    score = f"You {yours}, computer {theirs}."
    if table.finished:
        return f"{score} Finished. {_ending(sitting)}"
    return f"{score} The computer's turn." if sitting.computers_turn else f"{score} Your turn."


def _ending(sitting: Sitting) -> str:
    if sitting.opponent is None:
        return f"All {sitting.pairs} pairs in {sitting.table.moves} moves!"
    yours, theirs = sitting.table.scores
    if yours == theirs:
        return "It is a draw."
    return "You win!" if yours > theirs else "The computer wins."


def _note(visit: Visit) -> str:
    sitting = visit.sitting
    if visit.is_misnamed and sitting.table.finished:
        return f"This game is logged as {sitting.player}. The next will be logged as {visit.name}."
    if visit.is_misnamed:
        return f"{sitting.player} began this game. If you play on, all of it is logged as {visit.name}."
    if visit.was_resumed:
        return "Your unfinished game is back. Play on, or choose New game."
    return ""
