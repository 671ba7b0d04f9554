# A program for each cause that `warpgauge diagnose` names. Only the target `examples` builds them.

add_custom_target(examples)
if(NOT CMAKE_CUDA_COMPILER_LOADED)
    return()
endif()

# Where the build is for many architectures, two keep it short: the oldest, whose PTX runs on every
# later card, and sm_90.
list(GET architectures 0 oldest)
set(CMAKE_CUDA_ARCHITECTURES ${oldest})
if(90 IN_LIST architectures AND NOT oldest EQUAL 90)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 90)
endif()

sources_in(sources *.cu)
foreach(source IN LISTS sources)
    get_filename_component(cause ${source} NAME_WE)
    add_executable(example_${cause} ${source})
    set_property(TARGET example_${cause} PROPERTY OUTPUT_NAME ${cause})
    # The host's compiler also sees the loops that check the answers, and has no `#pragma unroll`.
    target_compile_options(example_${cause} PRIVATE -g -lineinfo -Xcompiler=-Wno-unknown-pragmas)
    add_dependencies(examples example_${cause})
endforeach()
add_dependencies(tests examples)
