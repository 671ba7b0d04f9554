# Enables CUDA if there is a compiler, and sets `architectures` to those to build for.

if(WARPGAUGE_CUDA AND NOT CMAKE_CUDA_COMPILER)
    find_program(WARPGAUGE_NVCC NAMES $ENV{CUDACXX} nvcc
                 PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
    if(WARPGAUGE_NVCC)
        set(CMAKE_CUDA_COMPILER ${WARPGAUGE_NVCC} CACHE FILEPATH "")
    endif()
endif()
if(NOT WARPGAUGE_CUDA OR NOT CMAKE_CUDA_COMPILER)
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
