"""Real files as people saved them, against GDAL's reading of them and against the clean ones."""

import json

import numpy as np
from osgeo import gdal, ogr

from saved import irregular
from support import Area, Case, real_data


def mouths(area):
    return {mouth["reach"]: mouth["extended_m"] for mouth in area.report["mouths"]}


class RealFiles(Case):
    def bake(self, rivers, center, *flags):
        return Area(self.folder / f"{len(list(self.folder.iterdir()))}.thalweg", "--rivers", rivers,
                    "--center", center, "--resolution", 256, "--backend", "cpu", *flags)

    def test_without_next_down_the_rivers_and_mouths_are_the_same(self):
        for name, center in (("ebro/Ebro_rivers.shp", "41.6,-0.8"),
                             ("sri-lanka/sri_lanka_rivers.geojson", "7.9,80.7"),
                             ("newfoundland/exploits_hydroatlas.shp", "48.7,-56.4")):
            source = real_data(name)
            bare = self.folder / f"{source.stem}.shp"
            gdal.VectorTranslate(str(bare), str(source),
                                 selectFields=["HYRIV_ID", "DIS_AV_CMS", "ENDORHEIC"])
            clean, area = (self.bake(path, center, "--size", "450km") for path in (source, bare))
            self.assertEqual(area.report["reaches"], clean.report["reaches"])
            self.assertEqual(mouths(area), mouths(clean))
            self.assertEqual(list(irregular(area)), ["linked_by_ends"])
            self.assertTrue(np.array_equal(area.field(), clean.field()))

    def test_riveratlas_zips(self):
        for name, center, rows in (("nile", "30.8,31.0", 1355), ("yukon", "62.3,-163.5", 14658),
                                   ("north_europe", "53.5,9.5", 84321)):
            area = self.bake(real_data(f"riveratlas/{name}.zip"), center)
            self.assertEqual(area.report["reaches"]["read"], rows)
            self.assertTrue(any(mouth["reaches_sea"] for mouth in area.report["mouths"]))
            self.assertFalse({"reversed", "splits", "cycles"} & set(irregular(area)))

    def test_a_delta_and_a_surveys_divergences_come_out_whole(self):
        """GDAL says where the lines begin and end."""
        for name, layer, center, flags in (
                ("colville/colville_links.shp", "colville_links", "70.3,-150.8",
                 ["--width-field", "wid_adj"]),
                ("other-rivers/nhdplus_v2_new_hope.gpkg", "NHDFlowline_Network", "35.9,-79.05",
                 [])):
            path = real_data(name)
            dataset = gdal.VectorTranslate("", str(path), format="Memory", layers=[layer],
                                           dstSRS="EPSG:4326", selectFields=[])
            lines = [np.round(ogr.ForceToLineString(f.geometry().Clone()).GetPoints(), 6)[:, :2]
                     for f in dataset.GetLayer()]
            starts = [tuple(line[0]) for line in lines]
            area = self.bake(path, center, "--size", "70km", *flags)
            reaches = [feature["properties"] for feature in
                       json.loads(area.export("geojson", ".geojson").read_text())["features"]]
            self.assertEqual(len(reaches), len(lines))
            for key in "downstream_ids", "upstream_ids":
                self.assertEqual(sum(len(reach[key]) for reach in reaches),
                                 sum(starts.count(tuple(line[-1])) for line in lines))
            self.assertLess(area.banks(area.frame.metres(np.vstack(lines))).max(), 0.2)

    def test_hydrolakes_from_the_folder_that_holds_the_rivers_too(self):
        folder = real_data("newfoundland")
        area = self.bake(folder, "48.7,-56.8", "--lakes", folder, "--size", "20km")
        dataset = ogr.Open(str(folder / "Exploits_lakes.shp"))
        layer, point = dataset.GetLayer(), ogr.Geometry(ogr.wkbPoint)
        points = np.random.default_rng(1).uniform(-9900, 9900, (400, 2))
        inside = []
        for lon, lat in area.frame.degrees(points):
            point.SetPoint_2D(0, lon, lat)
            layer.SetSpatialFilter(point)
            inside.append(layer.GetFeatureCount() > 0)
        clear = np.abs(area.banks(points)) > 40
        self.assertGreater(sum(inside), 20)
        self.assertEqual(list((np.array(area.kinds(points)) == "lake")[clear]),
                         list(np.array(inside)[clear]))

    def test_files_as_saved_lie_where_gdal_says(self):
        for name, center, count in (("malolos_hydrorivers.zip", "14.85,120.82", 8),
                                    ("georgia_rivers.geojson", "42.6,43.5", 477),
                                    ("OuedGhardaa_2.js", "32.6,3.5", None)):
            path = real_data("as-saved") / name
            area = self.bake(path, center, "--min-width", 0, "--smooth", 0, "--no-sea", "--size",
                             "400km")
            text = path.read_text().partition("=")[2].rstrip("; \r\n") if count is None else None
            source = text or f"{'/vsizip/' if path.suffix == '.zip' else ''}{path}"
            dataset = gdal.VectorTranslate("", source, format="Memory", dstSRS="EPSG:4326")
            lines = [f.geometry().Clone() for f in dataset.GetLayer()]
            starts = [ogr.ForceToLineString(line).GetPoint_2D(0) for line in lines]
            self.assertEqual(area.report["reaches"]["read"], len(lines))
            self.assertLess(area.banks(area.frame.metres(starts)).max(), 1)
