"""A second likelihood, written from the players' descriptions, which shares no code with the package."""

import itertools
import math

import numpy as np
from scipy import optimize


def situations(log, capacity=math.inf, half_life=math.inf):
    """For each flip: the chance of a target in mind, and the card's chance by recall, by exploring and at random."""
    for _, game in log.groupby("game"):
        flips = list(zip(game.position, game.face, strict=True))
        faces, flipped_at, left = dict(flips), {}, 2 * game.pairs.iloc[0]
        for now, (card, face) in enumerate(flips):
            face_up = [flips[now - 1][0]] if now % 2 else []
            trace = {held: 0.5 ** ((now - 1 - then) / half_life) for held, then in flipped_at.items()}
            known = [set(two) for two in itertools.combinations(trace, 2) if len({faces[one] for one in two}) == 1]
            targets = [two - set(face_up) for two in known if two >= set(face_up)]
            strengths = [math.prod(trace[one] for one in target) for target in targets]
            weights = [strengths[n] / len(target) for n, target in enumerate(targets) if card in target]
            at_random = 1 / (left - len(face_up))
            faded = left - sum(trace.values())
            yield (
                1 - math.prod(1 - strength for strength in strengths),
                sum(weights) / sum(strengths) if targets else 0,
                (1 - trace.get(card, 0)) / faded if faded else at_random,
                at_random,
                now % 2,
            )
            flipped_at[card] = now
            if face_up and faces[face_up[0]] == face:
                del flipped_at[card], flipped_at[face_up[0]]
                left -= 2
            while face_up and len(flipped_at) > capacity:
                del flipped_at[min(flipped_at, key=flipped_at.get)]


def surfaces(log, lapse="guess", **span):
    """The log-likelihood of (m1, m2), and that of (m3, m4)."""
    rows = np.array(list(situations(log, **span)))

    def surface(half):
        in_mind, recalled, new, at_random, _ = rows[rows[:, -1] == half].T
        slips = {"guess": 0.5, "random": in_mind, "explore": 0}[lapse]

        def height(recall, explore):
            explores = 1 - recall * in_mind - (1 - recall) * slips
            chances = recall * in_mind * recalled + (1 - recall) * slips * at_random
            chances += explores * (explore * new + (1 - explore) * at_random)
            return np.log(np.maximum(chances, 1e-300)).sum()

        return height

    return surface(0), surface(1)


def top(surface):
    options = {"ftol": 1e-14, "gtol": 1e-8}
    found = optimize.minimize(lambda both: -surface(*both), [0.5, 0.5], bounds=[(1e-9, 1 - 1e-9)] * 2, options=options)
    return -found.fun, found.x
