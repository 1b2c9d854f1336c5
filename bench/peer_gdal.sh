#!/bin/bash
# A peer: GDAL's command-line tools. Usage: peer_gdal.sh RIVERS LAND LAT,LON OUTPUT
# The settings and the output are those of peer_job.py. Steps that can run side by side do.
set -euo pipefail
rivers=$1 land=$2 lat=${3%,*} lon=${3#*,} output=$4
frame="+proj=tmerc +lat_0=$lat +lon_0=$lon +datum=WGS84"
near=(-t_srs "$frame" -spat_srs "$frame" -spat -110000 -110000 110000 110000)
export GDAL_CACHEMAX=32 # MiB; the default fills more memory, and is slower for it
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

now_us() { echo "${EPOCHREALTIME/[.,]/}"; }

# Texels to the nearest of that value, as far as the clamp. gdal_calc works a strip at a time, and
# is slower on strips of one row.
proximity() {
    gdal_proximity.py -q "$work/water.tif" "$work/to$1.tif" -values "$1" -maxdist 43 \
        -ot Float32 -co BLOCKYSIZE=32
}

ogr2ogr "$work/land.shp" "$land" "${near[@]}" &
ogr2ogr "$work/lines.shp" "$rivers" "${near[@]}" -select DIS_AV_CMS -where "DIS_AV_CMS >= 18.632576"
wait $!

start_us=$(now_us)
gdal_rasterize -q -init 1 -a wet -ot Byte -te -100000 -100000 100000 100000 -ts 4096 4096 \
    -dialect SQLite -sql "SELECT geometry, 0 AS wet FROM land UNION ALL
        SELECT ST_Buffer(geometry, 13.9 * SQRT(DIS_AV_CMS) / 2, 8), 1 FROM lines" \
    "$work" "$work/water.tif"
proximity 0 &
proximity 1
wait $!
# The bank lies half a texel short of the first texel beyond it.
gdal_calc.py --quiet --overwrite -A "$work/to1.tif" -B "$work/to0.tif" --hideNoData \
    --calc "clip((A - B - copysign(0.5, A - B)) * 781.25, -32767, 32767).astype(int16)" \
    --type Int16 --format ENVI --outfile "$output"
echo "{\"timings_ms\": {\"field\": $((($(now_us) - start_us) / 1000))}}"
