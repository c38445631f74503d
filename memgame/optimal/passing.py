"""The passing rule, as every solver uses it. The card table has its own, card by card, which checks this one."""

import numpy as np


def may_pass(passing: str, faces: int | np.ndarray, flips: int = 2, pair_in_bag: bool = False) -> bool | np.ndarray:
    """Whether a player who knows this many different faces may pass.

    Under "known", a pass stands for a move of known cards that is sure to miss. That takes a different face for each
    flip, and no pair in the bag, where a blind draw might find it.
    """
    if passing == "known":
        return False if pair_in_bag else faces >= flips
    return passing == "always"
