"""Runs clang-tidy in parallel, and skips each translation unit that it has found clean before.

A clean result is kept in the user's cache folder, under a hash of all that decides it: the tool,
its configuration, the compiler's flags, and every file that the source includes. The checkout's
own path is left out, so all clones share the results.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

TIDY = "clang-tidy-22"
CLANG = "clang++-22"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "redoubt/clang-tidy"
# These need headers that Linux does not have.
OTHER_SYSTEMS = re.compile(r"shared/platform/(windows/.*|posix/kernel_macos\.cpp)")


class Entry(TypedDict):
    """How one translation unit is compiled, from compile_commands.json."""

    directory: str
    command: str
    file: str


def output_of(command: list[str], folder: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def tool_version() -> str:
    return " ".join(re.findall(r"version \S+", output_of([TIDY, "--version"]).stdout))


def members_of(entry: Entry) -> list[Path]:
    """The sources that a unity file includes, or else the source itself."""
    file = Path(entry["file"])
    if file.parent.name != "Unity":
        return [file]
    names = re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
    return [Path(__file__).resolve().parent.parent / name for name in names]


def compiler_arguments(entry: Entry) -> list[str]:
    """The compile command without its output, or -Werror: warnings are the compiler's job."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    return [word for word in words if word not in ("-c", "-Werror", "-Wno-subobject-linkage")]


def clang_flags(entry: Entry) -> tuple[list[str], str | None]:
    """The unit's flags, and apart from them the header that the build precompiles for it."""
    flags = [word for word in compiler_arguments(entry)[1:] if word != entry["file"]]
    if "-include" not in flags:
        return flags, None
    at = flags.index("-include")
    return flags[:at] + flags[at + 2 :], flags[at + 1]


def precompile(entry: Entry) -> None:
    """Makes a precompiled header again for Clang, which cannot read GCC's."""
    flags, header = clang_flags(entry)
    command = [CLANG, *flags, "-w", "-fpch-instantiate-templates", f"{header}", f"-o{header}.tidy"]
    subprocess.run(command, cwd=entry["directory"], check=True)


def cache_key(root: Path, entry: Entry) -> str | None:
    """None if the source cannot be preprocessed, which clang-tidy will explain."""
    arguments = compiler_arguments(entry)
    rule = output_of([*arguments, "-M", "-MT", "source"], entry["directory"])
    if rule.returncode != 0:
        return None
    names = re.findall(r"(?:\\.|[^\s\\])+", rule.stdout.replace("\\\n", " "))[1:]
    inputs = [Path(entry["directory"], re.sub(r"\\(.)|\$(\$)", r"\1\2", name)) for name in names]
    folders = {folder for file in inputs for folder in file.parents if folder.is_relative_to(root)}
    inputs += filter(Path.exists, sorted(folder / ".clang-tidy" for folder in folders))
    facts = [tool_version(), digest_of(Path(__file__)), *arguments]
    facts += [f"{file} {digest_of(file)}" for file in inputs]
    return hashlib.sha256("\n".join(facts).replace(str(root), "").encode()).hexdigest()


def check_unit(root: Path, entry: Entry, key: str | None) -> bool:
    print(f"  {members_of(entry)[0].relative_to(root)}", file=sys.stderr, flush=True)
    flags, header = clang_flags(entry)
    if header:
        flags += ["-include-pch", f"{header}.tidy"]
    result = output_of([TIDY, "--quiet", entry["file"], "--", *flags], entry["directory"])
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    elif key:
        (CACHE / key).touch()
    return result.returncode == 0


def units_for(root: Path, files: list[Path], database: list[Entry]) -> list[Entry]:
    """Those that hold the sources among the files. A header is checked through one that uses it."""
    unit_of = {source: entry for entry in database for source in members_of(entry)}
    sources = {root / file for file in files if root / file in unit_of}
    ours = [file for file in unit_of if file.exists() and not file.is_relative_to(root / "build")]
    texts = {source: source.read_text(encoding="utf-8") for source in ours}
    for header in (file for file in files if file.suffix == ".hpp"):
        users = [source for source, text in texts.items() if f'"{header.as_posix()}"' in text]
        if users and sources.isdisjoint(users):
            sources.add(users[0])
    return [entry for entry in database if not sources.isdisjoint(members_of(entry))]


def check(root: Path, build: Path, files: list[Path], jobs: int) -> bool:
    database: list[Entry] = json.loads((build / "compile_commands.json").read_bytes())
    compiled = {source for entry in database for source in members_of(entry)}
    ours = [file for file in files if not OTHER_SYSTEMS.fullmatch(file.as_posix())]
    unbuilt = [file for file in ours if file.suffix == ".cpp" and root / file not in compiled]
    for source in unbuilt:
        print(f"{source}: no CMake target compiles this file", flush=True)

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        units = units_for(root, ours, database)
        keyed = zip(units, pool.map(functools.partial(cache_key, root), units))
        due = [(unit, key) for unit, key in keyed if not (key and (CACHE / key).exists())]
        headers = {f"{clang_flags(unit)[1]}.cxx" for unit, _ in due}
        list(pool.map(precompile, (entry for entry in database if entry["file"] in headers)))
        results = list(pool.map(lambda job: check_unit(root, *job), due))
    return all(results) and not unbuilt
