#!/usr/bin/env python3
"""Times every feature through the command line, at one size and at ten times that size."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import harness
from harness import Timing, fastest, heading, row

harness.enter_environment()

from traces import Zipf, trace  # noqa: E402

SMALL, LARGE = 500_000, 5_000_000
ZIPF = "kind = 'zipf'\nkeys = 2_000_000\nskew = 0.9"
WRITES = f"{ZIPF}\nwrite_ratio = 0.1"
CACHE = "[cache]\ncapacity = 50_000"
TTL = f"{CACHE}\nttl = '20s'"
STORE = "[store]\nread_latency = { mean = '2ms' }\nwrite_latency = '4ms'"
POLICIES = "lru fifo clock random lfu sieve s3-fifo arc w-tinylfu redis-lru redis-lfu optimal"
STRATEGIES = "invalidate ignore write-through write-behind"
LAYERS = (
    "[[layer]]\nname = 'browser'\ninstances = 1000\ncapacity = 50\nttl = '60s'\n"
    "[[layer]]\nname = 'edge'\ninstances = 10\ncapacity = 5000\ninvalidated = true"
)
FORMATS = {
    "keys": "txt",
    "csv": "csv",
    "csv, gzip": "csv.gz",
    "csv, zstd": "csv.zst",
    "oracle-general": "bin",
    "redis-monitor": "monitor",
    "access-log": "log",
}

# Each is a name, the workload's settings, and the rest of the scenario.
GENERATED = [
    ("zipf, a billion keys", "kind = 'zipf'\nkeys = 1e9\nskew = 0.9", CACHE),
    ("uniform", "kind = 'uniform'\nkeys = 200_000", CACHE),
    ("loop", "kind = 'loop'\nkeys = 200_000", CACHE),
    ("active-set", "kind = 'active-set'\nkeys = 20_000\nreads_per_key = 10", CACHE),
    (
        "log-normal sizes",
        f"{ZIPF}\nvalue_size = {{ median = 500, p99 = 9000 }}",
        "[cache]\ncapacity_bytes = '50MB'",
    ),
    *((policy, ZIPF, f"{CACHE}\neviction = '{policy}'") for policy in POLICIES.split()),
    *(
        (f"TTL, {write}", WRITES, f"{TTL}\n[strategy]\nwrite = '{write}'")
        for write in STRATEGIES.split()
    ),
    ("TTL with jitter", WRITES, f"{TTL}\nttl_jitter = 0.2"),
    ("TTL from the last read", WRITES, f"{TTL}\nttl_from = 'last-read'"),
    ("faults", WRITES, f"{TTL}\n[faults]\nrate = 0.05"),
    ("latency", WRITES, f"{TTL}\n{STORE}"),
    ("coalesce, leases", WRITES, f"{TTL}\n{STORE}\n[strategy]\ncoalesce = true\nleases = true"),
    (
        "stale-while-revalidate, early refresh",
        WRITES,
        f"{TTL}\n{STORE}\n[strategy]\nstale_while_revalidate = '5s'\nearly_refresh = 1",
    ),
    ("overload with retries", WRITES, f"{TTL}\n{STORE}\nworkers = 5\ntimeout = '1s'\nretries = 1"),
    ("1,010 instances in layers", WRITES, f"{TTL}\n{LAYERS}"),
    ("timeline", WRITES, f"{TTL}\n{STORE}\n[timeline]\nevery = '1s'"),
    ("causes of misses", WRITES, f"{TTL}\n[table]\ncolumns = ['misses_cold']"),
]


def generated(workload: str, rest: str, reads: int, top: str = "") -> Path:
    text = f"{top}\n[workload]\n{workload}\nread_rate = 10_000\nreads = {reads}\n"
    return harness.scenario("matrix", f"{text}start = 'cold'\n{rest}\n")


def trace_of(name: str, lines: int) -> Path:
    return trace(Zipf(0.9, 2_000_000, lines), FORMATS[name])


def replayed(name: str, lines: int) -> Path:
    kind = name.split(",")[0]
    return harness.replay(trace_of(name, lines), "capacity = 50_000", f"format = '{kind}'")


def long_table(formats: str, size: int) -> Timing:
    rest = f"{CACHE}\n[timeline]\nevery = '5ms'"
    return harness.run(generated(ZIPF, rest, size), formats=formats)


def features() -> Iterator[tuple[str, Callable[[int], Timing]]]:
    """Each feature's name, and what times it at a number of reads or lines."""

    def timer(scenario: Callable[[int], Path]) -> Callable[[int], Timing]:
        return lambda size: harness.run(scenario(size))

    for name, workload, rest in GENERATED:
        yield name, timer(partial(generated, workload, rest))
    for name in FORMATS:
        yield f"trace: {name}", timer(partial(replayed, name))
    search = "[search]\nsmallest = 'cache.capacity'\nbetween = [100, 100_000]"
    yield (
        "search, 22 runs at most",
        timer(partial(generated, ZIPF, f"{search}\nsuch_that = 'hit_ratio > 0.4'")),
    )
    yield "10 repeats", timer(partial(generated, ZIPF, CACHE, top="repeats = 10"))
    yield "inspect", lambda size: harness.command(["inspect", trace_of("oracle-general", size)])
    for output in ("csv", "html", "xlsx"):
        yield f"{output} of 10,000 or 100,000 rows", partial(long_table, output)


def best(rounds: int, timer: Callable[[], Timing]) -> Timing:
    return fastest(timer() for _ in range(rounds))


def feature_table(rounds: int) -> None:
    columns = ["0.5M, s", "5M, s", "growth", "M a second", "peak MiB"]
    heading("Each feature on one core, by reads or lines", "feature", *columns)
    for name, timer in features():
        small, large = (best(rounds, partial(timer, size)) for size in (SMALL, LARGE))
        growth, rate = large.seconds / small.seconds, LARGE / large.seconds / 1e6
        times = [f"{small.seconds:.3f}", f"{large.seconds:.3f}", f"{growth:.1f}x"]
        row(name, *times, f"{rate:.1f}", f"{large.peak_mib:.0f}")


def cores_table(rounds: int) -> None:
    heading("Two cores", "work", "one core, s", "two cores, s", "gain")
    sweep = "[sweep]\n'cache.capacity' = { from = 1000, to = 200_000, points = 16, scale = 'log' }"
    ttls = f"{CACHE}\n[sweep]\n'cache.ttl' = {{ from = 10, to = 160, step = 10 }}"
    small_runs = "[sweep]\nseed = { from = 1, to = 10_000, step = 1 }"
    works: dict[str, Callable[[], Path]] = {
        "16 capacities, 10M reads": partial(generated, ZIPF, sweep, 2 * LARGE),
        "16 TTLs with writes, 5M reads": partial(generated, WRITES, ttls, LARGE),
        "10,000 runs of 1,000 reads": partial(
            generated, "kind = 'zipf'\nkeys = 1000", f"[cache]\ncapacity = 100\n{small_runs}", 1000
        ),
        **{
            f"one replay of 5M lines: {name}": partial(replayed, name, LARGE)
            for name in ("csv", "csv, gzip", "csv, zstd")
        },
    }
    for name, scenario in works.items():
        path = scenario()
        one, two = (best(rounds, partial(harness.run, path, cores)).seconds for cores in (1, 2))
        row(name, f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}x")


def length_table(_: int) -> None:
    heading("Long runs: active-set, TTL, writes and latency", "reads", "s", "peak MiB")
    workload = "kind = 'active-set'\nkeys = 20_000\nreads_per_key = 10\nwrite_ratio = 0.05"
    for reads in (10**7, 10**8, 10**9):
        timing = harness.run(generated(workload, f"{TTL}\n{STORE}", reads))
        row(f"{reads:,}", f"{timing.seconds:.2f}", f"{timing.peak_mib:.0f}")


def warming_table(rounds: int) -> None:
    heading("Starting warm", "design", "100,000 keys, s", "1,000,000 keys, s", "peak MiB")
    layer = "[[layer]]\nname = 'edge'\ninstances = 10\nttl = '1m'"
    full = "capacity = 'keys / 2'\neviction = "
    designs = {
        "no capacity": "",
        "behind 10 instances with a TTL of a minute": layer,
        **{
            f"room for half the keys: {policy}": f"{full}'{policy}'"
            for policy in ("lru", "sieve", "s3-fifo", "w-tinylfu")
        },
    }

    def timing(design: str, keys: int) -> Timing:
        text = (
            f"vars.keys = {keys}\nstrategy.write = 'ignore'\n"
            "[workload]\nkind = 'zipf'\nkeys = 'keys'\nskew = 0.9\nreads = 1\n"
            "read_rate = 'keys / 20'\nwrite_ratio = 0.01\n"
            f"[cache]\nttl = '30d'\n{design}\n"
        )
        return best(rounds, partial(harness.run, harness.scenario("matrix", text)))

    for name, design in designs.items():
        small, large = (timing(design, keys) for keys in (10**5, 10**6))
        row(name, f"{small.seconds:.3f}", f"{large.seconds:.3f}", f"{large.peak_mib:.0f}")


def batch_table(rounds: int) -> None:
    heading("The shipped scenarios", "work", "one core, s", "two cores, s")
    folder = harness.ROOT / "scenarios"
    names = "cache-aside-write-ratio cache-aside-invalidation cache-aside-failures"
    names += " ttl-invalidation ttl-forgotten-invalidation"
    lessons = [folder / f"{name}.toml" for name in names.split()]
    for name, paths, formats in [
        ("the five that reproduce the lessons' tables", lessons, "csv,html"),
        ("all, CSV only", [folder], "csv"),
        ("all, with the report", [folder], "csv,html"),
    ]:
        arguments: list[str | Path] = [
            "run",
            *paths,
            "--out",
            harness.WORK / "out",
            "--format",
            formats,
        ]
        times = (best(rounds, partial(harness.command, arguments, cores)) for cores in (1, 2))
        row(name, *(f"{timing.seconds:.3f}" for timing in times))


def main() -> None:
    tables = {
        "shipped": batch_table,
        "features": feature_table,
        "warming": warming_table,
        "cores": cores_table,
        "length": length_table,
    }
    harness.print_tables(__doc__, tables, rounds=3)


if __name__ == "__main__":
    main()
