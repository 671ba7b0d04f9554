# The commit is looked up at every build, so that a run never names an older one.
set(version_source ${PROJECT_BINARY_DIR}/generated/version.c)
add_custom_target(version
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake
    BYPRODUCTS ${version_source} VERBATIM)
