"""What the benchmarks share: their Python packages, the binary, scenario files and timing."""

import argparse
import os
import platform
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
BINARY = ROOT / "target" / "release" / "cachelab"
PACKAGES = ["libcachesim==0.3.5", "numpy", "zstandard"]
CORES = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mib: float


def enter_environment() -> None:
    """Starts this script again in a virtual environment that has the packages."""
    folder = WORK / "venv"
    python = folder / "bin" / "python"
    if Path(sys.prefix).resolve() == folder.resolve():
        return
    venv.create(folder, with_pip=not python.exists(), symlinks=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    os.execv(python, [str(python), *sys.argv])


def scenario(name: str, text: str) -> Path:
    path = WORK / f"{name}.toml"
    path.write_text(text, encoding="utf-8")
    return path


def replay(trace: Path, cache: str, workload: str = "") -> Path:
    return scenario(
        "replay", f"[workload]\nkind = 'trace'\npath = '{trace}'\n{workload}\n[cache]\n{cache}\n"
    )


def command(arguments: Sequence[str | Path], cores: int = 1) -> Timing:
    """Times the whole process, pinned to that many cores."""
    report = WORK / "peak-kib"
    pinning = ["taskset", "-c", ",".join(map(str, CORES[:cores]))]
    # A child's peak would include this interpreter's, so a small program in between measures it.
    measuring = ["time", "--format=%M", f"--output={report}"]
    start = time.perf_counter()
    subprocess.run(
        [*pinning, *measuring, BINARY, *arguments], check=True, stdout=subprocess.DEVNULL
    )
    return Timing(time.perf_counter() - start, int(report.read_text()) / 1024)


def run(path: Path, cores: int = 1, formats: str = "csv,html") -> Timing:
    return command(["run", path, "--out", WORK / "out", "--format", formats], cores)


def fastest(timings: Iterable[Timing]) -> Timing:
    return min(timings, key=lambda timing: timing.seconds)


def result(path: Path, column: str) -> float:
    """A cell of the first row that the scenario last wrote."""
    header, row = (WORK / "out" / f"{path.stem}.csv").read_text().splitlines()[:2]
    return float(row.split(",")[header.split(",").index(column)])


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {len(CORES)} cores"


def print_tables(
    about: str | None, tables: Mapping[str, Callable[[int], None]], rounds: int
) -> None:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--rounds", type=int, default=rounds)
    parser.add_argument("--only", choices=list(tables), action="append")
    arguments = parser.parse_args()
    print(machine())
    for name in arguments.only or tables:
        tables[name](arguments.rounds)
