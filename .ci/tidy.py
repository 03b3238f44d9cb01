"""Runs clang-tidy in parallel, and skips each source that it has found clean before.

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
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "redoubt/clang-tidy"
# These need headers that Linux does not have.
OTHER_SYSTEMS = re.compile(r"shared/platform/(windows/.*|posix/kernel_macos\.cpp)")


class Entry(TypedDict):
    """How one source is compiled, from compile_commands.json."""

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


def compiler_arguments(entry: Entry) -> list[str]:
    """The compile command without its output, or -Werror: warnings are the compiler's job."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    return [word for word in words if word not in ("-c", "-Werror")]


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


def check_source(root: Path, entry: Entry) -> bool:
    key = cache_key(root, entry)
    if key and (CACHE / key).exists():
        return True
    print(f"  {Path(entry['file']).relative_to(root)}", file=sys.stderr, flush=True)
    flags = [word for word in compiler_arguments(entry)[1:] if word != entry["file"]]
    result = output_of([TIDY, "--quiet", entry["file"], "--", *flags], entry["directory"])
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    elif key:
        (CACHE / key).touch()
    return result.returncode == 0


def sources_for(root: Path, files: list[Path], compiled: list[Path]) -> list[Path]:
    """The sources among the files. A header is checked through a source that includes it."""
    sources = [root / file for file in files if file.suffix == ".cpp"]
    texts = {source: source.read_text(encoding="utf-8") for source in compiled}
    for header in (file for file in files if file.suffix == ".hpp"):
        users = [source for source, text in texts.items() if f'"{header.as_posix()}"' in text]
        if users and set(users).isdisjoint(sources):
            sources.append(users[0])
    return sources


def check(root: Path, build: Path, files: list[Path], jobs: int) -> bool:
    database: list[Entry] = json.loads((build / "compile_commands.json").read_bytes())
    entries = {Path(entry["file"]): entry for entry in database}
    compiled = [file for file in entries if not file.is_relative_to(build) and file.exists()]
    ours = [file for file in files if not OTHER_SYSTEMS.fullmatch(file.as_posix())]
    sources = sources_for(root, ours, compiled)
    unbuilt = [source for source in sources if source not in entries]
    for source in unbuilt:
        print(f"{source}: no CMake target compiles this file", flush=True)

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        work = [entries[source] for source in sources if source in entries]
        results = list(pool.map(functools.partial(check_source, root), work))
    return all(results) and not unbuilt
