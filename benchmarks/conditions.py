"""Measure the false alarms of `compare_conditions`, on simulated classes whose conditions make no difference.

usage: python benchmarks/conditions.py {lapses,capacity,decay,habits} [--classes CLASSES] [--seed SEED]
"""

import argparse
import warnings

import numpy as np
import pandas as pd

import memgame as mg
from memgame.cards import PaperPlayer, play_many
from memgame.people import MODELS, CapacityPlayer, DecayPlayer, HabitsPlayer, LogWarning, compare_conditions, log_of

PAIRS = 8
GAMES = 2  # For each person in each of their conditions.
MEMORY = mg.Memory(0.8, 0.9, 0.9, 0.6)

# The people who play in each condition.
DESIGNS = {
    "12 people in both of 2": [range(12)] * 2,
    "12 people in all of 3": [range(12)] * 3,
    "separate groups of 6, 8 and 10": [range(6), range(6, 14), range(14, 24)],
    "separate groups of 4 and 20": [range(4), range(4, 24)],
}


def random_person(model, rng):
    """People differ from each other, but each is the same in every condition."""
    if model == "lapses":
        return PaperPlayer(mg.Memory(*rng.uniform(0.3, 0.9, 4)))
    if model == "capacity":
        return CapacityPlayer(int(rng.integers(3, 8)), MEMORY)
    half_life = rng.lognormal(np.log(6), 0.4)
    if model == "decay":
        return DecayPlayer(half_life, MEMORY)
    return HabitsPlayer(half_life, MEMORY, seen=rng.lognormal(np.log(0.5), 0.4), last_move=0.3)


def p_values(model, design, rng):
    """For one new class, each parameter's p-value for any difference between the conditions."""
    people = {number: random_person(model, rng) for number in sorted(set().union(*design))}
    log = pd.concat(
        log_of(play_many(PAIRS, people[number], GAMES, rng.integers(2**32)), player=number, condition=condition)
        for condition, group in enumerate(design)
        for number in group
    )
    found = compare_conditions(log, model=model).p_value
    return found if len(design) == 2 else found.xs("overall", level="comparison")


def false_alarms(model, design, classes, rng):
    """The percentage of tests with p below 0.05, over all the parameters and for each."""
    table = pd.DataFrame([p_values(model, design, rng) for _ in range(classes)])
    alarms, tests = (table < 0.05).sum(), table.count()
    return {"tests": tests.sum(), "all": 100 * alarms.sum() / tests.sum(), **(100 * alarms / tests)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", LogWarning)  # The last design is one that `compare_conditions` warns of.
    generator = np.random.default_rng(arguments.seed)
    rows = {name: false_alarms(arguments.model, one, arguments.classes, generator) for name, one in DESIGNS.items()}
    print(pd.DataFrame.from_dict(rows, orient="index").round(1).to_string())
