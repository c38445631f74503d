"""The checks of lesson 5: variance reduction."""

import math
from typing import Any

import numpy as np

from memgame.course.checking import FALSE_ALARM, Wrong, call, exercise


@exercise("5.1")
def difference_error(function: Any) -> str:
    for x, y, correlation, games in [(3.0, 2.0, 0.8, 100), (1.5, 4.0, -0.3, 400), (2.0, 2.0, 0.0, 50)]:
        answer, spread = float(call(function, x, y, correlation, games)), x**2 + y**2
        variance = spread - 2 * correlation * x * y
        if math.isclose(answer, math.sqrt(variance / games), rel_tol=0.002):
            continue
        mistakes = {
            "That is the error for independent games. Use the correlation.": spread / games,
            "A positive correlation makes a difference less variable. Check the sign.": (2 * spread - variance) / games,
            "The covariance is the correlation times both standard deviations.": (spread - 2 * correlation) / games,
            "The covariance counts twice.": (spread - correlation * x * y) / games,
            "That is the variance. Take its square root.": (variance / games) ** 2,
            "That is the spread of one difference. Allow for the number of games.": variance,
        }
        hints = (hint for hint, square in mistakes.items() if math.isclose(answer**2, square, rel_tol=0.004))
        raise Wrong(next(hints, "Find the variance of one difference, divide by the games, and take the square root."))
    return "A negative correlation would make the comparison worse than independent games."


@exercise("5.2")
def tries(function: Any) -> str:
    uniforms, chances = np.random.default_rng(52).random(4000).tolist(), (0.2, 0.25, 0.7)

    def waits(chance: float) -> np.ndarray:
        return np.array([float(call(function, chance, u)) for u in uniforms])

    samples = np.array([waits(chance) for chance in chances])
    if (samples % 1 != 0).any():
        raise Wrong("A number of tries is a whole number.")
    if samples.min() < 1:
        raise Wrong("Count the successful try too: the least possible answer is 1.")
    if (waits(chances[0]) != samples[0]).any():
        raise Wrong("The same chance and u gave two different answers. Draw no random numbers of your own.")
    # The Dvoretzky–Kiefer–Wolfowitz bound on the gap between a sample's distribution and the true one.
    allowed, counts = math.sqrt(math.log(2 * len(chances) / FALSE_ALARM) / (2 * len(uniforms))), np.arange(1, 60)
    for chance, sample in zip(chances, samples, strict=True):
        if np.abs((sample[:, None] > counts).mean(axis=0) - (1 - chance) ** counts).max() > allowed:
            raise Wrong(
                f"With chance {chance}, one try should be enough {chance:.0%} of the time and the mean should be "
                f"{1 / chance:.1f}. Yours are {np.mean(sample == 1):.0%} and {sample.mean():.1f}. "
                "Check the rounding, and that you use the chance of failing."
            )
    if (np.diff(samples, axis=0) > 0).any():
        raise Wrong("The distribution is right, but for some u a higher chance needs more tries.")
    return "This is called inversion, and it works for any distribution whose cumulative chances you can compute."


@exercise("5.3")
def controlled_mean(function: Any) -> str:
    rng = np.random.default_rng(53)
    for columns in (2, 3):
        known = np.arange(columns) * 3.0 + 5
        controls = known + 0.5 + rng.normal(size=(2000, columns)) + rng.normal(size=(2000, 1))
        values = 20 + controls @ np.arange(1.0, columns + 1) + rng.normal(size=2000)
        right = np.linalg.lstsq(np.column_stack([np.ones(2000), controls - known]), values, rcond=None)[0][0]
        separate = np.array([np.polyfit(control, values, 1)[0] for control in controls.T])
        through_zero = np.linalg.lstsq(controls, values, rcond=None)[0]
        mean, excess = values.mean(), controls.mean(axis=0) - known
        answer = call(function, values, controls, known)
        if np.size(answer) != 1:
            raise Wrong("Return one number: the mean of the adjusted values.")
        if abs((answer := float(np.ravel(answer)[0])) - right) < 0.02:
            continue
        mistakes = {
            "That is the plain mean. Measure each control from its known mean, not from its mean in the run.": mean,
            "The correction has the wrong sign. Subtract it.": 2 * mean - right,
            "Slopes found one at a time count the shared luck twice. Fit them together.": mean - excess @ separate,
            "The regression needs a constant term, or centred columns.": mean - excess @ through_zero,
        }
        hints = (hint for hint, value in mistakes.items() if abs(answer - value) < 0.02)
        raise Wrong(next(hints, "Fit the slopes with a constant term, then subtract slope × (control − known mean)."))
    return "Your estimate is also the regression's prediction for a game whose controls are all at their known means."
