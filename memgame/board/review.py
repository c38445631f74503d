"""What a player is shown after a game, and the board as a still picture.

The libraries that fit and draw are imported late, so that a board opens without waiting for them.
"""

import html
import io
import math
from collections.abc import Sequence

from memgame._text import counted
from memgame.board import feedback, web
from memgame.board.faces import spoken
from memgame.board.layout import row_and_column
from memgame.board.sitting import Sitting
from memgame.cards import Table, View

__all__ = ["review_html", "still_picture"]

_MEANINGS = {
    "m1": "Going back for a known pair",
    "m2": "Beginning a move with an unseen card",
    "m3": "Finding a partner that you had seen",
    "m4": "Trying an unseen card second",
}
_ABOUT_ESTIMATES = (
    "<p>You use your memory in four ways. From the cards that you chose, we can guess how often each one worked. "
    "One game is little to go on, so the last column shows what else would fit your game. "
    "A range like that holds the true figure about 19 times in 20.</p>"
)
_CAUTION = (
    "<p>These guesses are about this game. They are no test of health or ability, and <b>no way to rank people</b>. "
    "In a study of 22 real players, doing sums during the game made them find fewer of the cards they had seen. "
    "But nothing showed that those who were best at finding them in some games were best in other games too.</p>"
)
_MOST_LETTERS = 9


def card_states(sitting: Sitting) -> list[str]:
    """For each position, "face up", "unseen" (face down) or "matched"."""
    view = sitting.table.view()
    showing = [*sitting.missed, *(flip.position for flip in view.face_up)]

    def state_of(position: int) -> str:
        if position in showing:
            return "face up"
        return "unseen" if position in view.face_down else "matched"

    return [state_of(position) for position in range(len(sitting.faces))]


def still_picture(sitting: Sitting, caption: str = "") -> bytes:
    """Draw the board as it stands.

    Args:
        sitting: a game, finished or not.
        caption: a few words to write across the cards.

    Returns:
        The contents of a PNG file. A card with a picture is shown by its name.

    Example:
        >>> still_picture(Sitting(pairs=2, seed=1))[1:4]
        b'PNG'
    """
    from matplotlib.figure import Figure

    from memgame.report.card_pictures import bare, draw_card

    columns = sitting.columns
    rows = math.ceil(len(sitting.faces) / columns)
    figure = Figure(figsize=(0.8 * columns, 0.8 * rows), layout="constrained")
    panel = figure.subplots()
    bare(panel, columns, rows)
    for position, state in enumerate(card_states(sitting)):
        row, column = divmod(position, columns)
        text = "" if state == "unseen" else sitting.faces[position].name[:_MOST_LETTERS]
        draw_card(panel, column, row, state, text, size=22 if len(text) < 2 else 8)
    if caption:
        label = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": "black"}
        size = min(4 * columns, 14)
        figure.text(0.5, 0.5, caption, ha="center", va="center", size=size, bbox=label, parse_math=False)
    contents = io.BytesIO()
    figure.savefig(contents, format="png", dpi=90, metadata={"Software": None})
    return contents.getvalue()


def review_html(sitting: Sitting) -> str:
    """Write what the board shows after a game.

    Args:
        sitting: a finished game.

    Returns:
        HTML with the result, each flip that perfect memory would not have made, and the person's estimated memory.

    Example:
        >>> sitting = Sitting(pairs=2, seed=1)
        >>> for position in sorted(range(4), key=lambda position: sitting.faces[position]):
        ...     sitting.flip(position)
        >>> "A player who never forgets a card takes 2.7 on average" in review_html(sitting)
        True
    """
    result = _against_perfect_play(sitting) if sitting.opponent is None else _against_the_computer(sitting)
    parts = result + _lapses(sitting) + _estimates(sitting)
    return f'<div class="memgame-feedback">{parts}</div><style>{web.joined("feedback.css")}</style>'


def _against_perfect_play(sitting: Sitting) -> str:
    from memgame.optimal import solitaire

    moves = sitting.table.moves
    return "".join(feedback.comparison(solitaire(sitting.pairs).pmf, moves)).format(moves=moves)


def _against_the_computer(sitting: Sitting) -> str:
    yours, theirs = sitting.table.scores
    return f"<p>You won <b>{counted(yours, 'pair')}</b>, and the computer {theirs}.</p>"


def _lapses(sitting: Sitting) -> str:
    if not sitting.lapses:
        return feedback.PARTS["flawless"]
    lapses = dict(sitting.lapses)
    items: dict[str, list[str]] = {kind: [] for kind in feedback.HEADINGS}
    table = Table(sitting.table.deck, rules=sitting.table.rules)
    for number, flip in enumerate(sitting.table.flips):
        if number in lapses:
            view = table.view()
            kind, positions = _what_was_forgotten(view, flip.position)
            items[kind].append(_item(sitting, view, kind, positions))
        table.flip(flip.position)

    lists: list[str] = []
    for kind, heading in feedback.HEADINGS.items():
        if items[kind]:
            blanks = {"heading": heading, "count": len(items[kind]), "items": "".join(items[kind])}
            lists.append(feedback.PARTS["list"].format(open="" if lists else " open", **blanks))
    if sitting.opponent is not None and items["repeat"]:
        lists.append("<p>Against an opponent, turning over a seen card can be good tactics.</p>")
    return "".join(lists)


def _what_was_forgotten(view: View, position: int) -> tuple[str, Sequence[int]]:
    """The kind of a lapse, and the card that it is about, followed by that card's partner if it has a part in it."""
    if not view.targets:
        return "repeat", [position]
    if view.face_up:
        return "partner", [view.face_up[0].position, *view.targets]
    return "pair", min(map(sorted, view.known_pairs))


def _item(sitting: Sitting, view: View, kind: str, positions: Sequence[int]) -> str:
    parts = feedback.PARTS
    last_seen = max(flip.move for flip in view.history if flip.position == positions[-1])
    blanks: dict[str, object] = {"move": view.move, "seen": last_seen}
    marks = ""
    for role, position in zip(["card", "partner"], positions, strict=False):
        face = sitting.faces[position]
        row, column = row_and_column(position, sitting.columns)
        form, name = ("picture", spoken(face)) if face.picture else ("word", face.name)
        blanks[role] = parts[form].format(role=f"the-{role}", name=html.escape(name), picture=face.picture)
        blanks[f"{role}_place"] = parts["place"].format(row=row, column=column)
        marks += parts["mark"].format(role=f"the-{role}", row=row, column=column)
    rows = math.ceil(len(sitting.faces) / sitting.columns)
    text = feedback.SENTENCES[kind].format(**blanks)
    return parts["item"].format(rows=rows, columns=sitting.columns, marks=marks, text=text)


def _estimates(sitting: Sitting) -> str:
    from memgame.people import fit

    fitted = fit(sitting.log).iloc[0]
    rows = ["<tr><th>Way of remembering</th><th>Best guess</th><th>Could be</th></tr>"]
    for name, meaning in _MEANINGS.items():
        if math.isnan(fitted[name]):
            cells = '<td colspan="2">This game cannot tell</td>'
        else:
            cells = f"<td>{fitted[name]:.0%}</td><td>{fitted[f'{name}_low']:.0%} to {fitted[f'{name}_high']:.0%}</td>"
        rows.append(f"<tr><td>{meaning}</td>{cells}</tr>")
    table = f'<table class="memgame-guesses">{"".join(rows)}</table>'
    return f"<details><summary>How often did your memory work?</summary>{_ABOUT_ESTIMATES}{table}{_CAUTION}</details>"
