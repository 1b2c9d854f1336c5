"""Real surveyed rivers, against their own polygons: the figures in docs/banks.md."""

import banks
from banks import polygon
from made import box
from support import Area, Case, Frame, case_count, real_data

COUNT = case_count(150, 2000)
OSM_WATER = "natural = 'water' OR other_tags LIKE '%\"riverbank\"%'"


def largest(shape):
    return max(banks.parts(shape), key=lambda part: part.Area())


class Place(Case):
    """`window` is where the survey is whole and inland, and `near_m` what counts as near."""

    def bake(self, frame, size, *flags):
        return Area(self.folder / f"{len(list(self.folder.iterdir()))}.thalweg", *flags, "--center",
                    frame.center, "--size", size, "--resolution", 512, "--backend", "cpu")

    def assert_real(self, name, area, water, channel, window, near_m=500, **options):
        channel = channel.Intersection(window)
        near = channel.Simplify(near_m / 10).Buffer(near_m, 2).Intersection(window)
        banks.assert_real_river(self, name, area, water, channel, near, count=COUNT, **options)


class Bangkok(Place):
    frame = Frame(13.72, 100.53)

    def flags(self, water):
        return ["--water", real_data(water), "--rivers",
                real_data("bangkok/chao_phraya_30s_flow.gpkg"), "--discharge-field", "qav_av_dw"]

    def test_the_line_moves_into_the_loop_that_it_skips(self):
        water = banks.read_polygons(self.frame, real_data("bangkok/osm_banks.geojson"))
        area = self.bake(self.frame, "60km", *self.flags("bangkok/osm_banks.geojson"))
        self.assert_real("Bang Krachao", area, water, water, polygon(box(-2e3, -8e3, 8e3, 0)), 1500)

    def test_polygons_with_gaps_make_one_unbroken_river(self):
        path = "bangkok/bbbike/natural.shp"
        water, river = (banks.read_polygons(self.frame, real_data(path), where=where)
                        for where in ("type IN ('water', 'riverbank')", "type = 'riverbank'"))
        river = banks.union([part for part in banks.parts(river) if part.Area() > 2e6])
        window = banks.union([polygon(box(-8e3, -11e3, 9e3, 2.5e3)),
                              polygon(box(-8e3, 11.5e3, 9e3, 27e3))])
        area = self.bake(self.frame, "60km", *self.flags(path))
        self.assert_real("Bangkok with gaps", area, water, river, window)
        other = self.bake(Frame(13.6, 100.7), "60km", *self.flags(path))
        banks.assert_neighbours_agree(self, "Bangkok", area, other, river, COUNT)


class Porto(Place):
    frame = Frame(41.14, -8.61)
    window = polygon(box(-5000, -7000, 7400, 7000))

    def check(self, name, *flags):
        path = real_data("porto/porto.osm.pbf")
        water = banks.read_polygons(self.frame, path, "multipolygons", OSM_WATER)
        area = self.bake(self.frame, "20km", "--osm", path, *flags)
        self.assert_real(name, area, water, largest(water), self.window, 300)
        other = self.bake(Frame(41.11, -8.53), "20km", "--osm", path, *flags)
        banks.assert_neighbours_agree(self, name, area, other, largest(water), COUNT)

    def test_with_riveratlas(self):
        self.check("Porto", "--rivers", real_data("porto/riveratlas_porto.zip"))

    def test_alone(self):
        self.check("Porto alone")


class Liechtenstein(Place):
    frame = Frame(47.15, 9.52)

    def test_the_rhine(self):
        path = real_data("liechtenstein/liechtenstein.osm.pbf")
        water = banks.read_polygons(self.frame, path, "multipolygons", OSM_WATER)
        area = self.bake(self.frame, "20km", "--osm", path)
        self.assert_real("Liechtenstein", area, water, largest(water),
                         polygon(box(-9900, -9900, 9900, 9900)), 100)
        other = self.bake(Frame(47.23, 9.56), "20km", "--osm", path)
        banks.assert_neighbours_agree(self, "Liechtenstein", area, other, largest(water), COUNT)


class Colville(Place):
    frame = Frame(70.3, -150.72)
    window = polygon([(-16e3, -24e3), (12e3, -24e3), (12e3, 6e3), (0, 12e3), (-16e3, 9e3)])

    def check(self, name, *flags):
        path = real_data("colville/colville_mask.tif")
        water = banks.read_mask(self.frame, path)
        area = self.bake(self.frame, "50km", "--water", path, *flags)
        self.assert_real(name, area, water, water, self.window)
        other = self.bake(Frame(70.45, -150.3), "50km", "--water", path, *flags)
        banks.assert_neighbours_agree(self, name, area, other, water.Intersection(self.window), COUNT)

    def test_with_riveratlas(self):
        self.check("Colville", "--rivers", real_data("colville/riveratlas_colville.zip"))

    def test_alone(self):
        self.check("Colville alone")
