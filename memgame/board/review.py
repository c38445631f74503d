"""What a player is shown after a game, and the board as a still picture."""

import base64
import html
import io
import math

import pandas as pd
from matplotlib.figure import Figure

from memgame.board.sitting import Sitting
from memgame.memory import CHANCES
from memgame.optimal import solitaire
from memgame.people import fit
from memgame.report.card_pictures import bare, draw_card
from memgame.report.style import RED, SKY

__all__ = ["review_html", "still_picture"]

_MEANINGS = [
    "going back for a known pair",
    "choosing a new first card",
    "finding the partner",
    "choosing a new second card",
]


def columns_for(cards: int) -> int:
    """As square a grid as can be, with full rows if that costs little."""
    least = math.ceil(math.sqrt(cards))
    return next((columns for columns in range(least, min(least + 2, 10) + 1) if cards % columns == 0), least)


def card_states(sitting: Sitting) -> list[str]:
    view = sitting.table.view()
    states = dict.fromkeys(view.face_down, "unseen")
    states |= dict.fromkeys([*sitting.missed, *(flip.position for flip in view.face_up)], "face up")
    return [states.get(position, "matched") for position in range(len(sitting.faces))]


def _png(figure: Figure) -> bytes:
    figure.savefig(contents := io.BytesIO(), format="png", dpi=90, metadata={"Software": None})
    return contents.getvalue()


def still_picture(sitting: Sitting) -> bytes:
    columns = columns_for(len(sitting.faces))
    rows = math.ceil(len(sitting.faces) / columns)
    figure = Figure(figsize=(0.8 * columns, 0.8 * rows), layout="constrained")
    bare(panel := figure.subplots(), columns, rows)
    for position, (state, face) in enumerate(zip(card_states(sitting), sitting.faces, strict=True)):
        text = face.name[:9] * (state != "unseen")
        draw_card(panel, position % columns, position // columns, state, text, size=22 if len(text) < 2 else 8)
    return _png(figure)


def _against_perfect_play(sitting: Sitting) -> str:
    law, moves = solitaire(sitting.pairs), sitting.table.moves
    figure = Figure(figsize=(5.6, 2.3), layout="constrained")
    panel = figure.subplots()
    panel.bar(law.pmf.index, 100 * law.pmf, color=SKY, label="perfect memory (exact)")
    panel.axvline(moves, color=RED, linewidth=2, label="you")
    panel.set(xlabel="moves", ylabel="games (%)")
    panel.locator_params(axis="x", integer=True)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    picture = base64.b64encode(_png(figure)).decode()
    return (
        f"<p>You took <b>{moves} moves</b>. Perfect memory takes {law.mean:.1f} on average, and needs as many "
        f"or more in {law.pmf.loc[moves:].sum():.1%} of games.</p>"
        f'<img alt="Your moves against perfect play" src="data:image/png;base64,{picture}">'
    )


def _estimates(sitting: Sitting) -> str:
    row = fit(sitting.log).iloc[0]
    table = pd.DataFrame({"Memory": CHANCES, "For": _MEANINGS})
    table["Estimate"] = ["this game cannot tell" if pd.isna(row[m]) else f"{row[m]:.0%}" for m in CHANCES]
    table["95% interval"] = [
        f"{row[f'{m}_low']:.0%} to {row[f'{m}_high']:.0%}" * pd.notna(row[f"{m}_low"]) for m in CHANCES
    ]
    caution = "<p>One game says little. The estimates describe play, and are no clinical measure.</p>"
    return "<h4>Your estimated memory</h4>" + table.to_html(index=False, border=0) + caution


def review_html(sitting: Sitting) -> str:
    """The result, the estimated memory and the lapses."""
    if sitting.opponent is None:
        result = _against_perfect_play(sitting)
    else:
        yours, theirs = sitting.table.scores
        result = f"<p>You won <b>{yours} pairs</b>, and the computer {theirs}.</p>"
    log = sitting.log
    lapses = [
        f"<li>Move {log.move[flip]}, {('first', 'second')[flip % 2]} card "
        f"({html.escape(log.face[flip])}). {html.escape(why)}.</li>"
        for flip, why in sitting.lapses
    ]
    listed = (
        f"<ul>{''.join(lapses)}</ul>"
        if lapses
        else "<p>None: every flip was one that perfect memory could have made.</p>"
    )
    tactics = "<p>Against an opponent, turning a seen card can be good tactics.</p>" * bool(lapses and sitting.opponent)
    return f"{result}{_estimates(sitting)}<h4>Lapses</h4>{listed}{tactics}"
