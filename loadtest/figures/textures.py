"""The figures of docs/textures.md: the DXT1 encoder beside libsquish, and the bake of each map."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from live import Server
from runs import ROOT, Command, RunFailed, Runner, Runs
from tables import Figure, Findings, table

# Two of Debian's packages are unpacked here for their photographs. Neither is installed.
FOLDER = Path("build/figures/photographs")
PACKAGES = ("python3-skimage", "lomiri-wallpapers-16.04")
PHOTOGRAPHS = (
    "astronaut.png", "coffee.png", "chelsea.png", "motorcycle_left.png", "rocket.jpg", "grass.png",
    "camera.png",
)
LARGE = "picosdeeuropa_by_Aitzol_Berasategi.jpg"
TIMES, MS, DB = "{:.1f}×", "{:,.0f} ms", "{:.2f} dB"


def fetch_photographs() -> None:
    wanted = [name for name in (*PHOTOGRAPHS, LARGE) if not (ROOT / FOLDER / name).exists()]
    if not wanted:
        return
    (ROOT / FOLDER).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=ROOT / FOLDER) as work:
        try:
            subprocess.run(["apt-get", "-qq", "download", *PACKAGES], cwd=work, check=True)
            for package in Path(work).glob("*.deb"):
                subprocess.run(["dpkg", "-x", package, work], check=True)
            for name in wanted:
                next(Path(work).rglob(name)).rename(ROOT / FOLDER / name)
        except (subprocess.CalledProcessError, StopIteration) as error:
            raise RunFailed(f"cannot get the photographs of {' and '.join(PACKAGES)}") from error


def ours(image: str, threads: int, *flags: str, backend: str = "cpu") -> Command:
    return ["redoubt", "texture", f"{FOLDER}/{image}", f"{FOLDER}/{backend}{threads}.dds",
            "--backend", backend, "--threads", str(threads), *flags, "--json"]


def encoder(runner: Runner) -> Findings:
    fetch_photographs()
    rows, margins, gains = [], [], []
    for image in PHOTOGRAPHS:
        stock = ["redoubt-squish", f"{FOLDER}/{image}", f"{FOLDER}/cpu1.dds"]
        simd, squish = runner.interleave(ours(image, 1, "--no-mipmaps"), stock)
        margins.append(squish["dds_psnr"] - squish["psnr"])
        gains.append(squish["encode_ms"] / simd["encode_ms"])
        rows.append([f"`{image}`", f"{simd['width']:.0f} × {simd['height']:.0f}",
                     DB.format(squish["dds_psnr"]), DB.format(squish["psnr"]),
                     MS.format(simd["encode_ms"]), MS.format(squish["encode_ms"]),
                     TIMES.format(gains[-1])])

    # A virtual core's speed drifts from one second to the next, so each pair is its own comparison.
    pairs = [[runner.run(ours(LARGE, n)) for n in (1, 2)] for _ in range(3 * runner.rounds)]
    one, two = (Runs(list(reports)) for reports in zip(*pairs))
    scaling = statistics.median(first["encode_ms"] / second["encode_ms"] for first, second in pairs)
    plain = runner.run(ours(LARGE, 1, backend="plain"))
    if len({(ROOT / FOLDER / f"{n}.dds").read_bytes() for n in ("cpu1", "cpu2", "plain1")}) > 1:
        raise RunFailed(f"the back ends and thread counts gave different files for {LARGE}")
    head = ["Photograph", "Pixels", "PSNR", "libsquish's", "One thread", "libsquish", "Faster by"]
    return Findings([
        Figure("PSNR over libsquish's, at worst", min(margins), "{:+.2f} dB", ("at least", -0.05)),
        Figure("One thread over libsquish, at worst", min(gains), TIMES, ("at least", 15)),
        Figure(f"{one['width']:.0f} × {one['height']:.0f} with mipmaps, `--backend plain`",
               plain["encode_ms"], MS),
        Figure("With SIMD", one["encode_ms"], MS),
        Figure("On two threads", two["encode_ms"], MS),
        Figure(f"Two threads over one, the median of {len(pairs)} pairs", scaling, "{:.2f}×",
               ("at least", 1.8)),
    ], [table(head, rows)])


def cuda(runner: Runner) -> Findings:
    fetch_photographs()
    cores = len(os.sched_getaffinity(0))
    ways = {
        "`plain`": ours(LARGE, 1, backend="plain"),
        "`cpu`, one thread": ours(LARGE, 1),
        f"`cpu`, {cores} threads": ours(LARGE, cores),
        "`cuda`": ours(LARGE, cores, backend="cuda"),
    }
    results = runner.interleave(*ways.values())
    if len({(ROOT / command[3]).read_bytes() for command in ways.values()}) > 1:
        raise RunFailed(f"the back ends gave different files for {LARGE}")
    plain, _, cpu, gpu = (runs["encode_ms"] for runs in results)
    rows = [[way, f"{runs['encode_ms']:,.1f} ms", MS.format(runs["command_ms"])]
            for way, runs in zip(ways, results)]
    return Findings([
        Figure("`cuda` over `plain`, with copies", plain / gpu, TIMES, ("at least", 80)),
        Figure(f"`cuda` over {cores} threads of `cpu`", cpu / gpu, TIMES),
    ], [table(["Back end", "Encoding", "The whole command"], rows)])


def baking(_runner: Runner) -> Findings:
    figures = []
    with TemporaryDirectory() as data, Server(data) as server:
        for offer in json.loads(server.fetch(f"{server.play}/api/catalog"))["maps"]:
            name = offer["name"]
            server.admin("end", match=server.open_match(map=name))  # which bakes its navmesh
            start = time.monotonic()
            answer = server.fetch(f"{server.play}/api/textures?map={name}")
            ms = 1000 * (time.monotonic() - start)
            megabytes = json.loads(answer)["texture"]["bytes"] / 1e6
            figures.append(Figure(f"The first request for `{name}`, {megabytes:.1f} MB", ms, MS))
    return Findings(figures)


SECTIONS = {section.__name__: section for section in (encoder, cuda, baking)}
