"""The viewer's tours, beside the released program's."""

import json
from pathlib import Path
from statistics import median

import measure

# The least that `--quality auto` draws on a software renderer, so that both draw the same pixels.
FLIGHT = ["--benchmark", "--quality", "low", "--pixels", "640x360", "--json"]

SOURCES = {"Bangkok": ["bake", "--sample", "bangkok"],
           "The island": ["generate", "island", "--seed", "1"]}


def porto_source(data: Path) -> list[str | Path]:
    return ["bake", "--rivers", data / "riveratlas_porto.zip", "--osm", data / "porto.osm.pbf",
            "--dem", data / "eudem_porto_3035.tif", "--dem", data / "eudem_gaia_3035.tif",
            "--center", "41.14,-8.61", "--size", "12km"]


def fly(program: Path, area: Path, seconds: int) -> tuple[float, float]:
    """Frames a second, and milliseconds of CPU a frame. The second counts the start too."""
    start_ms = measure.childrens_cpu_ms()
    flown = measure.run([program, "fly", area, *FLIGHT, "--seconds", str(seconds)])
    report = json.loads(flown.stdout)
    return report["frames_per_s"], (measure.childrens_cpu_ms() - start_ms) / report["frames"]


def compare(program: Path, released: Path, porto: Path | None, runs: int, seconds: int,
            folder: Path) -> None:
    """Each program flies what it baked itself. They take turns, after one to cache the shaders."""
    sources: dict[tuple[str, Path], list[str | Path]] = {
        (name, flier): [*words] for name, words in SOURCES.items() for flier in (released, program)}
    if porto:
        sources["Porto", program] = porto_source(porto)
    areas = {key: folder / f"{i}.thalweg" for i, key in enumerate(sources)}
    for (name, flier), area in areas.items():
        measure.run([flier, *sources[name, flier], "--backend", "cpu", "-o", area])
        fly(flier, area, 2)
    flights = [{key: fly(key[1], area, seconds) for key, area in areas.items()}
               for _ in range(runs)]
    rate, cpu_ms = ({key: median(flight[key][k] for flight in flights) for key in areas}
                    for k in (0, 1))
    rows = [["Tour", "Frames a second", "Beside", "Its frames a second", "Ratio", "By CPU time"]]
    for name in dict.fromkeys(name for name, _ in areas):
        own = name, program
        peer, label = (((name, released), "the release") if name in SOURCES
                       else (("Bangkok", program), "Bangkok"))
        rows.append([name, f"{rate[own]:.1f}", label, f"{rate[peer]:.1f}",
                     f"{rate[own] / rate[peer]:.2f}", f"{cpu_ms[peer] / cpu_ms[own]:.2f}"])
    print(f"The first {seconds} s of each, on {measure.machine()}; medians of {runs}\n")
    measure.print_table(rows)
