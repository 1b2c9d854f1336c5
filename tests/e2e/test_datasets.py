"""Known datasets bake with no flag, and others with flags that name their columns.

Each is the same basin: 1 and 4 flow to the stem's 2 and 3, and it runs south."""

import json

from extracts import Extract
from made import COLUMNS, Reach, box
from map_features import stored
from saved import BASIN, SavedCase, collection, feature, irregular
from support import thalweg

WIDTHS = {1: 35, 2: 48.5, 3: 220, 4: 12}
CUBIC_FOOT_M3 = 0.3048 ** 3


def credits(area):
    return json.loads(thalweg("info", area.path, "--json").stdout)["credits"]


class Basins(SavedCase):
    def dataset(self, cells, upstream=lambda reach: False, more=()):
        def one(reach):
            line = self.frame.degrees(reach.line).tolist()
            return feature("LineString", line[::-1] if upstream(reach) else line, cells(reach))
        return self.write(collection([*map(one, BASIN), *more]))

    def assert_basin(self, area, widths, credit=None, first_id=0):
        reaches = area.reaches()
        self.assertEqual(set(reaches), {first_id + reach.id for reach in BASIN})
        for reach in BASIN:
            found = reaches[first_id + reach.id]
            self.assert_close(found["line"][[0, -1]], [reach.line[0], reach.line[-1]], 1)
            self.assertAlmostEqual(found["width_m"], widths[reach.id], delta=0.02)
        self.assertNotIn("reversed", irregular(area))
        if credit:
            self.assertIn(credit, credits(area))
            self.assertNotIn("HydroRIVERS", credits(area))


class Known(Basins):
    def test_sword_and_swot(self):
        first = 57203000030

        def sword(reach):
            return {"reach_id": first + reach.id, "width": WIDTHS[reach.id],
                    "rch_id_dn": str(first + reach.next) if reach.next else ""}

        def swot(reach):
            return {"reach_id": str(first + reach.id), "width": -999999999999.0,
                    "p_width": WIDTHS[reach.id],
                    "rch_id_dn": f"{first + reach.next if reach.next else 'no_data'}, no_data"}
        for cells in sword, swot:
            area = self.baked(self.converted(self.dataset(cells, lambda _: True)))
            self.assert_basin(area, WIDTHS, "SWORD", first)
            self.assertNotIn("linked_by_ends", irregular(area))

    def test_a_lone_reach_is_turned_on_its_datasets_word(self):
        line = self.frame.degrees([(0, -9e3), (0, 9e3)]).tolist()
        cells = {"COMID": 7, "NextDownID": 0, "uparea": 900}
        area = self.baked(self.write(collection([feature("LineString", line, cells)])))
        self.assert_close(area.reaches()[7]["line"][0], (0, 9e3), 1)

    def test_merit_basins_with_and_without_catchments(self):
        above = {1: 1, 2: 2, 3: 4, 4: 1}
        for column, km2 in ("uparea", 1000), ("slope", 45):
            area = self.baked(self.dataset(
                lambda r: {"COMID": r.id, "NextDownID": r.next, column: 1000 * above[r.id]},
                lambda _: True))
            widths = {key: 13.9 * (0.01 * km2 * count) ** 0.5 for key, count in above.items()}
            self.assert_basin(area, widths, "MERIT-Basins")

    def test_nhdplus(self):
        """The sea's shore is a flowline too, and the last reach is said to flow into it."""
        def cells(reach):
            return {"COMID": reach.id, "Hydroseq": 900.0 - reach.id, "FTYPE": "StreamRiver",
                    "DnHydroseq": 900.0 - reach.next, "DnMinorHyd": 0,
                    "TerminalFl": int(not reach.next),
                    "QE_MA": (WIDTHS[reach.id] / 13.9) ** 2 / CUBIC_FOOT_M3,
                    "FLOWDIR": "Against Digitized" if reach.id == 4 else "With Digitized"}
        shore = feature("LineString", self.frame.degrees([(0, -11e3), (9e3, -11e3)]).tolist(),
                        {"COMID": 5, "Hydroseq": 900.0, "FTYPE": "Coastline", "QE_MA": 900})
        path = self.dataset(cells, lambda r: r.id == 4, [shore])
        area = self.baked(self.converted(path, ".gpkg"))
        self.assert_basin(area, WIDTHS, "NHDPlus")
        self.assertEqual([area.reaches()[key]["end"] for key in (1, 2, 4)], ["join"] * 3)
        self.assertNotIn("linked_by_ends", irregular(area))

    def test_a_code_or_a_slip_in_place_of_a_size_counts_as_missing(self):
        km2 = {key: 100 * (width / 13.9) ** 2 for key, width in WIDTHS.items()}
        area = self.baked(self.dataset(lambda r: {
            "COMID": r.id, "FTYPE": "StreamRiver", "QE_MA": -9998, "TotDASqKM": km2[r.id]}))
        self.assert_basin(area, WIDTHS)
        area = self.baked(self.dataset(lambda r: {
            "osm_id": r.id, "waterway": "river", "width": "2000000" if r.id == 3 else "30"}))
        self.assert_basin(area, {1: 30, 2: 30, 3: 20, 4: 30})
        self.assertIn("1 of the widths", area.stderr)

    def test_nhds_areas_that_are_dry_are_left_out(self):
        def square(x, code):
            ring = self.frame.degrees([*box(x, 5e3, x + 1e3, 6e3), (x, 5e3)]).tolist()
            return feature("Polygon", [ring], {"Permanent_Identifier": "{1}", "FCode": code})
        lakes = self.write(collection([square(3e3, 46006), square(6e3, 40307)]))
        area = self.baked(self.rivers(BASIN), "--lakes", self.converted(lakes))
        self.assertEqual(area.kinds([(3500, 5500), (6500, 5500)]), ["lake", "land"])

    def test_a_reach_that_names_its_next_is_no_mouth_beside_lines_that_name_none(self):
        clipped = self.rivers([Reach(1, [(0, 9e3), (0, -6e3)], 900, next=2)])
        canal = self.frame.degrees([(-9e3, 0), (-9e3, -12e3)]).tolist()
        osm = self.write(collection([feature("LineString", canal, {"waterway": "canal"})]))
        area = self.baked([clipped, osm], "--sea", self.polygons([box(-9e4, -9e4, 9e4, -10e3)]))
        self.assertEqual(area.reaches()[1]["end"], "edge")
        self.assertEqual(area.kinds([(0, -8e3)]), ["land"])

    def test_no_least_width_is_blamed_for_an_empty_area_if_all_was_kept(self):
        line = self.frame.degrees([(20e3, 0), (20e3, 900)]).tolist()
        path = self.write(collection([feature("LineString", line, {"waterway": "stream"})]))
        self.assertIn("no river touches the area", self.baked(path).stderr)

    def test_grit_with_a_split_and_with_its_names_cut_short(self):
        arm = feature("LineString", self.frame.degrees([(0, -2e3), (-9e3, -9e3)]).tolist(),
                      {"global_id": 5, "downstream_line_ids": "", "width_adjusted": 30})
        path = self.dataset(lambda r: {
            "global_id": r.id, "width_adjusted": WIDTHS[r.id],
            "downstream_line_ids": {1: "2", 2: "5,3", 3: "", 4: "3,5"}[r.id]}, more=[arm])
        for name in self.converted(path, ".gpkg"), self.converted(path):
            area = self.baked(name)
            self.assertEqual({key: reach["width_m"] for key, reach in area.reaches().items()},
                             {**WIDTHS, 5: 30})
            self.assertEqual(set(irregular(area)) & {"splits", "linked_by_ends"}, {"splits"})
            self.assertIn("GRIT", credits(area))


class Flags(Basins):
    def test_ids_links_and_directions(self):
        def cells(reach):
            return {"no": reach.id, "to": reach.next or None, "w": WIDTHS[reach.id],
                    "way": "upstream" if reach.id % 2 else "downstream"}
        flags = ["--id-field", "no", "--downstream-field", "TO", "--width-field", "w",
                 "--min-width", 0]
        path = self.dataset(cells, lambda r: r.id % 2)
        area = self.baked(path, *flags, "--direction-field", "way")
        self.assert_basin(area, WIDTHS)
        self.assertNotIn("linked_by_ends", irregular(area))
        path = self.dataset(cells, lambda _: True)
        self.assert_basin(self.baked(path, *flags, "--drawn-upstream"), WIDTHS)
        self.assert_refused(path, "--id-field", flags=flags[2:])
        self.assert_refused(path, "no flow column", "no, to, w, way",
                            flags=[*flags, "--direction-field", "flow"])

    def test_ids_that_are_text(self):
        names = {0: "NA", 1: "RL26000001", 2: "{0B0E-77AF}", 3: "Nantes", 4: "17"}
        path = self.dataset(lambda r: {"no": names[r.id], "to": names[r.next], "w": 100 * r.id})
        area = self.baked(path, "--id-field", "no", "--downstream-field", "to",
                          "--width-field", "w")
        self.assertEqual(irregular(area).keys() - {"dead_ends"}, set())
        ends = {reach["width_m"]: reach["end"] for reach in area.reaches().values()}
        self.assertEqual([ends[width] for width in (100, 200, 400)], ["join"] * 3)
        self.assertNotEqual(ends[300], "edge")
        self.assertEqual(area.reaches()[17]["width_m"], 400)

    def test_directions_that_are_not_understood_are_warned_of(self):
        for against, is_understood in ("Sens inverse", True), ("2", False):
            path = self.dataset(lambda r: {"way": against if r.id == 4 else "1"})
            area = self.baked(path, "--width", 70, "--direction-field", "way")
            self.assertEqual("no value of way" not in area.stderr, is_understood)

    def test_width_then_discharge_then_the_fall_back(self):
        cells = {1: {"w": 90, "q": 900}, 2: {"w": 100}, 3: {"q": 100}, 4: {}}
        path = self.dataset(lambda r: {"no": r.id, **cells[r.id]})
        flags = ["--id-field", "no", "--width-field", "w", "--discharge-field", "q"]
        area = self.baked(path, *flags, "--width", 70)
        self.assert_basin(area, {1: 90, 2: 100, 3: 139, 4: 70})
        self.assertEqual([area.reaches()[key]["discharge_m3s"] for key in (1, 3)], [900, 100])

    def test_a_fall_back_that_no_river_takes_is_warned_of(self):
        self.assertIn("no river takes the width of --width",
                      self.baked(self.rivers(BASIN), "--width", 70).stderr)

    def test_widths_as_people_write_them(self):
        texts = {"120 m": 120, "80": 80, "0,3km": 300, "7.5 Metres": 7.5, "100 ft": 30.48,
                 "12'6\"": 3.81, "~25": 25, "30-50": 40, "narrow": 9, "5 boats": 9, "": 9}
        lines = [feature("LineString", self.frame.degrees([(i * 1e3, 0), (i * 1e3, 900)]).tolist(),
                         {"no": i + 1, "w": text}) for i, text in enumerate(texts)]
        path = self.write(collection(lines))
        for name in path, self.converted(path):
            area = self.baked(name, "--id-field", "no", "--width-field", "w", "--width", 9,
                              "--min-width", 0)
            self.assert_close([area.reaches()[i + 1]["width_m"] for i in range(len(texts))],
                              list(texts.values()), 0.01)
            self.assertIn("2 of the widths", area.stderr)


class OpenStreetMap(SavedCase):
    def extract(self):
        made = Extract(self.frame)
        node, way, area = made.node, made.way, made.area
        way([(0, 9e3), (0, 3e3)], waterway="river", width="120 m", name='a","width"=>"9')
        way([(0, 3e3), (0, 1e3)], waterway="river", width="120", tunnel="culvert")
        way([(0, 1e3), (0, -9e3)], waterway="river")
        way([(-5e3, 0), (-3e3, 0)], waterway="stream", width="wide")
        way([(-5e3, 2e3), (-3e3, 2e3)], waterway="dam")
        way([(-900, 6e3), (-600, 6e3)], highway="primary")
        way([(-200, 7e3), (200, 7e3)], highway="motorway", tunnel="yes")
        way([(-200, 8e3), (200, 8e3)], highway="service", tunnel="building_passage")
        way([(-200, 5e3), (200, 5e3)], highway="footway")
        way([(-200, 4e3), (200, 4e3)], railway="rail", type="main")
        area(2e3, 0, 3e3, 1e3, natural="water")
        area(4e3, 0, 5e3, 1e3, waterway="riverbank")
        area(6e3, 0, 7e3, 1e3, natural="wetland")
        area(8e3, 0, 9e3, 1e3, building="yes")
        area(2e3, -5e3, 4e3, -3e3, landuse="residential")
        made.multipolygon([area(2e3, 3e3, 8e3, 9e3)], [area(4e3, 5e3, 6e3, 7e3)], natural="water")
        node((1, 1), place="city", population="250 000")
        node((2, 2), place="village", population="about 300")
        node((3, 3), place="suburb", population="9000")
        node((4, 4), amenity="cafe")
        return self.write(made.xml(), ".osm")

    def test_each_flag_takes_its_own_from_one_extract(self):
        path = self.extract()
        area = self.baked(path, "--lakes", path, "--roads", path, "--towns", path)
        self.assertEqual({key: reach["width_m"] for key, reach in area.reaches().items()},
                         {1: 120, 3: 20, 4: 3})
        self.assertEqual(area.kinds([(0, 6e3), (0, 2e3)]), ["river", "land"])
        self.assertEqual(area.kinds([(x, 500) for x in (2500, 4500, 6500, 8500)]),
                         ["lake", "lake", "land", "land"])
        self.assertEqual(area.kinds([(3e3, 6e3), (5e3, 6e3)]), ["lake", "land"])
        self.assertEqual(list(stored(area, "ROAD")["width_m"]), [14, 5])
        self.assertEqual(list(stored(area, "TOWN")["population"]), [250000, 1000])
        self.assertIn("2 of the rivers", area.stderr)
        self.assertNotIn("of the roads", area.stderr)
        self.assertEqual(credits(area).count("© OpenStreetMap contributors"), 4)

    def test_the_fall_back_outlines_of_towns_and_no_coast(self):
        path = self.extract()
        area = self.baked(path, "--width", 50, "--towns", f"{path}:multipolygons")
        self.assertEqual({key: reach["width_m"] for key, reach in area.reaches().items()},
                         {1: 120, 3: 50, 4: 50})
        self.assert_close(stored(area, "TWPT")["at"].min(axis=0), (2e3, -5e3), 0.1)
        self.assert_refused(path, "only as lines", "--land", flags=["--land", path])

    def test_overpass_xml_with_no_nodes_is_told_how_to_get_them(self):
        path = self.write('<osm version="0.6"><way id="1"><nd ref="1" lat="48" lon="11"/>'
                          '<nd ref="2" lat="49" lon="11"/><tag k="waterway" v="river"/></way>'
                          '</osm>', ".osm")
        self.assert_refused(path, "(._;>;);out;")

    def test_columns_of_classes_as_others_export_them(self):
        def road(y, **cells):
            return feature("LineString", self.frame.degrees([(3e3, y), (3300, y)]).tolist(), cells)
        for roads, widths in (
            ([road(0, **{"class": "highway", "type": "motorway"}),
              road(900, **{"class": "railway", "type": "rail"})], [24]),
            ([road(0, osm_id="1", fclass="trunk", tunnel="F"),
              road(900, osm_id="2", fclass="primary", tunnel="T")], [18]),
            ([road(0, osmid=1, highway=["secondary", "service"]),
              road(900, osmid=2, highway="track")], [11, 4]),
        ):
            area = self.baked(self.rivers(BASIN), "--roads", self.write(collection(roads)))
            self.assertEqual((list(stored(area, "ROAD")["width_m"]), area.stderr), (widths, ""))

    def test_a_file_that_someone_has_sorted_keeps_what_they_added(self):
        kinds = {1: "river", 2: None, 3: "Fluss", 4: "dam"}
        path = self.geojson(BASIN, COLUMNS, osm_id=lambda r: r.id, waterway=lambda r: kinds[r.id])
        ring = self.frame.degrees([*box(5e3, 5e3, 7e3, 7e3), (5e3, 5e3)]).tolist()
        lakes = self.write(collection([feature("Polygon", [ring], {"osm_id": 1, "type": "See"})]))
        area = self.baked(path, "--lakes", lakes)
        self.assertEqual((set(area.reaches()), area.kinds([(6e3, 6e3)])), ({1, 2, 3}, ["lake"]))

    def test_a_column_that_only_shares_a_tags_name_is_not_taken_for_one(self):
        path = self.geojson(BASIN, ["HYRIV_ID", "DIS_AV_CMS"], WATERWAY=lambda _: "Mississippi")
        area = self.baked(path, "--width", 90, "--no-globe")
        self.assertEqual((len(area.reaches()), credits(area)), (4, f"Rivers: {path.name}"))
