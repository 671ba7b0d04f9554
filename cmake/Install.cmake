# The layout is fixed, since the program finds the recorded runs and the published figures in
# ../share/warpgauge, and the users' header in ../include.

set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(TARGETS warpgauge DESTINATION bin)
configure_file(harness/suite/own/include/warpgauge.cuh include/warpgauge.cuh COPYONLY)
configure_file(harness/suite/own/include/warpgauge_engine.h include/warpgauge_engine.h COPYONLY)
configure_file(harness/suite/gpu/pattern.h include/warpgauge_pattern.h COPYONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include DESTINATION .)
install(DIRECTORY examples/own/ DESTINATION share/warpgauge/examples)
install(DIRECTORY results/h100 results/h200 DESTINATION share/warpgauge/results OPTIONAL)
install(DIRECTORY plots docs/published DESTINATION share/warpgauge)
install(FILES scripts/warpgauge.sbatch DESTINATION share/warpgauge)
install(FILES scripts/completion.bash DESTINATION share/bash-completion/completions RENAME warpgauge)
install(FILES docs/warpgauge.1 DESTINATION share/man/man1)
install(FILES LICENSE DESTINATION share/doc/warpgauge RENAME copyright)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/warpgauge OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/warpgauge PATTERN warpgauge.1 EXCLUDE)

set(CPACK_GENERATOR TGZ)
find_program(WARPGAUGE_DPKG dpkg)
if(WARPGAUGE_DPKG)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME warpgauge-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The warpgauge authors")
set(CPACK_PACKAGE_DESCRIPTION
"warpgauge measures what each common bottleneck costs on a GPU, and what its
cure gives back. From those measurements it says what to fix first in a CUDA
program, which cards of a cluster are faulty, and whether a workload is worth
moving to a card. It also compares runs, and draws figures and reports.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The CUDA runtime is linked in, and the driver, NVML and CUPTI are opened if they are there.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
include(CPack)
