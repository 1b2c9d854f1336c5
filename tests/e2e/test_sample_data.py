"""The committed data, read by GDAL rather than by Thalweg: the Bangkok sample, the world coast."""

import itertools
import json
import math
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict, namedtuple
from pathlib import Path

from osgeo import ogr, osr

ogr.UseExceptions()

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "data" / "hydrorivers"
COAST = ROOT / "assets" / "world_coast.bin"

CHAO_PHRAYA, PA_SAK, THA_CHIN, MAE_KLONG, BANG_PAKONG, PRACHIN_BURI, THA_LAT = range(
    1001, 8001, 1000)


def geometry(kind, coordinates):
    return ogr.CreateGeometryFromJson(json.dumps({"type": kind, "coordinates": coordinates}))


def point(lat, lon):
    return geometry("Point", [lon, lat])


def in_metres(shape):
    degrees, metres = osr.SpatialReference(), osr.SpatialReference()
    degrees.ImportFromProj4("+proj=longlat +datum=WGS84")
    metres.ImportFromProj4("+proj=tmerc +lat_0=13.85 +lon_0=100.5 +datum=WGS84")
    shape = shape.Clone()
    shape.Transform(osr.CoordinateTransformation(degrees, metres))
    return shape


def read_records(name):
    dataset = ogr.Open(str(SAMPLE / name))
    return [{**feature.items(), "shape": feature.geometry().Clone()}
            for feature in dataset.GetLayer()]


def lower_end(reach):
    return geometry("Point", reach["shape"].GetPoints()[-1])


class SampleRivers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.reaches = read_records("bangkok_standin.shp")
        cls.by_id = {reach["HYRIV_ID"]: reach for reach in cls.reaches}
        cls.above = defaultdict(list)
        for reach in cls.reaches:
            cls.above[reach["NEXT_DOWN"]].append(reach)

    def test_has_the_form_of_hydrorivers(self):
        dataset = ogr.Open(str(SAMPLE / "bangkok_standin.shp"))
        layer = dataset.GetLayer()
        self.assertEqual(layer.GetGeomType(), ogr.wkbLineString)
        self.assertEqual(layer.GetSpatialRef().GetAuthorityCode(None), "4326")
        self.assertEqual(
            " ".join(f"{c.name}:{c.width}.{c.precision}" for c in layer.schema),
            "HYRIV_ID:9.0 NEXT_DOWN:9.0 MAIN_RIV:9.0 LENGTH_KM:7.2 DIST_DN_KM:7.1 DIST_UP_KM:7.1 "
            "CATCH_SKM:7.2 UPLAND_SKM:10.1 ENDORHEIC:4.0 DIS_AV_CMS:10.3 ORD_STRA:4.0 "
            "ORD_CLAS:4.0 ORD_FLOW:4.0 HYBAS_L12:11.0")

    def test_ids_are_unique(self):
        self.assertEqual(len(self.by_id), len(self.reaches))

    def test_each_reach_ends_exactly_where_the_next_starts(self):
        for reach in self.reaches:
            if reach["NEXT_DOWN"]:
                down = self.by_id[reach["NEXT_DOWN"]]
                self.assertEqual(reach["shape"].GetPoints()[-1], down["shape"].GetPoints()[0])

    def test_each_reach_leads_to_its_main_river_at_the_stated_distance(self):
        for reach in self.reaches:
            step, distance_km = reach, 0
            while step["NEXT_DOWN"] and distance_km < 1000:
                step = self.by_id[step["NEXT_DOWN"]]
                distance_km += step["LENGTH_KM"]
            self.assertEqual(step["HYRIV_ID"], reach["MAIN_RIV"])
            self.assertAlmostEqual(distance_km, reach["DIST_DN_KM"], delta=0.2)

    def test_reaches_are_a_few_km_long_as_stated(self):
        for reach in self.reaches:
            length_km = in_metres(reach["shape"]).Length() / 1000
            self.assertAlmostEqual(reach["LENGTH_KM"], length_km, delta=0.04)
            self.assertTrue(3 < length_km < 6)

    def test_lines_meet_only_at_their_ends(self):
        lines = [reach["shape"].GetPoints() for reach in self.reaches]
        self.assertTrue(geometry("MultiLineString", lines).IsSimple())
        for line in lines:
            self.assertEqual(len(set(line)), len(line))

    def test_four_rivers_reach_the_sea(self):
        self.assertEqual({reach["HYRIV_ID"]: reach["DIS_AV_CMS"] for reach in self.above[0]},
                         {CHAO_PHRAYA: 836, THA_CHIN: 152, MAE_KLONG: 589, BANG_PAKONG: 477})
        self.assertEqual({reach["ENDORHEIC"] for reach in self.reaches}, {0})

    def test_discharge_steps_at_the_junctions(self):
        for tributary, discharges in [
                (PA_SAK, [236, 538]), (THA_LAT, [70, 316]), (PRACHIN_BURI, [78, 232])]:
            below = self.by_id[self.by_id[tributary]["NEXT_DOWN"]]
            branches = [reach["DIS_AV_CMS"] for reach in self.above[below["HYRIV_ID"]]]
            self.assertEqual(sorted(branches), discharges)
            self.assertAlmostEqual(sum(branches) / below["DIS_AV_CMS"], 1, delta=0.02)

    def test_the_chao_phraya_is_400_m_wide_in_central_bangkok(self):
        wat_arun = point(13.744, 100.489)
        reach = min(self.reaches, key=lambda reach: reach["shape"].Distance(wat_arun))
        self.assertAlmostEqual(13.9 * math.sqrt(reach["DIS_AV_CMS"]), 400, delta=2)

    def test_every_reach_is_at_least_60_m_wide_and_in_its_flow_class(self):
        for reach in self.reaches:
            self.assertGreater(13.9 * math.sqrt(reach["DIS_AV_CMS"]), 60)
            self.assertEqual(reach["ORD_FLOW"], 4 if reach["DIS_AV_CMS"] >= 100 else 5)

    def test_the_chao_phraya_ends_where_hydrorivers_ends_it(self):
        end = in_metres(lower_end(self.by_id[CHAO_PHRAYA]))
        self.assertLess(end.Distance(in_metres(point(13.620, 100.552))), 500)


class SampleLand(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.land = ogr.Geometry(ogr.wkbMultiPolygon)
        for record in read_records("bangkok_land.shp"):
            cls.land.AddGeometry(record["shape"])
        cls.reaches = read_records("bangkok_standin.shp")

    def test_is_valid_and_covers_the_area_with_a_margin(self):
        self.assertTrue(self.land.IsValid())
        self.assertEqual(self.land.GetEnvelope(), (98.7, 102.3, 12.1, 15.6))

    def test_known_places(self):
        for name, lat, lon, dry in [
                ("Bangkok", 13.75, 100.5, True), ("Ko Si Chang", 13.15, 100.81, True),
                ("the Chao Phraya's inlet", 13.58, 100.585, True),
                ("the gulf", 13.0, 100.5, False), ("off the Chao Phraya", 13.52, 100.6, False)]:
            with self.subTest(name):
                self.assertEqual(self.land.Contains(point(lat, lon)), dry)

    def test_no_sea_lies_in_a_river(self):
        lines = [reach["shape"].GetPoints() for reach in self.reaches]
        self.assertTrue(self.land.Contains(geometry("MultiLineString", lines)))

    def test_each_mouth_stops_short_of_the_coast(self):
        coast = in_metres(self.land).Boundary()
        gaps_km = {reach["HYRIV_ID"]: round(coast.Distance(in_metres(lower_end(reach))) / 1000, 1)
                   for reach in self.reaches if reach["NEXT_DOWN"] == 0}
        self.assertEqual(gaps_km,
                         {CHAO_PHRAYA: 10.0, THA_CHIN: 0.9, MAE_KLONG: 1.7, BANG_PAKONG: 4.3})


@unittest.skipUnless(shutil.which("gmt") and Path("/usr/share/doc/gmt-gshhg-full").exists(),
                     "needs gmt and gmt-gshhg-full")
class SampleScript(unittest.TestCase):
    def test_makes_the_committed_rivers_byte_for_byte(self):
        # The land is left out: its vertices depend on the version of GEOS.
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, ROOT / "scripts" / "make-sample.py", "--into", folder],
                           check=True, capture_output=True)
            for name in (f"bangkok_standin.{suffix}" for suffix in ("shp", "shx", "dbf", "prj")):
                self.assertEqual((Path(folder) / name).read_bytes(), (SAMPLE / name).read_bytes())


Ring = namedtuple("Ring", "polygon bounds points")


def read_varints(data):
    value = shift = 0
    for byte in data:
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            yield (value >> 1) ^ -(value & 1)
            value = shift = 0


def read_ring(data, index):
    polygon, *bounds, count, offset = struct.unpack_from("<IiiiiII", data, 32 + 28 * index)
    steps = list(itertools.islice(read_varints(memoryview(data)[offset:]), 2 * count))
    xs, ys = itertools.accumulate(steps[0::2]), itertools.accumulate(steps[1::2])
    return Ring(polygon, bounds, list(zip(xs, ys)))


class WorldCoast(unittest.TestCase):
    LAND = {
        "Bangkok": (13.75, 100.5), "London": (51.5, -0.2), "Sahara": (23, 10),
        "Kansas": (38, -98), "Greenland": (72, -40), "Alice Springs": (-23.7, 133.9),
        "Sri Lanka": (7.9, 80.7), "Hawaii": (19.6, -155.5), "Lake Victoria": (-1, 33),
        "Viti Levu": (-17.8, 178), "Vanua Levu": (-16.6, 179.2),
        "Taveuni west of 180": (-16.88, 179.99), "Taveuni east of 180": (-16.88, -179.99),
        "Chukotka west of 180": (67, 179.999), "Chukotka east of 180": (67, -179.999),
        "Chukchi Peninsula": (66, -173),
        "Wrangel west of 180": (71.2, 179.999), "Wrangel east of 180": (71.2, -179.999),
        "Vostok": (-78.5, 106.8), "the South Pole": (-90, 0),
        "Antarctica west of 180": (-87, 179.999), "Antarctica east of 180": (-87, -179.999),
    }
    SEA = {
        "Gulf of Thailand": (12.5, 100.5), "Caspian": (42, 50.5), "Black Sea": (43, 34),
        "Null Island": (0, 0), "the North Pole": (89.99, 0), "Bering Strait": (65.9, -169.3),
        "Long Strait": (70, 179.999), "Koro Sea": (-17.6, -179.999), "Ross Sea": (-75, 179.999),
        "Drake Passage": (-59, -65), "Weddell Sea": (-72, -45),
        # A ring drawn the long way round would put a band of land at its latitude.
        "the latitude of Fiji": (-16.5, -10), "the latitude of Taveuni": (-16.9, 80),
        "the latitude of Chukotka": (67, 0), "the latitude of Wrangel": (71.2, 0),
    }

    @classmethod
    def setUpClass(cls):
        cls.data = COAST.read_bytes()
        count, _, cls.lat_step, cls.lat_origin = struct.unpack_from("<IIdd", cls.data, 8)
        cls.rings = [read_ring(cls.data, index) for index in range(count)]
        cls.polygons = [
            geometry("Polygon", [ring.points + ring.points[:1] for ring in rings])
            for _, rings in itertools.groupby(cls.rings, key=lambda ring: ring.polygon)]

    def is_land(self, lat, lon):
        place = geometry("Point", [(lon + 180) / 360 * 99999,
                                   (lat - self.lat_origin) / self.lat_step])
        return any(polygon.Intersects(place) for polygon in self.polygons)

    def test_header_and_size(self):
        self.assertEqual(self.data[:8], b"TWCOAST1")
        self.assertEqual(self.data[12:16], bytes(4))
        self.assertLessEqual(len(self.data), 3_000_000)

    def test_rings_of_a_polygon_are_adjacent(self):
        numbers = [ring.polygon for ring in self.rings]
        self.assertEqual(numbers, sorted(numbers))

    def test_rings_are_open_and_match_their_bounds(self):
        for ring in self.rings:
            xs, ys = zip(*ring.points)
            self.assertEqual(ring.bounds, [min(xs), min(ys), max(xs), max(ys)])
            self.assertGreaterEqual(len(ring.points), 3)
            self.assertEqual(len(set(ring.points)), len(ring.points))

    def test_spans_the_globe_and_no_more(self):
        west, south, east, _ = zip(*(ring.bounds for ring in self.rings))
        self.assertEqual((min(west), max(east)), (0, 99999))
        self.assertTrue(-90 - self.lat_step < self.lat_origin + min(south) * self.lat_step <= -90)

    def test_polygons_are_valid_and_do_not_overlap(self):
        land = ogr.Geometry(ogr.wkbMultiPolygon)
        for polygon in self.polygons:
            land.AddGeometry(polygon)
        self.assertTrue(land.IsValid())

    def test_known_land(self):
        self.assertEqual([name for name, at in self.LAND.items() if not self.is_land(*at)], [])

    def test_known_sea(self):
        self.assertEqual([name for name, at in self.SEA.items() if self.is_land(*at)], [])


if __name__ == "__main__":
    unittest.main()
