"""Timing whole processes, and printing tables."""

import json
import os
import platform
import re
import resource
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

Command = Sequence[str | Path]


def run(command: Command, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=folder)


@dataclass
class Timing:
    """Runs of a command that prints one JSON object."""

    peak_mib: float
    cpu_ms: list[float] = field(default_factory=list)
    wall_ms: list[float] = field(default_factory=list)
    reports: list[dict[str, Any]] = field(default_factory=list)

    def whole_ms(self) -> float:
        return median(self.wall_ms)

    def step_ms(self, step: str) -> float:
        return median(float(report["timings_ms"][step]) for report in self.reports)

    def summary(self) -> str:
        return f"{self.whole_ms():.0f} ms ({min(self.wall_ms):.0f}-{max(self.wall_ms):.0f})"

    def steps(self) -> str:
        steps = {step: self.step_ms(step) for step in self.reports[0]["timings_ms"]}
        steps["start and exit"] = self.whole_ms() - sum(steps.values())
        return ", ".join(f"{step} {ms:.1f} ms" for step, ms in steps.items())


def run_under_time(command: Command) -> subprocess.CompletedProcess[str]:
    """Through GNU time, because a child of ours would count our memory as its own."""
    return run(["time", "--format=%M", *command])


def peak_mib_of(done: subprocess.CompletedProcess[str]) -> float:
    return int(done.stderr.split()[-1]) / 1024


def childrens_cpu_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def time_once(command: Command, timing: Timing, folder: Path | None = None) -> None:
    start, start_cpu_ms = time.perf_counter(), childrens_cpu_ms()
    output = run(command, folder).stdout
    timing.wall_ms.append((time.perf_counter() - start) * 1000)
    timing.cpu_ms.append(childrens_cpu_ms() - start_cpu_ms)
    timing.reports.append(json.loads(output))


def take_turns(commands: Sequence[Command], runs: int) -> list[Timing]:
    """In turn, so that a busy spell slows all alike. Finding the peaks also warms the caches."""
    timings = [Timing(peak_mib_of(run_under_time(command))) for command in commands]
    for _ in range(runs):
        for command, timing in zip(commands, timings):
            time_once(command, timing)
    return timings


def cores() -> int:
    return len(os.sched_getaffinity(0))


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {cores()} cores"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, ready for the docs. The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths)), "|")
