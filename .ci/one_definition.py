"""Checks that no name is defined in two files that are compiled or linked together.

The linker keeps one copy of an inline function, an implicit destructor or a template instance, and
does not compare it with the others. So two types with one name link in silence, and then run each
other's code. Likewise, two file-local functions with one name become overloads in a folder's unity
build, and a call may reach the wrong one. This reads the sources with Universal Ctags, and needs no
build.
"""

import itertools
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

CTAGS = (
    "ctags-universal",
    "--quiet",
    "--options=NONE",
    "--language-force=C++",
    "--kinds-C++=cgsufv",
    "--fields=NFnKsStP",
    "--fields-C++={properties}{template}{specialization}",
    "--output-format=json",
    "--sort=no",
    "-f-",
    "-L-",
)

# Each program defines these for itself.
ENTRY_POINTS = ("main", "redoubt::fuzz::readers")

# Two files that match one of these with different groups are never linked together.
ALTERNATIVES = (
    r"shared/platform/(posix|windows)/.*",
    r"shared/platform/posix/\w+_(linux|macos)\.cpp",
    r"server/texture/(cuda_backend\.cu|without_cuda\.cpp)",
    r"server/sql/(postgres|without_postgres)\.cpp",
    r"(loadtest/monitor/slow_disk|tests/e2e/stalled_sync)\.cpp",
)

SEPARATE_PROGRAMS = r"tests/fuzz/.*|shared/platform/posix/\w+_(linux|macos)\.cpp"

MACRO = r"[A-Z][A-Z_]+"  # such as TEST

Tag = dict[str, str]


class Place(NamedTuple):
    path: str
    line: int


def read_tags(root: Path, files: Iterable[Path]) -> list[Tag]:
    names = "".join(f"{file.as_posix()}\n" for file in files)
    output = subprocess.check_output(CTAGS, cwd=root, input=names, encoding="utf-8")
    return [json.loads(line) for line in output.splitlines()]


def has_external_linkage(tag: Tag) -> bool:
    properties = set(tag.get("properties", "").split(","))
    if "__anon" in tag.get("scope", "") + tag["name"] or "static" in properties:
        return False
    if tag["kind"] == "function":
        return re.fullmatch(MACRO, tag["name"]) is None
    if tag.get("scopeKind", "namespace") != "namespace":
        return False  # it is local, or the class around it is checked
    if tag["kind"] != "variable" or properties & {"inline", "extern"}:
        return True
    is_const = re.fullmatch(r"typename:(const [^*]*|.*\bconst)", tag.get("typeref", ""))
    return not is_const and "constexpr " not in tag["pattern"]


def without_parameter_names(signature: str) -> str:
    signature = re.sub(r" ?=[^,)]*", "", signature)
    return re.sub(r"(?<=[\w>&*.])(?<!\bconst) \w+(?=[,)])", "", signature)


def identity_of(tag: Tag) -> tuple[str, str]:
    """The qualified name, and what tells it from overloads and specialisations."""
    name = "::".join(filter(None, (tag.get("scope"), tag["name"]))) + tag.get("specialization", "")
    if tag["kind"] == "function":
        return name, tag.get("template", "") + without_parameter_names(tag.get("signature", ""))
    return name, "variable" if tag["kind"] == "variable" else "type"


def may_be_linked_together(first: str, second: str) -> bool:
    for pattern in ALTERNATIVES:
        a, b = re.fullmatch(pattern, first), re.fullmatch(pattern, second)
        if a and b and a[1] != b[1]:
            return False
    return True


def local_overloads(tags: list[Tag]) -> Iterator[str]:
    first_places: dict[tuple[Path, str], Place] = {}
    for tag in tags:
        is_local = tag.get("scopeKind") == "namespace" and "__anon" in tag["scope"]
        if tag["kind"] != "function" or not is_local or re.fullmatch(MACRO, tag["name"]):
            continue
        here = Place(tag["path"], int(tag["line"]))
        first = first_places.setdefault((Path(here.path).parent, tag["name"]), here)
        if first.path != here.path and not re.fullmatch(SEPARATE_PROGRAMS, here.path):
            yield (
                f"{here.path}:{here.line}: {tag['name']} is also defined at "
                f"{first.path}:{first.line}, which is compiled with it; rename one"
            )


def violations(root: Path, files: Iterable[Path]) -> Iterator[str]:
    tags = read_tags(root, files)
    yield from local_overloads(tags)
    places: defaultdict[tuple[str, str], list[Place]] = defaultdict(list)
    for tag in filter(has_external_linkage, tags):
        places[identity_of(tag)].append(Place(tag["path"], int(tag["line"])))
    for (name, _), found in places.items():
        if name in ENTRY_POINTS:
            continue
        for first, second in itertools.combinations(sorted(found), 2):
            if first.path != second.path and may_be_linked_together(first.path, second.path):
                yield (
                    f"{second.path}:{second.line}: {name} is also defined at "
                    f"{first.path}:{first.line}; rename one, or put it in an unnamed namespace"
                )
                break


def check(root: Path, files: Iterable[Path]) -> bool:
    found = list(violations(root, files))
    for violation in found:
        print(violation, flush=True)
    return not found
