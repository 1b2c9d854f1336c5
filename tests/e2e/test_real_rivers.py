"""Real HydroRIVERS files, against figures that were measured on them without Thalweg."""

import numpy as np
from osgeo import ogr

import measure
from support import Area, Case, real_data


def extensions(area):
    return {mouth["reach"]: mouth["extended_m"] for mouth in area.report["mouths"]}


class Ebro(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.rivers = real_data("ebro/Ebro_rivers.shp")
        cls.flags = ["--rivers", cls.rivers, "--land", real_data("ebro/land.shp")]
        cls.area = Area(cls.shared_folder / "ebro.thalweg", *cls.flags, "--center", "41.0,0.3",
                        "--backend", "cpu")

    def test_counts(self):
        self.assertEqual(self.area.report["reaches"],
                         {"read": 5021, "kept_in_file": 451, "kept": 164})

    def test_its_one_mouth_is_carried_to_open_sea(self):
        self.assertEqual(list(extensions(self.area)), [20598415])
        self.assertAlmostEqual(extensions(self.area)[20598415], 1567, delta=15.67)
        measure.assert_mouths_reach_open_sea(self, self.area)

    def test_bank_error(self):
        measure.assert_true_banks(self, "Ebro", self.area)

    def test_the_gpu_is_within_a_step(self):
        gpu = Area(self.folder / "gpu.thalweg", *self.flags, "--center", "41.0,0.3",
                   "--backend", "gpu")
        self.assertEqual(gpu.report["backend"], "gpu")
        self.assertLessEqual(np.abs(gpu.field() - self.area.field()).max(), 1 / 16)

    def test_a_neighbouring_area_holds_the_same_rivers(self):
        other = Area(self.folder / "other.thalweg", *self.flags, "--center", "41.37,-0.41")
        measure.assert_same_rivers(self, "Ebro", self.area, other)

    def test_smoothing_removes_the_stairs_and_stays_near_the_source(self):
        dataset = ogr.Open(str(self.rivers))
        source = {f["HYRIV_ID"]: f.geometry().GetPoints() for f in dataset.GetLayer()}
        reaches = self.area.reaches()
        turns = np.hstack([measure.turns_degrees(reach["line"]) for reach in reaches.values()])
        moves = [measure.distances_to_line(reach["line"], self.area.frame.metres(source[i])).max()
                 for i, reach in reaches.items() if reach["end"] != "sea"]
        measure.show("smoothing, Ebro", turn_p99=np.percentile(turns, 99), moved_m=max(moves))
        self.assertLess(np.percentile(turns, 99), 16)
        self.assertLess(max(moves), 460)


class SriLanka(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.flags = ["--rivers", real_data("sri-lanka/sri_lanka_rivers.geojson"),
                     "--land", real_data("sri-lanka/land.geojson")]
        cls.whole = Area(cls.shared_folder / "whole.thalweg", *cls.flags, "--center", "7.9,80.7",
                         "--size", "450km")
        cls.area = Area(cls.shared_folder / "middle.thalweg", *cls.flags, "--center", "7.9,80.7")

    def test_counts(self):
        self.assertEqual(self.whole.report["reaches"],
                         {"read": 5699, "kept_in_file": 462, "kept": 462})

    def test_mouths(self):
        found = extensions(self.whole)
        self.assertEqual(len(found), 19)
        self.assertEqual([reach for reach in found if found[reach] == 0], [41397865])
        self.assertEqual(max(found, key=found.get), 41402045)
        self.assertAlmostEqual(found[41402045], 4480, delta=44.8)
        self.assertAlmostEqual(sum(found.values()), 17647, delta=176.47)

    def test_every_mouth_reaches_open_sea(self):
        measure.assert_mouths_reach_open_sea(self, self.whole)

    def test_bank_error(self):
        measure.assert_true_banks(self, "Sri Lanka", self.area)

    def test_a_neighbouring_area_holds_the_same_rivers(self):
        other = Area(self.folder / "other.thalweg", *self.flags, "--center", "7.31,80.43")
        measure.assert_same_rivers(self, "Sri Lanka", self.area, other)


class FilesAsSaved(Case):
    def test_those_that_cannot_be_baked_say_why(self):
        for name, cause in {"malolos_hydrorivers.zip": "Lower --min-width",
                            "OuedGhardaa_2.js": "Lower --min-width",
                            "rocky_hydrorivers.shp": "Lower --min-width",
                            "3dpoints.shp": "rivers must be lines"}.items():
            path = real_data("as-saved") / name
            self.assert_fails(["bake", "--rivers", path, "--center", "0,0", "-o",
                               self.folder / "area"], path.stem, cause)

    def test_riveratlas_with_its_308_columns_bakes_like_hydrorivers(self):
        path = real_data("newfoundland/exploits_hydroatlas.shp")
        dataset = ogr.Open(str(path))
        discharges = {f["HYRIV_ID"]: f["DIS_AV_CMS"] for f in dataset.GetLayer()}
        area = Area(self.folder / "a.thalweg", "--rivers", path, "--center", "48.7,-56.4",
                    "--size", "400km", "--resolution", 1024)
        kept = {i: reach["discharge_m3s"] for i, reach in area.reaches().items()}
        self.assertEqual(area.report["reaches"]["read"], len(discharges))
        self.assertLessEqual({i for i, q in discharges.items() if 13.9 * q ** 0.5 >= 60}, set(kept))
        self.assert_close(list(kept.values()), [discharges[i] for i in kept], 0.001)
