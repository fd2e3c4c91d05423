assay_SOURCES += pipeline/front/cli/demo.c
nobase_dist_pkgdata_DATA += pipeline/front/demo/database.sh pipeline/front/demo/demo.sh
