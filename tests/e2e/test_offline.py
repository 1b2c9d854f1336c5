"""A bake opens no connection and runs no code, whatever its rasters or the environment say.

Every address here is that of the test's own listener, on loopback."""

import os
import socket
import subprocess

from osgeo import gdal

from support import THALWEG
from test_heightmaps import COLUMNS, ROWS, UTM, Heightmaps, raster, save, valley


def vrt(inside, attributes=""):
    return (f'<VRTDataset rasterXSize="{COLUMNS}" rasterYSize="{ROWS}">'
            f'<GeoTransform>{",".join(map(str, UTM))}</GeoTransform>'
            f'<VRTRasterBand dataType="Float32" band="1" {attributes}>{inside}</VRTRasterBand>'
            "</VRTDataset>")


def source(name):
    return f'<SimpleSource><SourceFilename relativeToVRT="1">{name}</SourceFilename></SimpleSource>'


class Offline(Heightmaps):
    def setUp(self):
        super().setUp()
        self.listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.listener.setblocking(False)
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.wms = (f'<GDAL_WMS><Service name="TMS"><ServerUrl>{self.url}/${{x}}</ServerUrl>'
                    "</Service><DataWindow><TileLevel>0</TileLevel><SizeX>22</SizeX>"
                    "<SizeY>18</SizeY></DataWindow><BandsCount>1</BandsCount></GDAL_WMS>")

    def attempt(self, path, status, mention="", **environment):
        """Nothing answers, so a program that connected would also wait until it was stopped."""
        plain = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
        result = subprocess.run([THALWEG, *map(str, self.words(path))], capture_output=True,
                                text=True, timeout=60, env={**plain, **environment})
        self.assertRaises(BlockingIOError, self.listener.accept)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(mention, result.stderr)
        self.assertNotIn("ERROR", result.stderr)

    def test_a_path_is_never_an_address(self):
        for path in f"{self.url}/a.tif", f"/vsicurl/{self.url}/a.tif", f"WMS:{self.url}", self.wms:
            self.attempt(path, 1, "No such file")

    def test_sources_of_a_vrt(self):
        outer = self.write("outer.vrt", vrt(source("a.vrt")))
        for name in (f"/vsicurl/{self.url}/a.tif", f"/vsizip//vsicurl/{self.url}/a.zip/a.tif",
                     f"/vsicurl_streaming/{self.url}/a.tif", f'NETCDF:"{self.url}/a.nc":z'):
            self.attempt(self.write("a.vrt", vrt(source(name))), 1, "only local files")
            self.attempt(outer, 1, "only local files")

    def test_a_web_service_described_in_a_file(self):
        self.attempt(self.write("wms.xml", self.wms), 1, "isn't a GeoTIFF")
        self.attempt(self.write("a.vrt", vrt(source("wms.xml"))), 1, "wms.xml")

    def test_a_vrt_that_names_itself(self):
        self.attempt(self.write("a.vrt", vrt(source("a.vrt"))), 1, "a.vrt")

    def test_sidecars(self):
        path = self.tiff(raster(valley()))
        remote = vrt(source(f"/vsicurl_streaming/{self.url}/a.tif"))
        self.write("a.tif.ovr", self.wms)
        self.attempt(path, 0)
        self.write("a.tif.ovr", "").unlink()
        self.write("a.tif.aux.xml",
                   '<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">'
                   f"/vsicurl_streaming/{self.url}/a.tif</MDI></Metadata></PAMDataset>")
        self.attempt(path, 0)
        self.write("a.tif.msk", remote.replace(
            "<GeoTransform>", '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
                              "<GeoTransform>"))
        self.attempt(path, 1, "a.tif")

    def test_python_is_never_run(self):
        code = f"open({str(self.folder / 'ran')!r}, 'w')\n"
        path = self.write("a.vrt", vrt(
            "<PixelFunctionType>f</PixelFunctionType>"
            "<PixelFunctionLanguage>Python</PixelFunctionLanguage>"
            f"<PixelFunctionCode>{code}def f(*a, **k): pass</PixelFunctionCode>",
            'subClass="VRTDerivedRasterBand"'))
        self.write("gdal_x.py", '# gdal: DRIVER_NAME = "X"\n'
                                "# gdal: DRIVER_SUPPORTED_API_VERSION = [1]\n"
                                '# gdal: DRIVER_DCAP_RASTER = "YES"\n' + code)
        self.attempt(path, 1, "Python", GDAL_VRT_ENABLE_PYTHON="YES",
                     GDAL_PYTHON_DRIVER_PATH=str(self.folder))
        self.assertFalse((self.folder / "ran").exists())

    def test_proj_fetches_no_grid(self):
        path = save(self.folder / "a.tif",
                    raster(valley(), "f4", "EPSG:4267", (-100, 4e-4, 0, 40, 0, -4e-4)))
        network = {"PROJ_NETWORK": "ON", "PROJ_NETWORK_ENDPOINT": self.url,
                   "PROJ_USER_WRITABLE_DIRECTORY": str(self.folder)}
        self.attempt(path, 0, **network)
        gdal.Warp(str(self.folder / "a.vrt"), str(path), dstSRS="EPSG:4269")
        self.attempt(self.folder / "a.vrt", 1, "PROJ", **network)
