"""Measure the local recogniser, and record what it says of the shipped pack.

python benchmarks/vision.py            rewrites memgame/matchgame/pack/recognised.csv
python benchmarks/vision.py unpacked   also scores both halves of the photographs (see tools/make_pack.py)
"""

import argparse
import csv
import random
import runpy
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from memgame.matchgame.pictures import ANIMALS, SHIPPED, WORDS, Pack, blurred
from memgame.matchgame.vision import LocalVision, subject_of

MAKE_PACK = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "make_pack.py"))
# Photographs that the pack leaves out. All are model-labelled, from their file names.
MORE_ANIMALS = {
    "antelope": "tux:mammals/bovines/indian_blackbuck tux:mammals/bovines/gnu-stand",
    "ape": "tux:mammals/apes/chimp tux:mammals/apes/gorilla",
    "bear": "tux:mammals/bears/european-bear",
    "chicken": "farm:chicken tux:birds/hen tux:birds/rooster tux:birds/chicken_profile",
    "cow": "tux:mammals/bovines/cow tux:mammals/bovines/cow_white tux:mammals/bovines/bull",
    "deer": "tux:mammals/deer/wapiti tux:mammals/deer/caribou",
    "donkey": "tux:mammals/equines/donkey tux:mammals/equines/donkey_eating",
    "giraffe": "tux:mammals/giraffe",
    "goat": "tux:mammals/bovines/goat tux:mammals/bovines/mountaingoat",
    "heron": "erase:heron tux:birds/heron_greatblue tux:birds/heron_greatblue_flying",
    "horse": "tux:mammals/equines/horse",
    "kangaroo": "world:kangaroo tux:marsupials/kangaroo",
    "lion": "tux:mammals/cats/lion tux:mammals/cats/lion-2",
    "parrot": "world:scarlet_macaw tux:birds/rainbow-lorikeet tux:birds/adelaide-rosella",
    "penguin": "tux:birds/little-penguin tux:birds/magellanic_penguin",
    "rhinoceros": "erase:rhinoceros tux:mammals/rhino_black",
    "rodent": "tux:mammals/rodents/rat tux:mammals/rodents/mouse tux:mammals/rodents/capybara",
    "sheep": "farm:sheep tux:mammals/bovines/sheep tux:mammals/bovines/sheep_lamb tux:mammals/bovines/ram",
    "tiger": "tux:mammals/cats/tiger tux:mammals/cats/tiger_sumatran",
}
# Landmarks with one photograph each, which ought to be paired with nothing.
LONE_LANDMARKS = (
    "sorted:arcDeTriomphe sorted:bayterek sorted:brandenburgGate sorted:cathedral sorted:colosseum sorted:IndiaGate "
    "sorted:monument2 sorted:monument3 sorted:parthenon sorted:usCapitol sorted:zimniPalace sorted:operaHouse "
    "tour:india/charminar tour:india/gatewayofIndia tour:india/greatStupa tour:india/hawaMahal tour:india/rangGhar "
    "tour:india/mysorePalace tour:india/konarkSunTemple tour:france/chateaudeChambord tour:france/pontduGard "
    "tour:france/chateaudeChenonceau tour:france/palaisdesPapes tour:france/reimsCathedral tour:france/rocamadour "
    "tour:germany/berlinCathedral tour:germany/schwerinPalace tour:germany/trierImperialBaths tour:wonders/petra "
    "tour:egypt/meidumPyramid"
)
HALVES = ("tuning", "held out")


class Tile(NamedTuple):
    group: str
    subject: str
    view: int
    image: bytes


def tiles(root: Path, half: str) -> list[Tile]:
    """Half of each group's subjects: in alphabetical order, they go to the two halves in turn."""
    shipped = MAKE_PACK["PACK"]
    animals = {name: f"{shipped['animals'].get(name, '')} {MORE_ANIMALS.get(name, '')}" for name in ANIMALS}
    groups = {
        "Animals": {name: sources for name, sources in animals.items() if sources.strip()},
        "Landmarks": shipped["landmarks"],
        "Lone landmarks": {source: source for source in LONE_LANDMARKS.split()},
    }
    this_half = slice(1 - HALVES.index(half), None, 2)
    found = [
        Tile(group, subject, view, MAKE_PACK["photograph"](root, source))
        for group, subjects in groups.items()
        for subject in sorted(subjects)[this_half]
        for view, source in enumerate(subjects[subject].split())
    ]
    pack = Pack()
    for word in WORDS[this_half]:
        found += [Tile("Words", word, view, pack.tile("Words", word, view)) for view in range(2)]
    random.Random(0).shuffle(found)
    return found


def score(title: str, vision: LocalVision, shown: list[Tile]) -> None:
    """A tile is paired correctly if it has a name, all its subject's views have that name, and no other tile has."""
    named = [(tile, subject_of(vision, tile.image, ANIMALS)) for tile in shown]
    right: Counter[str] = Counter()
    print(f"\n{title}")
    for tile, name in sorted(named):
        same_subject = [other for other in shown if other.subject == tile.subject]
        same_name = [other for other, other_name in named if other_name == name]
        if name is not None and same_name == same_subject:
            right[tile.group] += 1
        else:
            print(f"  unpaired: {tile.subject} {tile.view}, read as {name}")
    for group, count in sorted(Counter(tile.group for tile in shown).items()):
        print(f"  {group}: {right[group]} of {count}")


def record() -> None:
    pack = Pack()
    vision = LocalVision()
    with (SHIPPED / "recognised.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["category", "subject", "view", "recognised", "blurred"])
        for category, subjects in pack.subjects.items():
            recorded = subjects[::5] if category == "Words" else subjects
            for subject in recorded:
                for view in range(pack.views(category, subject)):
                    tile = pack.tile(category, subject, view)
                    name = subject_of(vision, tile, pack.animal_list)
                    blurred_name = subject_of(vision, blurred(tile), pack.animal_list) if category == "Animals" else ""
                    writer.writerow([category, subject, view, name, blurred_name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("unpacked", type=Path, nargs="?", help="the folder that both packages are unpacked in")
    root = parser.parse_args().unpacked
    record()
    if root is None:
        return
    for half in HALVES:
        shown = tiles(root, half)
        score(half, LocalVision(), shown)
        landmarks = [tile for tile in shown if "landmarks" in tile.group.lower()]
        score(f"{half}, with no list of landmarks", LocalVision(landmarks=()), landmarks)


if __name__ == "__main__":
    main()
