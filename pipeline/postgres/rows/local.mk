libassay_a_SOURCES += \
	pipeline/postgres/rows/arrow_schema.c pipeline/postgres/rows/arrow_schema.h \
	pipeline/postgres/rows/bytes.h \
	pipeline/postgres/rows/column.h \
	pipeline/postgres/rows/copy.c pipeline/postgres/rows/copy.h \
	pipeline/postgres/rows/export.c pipeline/postgres/rows/export.h \
	pipeline/postgres/rows/parquet.c pipeline/postgres/rows/parquet.h \
	pipeline/postgres/rows/parquet_meta.c pipeline/postgres/rows/parquet_meta.h \
	pipeline/postgres/rows/scalar.c pipeline/postgres/rows/scalar.h \
	pipeline/postgres/rows/shape.c pipeline/postgres/rows/shape.h \
	pipeline/postgres/rows/thrift.c pipeline/postgres/rows/thrift.h
nobase_dist_pkgdata_DATA += pipeline/postgres/rows/type.sql
