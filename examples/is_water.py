"""Asks libthalweg about places, through ctypes: is_water.py bangkok.thalweg 13.5,100.6 ..."""

import os
import sys
from ctypes import (CDLL, POINTER, Structure, byref, c_char, c_char_p, c_double, c_int, c_int64,
                    c_size_t, c_void_p, sizeof)


class Error(Structure):
    """tw_error."""

    _fields_ = [("status", c_int), ("message", c_char * 1020)]


class Water(Structure):
    """tw_water. The library fills only `size` bytes, so this stays right when the struct grows."""

    _fields_ = [("size", c_size_t), ("kind", c_int),
                ("bank_m", c_double), ("bank_x", c_double), ("bank_y", c_double),
                ("flow_x_mps", c_double), ("flow_y_mps", c_double), ("blend", c_double),
                ("reach", c_int64), ("reach_id", c_int64),
                ("width_m", c_double), ("discharge_m3s", c_double)]


def load_library() -> CDLL:
    tw = CDLL("libthalweg.so.0")
    tw.tw_area_open.argtypes = [c_char_p, c_void_p, POINTER(Error)]
    tw.tw_area_open.restype = c_void_p
    tw.tw_area_close.argtypes = [c_void_p]
    tw.tw_area_close.restype = None
    tw.tw_water_at_lat_lon.argtypes = [c_void_p, c_double, c_double, POINTER(Water)]
    tw.tw_kind_name.restype = c_char_p
    return tw


def main(path: str, places: list[str]) -> None:
    tw = load_library()
    error = Error()
    area = tw.tw_area_open(os.fsencode(path), None, byref(error))
    if not area:
        sys.exit(os.fsdecode(error.message))
    for place in places:
        lat, lon = map(float, place.split(","))
        water = Water(size=sizeof(Water))
        tw.tw_water_at_lat_lon(area, lat, lon, byref(water))
        print(f"{place}: {tw.tw_kind_name(water.kind).decode()}, bank at {water.bank_m:.1f} m")
    tw.tw_area_close(area)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
