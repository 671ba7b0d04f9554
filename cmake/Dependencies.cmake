# Finds libcsv, CUDA and CUPTI. Sets `unavailable` to the libraries that cannot be built without what
# is missing, and `architectures` to those to build for.

set(unavailable "")

find_path(WARPGAUGE_CSV_INCLUDE csv.h)
# The static library first, so that the program also starts on a node that lacks libcsv.
find_library(WARPGAUGE_CSV NAMES libcsv.a csv)
if(NOT WARPGAUGE_CSV_INCLUDE OR NOT WARPGAUGE_CSV)
    message(STATUS "warpgauge: No libcsv: this build cannot compare, plot, report or advise")
    list(APPEND unavailable reader reading)
endif()

if(WARPGAUGE_CUDA AND NOT CMAKE_CUDA_COMPILER)
    find_program(WARPGAUGE_NVCC NAMES $ENV{CUDACXX} nvcc
                 PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
    if(WARPGAUGE_NVCC)
        set(CMAKE_CUDA_COMPILER ${WARPGAUGE_NVCC} CACHE FILEPATH "")
    endif()
endif()
if(NOT WARPGAUGE_CUDA OR NOT CMAKE_CUDA_COMPILER)
    message(STATUS "warpgauge: No CUDA Toolkit: this build cannot measure")
    list(APPEND unavailable cupti inject gpu measuring kernels bench)
    return()
endif()

include(cmake/Architectures.cmake)

# Machine code for each, and PTX of the newest for cards that come after it.
list(TRANSFORM architectures APPEND -real OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)
list(GET architectures -1 newest)
list(APPEND CMAKE_CUDA_ARCHITECTURES ${newest}-virtual)
set(CMAKE_CUDA_STANDARD 17)
enable_language(CXX)
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.0)
    message(STATUS "warpgauge: ${CMAKE_CUDA_COMPILER} is CUDA ${CMAKE_CUDA_COMPILER_VERSION}; the oldest tested is 12.0")
endif()

find_package(CUDAToolkit REQUIRED)
find_program(WARPGAUGE_CUOBJDUMP cuobjdump HINTS ${CUDAToolkit_BIN_DIR})

# CUPTI is opened at run time, so only its headers and its folder are wanted. Some toolkits keep
# both under extras/, where FindCUDAToolkit does not look in every version of CMake.
find_path(WARPGAUGE_CUPTI_INCLUDE cupti_range_profiler.h NO_DEFAULT_PATH
          PATHS ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
                ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
find_library(WARPGAUGE_CUPTI cupti
             HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/lib64)
if(NOT WARPGAUGE_CUPTI_INCLUDE)
    message(STATUS "warpgauge: This toolkit has no CUPTI range profiler: runs will have no counters")
    list(APPEND unavailable cupti)
endif()
find_path(WARPGAUGE_NVTX_INCLUDE nvtx3/nvToolsExt.h NO_DEFAULT_PATH
          PATHS ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
if(NOT WARPGAUGE_CUPTI_INCLUDE OR NOT WARPGAUGE_NVTX_INCLUDE)
    message(STATUS "warpgauge: Without CUPTI's range profiler and the NVTX headers, diagnose only reads captures")
    list(APPEND unavailable inject)
endif()
