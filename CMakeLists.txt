cmake_minimum_required(VERSION 3.18)
project(warpgauge VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Measures what an NVIDIA GPU charges for each way of slowing a kernel down")

set(WARPGAUGE_ARCHS "" CACHE STRING "Such as 80;90, or all. Empty: this machine's GPUs, or all if it has none")
option(WARPGAUGE_CUDA "Build the measuring half if there is a CUDA Toolkit" ON)
option(WARPGAUGE_WERROR "Treat warnings as errors" OFF)
option(WARPGAUGE_SANITIZE "Build the host code with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Flags.cmake)
include(cmake/Generated.cmake)
include(cmake/FindToolkit.cmake)

function(sources_in result)
    file(GLOB found CONFIGURE_DEPENDS ${ARGN})
    set(${result} ${found} PARENT_SCOPE)
endfunction()

sources_in(core harness/base/*.c harness/model/*.c harness/store/*.c)
list(FILTER core EXCLUDE REGEX "_read\\.c$")
add_library(core STATIC ${core} ${version_source})
target_link_libraries(core PUBLIC m)

# Needs no CUDA until it is linked, with harness/gpu or with the tests' fake.
sources_in(measure harness/measure/*.c)
add_library(measure STATIC ${measure})
target_link_libraries(measure PUBLIC core)
set(measuring_commands harness/cli/devices.c harness/cli/list.c harness/cli/run.c harness/cli/each_device.c)
add_library(measuring_commands OBJECT ${measuring_commands})

add_library(cli OBJECT harness/cli/cli.c harness/cli/arguments.c)
add_executable(warpgauge bench/main.c)
target_link_libraries(warpgauge PRIVATE cli core)

if(CMAKE_CUDA_COMPILER_LOADED)
    include(cmake/Measuring.cmake)
    target_link_libraries(warpgauge PRIVATE measuring_commands experiments measure gpu)
    target_compile_definitions(warpgauge PRIVATE WARPGAUGE_MEASURES)
else()
    message(STATUS "warpgauge: No CUDA Toolkit: this build cannot measure")
    target_sources(warpgauge PRIVATE harness/cli/without_cuda.c)
endif()

include(cmake/Analysis.cmake)
target_link_libraries(warpgauge PRIVATE analysis)

include(cmake/Install.cmake)

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)
add_subdirectory(tests/scripts)
