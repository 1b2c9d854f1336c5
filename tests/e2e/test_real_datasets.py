"""Real datasets bake with no flag, against what GDAL reads in them."""

import json

import numpy as np
from osgeo import gdal, ogr

from map_features import stored
from saved import irregular
from support import Area, Case, real_data, thalweg


def features(path, layer=None, where=None):
    dataset = gdal.VectorTranslate("", str(path), format="Memory", dstSRS="EPSG:4326",
                                   layers=layer and [layer], where=where)
    return [(f.items(), f.geometry().Clone()) for f in dataset.GetLayer()]


def ends(shape):
    points = ogr.ForceToLineString(shape).GetPoints()
    return [points[0][:2], points[-1][:2]]


class RealDatasets(Case):
    def bake(self, rivers, center, size, credit, *flags):
        area = Area(self.folder / "area.thalweg", "--rivers", rivers, "--center", center, "--size",
                    size, "--resolution", 512, "--backend", "cpu", "--no-sea", *flags)
        self.assertIn(credit, json.loads(thalweg("info", area.path, "--json").stdout)["credits"])
        self.assertNotIn("reversed", irregular(area))
        return area

    def assert_begins_at(self, area, reach, head, foot):
        start = reach["line"][0]
        near, far = np.linalg.norm(area.frame.metres([head, foot]) - start, axis=1)
        self.assertLess(near, far, reach["id"])

    def test_swot_runs_down_at_its_prior_widths(self):
        path = real_data("other-rivers/swot_reaches_nz.zip")
        area = self.bake(path, "-43.6,171.3", "320km", "SWORD")
        reaches = area.reaches()
        for cells, shape in features(f"/vsizip/{path}"):
            reach = reaches.pop(int(cells["reach_id"]))
            self.assertAlmostEqual(reach["width_m"], cells["p_width"], delta=0.01)
            self.assert_begins_at(area, reach, *ends(shape)[::-1])
        self.assertEqual(reaches, {})

    def test_merit_basins_runs_down_and_widens(self):
        """The Bow at Banff drains 2,210 km2, and this file has no catchments."""
        path = real_data("other-rivers/merit_basins_bow.shp")
        area = self.bake(path, "51.35,-116", "90km", "MERIT-Basins")
        reaches = area.reaches()
        for cells, shape in features(path):
            self.assert_begins_at(area, reaches[cells["COMID"]], *ends(shape)[::-1])
        self.assertAlmostEqual(max(r["discharge_m3s"] for r in reaches.values()), 22.1, delta=2)

    def test_nhdplus_has_its_flows_in_cubic_metres(self):
        path = real_data("other-rivers/nhdplus_v2_new_hope.gpkg")
        area = self.bake(path, "35.9,-79", "35km", "NHDPlus")
        reaches, lines = area.reaches(), features(path, "NHDFlowline_Network")
        self.assertEqual(set(reaches), {cells["COMID"] for cells, _ in lines})
        for cells, shape in lines:
            self.assert_begins_at(area, reaches[cells["COMID"]], *ends(shape))
        largest = max((cells for cells, _ in lines), key=lambda cells: cells["QE_MA"])
        self.assertAlmostEqual(reaches[largest["COMID"]]["discharge_m3s"],
                               largest["QE_MA"] * 0.3048 ** 3, delta=0.01)

    def test_one_extract_gives_porto_its_river_banks_roads_and_towns(self):
        path = real_data("porto/porto.osm.pbf")
        area = self.bake(path, "41.14,-8.61", "4km", "OpenStreetMap", "--lakes", path,
                         "--roads", path, "--towns", path)
        ways = features(path, "lines", "waterway in ('river', 'stream', 'canal', 'drain', 'ditch')")
        self.assertEqual(area.report["reaches"]["read"], len(ways))
        water = [shape for _, shape in features(path, "multipolygons", "natural = 'water'")]
        points = np.random.default_rng(1).uniform(-1500, 1500, (300, 2))
        inside = np.array([any(shape.Contains(ogr.CreateGeometryFromWkt(f"POINT({x} {y})"))
                               for shape in water) for x, y in area.frame.degrees(points)])
        banks = area.banks(points)
        clear = np.abs(banks) > 10
        self.assertGreater(inside.sum(), 10)
        self.assertEqual(list((banks < 0)[clear]), list(inside[clear]))
        self.assertGreater(len(stored(area, "ROAD")), 1000)
        self.assertEqual(len(stored(area, "TOWN")), 2)
