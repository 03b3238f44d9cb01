"""A server, a load tester and a Prometheus that scrapes both, all on loopback."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import ROOT, Failure, Processes, reserved_port

DEPLOY = ROOT / "deploy"


@dataclass
class Stack(Processes):
    """The addresses are HOST:PORT."""

    play: str
    ops: str
    generator: str
    prometheus: str


def shorten(rules: str, factor: int) -> str:
    """Divides every range and every `for` of the alert rules by the factor."""
    def divide(found: re.Match[str]) -> str:
        seconds = int(found[2]) * {"s": 1, "m": 60, "h": 3600}[found[3]]
        return f"{found[1]}{seconds * 1000 // factor}ms"

    return re.sub(r"(\[|\bfor: )(\d+)([smh])\b", divide, rules)


def write_config(stack: Stack, speed_up: int) -> Path:
    """The shipped configuration, with this stack's ports, scraped and evaluated every second."""
    text = (DEPLOY / "prometheus.yml").read_text(encoding="utf-8")
    changes = {
        '"127.0.0.1:7778"': f'"{stack.ops}"',
        '"127.0.0.1:7779"': f'"{stack.generator}"',
        "scrape_interval: 5s": "scrape_interval: 1s",
        "evaluation_interval: 5s": "evaluation_interval: 1s",
    }
    for old, new in changes.items():
        if old not in text:
            raise Failure(f"deploy/prometheus.yml: expected to find {old}")
        text = text.replace(old, new)
    rules = (DEPLOY / "alerts.yml").read_text(encoding="utf-8")
    (stack.folder / "alerts.yml").write_text(shorten(rules, speed_up), encoding="utf-8")
    config = stack.folder / "prometheus.yml"
    config.write_text(text, encoding="utf-8")
    return config


@contextmanager
def prometheus_alone(port: int = 0, speed_up: int = 1) -> Iterator[Stack]:
    """Everything that the stack starts is stopped, and its files removed, on leaving."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="redoubt-monitor-")))
        play, ops, generator, prometheus = (
            cleanup.enter_context(reserved_port(each)) for each in (0, 0, 0, port)
        )
        stack = Stack(folder, cleanup, play, ops, generator, prometheus)
        stack.start(
            "prometheus", "prometheus", f"--config.file={write_config(stack, speed_up)}",
            f"--storage.tsdb.path={folder / 'series'}", f"--web.listen-address={prometheus}",
        )
        stack.wait_until_ready(f"http://{prometheus}/-/ready")
        yield stack


def start_server(
    stack: Stack, programs: Path, flags: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
) -> None:
    stack.start(
        "redoubt", programs / "redoubt", "serve", f"--listen={stack.play}",
        f"--ops-listen={stack.ops}", f"--data-dir={stack.folder / 'data'}", "--drain-seconds=0",
        "--allow-load-test", *flags, variables=variables,
    )
    stack.wait_until_ready(f"http://{stack.ops}/readyz")


def start_load(stack: Stack, programs: Path, flags: Sequence[str], quiet: bool) -> None:
    stack.start(
        "redoubt-loadtest", programs / "redoubt-loadtest", f"--url=http://{stack.play}",
        f"--metrics-listen={stack.generator}", *flags, quiet=quiet,
    )
