#!/usr/bin/env python3
"""Races cachelab against the tuned libCacheSim on one core, and prints the ratios.

The peer gets the better of two hash table sizes, and only its replay is timed. cachelab's whole
process is timed. The two take turns, and each keeps its best time. The peer's first replays in a
process are often much slower than its later ones, so a few are thrown away first.
"""

import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import harness
from harness import Timing, heading, row

harness.enter_environment()

import libcachesim  # noqa: E402

from traces import Zipf, trace  # noqa: E402

REQUESTS = 20_000_000
ENTRIES = 100_000
MAIN_SHAPES = [Zipf(1.0, 1_000_000, REQUESTS), Zipf(0.8, 10_000_000, REQUESTS)]
OTHER_SHAPES = [
    (Zipf(1.2, 3_000_000, REQUESTS), 10_000),
    (Zipf(0.6, 2_000_000, REQUESTS), 10_000),
    (Zipf(0.6, 2_000_000, REQUESTS), 1_000_000),
    (Zipf(1.0, 1_000_000, REQUESTS), 1_000),
    (Zipf(0.8, 10_000_000, REQUESTS), 3_000_000),
]
POLICIES = {
    "lru": "LRU",
    "fifo": "FIFO",
    "sieve": "Sieve",
    "arc": "ARC",
    "s3-fifo": "S3FIFO",
    "w-tinylfu": "WTinyLFU",
}
WITH_WRITES = "write_ratio = 0.05\n[cache]\nttl = '60s'\ncapacity = 100_000"
WITH_LATENCY = (
    f"{WITH_WRITES}\n[strategy]\ncoalesce = true\n[store]\ntimeout = '50ms'\n"
    "read_latency = { median = '2ms', p99 = '20ms' }\nwrite_latency = '5ms'"
)


def peer_replay(path: Path, policy: str, entries: int, hashpower: int) -> tuple[float, float]:
    """Seconds, and the miss ratio."""
    if path.suffix == ".csv":
        kind = libcachesim.TraceType.CSV_TRACE
        parameters = libcachesim.ReaderInitParam(
            ignore_obj_size=True, has_header=True, has_header_set=True, obj_id_is_num_set=True
        )
        parameters.time_field, parameters.obj_id_field, parameters.obj_size_field = 1, 2, 3
    else:
        kind = libcachesim.TraceType.ORACLE_GENERAL_TRACE
        parameters = libcachesim.ReaderInitParam(ignore_obj_size=True)
    reader = libcachesim.TraceReader(str(path), kind, parameters)
    cache = getattr(libcachesim, POLICIES[policy])(entries, hashpower=hashpower)
    start = time.perf_counter()
    miss_ratio, _ = cache.process_trace(reader)
    return time.perf_counter() - start, miss_ratio


def race(
    rounds: int, path: Path, policy: str, entries: int, *ours: Callable[[], Timing]
) -> tuple[float, float, list[Timing]]:
    """The peer's best seconds, its miss ratio, and the best of each of ours."""
    peer: list[tuple[float, float]] = []
    timings: list[list[Timing]] = [[] for _ in ours]
    for _ in range(rounds):
        for hashpower in (18, 20) if entries <= ENTRIES else (20, 22):
            peer.append(peer_replay(path, policy, entries, hashpower))
            for contender, own in zip(ours, timings, strict=True):
                own.append(contender())
    return *min(peer), [harness.fastest(own) for own in timings]


def race_replay(rounds: int, path: Path, policy: str, entries: int) -> tuple[float, Timing]:
    scenario = harness.replay(path, f"capacity = {entries}\neviction = '{policy}'")
    peer, miss_ratio, [ours] = race(rounds, path, policy, entries, lambda: harness.run(scenario))
    # W-TinyLFU's sketch is each program's own; the other policies must agree exactly.
    tolerance = 0.05 if policy == "w-tinylfu" else 1e-9
    if abs(1 - harness.result(scenario, "hit_ratio") - miss_ratio) > tolerance:
        raise SystemExit(f"{policy} on {path.name} disagrees with the peer's {miss_ratio}")
    return peer, ours


def main_table(rounds: int) -> None:
    heading("Replay", "trace", "policy", "peer s", "cachelab s", "ratio", "peak MiB")
    csv = Zipf(1.0, 1_000_000, REQUESTS // 2)
    races = [(shape, "bin", policy) for shape in MAIN_SHAPES for policy in POLICIES]
    ratios = []
    for shape, extension, policy in [*races, (csv, "csv", "lru")]:
        peer, ours = race_replay(rounds, trace(shape, extension), policy, ENTRIES)
        name = f"{shape}{', CSV of 10M lines' if extension == 'csv' else ''}"
        ratios.append(peer / ours.seconds)
        figures = f"{peer:.2f} {ours.seconds:.3f} {ratios[-1]:.1f}x {ours.peak_mib:.0f}"
        row(name, policy, *figures.split())
    mean = statistics.geometric_mean(ratios[: len(races)])
    print(f"\nGeometric mean, without the CSV: {mean:.1f}x")


def other_table(rounds: int) -> None:
    heading("Other sizes and skews", "trace", "entries", *POLICIES, "geometric mean")
    for shape, entries in OTHER_SHAPES:
        races = [race_replay(rounds, trace(shape, "bin"), policy, entries) for policy in POLICIES]
        ratios = [peer / ours.seconds for peer, ours in races]
        ratios.append(statistics.geometric_mean(ratios))
        row(str(shape), f"{entries:,}", *(f"{ratio:.1f}x" for ratio in ratios))


def feature_row(rounds: int, shape: Zipf) -> None:
    path = trace(shape, "bin")
    workload = (
        f"[workload]\nkind = 'zipf'\nstart = 'cold'\nskew = {shape.skew}\nkeys = {shape.keys}\n"
        f"read_rate = 10_000\nreads = {round(REQUESTS / 1.05)}\n"
    )
    writes = harness.scenario("writes", workload + WITH_WRITES)
    latency = harness.scenario("latency", workload + WITH_LATENCY)
    peer, _, timings = race(
        rounds,
        path,
        "lru",
        ENTRIES,
        lambda: harness.run(writes),
        lambda: harness.run(latency),
        lambda: harness.command(["inspect", path]),
    )
    rates = [f"{peer / timing.seconds:.2f}x" for timing in timings[:2]]
    row(str(shape), f"{peer:.2f}", *rates, f"{timings[2].seconds / peer:.2f} replays")


def feature_table(rounds: int) -> None:
    columns = ["peer LRU s", "TTL and writes", "with latency, timeouts, coalesce", "`inspect`"]
    heading("Features that the peer lacks, against its plain LRU replay", "shape", *columns)
    for shape in MAIN_SHAPES:
        feature_row(rounds, shape)


def main() -> None:
    tables = {"replay": main_table, "features": feature_table, "sizes": other_table}
    os.sched_setaffinity(0, harness.CORES[:1])
    for _ in range(4):
        peer_replay(trace(MAIN_SHAPES[0], "bin"), "lru", ENTRIES, 18)
    harness.print_tables(__doc__, tables, rounds=2)


if __name__ == "__main__":
    main()
