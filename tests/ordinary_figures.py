"""Figures as users draw them, for a screen and in colour, with no thought of a journal."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

X = np.linspace(0, 10, 40)
PLAYERS = ["perfect memory", "forgets old cards", "remembers seven", "random"]


def lines():
    plt.figure(figsize=(9, 4))
    for cards in range(7):
        plt.plot(X, np.sin(X + cards), label=f"a memory of {cards} cards")
    plt.title("The mean number of moves that each of the players needs to clear the whole table")
    plt.legend()


def large_type():
    plt.plot(X, X**2, "o-", markersize=9, label="mine")
    plt.plot(X, X**1.5, "o-", markersize=9, label="the paper's")
    plt.xlabel("pairs on the table", fontsize=16)
    plt.xticks(fontsize=14)
    plt.text(1, 50, "a note", fontsize=4)
    plt.legend(fontsize=14)


def bars():
    table = pd.DataFrame(np.arange(1, 13).reshape(4, 3), PLAYERS, ["8 pairs", "18 pairs", "32 pairs"])
    table.plot.bar(figsize=(8, 4), rot=0, ylabel="moves")


def panels():
    figure, axes = plt.subplots(1, 3, figsize=(12, 3), sharey=True, layout="tight")
    for panel, name in zip(axes, PLAYERS, strict=False):
        panel.plot(1e5 * X, X, label="simulated")
        panel.plot(1e5 * X, X + 1, label="exact")
        panel.set(title=name, xlabel="games")
    axes[0].set_ylabel("moves")
    axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    figure.suptitle("Three players")


def twins():
    figure, left = plt.subplots(figsize=(8, 4))
    left.plot(X, X, label="moves")
    left.fill_between(X, X - 1, X + 1, alpha=0.2)
    left.set_ylabel("moves", color="C0")
    right = left.twinx()
    right.plot(X, np.exp(-X), color="C1", label="share")
    right.set_ylabel("share", color="C1")
    figure.legend(loc="upper right")


def picture():
    figure, panel = plt.subplots(figsize=(7, 5), layout="none")
    figure.colorbar(panel.imshow(np.outer(X, X), cmap="coolwarm"), label="moves")


def dots():
    rng = np.random.default_rng(1)
    plt.figure(figsize=(7, 5))
    for place, name in enumerate(PLAYERS):
        plt.scatter(*rng.normal(place, 0.5, (2, 30)), label=name)
    plt.legend(title="player")


def histograms():
    rng = np.random.default_rng(1)
    for place, name in enumerate(PLAYERS[:3]):
        plt.hist(rng.normal(2 * place, 1, 300), alpha=0.5, label=name)
    plt.legend()


def facets():
    rows = [(x, x * deck + len(name), name, deck) for x in range(5) for name in PLAYERS for deck in (8, 18, 32)]
    table = pd.DataFrame(rows, columns=["memory", "moves", "player", "pairs"])
    sns.relplot(table, x="memory", y="moves", hue="player", col="pairs", kind="line", errorbar=None)


def pie():
    plt.figure(figsize=(6, 6))
    plt.pie([4, 3, 2, 1], labels=PLAYERS, autopct="%d%%")


def shared_columns():
    _, axes = plt.subplots(2, 3, figsize=(10, 5), sharex="col")
    for (_, column), panel in np.ndenumerate(axes):
        panel.plot(10**column * X, X)


ALL = [lines, large_type, bars, panels, shared_columns, twins, picture, dots, histograms, facets, pie]
