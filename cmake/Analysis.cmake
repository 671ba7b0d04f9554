add_library(analysis STATIC harness/cli/without_libcsv.c)
