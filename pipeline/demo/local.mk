assay_SOURCES += pipeline/cli/demo.c
nobase_dist_pkgdata_DATA += pipeline/demo/database.sh pipeline/demo/demo.sh
