"""What a player is shown after a game, and the board as a still picture."""

import base64
import html
import io
import math

import pandas as pd
from matplotlib.figure import Figure

from memgame.board.layout import columns_for
from memgame.board.sitting import Sitting
from memgame.optimal import solitaire
from memgame.people import fit
from memgame.report.card_pictures import bare, draw_card
from memgame.report.style import RED, SKY

__all__ = ["review_html", "still_picture"]

_MEANINGS = {
    "m1": "going back for a known pair",
    "m2": "choosing a new first card",
    "m3": "finding the partner",
    "m4": "choosing a new second card",
}
_CAUTION = (
    "<p>One game says little. The estimates describe play, and are no clinical measure.</p>"
    "<p><b>These numbers are no way to rank people.</b> In a study of 22 real players, recall (m1 and m3) told "
    "conditions apart, but not people. It fell when the players had to do sums as they played. But those who scored "
    "high in some games were no more likely than the others to score high in the next.</p>"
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


def still_picture(sitting: Sitting) -> bytes:
    """Draw the board as it stands.

    Args:
        sitting: a game, finished or not.

    Returns:
        The contents of a PNG file. A card with a picture is shown by its name.

    Example:
        >>> still_picture(Sitting(pairs=2, seed=1))[1:4]
        b'PNG'
    """
    columns = columns_for(len(sitting.faces))
    rows = math.ceil(len(sitting.faces) / columns)
    figure = Figure(figsize=(0.8 * columns, 0.8 * rows), layout="constrained")
    panel = figure.subplots()
    bare(panel, columns, rows)
    for position, state in enumerate(card_states(sitting)):
        row, column = divmod(position, columns)
        text = "" if state == "unseen" else sitting.faces[position].name[:_MOST_LETTERS]
        draw_card(panel, column, row, state, text, size=22 if len(text) < 2 else 8)
    return _png(figure)


def review_html(sitting: Sitting) -> str:
    """Write what the board shows after a game.

    Args:
        sitting: a finished game.

    Returns:
        HTML with the result, the person's estimated memory, and each flip that perfect memory would not have made.

    Example:
        >>> sitting = Sitting(pairs=2, seed=1)
        >>> for position in sorted(range(4), key=lambda position: sitting.faces[position]):
        ...     sitting.flip(position)
        >>> print(review_html(sitting))
        <p>You took <b>2 moves</b>. Perfect memory takes 2.7 on average, ...
    """
    result = _against_perfect_play(sitting) if sitting.opponent is None else _against_the_computer(sitting)
    return result + _estimates(sitting) + _lapses(sitting)


def _png(figure: Figure) -> bytes:
    contents = io.BytesIO()
    figure.savefig(contents, format="png", dpi=90, metadata={"Software": None})
    return contents.getvalue()


def _against_perfect_play(sitting: Sitting) -> str:
    perfect = solitaire(sitting.pairs)
    moves = sitting.table.moves
    as_many_or_more = perfect.pmf.loc[moves:].sum()
    chart = base64.b64encode(_png(_chart(perfect.pmf, moves))).decode()
    return (
        f"<p>You took <b>{moves} moves</b>. Perfect memory takes {perfect.mean:.1f} on average, and needs as many "
        f"or more in {as_many_or_more:.1%} of games.</p>"
        f'<img alt="Your moves against perfect play" src="data:image/png;base64,{chart}">'
    )


def _chart(chances: pd.Series, moves: int) -> Figure:
    figure = Figure(figsize=(5.6, 2.3), layout="constrained")
    panel = figure.subplots()
    panel.bar(chances.index, 100 * chances, color=SKY, label="perfect memory (exact)")
    panel.axvline(moves, color=RED, linewidth=2, label="you")
    panel.set(xlabel="moves", ylabel="games (%)")
    panel.locator_params(axis="x", integer=True)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def _against_the_computer(sitting: Sitting) -> str:
    yours, theirs = sitting.table.scores
    return f"<p>You won <b>{yours} pairs</b>, and the computer {theirs}.</p>"


def _estimates(sitting: Sitting) -> str:
    fitted = fit(sitting.log).iloc[0]
    rows = []
    for name, meaning in _MEANINGS.items():
        low, high = fitted[f"{name}_low"], fitted[f"{name}_high"]
        estimate = "this game cannot tell" if pd.isna(fitted[name]) else f"{fitted[name]:.0%}"
        interval = "" if pd.isna(low) else f"{low:.0%} to {high:.0%}"
        rows.append({"Memory": name, "For": meaning, "Estimate": estimate, "95% interval": interval})
    return "<h4>Your estimated memory</h4>" + pd.DataFrame(rows).to_html(index=False, border=0) + _CAUTION


def _lapses(sitting: Sitting) -> str:
    heading = "<h4>Lapses</h4>"
    if not sitting.lapses:
        return heading + "<p>None: every flip was one that perfect memory could have made.</p>"
    log = sitting.log
    items = []
    for row, cause in sitting.lapses:
        card = "first" if row % 2 == 0 else "second"
        items.append(
            f"<li>Move {log.move[row]}, {card} card ({html.escape(log.face[row])}). {html.escape(cause)}.</li>"
        )
    text = f"{heading}<ul>{''.join(items)}</ul>"
    if sitting.opponent is not None:
        text += "<p>Against an opponent, turning a seen card can be good tactics.</p>"
    return text
