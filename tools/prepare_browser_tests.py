"""Fetch what the tests of the browser edition need, into .browser/. It needs npm, and a Python of Pyodide's version.

usage: python tools/prepare_browser_tests.py [PYTHON]    (default: python3.14)

.browser/pyodide  Pyodide's runtime, and the part of its distribution that PyPI also has. Each other package is an empty
                  wheel of the same name and version, so that installing memgame is rehearsed against the real list.
.browser/python   CPython, with the libraries at the versions that Pyodide ships.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / ".browser"
FOR_THE_KERNEL = ["micropip", "ipython", "jedi", "typing-extensions"]
FOR_THE_ENGINE = ["cloudpickle", "platformdirs", "tqdm"]
NUMPY = "numpy==2.6.0rc1"  # PyPI has no WebAssembly wheel of the version that Pyodide ships.
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def fetch_runtime(folder):
    """Returns its lock file, which lists the whole distribution."""
    packed = subprocess.check_output(["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"], cwd=FOLDER, text=True)
    shutil.unpack_archive(FOLDER / packed.strip(), FOLDER)
    (FOLDER / "package").rename(folder)
    return json.loads((folder / "pyodide-lock.json").read_text())


def pins_for(names, packages):
    """These packages and all that they need, at Pyodide's versions."""
    pins = set()
    for name in map(canonicalize_name, names):
        pins |= {f"{name}=={packages[name]['version']}", *pins_for(packages[name]["depends"], packages)}
    return sorted(pins)


def empty_wheel(folder, name, version):
    stem = f"{name.replace('-', '_')}-{version}"
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    return path


def fetch_distribution(folder, lock):
    platform = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
    options = ["--no-deps", "--only-binary=:all:", "--python-version", lock["info"]["python"], "--platform", platform]
    pins = pins_for(FOR_THE_KERNEL + FOR_THE_ENGINE, lock["packages"])
    subprocess.check_call([*PIP, "download", *options, "--dest", folder, NUMPY, *pins])
    wheels = {parse_wheel_filename(path.name)[0]: path for path in folder.glob("*.whl")}
    for name, package in lock["packages"].items():
        wheel = wheels.get(name) or empty_wheel(folder, name, package["version"])
        package |= {"file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))


def make_python(folder, python, packages):
    """What memgame needs in a browser, and nothing else. What Pyodide lacks is at the version that the site bundles."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = map(Requirement, project["dependencies"])
    names = [
        each.name for each in requirements if not each.marker or each.marker.evaluate({"sys_platform": "emscripten"})
    ]
    pins = pins_for([name for name in [*names, *FOR_THE_KERNEL[1:]] if name in packages], packages)
    pins += [f"{name}=={metadata.version(name)}" for name in names if name not in packages]
    subprocess.check_call([python, "-m", "venv", folder])
    subprocess.check_call([folder / "bin" / "python", *PIP[1:], "install", "--only-binary=:all:", *pins])


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    lock = fetch_runtime(FOLDER / "pyodide")
    fetch_distribution(FOLDER / "pyodide", lock)
    make_python(FOLDER / "python", sys.argv[1] if len(sys.argv) > 1 else "python3.14", lock["packages"])
