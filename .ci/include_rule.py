"""Checks that modules import one way, that the engine knows no game, and that each big library
stays inside its own module."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# Each game's folder is a module, which may import what the entry with * may.
GAME_FOLDER = re.compile(r"(server/games|loadtest/bots)/\w+(?=/)")

# A module may include those listed here, and whatever they may.
IMPORTS: dict[str, list[str]] = {
    "shared/core": [],
    "shared/platform": ["shared/core"],
    "protocol": ["shared/core"],
    "shared/replication": ["protocol"],
    "server/engine": ["shared/core"],
    "server/image": ["shared/core"],
    "server/terrain": ["server/image"],
    "server/texture": ["server/image"],
    "server/nav": ["server/terrain"],
    "server/physics": ["server/terrain"],
    "server/script": ["shared/platform"],
    "server/stream": ["server/engine", "server/terrain", "shared/replication"],
    "server/game": ["server/stream"],
    "server/content": ["server/game"],
    "server/games/*": ["server/content", "server/nav", "server/physics", "server/script"],
    "server/games": [],
    "server/sql": ["shared/platform"],
    "server/store": ["server/game", "server/sql"],
    "server/pack": ["server/content", "server/store"],
    "server/match": ["server/store"],
    "server/host": ["server/match"],
    "server/net": ["protocol", "shared/platform"],
    "server/replay": ["server/match", "server/net"],
    "server/telemetry": ["server/engine", "shared/platform"],
    "server/webhook": ["client/cpp"],
    "server/admin": ["server/host", "server/net", "server/telemetry", "server/webhook"],
    "server/cluster": ["server/admin"],
    "server/fleet": ["server/host", "client/cpp"],
    "server/config": ["server/pack", "server/host", "server/net"],
    "server/map_images": ["server/host", "server/net", "server/texture"],
    "server/reload": ["server/map_images", "server/pack"],
    "server/daily": ["server/admin", "server/map_images", "server/replay"],
    "server/serve": [
        "server/cluster",
        "server/config",
        "server/daily",
        "server/fleet",
        "server/reload",
        "server/replay",
        "client/web",
    ],
    # Only these three may import a game.
    "server/maps": ["server/games/defense", "server/map_images"],
    "server/bench": [
        "server/games/defense",
        "server/games/rally",
        "server/host",
        "server/replay",
        "server/telemetry",
    ],
    "server/app": ["server/bench", "server/games", "server/maps", "server/serve"],
    "client/web": ["shared/core"],
    "client/cpp": ["shared/replication"],
    "client/example": ["client/cpp"],
    "loadtest/metrics": ["shared/core"],
    "loadtest/report": ["loadtest/metrics", "shared/platform"],
    "loadtest/scenario": ["loadtest/report"],
    "loadtest/bots": ["loadtest/scenario", "client/cpp"],
    "loadtest/bots/*": ["loadtest/bots"],
    "loadtest/run": ["loadtest/bots"],
    "loadtest": ["loadtest/run"],
}

# Name, the modules that may include it, and its headers.
LIBRARIES = (
    ("Recast and Detour", "server/nav", r"(recastnavigation/)?(Recast|Detour)\w*\.h"),
    ("Bullet", "server/physics", r"(bullet/)?(bt[A-Z]\w*\.h|Bullet\w+/.*|LinearMath/.*)"),
    ("TinyGLTF", "server/terrain", r"tiny_gltf\.h"),
    ("Draco and meshoptimizer", "server/terrain", r"draco/.*|meshoptimizer\.h"),
    ("Lua", "server/script", r"(lua|lauxlib|lualib)\.h(pp)?"),
    ("SQLite", "server/sql", r"sqlite3\.h"),
    ("libpq", "server/sql", r"libpq-fe\.h"),
    ("prometheus-cpp", "server/telemetry and loadtest/metrics", r"prometheus/.*"),
)

OUTSIDE_WORLD = (
    r"boost/(asio|beast).*|(sys|netinet|arpa)/.*|(unistd|fcntl|netdb|stdio|time)\.h"
    r"|fstream|iostream|filesystem|cstdio|chrono|ctime"
    r"|shared/platform/.*|shared/core/file\.hpp|server/terrain/(map_file|scenario)\.hpp"
)
ENCODINGS = r"flatbuffers/.*|protocol/.*"

# They compare our code with the libraries' own ways, so they see everything.
EXEMPT = ("tests/", "loadtest/baseline/")


def module_of(path: str) -> str | None:
    if game := GAME_FOLDER.match(path):
        return game[0]
    folders = sorted((name for name in IMPORTS if path.startswith(name + "/")), key=len)
    return folders[-1] if folders else None


def reachable(module: str) -> set[str]:
    entry = module if module in IMPORTS else re.sub(r"\w+$", "*", module)
    return {module}.union(*map(reachable, IMPORTS[entry]))


def objection(path: str, module: str, header: str, quoted: bool) -> str | None:
    """Why the module may not include the header, or None if it may."""
    for name, home, headers in LIBRARIES:
        if re.fullmatch(headers, header):
            return None if module in home.split(" and ") else f"only {home} may include {name}"
    if module.startswith("server/games/"):
        if re.fullmatch(OUTSIDE_WORLD, header):
            return "a game sees no clock, socket or file"
        if re.fullmatch(ENCODINGS, header) and not path.startswith(module + "/wire/"):
            return "a game keeps its encodings in its folder wire/"
    imported = module_of(header)
    if ".." in header.split("/") or (quoted and imported is None):
        return "name a module's header by its path from the top of the repository"
    if imported is not None and imported not in reachable(module):
        return f"{module} may not import {imported}"
    return None


def violations(path: str, text: str) -> Iterator[str]:
    if path.startswith(EXEMPT):
        return
    module = module_of(path)
    if module is None:
        yield f"{path}: this file is in no module; list its folder in .ci/include_rule.py"
        return
    for number, line in enumerate(text.splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line)
        if include and (reason := objection(path, module, include[2], include[1] == '"')):
            yield f"{path}:{number}: {include[2]}: {reason}"


def check(root: Path, files: Iterable[Path]) -> bool:
    clean = True
    for file in files:
        for violation in violations(file.as_posix(), (root / file).read_text(encoding="utf-8")):
            print(violation, flush=True)
            clean = False
    return clean
