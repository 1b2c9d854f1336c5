"""`survey` on real HydroRIVERS files."""

import subprocess

from pictures import assert_sound_survey
from support import Area, Case, case_count, real_data


class RealSurvey(Case):
    def survey(self, rivers, land, *flags):
        area = Area(self.folder / "real.thalweg", "--rivers", rivers, "--land", land, *flags)
        sites = assert_sound_survey(self, area)["sites"]
        print(f"{len(sites)} sites, {sum(site['walked_m'] for site in sites) / 1e3:.0f} km walked")

    def as_shapefile(self, name):
        path = self.folder / real_data(name).with_suffix(".shp").name
        subprocess.run(["ogr2ogr", path, real_data(name)], check=True, capture_output=True)
        return path

    def test_the_ebro(self):
        self.survey(real_data("ebro/Ebro_rivers.shp"), real_data("ebro/land.shp"),
                    "--center", "41.0,0.3")

    def test_sri_lanka(self):
        self.survey(self.as_shapefile("sri-lanka/sri_lanka_rivers.geojson"),
                    self.as_shapefile("sri-lanka/land.geojson"),
                    "--center", "7.9,80.7", "--size", case_count("200km", "450km"))
