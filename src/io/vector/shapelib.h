/* Lets shapelib read streams that we opened, and keeps it from printing. */
#pragma once

#include <shapefil.h>

/* Each takes over its streams, and closes them if it returns NULL. */
SHPHandle tw_shapelib_open_shp(FILE *shp, FILE *shx);
DBFHandle tw_shapelib_open_dbf(FILE *dbf);
