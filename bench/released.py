"""Every source and export beside the released program: the same bytes, in the same time?"""

import shlex
import shutil
import sys
from pathlib import Path
from statistics import geometric_mean, median

import bake
import measure

RELEASE = "4d0888a"

# Run in order, in one folder for each program, which holds the inputs. Each writes to its name.
REAL = "--rivers {rivers} --land {land} --center={center}"
TRACE = "trace --size 30km --height-range 0,3000 --dem"
PART = "--xy --around 0,0 --radius 400m"
SOURCES = {
    "sample": "bake --sample bangkok",
    "rivers": f"bake {REAL}",
    "coast": "bake --rivers {rivers} --center={center} --min-width 0",
    "world": "world --rivers {rivers} --land {land} --size 100km --resolution 1024",
    "traced.thalweg": f"{TRACE} {{heights}}",
    "island": "generate island --seed 1 --variant small",
    "paths": "generate paths --seed 1",
    "drainage": "generate drainage --seed 1 --window 0,0,512",
    **{f"{kind}.thalweg": f"generate {kind} --seed 1 --tiles 1024x1024"
       for kind in ("arroyo", "fan", "braided")},
    "draped": f"bake {REAL} --size 60km --resolution 1024 --dem {{placed_heights}}",
    "waterways": "bake --waterways {table} --dem traced.thalweg",
}
EXPORTS = {
    **{form: f"export rivers --to {form}" for form in (
        "godot", "unity", "unreal", "geotiff", "exr", "png16", "png8", "mask", "flow")},
    **{f"{form}.json": f"export traced.thalweg --to {form}"
       for form in ("geojson", "banks", "waterways")},
    **{f"{form}-hills": f"export traced.thalweg --to {form} {PART}"
       for form in ("godot", "unity", "unreal")},
    "ground.glb": f"export traced.thalweg --to gltf {PART}",
    "heights.tif": "export traced.thalweg --to heightmap --resolution 1025",
}


def build_release(root: Path) -> Path:
    """The released program, built once, from the repository's history."""
    source = root / "build" / f"released-{RELEASE}"
    if not source.exists():
        archive = source.with_suffix(".tar")
        measure.run(["git", "-C", root, "archive", "-o", archive, RELEASE])
        shutil.unpack_archive(archive, source)
        archive.unlink()
    print(f"Building {RELEASE} in {source}", file=sys.stderr)
    measure.run(["cmake", "-G", "Ninja", "-S", source, "-B", source / "build"])
    measure.run(["cmake", "--build", source / "build", "--target", "thalweg_program"])
    return source / "build" / "thalweg"


def make_inputs(released: Path, source: bake.Input, folder: Path) -> dict[str, str]:
    """By the released program, so that neither is given anything that the other is not."""
    heights, placed, table = (folder / name for name in ("in.png", "in.tif", "in.json"))
    lat, lon = map(float, source.center.split(","))
    corners = [str(degrees) for degrees in (lon - 0.5, lat + 0.5, lon + 0.5, lat - 0.5)]
    area = folder / "in.thalweg"
    commands: list[measure.Command] = [
        [released, "generate", "paths", "--seed", "2", "-o", area],
        [released, "export", area, "--to", "heightmap", "--resolution", "1024", "-o", heights],
        ["gdal_translate", "-a_srs", "EPSG:4326", "-a_ullr", *corners, "-ot", "Float32", "-scale",
         "0", "65535", "0", "300", heights, placed],
        [released, *TRACE.split(), heights, "-o", area],
        [released, "export", area, "--to", "waterways", "-o", table]]
    for command in commands:
        measure.run(command)
    inputs = {"rivers": source.rivers.resolve(), "land": source.land.resolve(), "table": table,
              "heights": heights, "placed_heights": placed, "center": source.center}
    return {name: shlex.quote(str(value)) for name, value in inputs.items()}


def contents(path: Path) -> dict[Path, bytes]:
    """All that a folder holds; or a file, with its manifest and whatever else is beside it."""
    files = path.rglob("*") if path.is_dir() else [path, *path.parent.glob(f"{path.name}.*")]
    return {file.relative_to(path.parent): file.read_bytes() for file in files if file.is_file()}


def take_turns(programs: dict[Path, Path], words: list[str], name: str,
               runs: int) -> list[measure.Timing]:
    """Each program in its own folder. The first turn only warms the caches."""
    timings = [measure.Timing(0) for _ in programs]
    for turn in range(runs + 1):
        for (folder, program), timing in zip(programs.items(), timings):
            # A world that is already there would not be baked again.
            shutil.rmtree(folder / name, ignore_errors=True)
            measure.time_once([program, *words, "--json", "-o", name],
                              timing if turn else measure.Timing(0), folder)
    return timings


def compare(program: Path, released: Path, source: bake.Input, runs: int, folder: Path) -> None:
    inputs = make_inputs(released, source, folder)
    programs = {folder / "old": released.resolve(), folder / "new": program.resolve()}
    for place in programs:
        place.mkdir()
    rows = [["Output", "Command", "Bytes", "Released", "Now", "Ratio", "CPU ratio"]]
    ratios = []
    for name, command in (SOURCES | EXPORTS).items():
        words = shlex.split(command.format(**inputs))
        backend = ["--backend", "cpu"] if name in SOURCES else []
        old, new = take_turns(programs, words + backend, name, runs)
        same = contents(folder / "old" / name) == contents(folder / "new" / name)
        ratios.append(new.whole_ms() / old.whole_ms())
        rows.append([name, words[0], "same" if same else "DIFFERENT", old.summary(), new.summary(),
                     f"{ratios[-1]:.2f}", f"{median(new.cpu_ms) / median(old.cpu_ms):.2f}"])
    print(f"Beside {RELEASE}, on {measure.machine()}; medians of {runs}\n")
    measure.print_table(rows)
    print(f"\n{sum(row[2] == 'same' for row in rows)} of {len(ratios)} give the same bytes. "
          f"The ratios' geometric mean is {geometric_mean(ratios):.2f}.")
