"""`bake --natural` on real files, against the same bake without it."""

import numpy as np

import measure
from centre_lines import Lines
from support import Area, Case, case_count, real_data
from worlds import World, assert_no_seams


def wet_m2(area):
    """A texel that a bank crosses counts in part."""
    texel_m = area.report["texel_m"]
    return np.clip(0.5 - area.field() / texel_m, 0, 1).sum(dtype=float) * texel_m ** 2


class Real(Case):
    def check(self, name, rivers, land, center):
        """The texel is 24 m, so the field widens nothing but the chutes of bars."""
        def bake(path, *flags):
            return Area(self.folder / path, "--rivers", real_data(rivers), "--center", center,
                        "--size", f"{case_count(50, 200)}km", "--resolution",
                        case_count(2048, 8192), "--backend", "cpu", "--no-globe", *flags)
        coast = "--land", real_data(land)
        plain, natural = bake("plain", *coast), bake("natural", *coast, "--natural")
        ratio = 1 + (wet_m2(natural) - wet_m2(plain)) / wet_m2(bake("rivers", "--no-sea"))
        measure.show(f"natural, {name}", wet_ratio=ratio, **natural.report["natural"])
        self.assertAlmostEqual(ratio, 1, delta=0.02)
        self.assertGreater(natural.report["natural"]["bars"], 0)
        for key in "reaches", "mouths":
            self.assertEqual(plain.report[key], natural.report[key])
        self.assertLessEqual(set(Lines(plain).reaches["id"]), set(Lines(natural).reaches["id"]))

    def test_the_ebro(self):
        self.check("Ebro", "ebro/Ebro_rivers.shp", "ebro/land.shp", "41.3,0.3")

    def test_sri_lanka(self):
        self.check("Sri Lanka", "sri-lanka/sri_lanka_rivers.geojson", "sri-lanka/land.geojson",
                   "8.0,81.0")

    def test_northern_europe_has_no_seams(self):
        world = World(self.folder / "world",
                      ["--rivers", real_data("riveratlas/north_europe.zip"), "--natural",
                       "--backend", "cpu", "--resolution", 64, "--no-globe"],
                      case_count("51.5,8,53,9", "50,0,70,20")).bake()
        assert_no_seams(self, "northern Europe, natural", world, case_count(3, 200))
