"""The real Bangkok's bake, beside the plain sample's."""

from pathlib import Path

import measure

SAMPLES = ("bangkok", "bangkok-osm")


def compare(program: Path, runs: int, folder: Path) -> None:
    print(f"200 km at 4096 texels, on {measure.machine()}; medians of {runs}\n", flush=True)
    timings = measure.take_turns([[program, "bake", "--sample", name, "--backend", "cpu", "--json",
                                   "-o", folder / "area.thalweg"] for name in SAMPLES], runs)
    measure.print_table([["Sample", "Whole job (range)", "Ratio", "Peak memory", "Steps"]] + [
        [name, timing.summary(), f"{timing.whole_ms() / timings[0].whole_ms():.1f}x",
         f"{timing.peak_mib:.0f} MiB", timing.steps()] for name, timing in zip(SAMPLES, timings)])
