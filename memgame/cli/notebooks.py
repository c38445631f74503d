"""Write the course and the research notebooks into a folder.

By default this is the student's edition, with the solutions and their outputs
removed. A file that someone has edited is never replaced.
"""

import argparse
from pathlib import Path

from memgame.cli.printing import note, print_json

EXAMPLES = ["memgame notebooks my-course", "memgame notebooks answers --teacher"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="it is made if need be")
    parser.add_argument("--teacher", action="store_true", help="keep the solutions, and add the teacher's guide")
    parser.add_argument("--json", action="store_true", help="print the files written, up to date and kept")


def run(options: argparse.Namespace) -> None:
    from memgame.course.editions import hand_out

    handout = hand_out(options.folder.expanduser(), options.teacher)
    if options.json:
        print_json(handout._asdict())
        return
    for name in handout.kept:
        note(f"Kept {name}, which has been edited. Rename it to get a fresh copy.")
    edition = "teacher's" if options.teacher else "student's"
    print(f"Wrote {len(handout.written)} files of the {edition} edition; {len(handout.current)} were up to date.")
    print(f"Open {options.folder / '00_index.ipynb'} in JupyterLab.")
