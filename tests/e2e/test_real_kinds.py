"""Telling the waters apart in real surveys, and along real rivers: see docs/banks.md."""

import numpy as np

import banks
from measure import read_section
from support import Area, Case, Frame, real_data


class RealKinds(Case):
    def bake(self, lat, lon, size, *flags):
        return Area(self.folder / f"{lat}_{size}.thalweg", *flags, "--center",
                    Frame(lat, lon).center, "--size", size, "--resolution", 256, "--backend", "cpu",
                    "--no-globe")

    def kinds_at(self, area, *places):
        """Each is (latitude, longitude)."""
        return area.kinds(area.frame.metres(np.array(places)[:, ::-1]))

    def share(self, area, path, kind):
        """Of a file's polygons."""
        points, = banks.scatter(banks.read_polygons(area.frame, path), 1000)
        return area.kinds(points).count(kind) / len(points)

    def test_a_piece_of_the_chao_phraya_is_river_with_no_line(self):
        path = real_data("bangkok/osm_banks.geojson")
        self.assertGreater(self.share(self.bake(13.68, 100.56, "20km", "--water", path), path,
                                      "river"), 0.99)

    def test_newfoundland_s_lakes_are_lakes(self):
        path = real_data("newfoundland/Exploits_lakes.shp")
        area = self.bake(48.7, -56.4, "250km", "--water", path,
                         "--rivers", real_data("newfoundland/exploits_hydroatlas.shp"))
        self.assertGreater(self.share(area, path, "lake"), 0.97)

    def test_the_elbe_s_estuary_is_river_and_norway_s_fjords_have_no_banks(self):
        rivers = ["--rivers", real_data("riveratlas/north_europe.zip")]
        self.assertEqual(self.kinds_at(self.bake(53.8, 9.0, "100km", *rivers), (53.78, 9.39),
                                       (54.0, 8.5)), ["river", "sea"])
        with self.assertRaises(KeyError):
            read_section(self.bake(63.5, 10.5, "200km", *rivers).path, b"BANK", np.dtype("V24"))

    def test_colville_s_front_is_the_same_in_a_small_area_as_in_a_large(self):
        """The mask has a blank border, and the built-in coast has land beyond it."""
        flags = ["--water", real_data("colville/colville_mask.tif")]
        whole, part = self.bake(70.35, -150.8, "60km", *flags), self.bake(70.45, -150.6, "15km",
                                                                          *flags)
        points = np.random.default_rng(1).uniform(-7400, 7400, (2000, 2))
        found = np.array(part.kinds(points))
        expected = whole.kinds(whole.frame.metres(part.frame.degrees(points)))
        self.assertGreater(np.mean(found == expected), 0.98)
        self.assertEqual(set(found[points[:, 1] > 4500]), {"sea"})
