"""Runs every linter on the project, or on the paths given. `./dev lint` calls it."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import include_rule
import one_definition
import tidy

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
WEB_FOLDERS = ("client/js", "client/web", "tests/e2e/browser", "deploy/grafana/generator")
NOT_OURS = re.compile(r"build[^/]*|\.git|\.cache|(.*/)?node_modules|client/\w+/(generated|dist)")


def project_files() -> Iterator[Path]:
    for folder, children, names in os.walk(ROOT):
        here = Path(folder).relative_to(ROOT)
        children[:] = [name for name in children if not NOT_OURS.fullmatch(str(here / name))]
        yield from (here / name for name in names)


def is_shell_script(path: Path) -> bool:
    if path.suffix:
        return path.suffix == ".sh"
    with open(ROOT / path, "rb") as file:
        return re.match(rb"#!.*\b(ba)?sh\b", file.readline(100)) is not None


def run(*command: str | Path, folder: Path = ROOT) -> bool:
    return subprocess.run(command, cwd=folder, check=False).returncode == 0


def generate(*targets: str) -> bool:
    return not targets or run("ninja", "--quiet", "-C", BUILD, *targets)


def check_tidy(files: list[Path], jobs: int) -> bool:
    targets = subprocess.check_output(["ninja", "-C", BUILD, "-t", "targets", "all"], text=True)
    headers = re.findall(r"^(generated/.*\.h(?:pp)?): CUSTOM_COMMAND$", targets, re.MULTILINE)
    return generate(*headers) and tidy.check(ROOT, BUILD, files, jobs)


def check_types(files: list[Path]) -> bool:
    # Scripts import their neighbours by bare name, so each folder is a program of its own.
    # loadtest/cluster also imports from these two.
    os.environ["MYPYPATH"] = "loadtest/monitor:loadtest/figures"
    mypy = ("mypy", "--strict", "--no-error-summary", "--cache-dir", str(BUILD / "mypy"))
    folders = sorted({file.parent for file in files})
    return all([run(*mypy, *sorted((ROOT / folder).glob("*.py"))) for folder in folders])


def check_web() -> bool:
    # Building the site installs npm's packages.
    return generate("redoubt_site") and run("npm", "run", "-s", "lint", folder=ROOT / "client/web")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    options = parser.parse_args()
    everything = list(project_files())
    files: set[Path] = set()
    for path in options.paths:
        wanted = path.resolve()
        found = [file for file in everything if (ROOT / file).is_relative_to(wanted)]
        if not found:
            parser.error(f"{path}: no file of the project is there")
        files.update(found)

    all_cpp = sorted(file for file in everything if file.suffix in (".cpp", ".hpp", ".cu"))
    cpp = [file for file in all_cpp if file in files]
    shell = sorted(filter(is_shell_script, files))
    python = sorted(file for file in files if file.suffix == ".py")
    lua = sorted(file for file in files if file.suffix == ".lua")
    typed = [file for file in python if not file.is_relative_to("tests")]
    web = [file for file in files if any(map(file.is_relative_to, WEB_FOLDERS))]
    checks: tuple[tuple[str, list[Path], Callable[[], bool]], ...] = (
        ("clang-format", cpp, lambda: run("clang-format-19", "--dry-run", "--Werror", *cpp)),
        ("include rule", cpp, lambda: include_rule.check(ROOT, cpp)),
        ("one definition", cpp, lambda: one_definition.check(ROOT, all_cpp)),
        ("ShellCheck", shell, lambda: run("shellcheck", "--external-sources", *shell)),
        ("Luacheck", lua, lambda: run("luacheck", "--quiet", *lua)),
        ("Flake8", python, lambda: run("flake8", *python)),
        ("mypy", typed, lambda: check_types(typed)),
        ("ESLint and tsc", web, check_web),
        ("clang-tidy", cpp, lambda: check_tidy(cpp, options.jobs)),
    )
    failed = []
    for name, its_files, check in checks:
        if its_files:
            print(f"lint: {name}", file=sys.stderr, flush=True)
            if not check():
                failed.append(name)
    print(f"lint: failed: {', '.join(failed)}" if failed else "lint: clean", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
