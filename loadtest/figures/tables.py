"""Figures and their targets as Markdown, which reads as well in a terminal."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "at least": operator.ge,
    "at most": operator.le,
    "over": operator.gt,
    "under": operator.lt,
}


class NoRegion(Exception):
    pass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    form: str  # as in "{:.1f} ms"
    target: tuple[str, float] | None = None  # as in ("at most", 33)

    @property
    def missed(self) -> bool:
        return self.target is not None and not RELATIONS[self.target[0]](self.value, self.target[1])

    def row(self) -> list[str]:
        value = self.form.format(self.value)
        if self.target is None:
            return [self.name, "", value, ""]
        target = f"{self.target[0]} {self.form.format(self.target[1])}"
        return [self.name, target, value, "**missed**" if self.missed else "met"]


@dataclass(frozen=True)
class Findings:
    figures: list[Figure]
    tables: list[str] = field(default_factory=list)

    def markdown(self) -> str:
        rows = [figure.row() for figure in self.figures]
        return "\n\n".join([table(["Figure", "Target", "Measured", "Result"], rows), *self.tables])


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    widths = [max(3, *map(len, column)) for column in zip(head, *rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(row: Sequence[str]) -> str:
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        return f"| {' | '.join(cells)} |"

    return "\n".join(map(line, [head, rule, *rows]))


def replace_region(page: str, name: str, text: str) -> str:
    """Puts the text between `<!-- begin NAME -->` and `<!-- end NAME -->`."""
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    region = re.search(f"{begin}.*?{end}", page, re.DOTALL)
    if region is None:
        raise NoRegion(f"the page has no region from `{begin}` to `{end}`")
    return f"{page[: region.start()]}{begin}\n{text}\n{end}{page[region.end() :]}"
