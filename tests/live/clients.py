"""Installs and finds the real clients. Usage: python tests/live/clients.py [COMMAND...]

To add a client, add pins/COMMAND.txt: its npm packages, one a line, each at an exact version.
They are installed in .venv/clients, or in the folder that LIVE_CLIENTS names. One on PATH is never used.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PINS = Path(__file__).with_name("pins")
FOLDER = Path(os.environ.get("LIVE_CLIENTS") or CHECKOUT / ".venv/clients").resolve()
AT_A_TIME = 3


def find(command):
    """The client's program, or None unless the pinned version is installed."""
    receipt = FOLDER / command / "installed.txt"
    current = receipt.is_file() and receipt.read_text("utf-8").split() == _packages(command)
    return FOLDER / command / "node_modules/.bin" / command if current else None


def install(command):
    folder, packages = FOLDER / command, _packages(command)
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--prefix", folder, *packages], check=True)
    (folder / "installed.txt").write_text("\n".join(packages), "utf-8")


def _packages(command):
    return (PINS / f"{command}.txt").read_text("utf-8").split()


if __name__ == "__main__":
    wanted = sys.argv[1:] or sorted(pin.stem for pin in PINS.glob("*.txt"))
    with ThreadPoolExecutor(AT_A_TIME) as pool:
        list(pool.map(install, [command for command in wanted if not find(command)]))
    for command in wanted:
        print(f"{command}: {find(command)}")
