nobase_dist_pkgdata_DATA += pipeline/front/demo/database.sh pipeline/front/demo/demo.sh
