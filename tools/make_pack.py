"""Rebuild the Match Game's pack of photographs from two Debian packages.

apt-get download gcompris-qt-data=3.1-2 tuxpaint-stamps-default=2022.06.04-1
for package in *.deb; do dpkg-deb -x $package unpacked; done
python tools/make_pack.py unpacked
"""

import argparse
import csv
import re
import shutil
import struct
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

from PIL import Image, ImageOps

from memgame._pictures import encoded, read_picture
from memgame.matchgame.pictures import SHIPPED, SIDE

# Each source is "<place>:<name>". A place is a GCompris activity and a folder in it, or "tux" for Tux Paint's stamps.
PLACES = {
    "erase": ("erase", ""),
    "farm": ("explore_farm_animals", "animals/"),
    "world": ("explore_world_animals", "animals/"),
    "sorted": ("categorization", "images/monuments/"),
    "tour": ("explore_monuments", ""),
}
PACK = {
    "animals": {
        "ape": "erase:gorilla erase:gibbon",
        "bear": "world:polar_bear tux:mammals/bears/bear",
        "cat": "farm:cat erase:kitten",
        "cow": "farm:cow erase:calf",
        "deer": "tux:mammals/deer/deer tux:mammals/deer/doe",
        "giraffe": "world:giraffe erase:giraffe",
        "goat": "erase:goat erase:nubian_ibex",
        "horse": "farm:horse erase:horse",
        "koala": "world:koala tux:marsupials/koala",
        "owl": "farm:owl tux:birds/owl",
        "penguin": "erase:penguin tux:birds/penguin",
        "squirrel": "erase:squirrel tux:mammals/rodents/squirrel",
    },
    "landmarks": {
        "Christ_the_Redeemer": "sorted:christTheRedeemer tour:wonders/christTheRedeemer",
        "Eiffel_Tower": "sorted:eiffelTower tour:france/eiffelTower",
        "Great_Wall_of_China": "sorted:greatWall tour:wonders/greatWallofChina",
        "Mount_Rushmore": "sorted:mountRushmore tour:usa/mountRushmore",
        "Qutb_Minar": "sorted:kutubMinar tour:india/qutubMinar",
        "Statue_of_Liberty": "sorted:statueOfLiberty tour:usa/statueofLiberty",
        "Taj_Mahal": "sorted:tajMahal tour:wonders/tajMahal",
    },
}
# The package's copyright file gives the licence; its changelog says whose these particular stamps are.
STAMP_AUTHOR = (
    "Stas Zytkiewicz (Childsplay, copyright 2002-2005), adapted by Pere Pujal i Carabantes; "
    "Tux Paint's stamps are copyright 2002-2022 Bill Kendrick"
)
LICENCES = {
    "CC-BY-2.0": "https://creativecommons.org/licenses/by/2.0/",
    "CC-BY-3.0": "https://creativecommons.org/licenses/by/3.0/",
    "CC-BY-SA-4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "GPL-2.0-or-later": "GPL-2.txt",
    "Public-Domain": "",
}
# The flags of a node in a Qt resource archive.
IS_COMPRESSED = 1
IS_FOLDER = 2


@cache
def resources(root: Path, activity: str) -> dict[str, bytes]:
    """The files under an activity's resource folder, read from its Qt resource archive."""
    archive = (root / "usr/share/gcompris-qt/rcc" / f"{activity}.rcc").read_bytes()
    version, tree_start, data_start, names_start = struct.unpack_from(">4I", archive, 4)
    node_size = 22 if version > 1 else 14

    def name_at(offset: int) -> str:
        """A name is stored as its length (2 bytes), its hash (4 bytes) and its letters."""
        (letters,) = struct.unpack_from(">H", archive, names_start + offset)
        start = names_start + offset + 6
        return archive[start : start + 2 * letters].decode("utf-16-be")

    def contents_at(offset: int) -> bytes:
        (size,) = struct.unpack_from(">I", archive, data_start + offset)
        start = data_start + offset + 4
        return archive[start : start + size]

    def walk(node: int, parent: str) -> Iterator[tuple[str, bytes]]:
        # `target` is a folder's first child, or the offset of a file's contents.
        name_offset, flags, children, target = struct.unpack_from(">IHII", archive, tree_start + node * node_size)
        path = f"{parent}/{name_at(name_offset)}" if node else ""
        if flags & IS_FOLDER:
            for child in range(target, target + children):
                yield from walk(child, path)
        elif flags & IS_COMPRESSED:
            yield path, zlib.decompress(contents_at(target)[4:])  # The first 4 bytes give the unpacked size.
        else:
            yield path, contents_at(target)

    return {path.partition("/resource/")[2]: contents for path, contents in walk(0, "")}


def original(root: Path, source: str) -> bytes:
    place, name = source.split(":")
    if place == "tux":
        return (root / "usr/share/tuxpaint/stamps/animals" / f"{name}.png").read_bytes()
    activity, folder = PLACES[place]
    return resources(root, activity)[f"{folder}{name}.webp"]


def photograph(root: Path, source: str) -> bytes:
    picture = read_picture(original(root, source)).on_white()
    if source.startswith("tux:"):
        side = round(1.1 * max(picture.size))
        with_margin = ImageOps.expand(picture, side // 22, "white")
        picture = ImageOps.pad(with_margin, (side, side), color="white")
    picture.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
    return encoded(picture, "JPEG", quality=90)


def credit(root: Path, source: str) -> dict[str, str]:
    place, name = source.split(":")
    if place == "tux":
        return {
            "author": STAMP_AUTHOR,
            "licence": "GPL-2.0-or-later",
            "origin": "http://sourceforge.net/projects/tuxpaint",
            "package": f"tuxpaint-stamps-default 2022.06.04-1: animals/{name}.png",
            "changes": "put on white, scaled, saved as JPEG",
        }
    # Debian's copyright file describes the JPEGs of older releases; the README beside the pictures describes these.
    activity, folder = PLACES[place]
    stanzas = re.split(r"\n\s*\n", resources(root, activity)[f"{folder}README"].decode())
    (stanza,) = (text for text in stanzas if f"{name}.webp" in text.split())
    fields = dict(re.findall(r"^(\w+): *(.+?)\s*$", stanza, re.MULTILINE))
    return {
        "author": fields["Copyright"],
        "licence": fields["License"].replace(" ", "-").replace("domain", "Domain"),
        "origin": fields["Source"],
        "package": f"gcompris-qt-data 3.1-2: {activity}.rcc, {folder}{name}.webp",
        "changes": ", ".join(filter(None, [fields.get("Comments"), "scaled, saved as JPEG"])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("unpacked", type=Path, help="the folder that both packages are unpacked in")
    root = parser.parse_args().unpacked
    files: dict[PurePosixPath, bytes] = {}
    rows = []
    for category, subjects in PACK.items():
        for subject, sources in subjects.items():
            for view, source in enumerate(sources.split()):
                name = PurePosixPath(category, subject, f"{view}.jpg")
                files[name] = photograph(root, source)
                row = {"file": str(name), **credit(root, source)}
                rows.append({**row, "licence_text": LICENCES[row["licence"]]})
                if source.startswith("tux:"):  # The GPL asks that the source travel with a changed copy.
                    files[PurePosixPath("originals", f"{subject}-{view}.png")] = original(root, source)
    files[PurePosixPath("GPL-2.txt")] = Path("/usr/share/common-licenses/GPL-2").read_bytes()
    for folder in (*PACK, "originals"):
        shutil.rmtree(SHIPPED / folder, ignore_errors=True)
    for name, contents in files.items():
        (SHIPPED / name).parent.mkdir(parents=True, exist_ok=True)
        (SHIPPED / name).write_bytes(contents)
    with (SHIPPED / "CREDITS.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
