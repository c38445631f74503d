"""The words and the chart of a review, as HTML with {blanks} for the board and the page to fill."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memgame._text import counted

if TYPE_CHECKING:
    import pandas as pd

_SMALLEST_BAR = 0.005

HEADINGS = {
    "partner": "Partners that you missed",
    "pair": "Pairs that you could have taken sooner",
    "repeat": "Cards that you turned over again",
}
SENTENCES = {
    "partner": (
        "Move {move}: you turned over {card}. Its partner {partner} was in {partner_place}, "
        "where you had seen it in move {seen}."
    ),
    "pair": (
        "Move {move}: you had already seen {card} in {card_place}, and {partner} in {partner_place}, "
        "but you began with another card."
    ),
    "repeat": (
        "Move {move}: you turned over {card} in {card_place}, which you had seen in move {seen}. "
        "An unseen card would have shown you something new."
    ),
}
PARTS = {
    "list": "<details{open}><summary>{heading} ({count})</summary><ul>{items}</ul></details>",
    "item": '<li><span class="memgame-map" style="--rows:{rows};--columns:{columns}">{marks}</span><p>{text}</p></li>',
    "mark": '<i class="memgame-{role}" style="grid-area:{row}/{column}"></i>',
    "place": "row {row}, column {column}",
    "word": '<b class="memgame-{role}" dir="auto">{name}</b>',
    "picture": '<b class="memgame-{role}"><img src="{picture}" alt="{name}" height="40"></b>',
    "flawless": "<p><b>You forgot nothing.</b> A player who never forgets could have made every one of your moves.</p>",
}


def comparison(chances: pd.Series, moves: int) -> list[str]:
    """A game against the chance of each length under perfect play, in pieces. Their one blank is {moves}."""
    mean = (chances.index * chances).to_numpy().sum()
    return [
        f"<p>You took <b>{{moves}} moves</b>. A player who never forgets a card takes {mean:.1f} on average. ",
        _verdict(chances, moves),
        '</p><table class="memgame-chart"><tr><th>Moves</th><th>How often they take that many, in 100 games</th></tr>',
        *_bars(chances, moves),
        "</table>",
    ]


def _verdict(chances: pd.Series, moves: int) -> str:
    possible = chances.index[chances > 0]
    if moves > possible.max():
        return f"Even with the worst luck, they need only {possible.max()}."
    better = _how_often("do better than you", chances[chances.index < moves].sum())
    worse = _how_often("do worse", chances[chances.index > moves].sum())
    return f"They would {better}, and {worse}."


def _how_often(outcome: str, chance: float) -> str:
    games = round(100 * chance)
    if chance == 0:
        return f"never {outcome}"
    if games == 0:
        return f"hardly ever {outcome}"
    if games == 100:
        return f"nearly always {outcome}"
    return f"{outcome} in about {counted(games, 'game')} out of 100"


def _bars(chances: pd.Series, moves: int) -> list[str]:
    lengths = chances.index[chances >= _SMALLEST_BAR]
    rows = []
    for length in sorted({*lengths, moves}):
        chance = chances.get(length, 0)
        games = f"{100 * chance:.0f}" if length in lengths or chance == 0 else "under 1"
        width = 60 * chance / chances.max() if length in lengths else 0
        bar = f'<span style="width:{width:.0f}%"></span> {games}'
        if length == moves:
            rows.append(f'<tr class="memgame-you"><th>{{moves}} (you)</th><td>{bar}</td></tr>')
        else:
            rows.append(f"<tr><th>{length}</th><td>{bar}</td></tr>")
    return rows
