# The library that `diagnose` has CUDA load into a program. It brings its own part of the C++ library,
# and shows only its two entry points, so that it can clash with nothing there.

set_property(TARGET inject PROPERTY POSITION_INDEPENDENT_CODE ON)
target_include_directories(inject SYSTEM PRIVATE ${WARPGAUGE_NVTX_INCLUDE})

set(exports ${PROJECT_SOURCE_DIR}/harness/profiler/inject/exports.map)
add_library(warpgauge-trace MODULE $<TARGET_OBJECTS:inject>)
set_target_properties(warpgauge-trace PROPERTIES LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
target_link_libraries(warpgauge-trace PRIVATE cupti Threads::Threads)
# It has a thread and an exit handler, so it must never be unloaded.
target_link_options(warpgauge-trace PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--version-script=${exports},--no-undefined,-z,nodelete)
add_dependencies(warpgauge warpgauge-trace)
install(TARGETS warpgauge-trace DESTINATION lib/warpgauge)
