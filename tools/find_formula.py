"""Search for the terms of the final formula in notebooks/07_regression.ipynb.

The search sees exact means at random settings, none of them on the grid on which the notebook scores the formula.
It minimises the squared relative error, each deck weighted by its pairs, by swapping terms from random starts.

usage: python tools/find_formula.py
"""

import itertools

import numpy as np
from scipy.stats import qmc

import memgame as mg

TERMS, RESTARTS, DECKS = 15, 400, [4, 8, 16, 32, 64]

points = qmc.LatinHypercube(4, seed=0).random(1500)
points = np.clip(1.4 * points - 0.2, 0, 1)
points = points[((points > 0) & (points < 1)).any(axis=1)]
table = mg.exact_means(DECKS, [mg.Memory(*point) for point in points])
left, n, m3 = np.arange(1, max(DECKS) + 1), table[["pairs"]].to_numpy(), table[["m3"]].to_numpy()
waits = ((left <= n) / (m3 + (1 - m3) / (2 * left - 1))).sum(axis=1)


def factors(i):
    m = table[f"m{i}"].to_numpy()
    powers = {f"I(m{i}**2)": m**2, f"I(l{i}**2)": (1 - m) ** 2, f"I(l{i}**4)": (1 - m) ** 4} if i in (1, 3) else {}
    return {"": 1, f"m{i}": m, f"l{i}": 1 - m, **powers}.items()


weights = np.sqrt(n[:, 0])
names, columns = [], []
for parts in itertools.product({"pairs": n[:, 0], "waits": waits, "": 1}.items(), *map(factors, (1, 2, 3, 4))):
    names.append(":".join(name for name, _ in parts if name) or "1")
    columns.append(np.prod(np.broadcast_arrays(weights / table["mean"].to_numpy(), *(v for _, v in parts)), axis=0))
X = np.array(columns)
gram, aim = X @ X.T, X @ weights


def best_addition(terms):
    """The term that lowers the squared error most, and the error then."""
    solved = np.linalg.solve(gram[np.ix_(terms, terms)], np.c_[gram[terms], aim[terms]])
    new_part = gram.diagonal() - (gram[terms] * solved[:, :-1]).sum(axis=0)
    gains = (aim - aim[terms] @ solved[:, :-1]) ** 2 / np.where(new_part > 1e-7 * gram.diagonal(), new_part, np.inf)
    return gains.argmax(), weights @ weights - aim[terms] @ solved[:, -1] - gains.max()


rng = np.random.default_rng(0)
least, best = np.inf, [names.index("pairs"), names.index("waits"), names.index("1")]
for _ in range(RESTARTS):
    terms = best[:3] + [term for term in best[3:] if rng.random() < 0.55]
    while len(terms) < TERMS:
        terms.append(best_addition(terms)[0])
    for place in 3 * list(range(3, TERMS)):
        terms[place], error = best_addition(terms[:place] + terms[place + 1 :])
    if error < least:
        least, best = error, terms
print("moves ~", " + ".join(sorted(names[term] for term in best)))
