"""Estimates person by person, with what they are worth."""

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.memory import READINGS
from memgame.people.fitting.estimate import fit
from memgame.people.fitting.flips import prepared
from memgame.people.fitting.models import MODELS, PARAMETERS
from memgame.people.logs.reading import Source
from memgame.people.studies.design import peer_groups, people_in
from memgame.people.studies.pooling.all_parameters import pooled
from memgame.people.studies.scales import scale_for
from memgame.people.studies.split_half import reliability_of

_FEWEST_PEERS = 3
_ENDINGS = ("", "_low", "_high")


def fit_players(
    log: Source, model: str = "lapses", by: str | None = "condition", *, lapse: str = "guess"
) -> pd.DataFrame:
    """Each person's estimates, raw and partly pooled, with their reliability. They are no clinical measure.

    A raw estimate rests on one person's flips alone, so the highest and the lowest in a class are partly luck. A pooled
    estimate is drawn towards those of the person's peers, and the further, the less people seem to differ. Peers are
    those who played in nearly the same mix of conditions and sizes of deck.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads.
        model: the model to fit, as in `fit`.
        by: the column that names the conditions. With None, or with no `condition` in the log, only decks count.
            A person has one row, however many conditions they played in.
        lapse: the reading of a lapse, as in `Memory`.

    Returns:
        What `fit(log, model, by="player")` gives, with six more columns for each parameter. For m3, `m3_pooled` is the
        pooled estimate, with a 95% interval from `m3_pooled_low` to `m3_pooled_high`. `m3_reliability`,
        `m3_reliability_low` and `m3_reliability_high` are those of the raw estimate, from `reliability`, and are the
        same in every row. Pooling needs a group of three peers. What the log cannot give is NaN, and the `note` says
        why.

    Examples:
        >>> import pandas as pd
        >>> from memgame import Memory, cards, people
        >>> player = cards.PaperPlayer(Memory(m3=0.6))
        >>> log = pd.concat(people.log_of(cards.play_many(8, player, 2, seed=one), player=one) for one in range(10))
        >>> fit_players(log)[["m3", "m3_pooled", "m3_reliability"]].agg(["min", "max"]).round(2)
               m3  m3_pooled  m3_reliability
        min  0.50       0.57             0.0
        max  0.86       0.66             0.0
    """
    model = _checks.one_of("model", model, MODELS)
    lapse = _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    people = list(people_in(log, flips, by).values())
    raw = fit(log, model, "player" if "player" in log else None, lapse=lapse)
    reliabilities = reliability_of(people, flips, model, lapse)

    group = peer_groups(people)
    has_played = np.array([person.games > 0 for person in people])
    has_peers = has_played & (np.bincount(group)[group] >= _FEWEST_PEERS)
    scales = {name: scale_for(parameter, raw[name].to_numpy(float)) for name, parameter in PARAMETERS[model].items()}
    parts = [flips.part(people[number].rows) for number in np.flatnonzero(has_peers)]
    results = np.full((len(scales), len(people), len(_ENDINGS)), np.nan)
    if parts:
        results[:, has_peers] = pooled(parts, group[has_peers], list(scales.values()), model, lapse)

    columns = {"games": raw.games, "flips": raw.flips}
    for name, estimates in zip(scales, results, strict=True):
        worth = reliabilities.loc[name, ["reliability", "low", "high"]]
        columns |= {f"{name}{ending}": raw[f"{name}{ending}"] for ending in _ENDINGS}
        columns |= {f"{name}_pooled{ending}": column for ending, column in zip(_ENDINGS, estimates.T, strict=True)}
        columns |= {f"{name}_reliability{ending}": value for ending, value in zip(_ENDINGS, worth, strict=True)}
    notes = [_note(own, is_pooled, reliabilities) for own, is_pooled in zip(raw.note, has_peers, strict=True)]
    return pd.DataFrame(columns | {"log_likelihood": raw.log_likelihood, "note": notes}, index=raw.index)


def _note(own: str, is_pooled: bool, reliabilities: pd.DataFrame) -> str:
    notes = [own] if own else []
    if not is_pooled:
        notes.append(f"pooling needs {_FEWEST_PEERS} players with nearly the same mix of conditions and sizes of deck")
    missing = reliabilities[reliabilities.reliability.isna()]
    for reason, names in missing.groupby("note", sort=False).groups.items():
        notes.append(f"no reliability for {', '.join(names)} ({reason})")
    return "; ".join(notes)
