"""Importing this lets a script here import the modules of `./dev monitor` and `./dev bench`."""

import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / name) for name in ("monitor", "figures")]
