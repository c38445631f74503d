"""The names that the local recogniser chooses among, and the phrases that stand for them."""

from typing import NamedTuple

LANDMARKS = (
    "Angkor Wat", "Arc de Triomphe", "Big Ben", "Brandenburg Gate", "Brooklyn Bridge", "Buckingham Palace",
    "Burj Al Arab", "Burj Khalifa", "Chichen Itza", "Christ the Redeemer", "CN Tower", "Colosseum", "Dome of the Rock",
    "Eiffel Tower", "Empire State Building", "Forbidden City", "Golden Gate Bridge", "Golden Temple", "Grand Canyon",
    "Great Pyramid of Giza", "Great Sphinx of Giza", "Great Wall of China", "Hagia Sophia", "India Gate",
    "Leaning Tower of Pisa", "Lincoln Memorial", "London Eye", "Louvre", "Machu Picchu", "Mont Saint-Michel",
    "Mount Fuji", "Mount Rushmore", "Neuschwanstein Castle", "Niagara Falls", "Notre-Dame de Paris", "Parthenon",
    "Petra", "Petronas Towers", "Qutb Minar", "Sagrada Familia", "Saint Basil's Cathedral", "Space Needle",
    "St Paul's Cathedral", "St Peter's Basilica", "Statue of Liberty", "Stonehenge", "Sydney Harbour Bridge",
    "Sydney Opera House", "Taj Mahal", "Tower Bridge", "Trevi Fountain", "Uluru", "United States Capitol",
    "White House",
)  # fmt: skip
# Some of the game's animals are whole groups, whose members a caption would call by their own names.
KINDS = {
    "antelope": ("gazelle", "wildebeest", "impala"),
    "ape": ("gorilla", "chimpanzee", "orangutan", "gibbon"),
    "bear": ("polar bear", "brown bear"),
    "cat": ("kitten",),
    "chicken": ("hen", "rooster"),
    "cow": ("bull", "calf"),
    "deer": ("elk", "reindeer", "moose"),
    "dog": ("puppy",),
    "goat": ("ibex", "mountain goat"),
    "parrot": ("macaw", "parakeet", "cockatoo"),
    "phasianid": ("pheasant", "peacock", "partridge"),
    "rodent": ("rat", "mouse", "beaver", "marmot", "capybara"),
    "seal": ("sea lion",),
    "sheep": ("lamb", "ram"),
    "turtle": ("tortoise",),
}
PLACES = ("building", "monument", "castle", "palace", "temple", "cathedral", "tower", "bridge", "statue", "ruin")
TEXTS = ("a word", "text", "a sign with writing")
OTHERS = ("a plain background", "a person", "a household object", "food", "a vehicle", "a plant", "random noise")


class Phrase(NamedTuple):
    """`kind` is "animal", "landmark", "text" or "other". An empty `name` is any member of the kind."""

    kind: str
    name: str
    caption: str


def phrases(animals: tuple[str, ...], landmarks: tuple[str, ...]) -> list[Phrase]:
    """Every phrase that a picture is compared with."""
    things = []
    for name in animals:
        things += [("animal", name, f"a {member}") for member in (name, *KINDS.get(name, ()))]
    things += [("landmark", name, f"the {name}") for name in landmarks]
    things += [("landmark", "", f"a {place}") for place in PLACES]
    things += [("text", "", text) for text in TEXTS]
    things += [("other", "", other) for other in OTHERS]
    return [Phrase(kind, name, f"a photo of {thing}.".lower()) for kind, name, thing in things]
