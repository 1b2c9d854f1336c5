"""A real town on real hills: the bake of Porto, beside that of its rivers and heights alone."""

from pathlib import Path

import measure

MOST_SECONDS, MOST_MIB = 5, 500


def compare(program: Path, data: Path, runs: int, folder: Path) -> None:
    print(f"12 km at 4096 texels, on {measure.machine()}; medians of {runs}\n", flush=True)
    bare: list[str | Path] = [
        program, "bake", "--rivers", data / "riveratlas_porto.zip", "--dem",
        data / "eudem_porto_3035.tif", "--dem", data / "eudem_gaia_3035.tif", "--center",
        "41.14,-8.61", "--size", "12km", "--json", "-o", folder / "porto.thalweg"]
    timings = measure.take_turns([bare, [*bare, "--osm", data / "porto.osm.pbf"]], runs)
    measure.print_table([["Porto", "Whole job (range)", "Ratio", "Peak memory", "Steps"]] + [
        [name, timing.summary(), f"{timing.whole_ms() / timings[0].whole_ms():.1f}x",
         f"{timing.peak_mib:.0f} MiB", timing.steps()]
        for name, timing in zip(("Rivers and heights", "With --osm"), timings)])
    is_met = timings[1].whole_ms() < 1000 * MOST_SECONDS and timings[1].peak_mib < MOST_MIB
    print(f"\nThe target, {MOST_SECONDS} s and {MOST_MIB} MiB, is {'met' if is_met else 'missed'}.")
