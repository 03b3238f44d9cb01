"""Measures the figures of docs/performance.md, each beside its baseline, and of docs/hosting.md
and docs/textures.md.

The exit status is 1 if a run fails or a figure misses its target.
"""

import argparse
import sys
import time
from pathlib import Path

import hordes
import hosting
import sections
import textures
from runs import ROOT, RunFailed, Runner, hardware
from tables import NoRegion, replace_region

SECTIONS = {**hordes.SECTIONS, **sections.SECTIONS, **hosting.SECTIONS, **textures.SECTIONS}
# This one needs a GPU, so it runs only when it is named.
ON_A_GPU = "cuda"
SCRATCH = Path("build/figures")


def page_of(section: str) -> Path:
    if section in textures.SECTIONS:
        return ROOT / "docs/textures.md"
    return ROOT / ("docs/hosting.md" if section in hosting.SECTIONS else "docs/performance.md")


def method(section: str, runner: Runner) -> str:
    if not runner.commands:
        return f"From `./dev bench {section}`."
    commands = "\n".join(runner.commands)
    summary = f"<summary>Commands; rounds: {runner.rounds}</summary>"
    return f"<details>{summary}\n\n```sh\n{commands}\n```\n\n</details>"


def write(page: Path, region: str, text: str) -> None:
    text = replace_region(page.read_text(encoding="utf-8"), region, text)
    page.write_text(text, encoding="utf-8")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("sections", nargs="*",
                        help=f"any of {', '.join(SECTIONS)} (all but {ON_A_GPU})")
    parser.add_argument("--write", action="store_true", help="rewrite the pages and charts")
    parser.add_argument("--short", action="store_true",
                        help="one round of at most 30 ticks a run, and no assault or live server")
    parser.add_argument("--against", type=Path, metavar="FILE",
                        help="another build of redoubt, which the section steady runs in turn")
    options = parser.parse_args()
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"{name!r} is not a section; choose from {', '.join(SECTIONS)}")
    return options


def measure(options: argparse.Namespace) -> int:
    """Returns how many targets were missed."""
    rounds, most_ticks = (1, 30) if options.short else (3, sys.maxsize)
    images = Path("docs/images") if options.write else SCRATCH
    (ROOT / SCRATCH).mkdir(exist_ok=True)
    print(hardware(), flush=True)
    missed = 0
    usual = list(sections.SECTIONS) if options.short else list(SECTIONS)
    for name in options.sections or [name for name in usual if name != ON_A_GPU]:
        runner = Runner(rounds, most_ticks, images, options.against)
        findings = SECTIONS[name](runner)
        missed += sum(figure.missed for figure in findings.figures)
        print(f"\n## {name}\n\n{findings.markdown()}\n", flush=True)
        if options.write:
            write(page_of(name), "cuda hardware" if name == ON_A_GPU else "hardware", hardware())
            write(page_of(name), name, f"{findings.markdown()}\n\n{method(name, runner)}\n")
    return missed


def main() -> int:
    options = parse_options()
    start = time.monotonic()
    try:
        missed = measure(options)
    except (RunFailed, NoRegion, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"bench: {time.monotonic() - start:.0f} s; targets missed: {missed}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
