"""The checks of lesson 8: inference."""

import math
from typing import Any

import numpy as np

from memgame.course.checking import Wrong, call, exercise


@exercise("8.1")
def corrected(function: Any) -> str:
    for hits, tries, cards in [(30, 50, 5), (9, 20, 3), (12, 12, 7), (2, 40, 5)]:
        answer, share = float(call(function, hits, tries, cards)), hits / tries
        if math.isclose(answer, max(0, (share - 1 / cards) / (1 - 1 / cards)), abs_tol=0.006):
            continue
        if answer < 0:
            raise Wrong("A player can do worse than guessing, but a chance cannot be below 0.")
        mistakes = {
            "That is the share of hits. Some of those were lucky guesses.": share,
            "The player guesses only after a lapse, so the guesses add (1 − m3) / face_down.": share - 1 / cards,
        }
        hints = (hint for hint, value in mistakes.items() if math.isclose(answer, value, abs_tol=0.006))
        raise Wrong(next(hints, "Solve hits / tries = m3 + (1 − m3) / face_down for m3."))
    return "The fewer cards there are, the larger the correction, and the noisier the estimate."


@exercise("8.2")
def m2_log_likelihood(function: Any) -> str:
    unseen, cards, new = np.array([16, 12, 9, 5, 2]), np.array([16, 14, 14, 10, 6]), np.array([1, 1, 0, 1, 0], bool)

    def terms(chance: Any) -> np.ndarray:
        return np.log(np.where(new, chance, 1 - chance))

    for m2 in (0.3, 0.85):
        with np.errstate(divide="ignore", invalid="ignore"):
            answer = call(function, m2, unseen.copy(), cards.copy(), new.copy())
        if np.size(answer) != 1:
            raise Wrong("Return one number: the sum over all the moves.")
        chance = m2 + (1 - m2) * unseen / cards
        if math.isclose(answer := float(answer), right := terms(chance).sum(), rel_tol=1e-4):
            continue
        if not math.isfinite(answer):
            raise Wrong("When every card is unseen, an old card has chance 0. Take the log only of what happened.")
        mistakes = {
            "A random card may be new too. Add the chance of that.": terms(m2).sum(),
            "Of the face-down cards, `unseen` are new, and not just one.": terms(m2 + (1 - m2) / cards).sum(),
            "The moves that chose an old card are evidence too.": terms(chance)[new].sum(),
            "That is the likelihood. Return its logarithm.": math.exp(right),
            "Add the logarithms; do not average them.": right / len(new),
            "The sign is wrong. The logarithm of a chance is never positive.": -right,
        }
        hints = (hint for hint, value in mistakes.items() if math.isclose(answer, value, rel_tol=1e-4))
        raise Wrong(next(hints, "For each move, find the chance of what happened. Add up the natural logarithms."))
    return "A move with every card unseen adds 0 whatever m2 is, so it tells us nothing."


@exercise("8.3")
def bootstrap_error(function: Any) -> str:
    # 2,000 resamples give a standard deviation to within about 1.6%, so 12% is over seven standard errors.
    rng = np.random.default_rng(83)
    for people in (24, 60):
        tries = rng.permutation(np.geomspace(10, 600, people).astype(int))
        hits = rng.binomial(tries, rng.permutation(np.linspace(0.15, 0.95, people)))
        picked, rate = rng.integers(people, size=(20_000, people)), hits.sum() / tries.sum()
        right = np.std(hits[picked].sum(axis=1) / tries[picked].sum(axis=1))
        if abs((answer := float(call(function, hits.copy(), tries.copy(), people))) / right - 1) < 0.12:
            continue
        if answer < 1e-9:
            raise Wrong("All your classes are the same. Pick with replacement, and seed the generator only once.")
        mistakes = {
            "That treats occasions as independent. Resample whole people.": math.sqrt(rate * (1 - rate) / tries.sum()),
            "Divide total hits by total tries; do not average people's rates.": np.std(hits / tries) / people**0.5,
            "The spread of the rates is already the standard error. Do not divide it again.": right / 2000**0.5,
            "That is the variance. Take its square root.": right**2,
        }
        hint = min(mistakes, key=lambda hint: abs(answer / mistakes[hint] - 1))
        if abs(answer / mistakes[hint] - 1) > 0.12:
            hint = "Draw classes as large as the real one, and keep each person's hits and tries together."
        raise Wrong(hint)
    return "The same recipe gives an error bar for any statistic, as long as you resample the right unit."
