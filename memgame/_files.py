"""Write files so that a reader finds the old contents or the new, never a part."""

import os
import secrets
from pathlib import Path


def write_atomically(path: Path, contents: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            file.write(contents.encode() if isinstance(contents, str) else contents)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def checked_page_path(argument: str, path: str, example: str) -> Path:
    """A place where an HTML page can be written."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise ValueError(f"{argument}: {path!r} is a folder; give a file's name, such as {example}")
    if target.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{argument}: the page's name must end in .html, and {path!r} does not")
    folder = next(parent for parent in target.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        cause = f"{str(folder)!r} is not a folder open to writing"
        raise ValueError(f"{argument}: {path!r} cannot be written, since {cause}")
    return target
