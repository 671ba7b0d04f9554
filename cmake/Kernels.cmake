# The kernels that need options of their own, and the listings of all kernels' machine code.

target_link_libraries(kernels PUBLIC CUDA::cudart_static)

# A cap for a whole file is the one way to set registers that every toolkit has.
set(registers kernels/occupancy/registers)
file(READ ${registers}.h header)
string(REGEX MATCHALL "X\\([0-9]+\\)" register_counts "${header}")
string(REGEX MATCHALL "[0-9]+" register_counts "${register_counts}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${registers}.h)
foreach(count IN LISTS register_counts)
    add_library(registers_${count} OBJECT ${registers}.cu)
    target_compile_options(registers_${count} PRIVATE -DREGISTERS=${count} -maxrregcount=${count})
    target_sources(kernels PRIVATE $<TARGET_OBJECTS:registers_${count}>)
endforeach()

# These overflow a cache with code or data that repeats, and packed it takes a tenth of the room.
set_property(SOURCE kernels/latency/instruction_cache.cu kernels/latency/constant_cache.cu
             APPEND PROPERTY COMPILE_OPTIONS -Xfatbin=-compress-all)

# Some instructions, such as wgmma, exist on Hopper and on no later card. A file named *_sm90a.cu is
# compiled for that card alone, with BUILT_FOR_SM90A defined. In a build without it, the file has no
# kernels and its getters give NULL.
function(add_sm90a_objects name)
    add_library(${name} OBJECT ${ARGN})
    if(90 IN_LIST architectures)
        # CMake before 3.26 refuses the letter in CUDA_ARCHITECTURES.
        set_property(TARGET ${name} PROPERTY CUDA_ARCHITECTURES OFF)
        # The PTX is for CUDA_FORCE_PTX_JIT, under which the driver ignores machine code.
        target_compile_options(${name} PRIVATE -gencode=arch=compute_90a,code=sm_90a
                               -gencode=arch=compute_90a,code=compute_90a -DBUILT_FOR_SM90A)
    endif()
endfunction()

sources_in(hopper_only kernels/*/*_sm90a.cu)
if(hopper_only)
    add_sm90a_objects(kernels_sm90a ${hopper_only})
    target_sources(kernels PRIVATE $<TARGET_OBJECTS:kernels_sm90a>)
endif()

# Kernels are built again when nvcc's options change, so that a run records the options it had.
sources_in(device_sources kernels/*/*.cu harness/suite/gpu/*.cu)
set_property(SOURCE ${device_sources} APPEND PROPERTY OBJECT_DEPENDS ${flags_source})
get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^(kernels|registers|gpu)")
foreach(target IN LISTS targets)
    add_dependencies(${target} version)
endforeach()

set(sass_folder ${PROJECT_BINARY_DIR}/sass)
add_custom_command(OUTPUT ${sass_folder}.stamp
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/write-sass.sh ${WARPGAUGE_CUOBJDUMP} $<TARGET_FILE:kernels> ${sass_folder}
    COMMAND ${CMAKE_COMMAND} -E touch ${sass_folder}.stamp
    DEPENDS kernels scripts/write-sass.sh VERBATIM)
add_custom_target(sass DEPENDS ${sass_folder}.stamp)
