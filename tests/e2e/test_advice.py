"""Every command that a message advises is run, and must cure what the message complained of.

Each test names its messages by a phrase. A message that names a command and has no test fails."""

import json
import re
import shutil
import subprocess

import numpy as np
from osgeo import gdal, osr

import quay
import valley
from made import MadeCase, Reach, box, write_polygons
from saved import parts_of, zipped
from support import ROOT, THALWEG, Case, thalweg
from test_output import limit_files_to
from test_terms import strings_in, terms

COMMAND = re.compile(r"\bgdal(?:_[a-z]+|warp|info|addo|buildvrt)\b|\bogr(?:2ogr|info)\b|\bosmium\b"
                     r"|\b(?:g?unzip|apt|apt-get) |['`]thalweg [a-z%]|try: thalweg|`export --")
UTM = "EPSG:32643"
KEPT = ROOT / "tests" / "kept"
COVERED = []


def messages():
    """Each string of the program that names a command, in the command line's words."""
    words = sorted(terms().items(), key=lambda pair: -len(pair[0]))
    found = set()
    for path in ROOT.glob("src/**/*.c"):
        for text in strings_in(path) if path.name != "terms.c" else []:
            for ours, theirs in words:
                text = text.replace(ours, theirs)
            if " " in text and COMMAND.search(text):
                found.add(text)
    return found


def quoted(message):
    return re.search(r"['`]((?:thalweg|export) .*?)['`]", message)[1]


def covers(*phrases):
    COVERED.extend(phrases)
    return lambda test: test


class Advice(MadeCase):
    """The folder's name has a space and a quote in it, which a command must allow for."""

    def setUp(self):
        super().setUp()
        self.folder /= "Jo's data"
        self.folder.mkdir()
        self.river = self.rivers([Reach(1, [(0, 9e3), (0, -9e3)])])

    def said(self, phrase, *words, status=1):
        """The line of the program's that has the phrase in it."""
        result = thalweg(*words, status=status, cwd=self.folder)
        lines = [line for line in (result.stderr + result.stdout).splitlines() if phrase in line]
        self.assertTrue(lines, result.stderr)
        return lines[0]

    def unprovoked(self, phrase):
        """A message that only a vast input or a library's failure would bring on."""
        [message] = [text for text in messages() if phrase in text]
        return message

    def follow(self, message, start, rest="", **blanks):
        """Runs the message's own words from `start` to the end of their sentence, and then `rest`,
        which is what the message leaves to its reader."""
        command = re.search(rf"{re.escape(start)}.*?(?=\.? If |\.?$)", message)[0]
        for blank, value in blanks.items():
            command = command.replace(blank, str(value))
        return self.shell(f"{command} {rest}")

    def shell(self, command):
        script = f'thalweg() {{ "{THALWEG}" "$@"; }}; {command}'
        result = subprocess.run(["sh", "-c", script], cwd=self.folder, capture_output=True,
                                text=True)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stderr}")
        return result.stdout

    def baking(self, *flags):
        rivers = [] if "--rivers" in flags else ["--rivers", self.river]
        return ["bake", *rivers, "--center", "47,75", "--size", "10km", "--resolution", 64, *flags,
                "-o", "a.thalweg"]

    def assert_bakes(self, *flags, centre="river"):
        thalweg(*self.baking(*flags), cwd=self.folder)
        return self.assert_centre(centre)

    def assert_centre(self, kind):
        answer = json.loads(self.shell("thalweg query a.thalweg --xy 0,0 --json"))
        self.assertEqual(answer["kind"], kind)
        return answer


class Vectors(Advice):
    def converted(self, name, options):
        gdal.VectorTranslate(str(self.folder / name), str(self.river), options=options)
        return self.folder / name

    @covers("no .prj says what they are")
    def test_a_shapefile_in_unknown_metres(self):
        path = self.converted("utm.shp", f"-t_srs {UTM}")
        path.with_suffix(".prj").unlink()
        self.follow(self.said("no .prj", *self.baking("--rivers", path)), "ogr2ogr", CODE=32643)
        self.assert_bakes("--rivers", "converted.shp")

    def test_the_same_in_a_zip(self):
        path = self.converted("utm.shp", f"-t_srs {UTM}")
        path.with_suffix(".prj").unlink()
        zipped(self.folder / "a.zip", parts_of(path, "rivers/utm"))
        for archive in "a.zip", self.folder / "a.zip":
            self.follow(self.said("no .prj", *self.baking("--rivers", archive)), "ogr2ogr",
                        CODE=32643)
            self.assert_bakes("--rivers", "converted.shp")
            for part in self.folder.glob("converted.*"):
                part.unlink()

    @covers("isn't a longitude and then a latitude")
    def test_geojson_in_unknown_metres(self):
        path = self.converted("utm.geojson", f"-t_srs {UTM}")
        path.write_text(re.sub(r'"crs":.*\n', "", path.read_text()))
        self.follow(self.said("a longitude", *self.baking("--rivers", path)), "ogr2ogr",
                    "converted.geojson utm.geojson", CODE=32643)
        self.assert_bakes("--rivers", "converted.geojson")

    @covers("isn't one EPSG code")
    def test_geojson_with_another_kind_of_crs(self):
        path = self.converted("esri.geojson", "-t_srs EPSG:3857")
        path.write_text(path.read_text().replace("urn:ogc:def:crs:EPSG::3857", "ESRI:102100"))
        self.follow(self.said("EPSG code", *self.baking("--rivers", path)), "ogr2ogr")
        self.assert_bakes("--rivers", "converted.geojson")

    @covers("ogr2ogr to a GeoPackage")
    def test_a_format_that_is_not_read(self):
        self.said("ogr2ogr to a GeoPackage", *self.baking("--rivers", self.converted("a.jml", "")))
        self.shell("ogr2ogr converted.gpkg a.jml")
        self.assert_bakes("--rivers", "converted.gpkg")

    @covers("MB for one shape", "points near the area, the limit")
    def test_too_many_points(self):
        turn = np.linspace(0, 2 * np.pi, 20000, endpoint=False)
        ring = np.column_stack([75 + 0.03 * np.cos(turn), 47 + 0.02 * np.sin(turn)])
        write_polygons(self.folder / "fine.shp", None, [[ring.tolist()]])
        for phrase in ("MB for one shape", "the limit. Simplify it",
                       "or simplify it: ogr2ogr -simplify 0.00005"):
            self.follow(self.unprovoked(phrase), "ogr2ogr", "-overwrite coarse.shp fine.shp")
            self.assertLess((self.folder / "coarse.shp").stat().st_size, 2000)
            self.assert_bakes("--sea", "coarse.shp", centre="sea")

    @covers("polygons can't be merged")
    def test_polygons_that_cross_themselves(self):
        a, b, c, d = box(-9e3, -3e3, 3e3, 3e3)
        write_polygons(self.folder / "tie.shp", self.frame, [[[a, c, b, d]]])
        self.follow(self.unprovoked("can't be merged"), "ogr2ogr", "valid.shp tie.shp")
        self.assert_bakes("--sea", "valid.shp", centre="sea")

    @covers("or unzip it")
    def test_a_zip_with_no_room_to_unpack(self):
        archive = zipped(self.folder / "a.zip", parts_of(self.river, "rivers"))
        self.assert_fails(self.baking("--rivers", archive), "or unzip it", cwd=self.folder,
                          preexec_fn=limit_files_to(0))
        self.shell("unzip a.zip -d unpacked")
        self.assert_bakes("--rivers", "unpacked")

    @covers("no nodes that can be read", "of its nodes are wanted")
    def test_an_extract_that_is_not_dense_or_is_too_large(self):
        (self.folder / "a.osm").write_text(quay.extract())
        self.shell("osmium sort a.osm -o sparse.osm.pbf -f pbf,pbf_dense_nodes=false")
        center = ["--center", quay.FRAME.center, "--size", "2km", "-o", "a.thalweg"]
        self.follow(self.said("no nodes", "bake", "--osm", "sparse.osm.pbf", *center),
                    "osmium", "sparse.osm.pbf -o dense.osm.pbf")
        lat, lon = quay.FRAME.lat, quay.FRAME.lon
        self.follow(self.unprovoked("of its nodes are wanted"), "osmium",
                    f"-b {lon - 0.1},{lat - 0.1},{lon + 0.1},{lat + 0.1} dense.osm.pbf -o cut.pbf")
        for name in "dense.osm.pbf", "cut.pbf":
            thalweg("bake", "--osm", name, *center, "--resolution", 64, cwd=self.folder)
            self.assert_centre("river")


class Rasters(Advice):
    """Each is a valley whose floor is 100 m high at the centre, which is 500 km east in UTM."""

    IN_UTM = (494e3, 200, 0, 5211.2e3, 0, -200)
    IN_DEGREES = (74.91, 0.003, 0, 47.06, 0, -0.002)

    def raster(self, name, system=UTM, transform=IN_UTM, driver="GTiff", bands=1):
        y, x = np.mgrid[-30:30, -30:30]
        image = gdal.GetDriverByName("MEM").Create("", 60, 60, bands, gdal.GDT_Byte)
        for band in range(bands):
            image.GetRasterBand(band + 1).WriteArray(100 + 2 * abs(x) - y)
        self.place(image, system, transform)
        gdal.GetDriverByName(driver).CreateCopy(str(self.folder / name), image)
        return self.folder / name

    def place(self, image, system, transform):
        if system:
            reference = osr.SpatialReference()
            reference.SetFromUserInput(system)
            image.SetSpatialRef(reference)
        if transform:
            image.SetGeoTransform(transform)

    def vast(self, name, columns, rows, transform):
        """It stores none of its zeros."""
        self.place(gdal.GetDriverByName("GTiff").Create(
            str(self.folder / name), columns, rows, options=["TILED=YES", "SPARSE_OK=YES"]),
            UTM, transform)
        return self.folder / name

    def tracing(self, *paths):
        return ["trace", *(word for path in paths for word in ("--dem", path)), "--no-sea", "-o",
                "a.thalweg"]

    def assert_traces(self, path, height_m=100):
        self.assertNotIn("gdal", thalweg(*self.tracing(path), cwd=self.folder).stderr)
        answer = json.loads(self.shell("thalweg query a.thalweg 47,75 --json"))
        self.assert_close(answer["ground_m"], height_m, 0.06 * height_m + 1)

    @covers("is in degrees, and its position isn't")
    def test_heights_in_metres_that_claim_degrees(self):
        message = self.said("position isn't", *self.tracing(self.raster("a.tif", "EPSG:4326")))
        self.follow(message, "gdal_translate", CODE=32643)
        self.assert_traces("heights.tif")

    @covers("it is no mask of water", "part of it lies off the Earth")
    def test_masks(self):
        message = self.said("no mask", *self.baking("--water", self.raster("a.tif")))
        self.assertIn("gdal_calc.py", message)
        self.shell("gdal_calc.py -A a.tif --outfile mask.tif --calc 'A < 110'")
        self.follow(self.unprovoked("part of it lies off the Earth"), "gdalwarp", "mask.tif b.tif")
        for name in "mask.tif", "b.tif":
            thalweg(*self.baking("--water", name), cwd=self.folder)
            self.assertIn('"lake"', self.shell("thalweg query a.thalweg --xy 1500,-2500 --json"))

    @covers("so it takes one file of")
    def test_a_map_on_heights_with_no_place(self):
        (self.folder / "a.osm").write_text(quay.extract())
        self.raster("a.tif", None, None)
        self.said("takes one file of", *self.tracing("a.tif"), "--size", "12km", "--osm", "a.osm",
                  status=2)
        self.shell(f"gdal_translate -a_srs {UTM} -a_ullr 494e3 5211.2e3 506e3 5199.2e3 a.tif b.tif")
        thalweg(*self.tracing("b.tif"), "--osm", "a.osm", cwd=self.folder)

    @covers("it names no coordinate system. Add one")
    def test_a_picture_in_unknown_metres(self):
        message = self.said("Add one", *self.baking("--ground", self.raster("a.tif", None)))
        self.follow(message, "gdal_translate", CODE=32643)
        self.assert_bakes("--ground", "ground.tif")

    @covers("isn't a GeoTIFF, or another", "isn't a PNG, JPEG or TIFF", "gdal_translate to a Geo")
    def test_a_format_that_is_not_read(self):
        path = self.raster("a.pix", driver="PCIDSK")
        self.follow(self.said("isn't a GeoTIFF", *self.tracing(path)), "gdal_translate")
        self.assert_traces("heights.tif")
        self.follow(self.said("isn't a PNG", *self.baking("--ground", path)), "gdal_translate")
        self.assert_bakes("--ground", "ground.tif")

    @covers("holds several rasters")
    def test_a_file_of_several_rasters(self):
        self.raster("a.tif")
        for table in "upper", "lower":
            self.shell(f"gdal_translate -ot Float32 -co RASTER_TABLE={table} "
                       "-co APPEND_SUBDATASET=YES a.tif two.gpkg")
        message = self.said("gdalinfo lists", *self.tracing("two.gpkg"))
        name = re.search("SUBDATASET_1_NAME=(.*)", self.shell("gdalinfo two.gpkg"))[1]
        self.follow(message, "gdal_translate", NAME=name)
        self.assert_traces("one.tif")

    @covers("project it with gdalwarp")
    def test_degrees_on_a_sphere(self):
        path = self.raster("a.tif", "+proj=longlat +R=6371000", self.IN_DEGREES)
        self.said("with gdalwarp", *self.tracing(path), status=0)
        self.shell(f"gdalwarp -t_srs {UTM} a.tif heights.tif")
        self.assert_traces("heights.tif")

    @covers("laid out in feet")
    def test_heights_in_feet(self):
        path = self.raster("a.tif", "+proj=tmerc +lat_0=47 +lon_0=75 +datum=WGS84 +units=ft",
                           (-3000, 100, 0, 3000, 0, -100))
        self.follow(self.said("in feet", *self.tracing(path), status=0), "gdal_edit", "a.tif")
        self.assert_traces(path, 30.48)

    @covers("Crop or shrink it with gdal_translate", "join and shrink them with gdalwarp")
    def test_too_many_cells(self):
        self.vast("a.tif", 20000, 40, (490e3, 1, 0, 5205180, 0, -1))
        self.vast("b.tif", 20000, 40, (510e3, 1, 0, 5205180, 0, -1))
        self.shell("gdal_translate a.tif a.asc")
        for name in "a.tif", "a.asc":
            self.said("shrink it with gdal_translate", *self.tracing(name))
            self.shell(f"gdal_translate -srcwin 9900 0 200 40 {name} heights.tif")
            self.assert_traces("heights.tif", 0)
        self.said("with gdalwarp", *self.tracing("a.tif", "b.tif"))
        self.shell("gdalwarp -tr 10 10 a.tif b.tif joined.tif")
        self.assert_traces("joined.tif", 0)

    @covers("Give it overviews")
    def test_a_picture_too_fine_to_read(self):
        path = self.vast("a.tif", 17000, 17000, (495750, 0.5, 0, 5209.4e3, 0, -0.5))
        self.follow(self.said("overviews", *self.baking("--ground", path)), "gdaladdo")
        self.assert_bakes("--ground", path)

    @covers("coordinate system ends too near")
    def test_a_picture_whose_projection_ends(self):
        self.raster("a.tif", bands=3)
        self.follow(self.unprovoked("ends too near").replace("%s", "a.tif"), "gdalwarp")
        self.assert_bakes("--ground", "ground.tif", "--sea-from-ground")

    @covers("so the rivers can't be laid on it")
    def test_heights_with_no_place(self):
        path = self.raster("a.tif", None, None)
        message = self.said("no place", *self.baking("--dem", path))
        self.follow(message, "gdal_translate", CODE=4326, WEST=74.91, NORTH=47.06, EAST=75.09,
                    SOUTH=46.94)
        answer = self.assert_bakes("--dem", "heights.tif", "--corridor", 0)
        self.assert_close(answer["level_m"], 100, 3)
        self.shell(f"{quoted(message)} --dem a.tif --size 6km -o b.thalweg")


class OurOwn(Advice):
    AREA = KEPT / "version1.thalweg"

    @covers("says where the area lies")
    def test_a_place_outside_the_area(self):
        glen = KEPT / "traced/glen.thalweg"
        for words in (["place", self.AREA, "--around", "0,0", "-o", "a.csv"],
                      ["shot", self.AREA, "--at", "0,0", "-o", "a.png"],
                      ["export", glen, "--to", "gltf", "--xy", "--around", "9e3,0", "-o", "a.glb"]):
            command = quoted(self.said("says where", *words, status=2))
            self.assertIn("centred on 47.0000,75.0000", self.shell(f"{command} '{self.AREA}'"))

    @covers("there is no ground to export", "it has no heights. Make it")
    def test_an_area_with_no_heights(self):
        valley.write_slope(self.folder / "slope.tif")
        for words in (["export", "a.thalweg", "--to", "heightmap", "-o", "a.tif"],
                      ["sight", "a.thalweg", "--landmark", "47,75", "--height", 9, "47.01,75"]):
            self.assert_bakes()
            message = self.said("or bake it with --dem", *words)
            self.shell(f"{quoted(message)} --dem slope.tif --stream-area 5 -o a.thalweg")
            thalweg(*words, cwd=self.folder)
            thalweg(*self.baking("--dem", "slope.tif"), cwd=self.folder)
            thalweg(*words, cwd=self.folder)

    @covers("isn't a Thalweg area", "folder with a world's index")
    def test_neither_an_area_nor_a_world(self):
        (self.folder / "empty").mkdir()
        for wrong, place in (self.river, "--center 47,75"), ("empty", ""):
            command = quoted(self.said("Make one with", "info", wrong))
            self.shell(f"{command} --rivers {self.river.name} {place} --resolution 64 -o made && "
                       "thalweg info made && rm -r made")

    @covers("is outside the world. 'thalweg info' says")
    def test_a_place_outside_a_world(self):
        self.shell(f"thalweg world --rivers {self.river.name} --size 20km --resolution 64 -o world")
        message = self.said("outside the world", "place", "world", "--around", "10,10", "-o",
                            "a.csv", status=2)
        self.assertRegex(self.shell(f"{quoted(message)} world"), r"46\.\d+")

    @covers("isn't the area that the index lists", "hasn't been baked", "on an area names its own")
    def test_a_world_with_an_area_missing_or_wrong(self):
        flags = f"--rivers {self.river.name} --size 20km --resolution 64 -o world"
        self.shell(f"thalweg world {flags} --shard 1/2")
        asking = ["query", "world", "46.93,75", "47,75", "47.07,75"]
        self.shell(f"""{quoted(self.said("hasn't been baked", *asking))} {flags}""")
        thalweg(*asking, cwd=self.folder)
        for path in self.folder.glob("world/areas/*"):
            shutil.copy(self.AREA, path)
        self.shell(f"{quoted(self.said('the index lists', *asking))} {flags}")
        thalweg(*asking, cwd=self.folder)
        command = quoted(self.said("names its own", "world", *flags.split()[:-1], "new",
                                   status=0))
        self.assertIn("finds no sea", self.shell(f'for a in new/areas/*; do {command} "$a"; done'))

    @covers("more, which 'thalweg info' lists")
    def test_more_mouths_than_are_shown(self):
        rivers = self.rivers([Reach(i, [(i * 500, 4e3), (i * 500, 0)], 30) for i in range(1, 10)])
        command = quoted(self.said("more, which", *self.baking("--rivers", rivers), status=0))
        self.assertEqual(self.shell(f"{command} a.thalweg").count("which finds no sea"), 9)

    @covers("isn't a key of a recipe")
    def test_a_recipe_with_an_unknown_key(self):
        (self.folder / "r.json").write_text('{"mop": {}}')
        message = self.said("isn't a key", "generate", "island", "--recipe", "r.json", "-o", "a")
        self.assertIn("map", json.loads(self.shell(quoted(message))))

    @covers("isn't a waterways table")
    def test_a_table_that_is_not_one(self):
        (self.folder / "a.json").write_text("{}")
        command = quoted(self.said("writes one", "bake", "--waterways", "a.json", "-o", "a"))
        self.shell(f"thalweg {command} '{self.AREA}' -o a.json")
        self.shell("thalweg bake --waterways a.json -o a.thalweg")
        self.assert_centre("river")

    @covers("no display to open a window", "To begin, try")
    def test_flying_with_no_display(self):
        first_try = self.said("To begin", "--help", status=0).split("try: thalweg ")[1]
        command = quoted(self.said("no display", first_try))
        self.shell(f"{command} --pixels 16x16 -o a.png")
        self.assertEqual(gdal.Open(str(self.folder / "a.png")).RasterXSize, 16)

    @covers("See 'thalweg")
    def test_wrong_usage(self):
        for words in ["bak"], ["bake"], ["generate"], ["generate", "fan", "--what"]:
            self.assertIn("Usage:", self.shell(quoted(self.said("See '", *words, status=2))))


class Coverage(Case):
    def test_every_message_that_names_a_command_has_a_test(self):
        self.assertEqual([text for text in messages() if not any(p in text for p in COVERED)], [])

    def test_every_phrase_is_of_a_message(self):
        found = messages()
        self.assertEqual([p for p in COVERED if not any(p in text for text in found)], [])
