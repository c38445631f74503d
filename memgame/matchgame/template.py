"""A Match Game bot to start from. It remembers tiles and matches them; the backs and the bonus are left to you.

Run it with: memgame match bot.py remember
"""

import random

import requests

# The arena answers this address on your own machine, so it needs no key.
VISION = "https://example.invalid/vision/v3.2/"

subjects: dict[int, str | None] = {}
failed: list[list[int]] = []


def recognise(url: str, animals: list[str]) -> str | None:
    analysis = requests.post(VISION + "analyze", json={"url": url}).json()
    names = [place["name"] for category in analysis["categories"] for place in category["detail"]["landmarks"]]
    names += [tag["name"] for tag in analysis["tags"] if tag["name"] in animals]
    if not names:
        regions = requests.post(VISION + "ocr", json={"url": url}).json()["regions"]
        names = [word["text"] for region in regions for line in region["lines"] for word in line["words"]]
    return names[0].lower() if names else None


def calculate_move(gamestate: dict) -> dict:
    for tile in gamestate["UpturnedTiles"]:
        if tile["Index"] not in subjects:
            subjects[tile["Index"]] = recognise(tile["Tile"], gamestate["AnimalList"])
    failed.append(sorted(tile["Index"] for tile in gamestate["UpturnedTiles"]))

    left = [index for index, matched in enumerate(gamestate["Board"]) if not matched]
    untried = [[a, b] for a in left for b in left if a < b and [a, b] not in failed]
    alike = [[a, b] for a, b in untried if subjects.get(a) and subjects.get(a) == subjects.get(b)]
    new = [[a, b] for a, b in untried if a not in subjects and b not in subjects]
    return {"Tiles": random.choice(alike or new or untried)}
