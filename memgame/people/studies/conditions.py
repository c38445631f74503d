"""Whether conditions differ."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from memgame import _checks
from memgame.memory import READINGS
from memgame.people.fitting.estimate import column_named, rows_by
from memgame.people.fitting.flips import prepared
from memgame.people.fitting.models import MODELS
from memgame.people.logs.reading import Source
from memgame.people.studies.comparing.changes import table_of
from memgame.people.studies.comparing.groups import blocks_of_players, chosen, warn_of_unlike_decks
from memgame.people.studies.comparing.refits import samples_of
from memgame.people.studies.comparing.t_table import t_table


def compare_conditions(
    log: Source,
    by: str = "condition",
    conditions: Sequence[Any] | None = None,
    *,
    lapse: str = "guess",
    model: str = "lapses",
) -> pd.DataFrame:
    """How each of a model's parameters differs between conditions, with players as the unit of evidence.

    The errors come from the jackknife: the conditions are refitted without each player in turn. Players may have done
    all of the conditions, some, or one. A change names its cause only if the model is right: see `compare_models`.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads. Each condition needs 3 players or more.
        by: the column that names the conditions. Where it names two or more, games for which it is blank are left out.
        conditions: two or more to compare, in order. By default, all of them, in the order of the log.
        lapse: the reading of a lapse, as in `Memory`.
        model: any of `MODELS`, as in `fit`.

    Returns:
        For two conditions, a row for each parameter: its estimate in each condition, the `change` from the first to the
        second, a 95% interval for that from `low` to `high`, and the two-sided `p_value`.

        For three or more, the index is (parameter, comparison). A parameter's first row, "overall", has every
        condition's estimate and one test of whether any differ. Then comes a row such as "quiet to noisy" for each two
        conditions, whose interval and p-value allow for the number of such rows, by Bonferroni's rule. Nothing allows
        for the number of parameters.

        The last columns are the test's `F`, `df1` and `df2` (for two conditions, F is t squared), and a `note`, which
        says why a test is NaN. A capacity is never tested. A change in half-life is in flips, and may be infinite.
        Two conditions under "lapses" do not have these four columns. Their test has one degree of freedom fewer than
        there are players, and is NaN where the players show no spread.

        A condition with the name of another column, such as "change", has the column "change (condition)".

    Examples:
        >>> import pandas as pd
        >>> from memgame import Memory, cards, people
        >>> def games(m3, condition):
        ...     played = cards.play_many(6, cards.PaperPlayer(Memory(m3=m3)), 8, seed=1)
        ...     return people.log_of(played, condition=condition).assign(player=lambda log: log.game)
        >>> log = pd.concat([games(0.9, "quiet"), games(0.4, "noisy"), games(0.8, "music")])
        >>> compare_conditions(log, conditions=["quiet", "noisy"]).loc[["m3"]].round(2)
            quiet  noisy  change   low  high  p_value
        m3   0.88   0.45   -0.43 -0.66  -0.2      0.0
        >>> compare_conditions(log).loc["m3"].loc[:, :"p_value"].round(2)
                        quiet  noisy  music  change   low  high  p_value
        comparison
        overall          0.88   0.45   0.83     NaN   NaN   NaN     0.01
        quiet to noisy   0.88   0.45    NaN   -0.43 -0.73 -0.12     0.01
        quiet to music   0.88    NaN   0.83   -0.05 -0.36  0.26     1.00
        noisy to music    NaN   0.45   0.83    0.38  0.13  0.63     0.01
    """
    lapse = _checks.one_of("lapse", lapse, READINGS)
    model = _checks.one_of("model", model, MODELS)
    log, flips = prepared(log)
    column = column_named(log, by, "by")
    groups = chosen(rows_by(log, [column]), conditions, column)
    block = blocks_of_players(log, groups)
    if column != "pairs":
        warn_of_unlike_decks(log, flips, groups)
    samples = samples_of(flips, groups, block, model, lapse)

    if len(groups) == 2 and model == "lapses":
        return t_table(samples, list(groups))
    tables = {name: table_of(sample, list(groups)) for name, sample in samples.items()}
    table = pd.concat(tables, names=["parameter", "comparison"])
    if len(groups) == 2:
        return table.drop(index="overall", level="comparison").droplevel("comparison").rename_axis(None)
    return table
