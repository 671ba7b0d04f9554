# The half that needs CUDA: the kernels, the experiments and harness/gpu.

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_library(WARPGAUGE_CUDART cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
add_library(cudart INTERFACE)
target_include_directories(cudart SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(cudart INTERFACE ${WARPGAUGE_CUDART} Threads::Threads ${CMAKE_DL_LIBS} rt)

sources_in(kernels kernels/*.cu)
list(FILTER kernels EXCLUDE REGEX "/registers\\.cu$")
add_library(kernels STATIC ${kernels})
target_link_libraries(kernels PUBLIC cudart)

# A cap for a whole file is the one way to set registers that every toolkit has.
file(READ kernels/registers.h header)
string(REGEX MATCHALL "X\\([0-9]+\\)" register_counts "${header}")
string(REGEX MATCHALL "[0-9]+" register_counts "${register_counts}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/registers.h)
foreach(count IN LISTS register_counts)
    add_library(registers_${count} OBJECT kernels/registers.cu)
    target_compile_options(registers_${count} PRIVATE -DREGISTERS=${count} -maxrregcount=${count})
    target_sources(kernels PRIVATE $<TARGET_OBJECTS:registers_${count}>)
endforeach()

sources_in(experiments bench/*.c)
list(FILTER experiments EXCLUDE REGEX "/main\\.c$")
add_library(experiments STATIC ${experiments})
target_link_libraries(experiments PUBLIC kernels measure OpenMP::OpenMP_C)
# A fair CPU gets fused multiply-adds, which strict C11 forbids, and vector forms of exp and log.
set_property(SOURCE bench/offload_cpu.c PROPERTY COMPILE_OPTIONS -O3 -ffp-contract=fast)
set_property(SOURCE bench/programs_cpu.c PROPERTY COMPILE_OPTIONS -O3 -ffp-contract=fast -ffast-math)

sources_in(gpu harness/gpu/*.c harness/gpu/*.cpp harness/gpu/*.cu)
get_filename_component(toolkit ${CMAKE_CUDA_COMPILER} REALPATH)
get_filename_component(toolkit ${toolkit}/../.. ABSOLUTE)
find_path(WARPGAUGE_CUPTI_INCLUDE cupti_range_profiler.h NO_DEFAULT_PATH
          PATHS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ${toolkit}/extras/CUPTI/include)
find_library(WARPGAUGE_CUPTI cupti
             HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} ${toolkit}/extras/CUPTI/lib64)
if(WARPGAUGE_CUPTI_INCLUDE)
    list(FILTER gpu EXCLUDE REGEX "/no_counters\\.c$")
else()
    message(STATUS "warpgauge: This toolkit has no CUPTI range profiler: runs will have no counters")
    list(FILTER gpu EXCLUDE REGEX "/(counters|cupti_[a-z]+)\\.c(pp)?$")
endif()
add_library(gpu STATIC ${gpu})
target_link_libraries(gpu PUBLIC core cudart)
if(WARPGAUGE_CUPTI_INCLUDE)
    target_include_directories(gpu SYSTEM PUBLIC ${WARPGAUGE_CUPTI_INCLUDE})
endif()
get_filename_component(cupti_folder ${WARPGAUGE_CUPTI} DIRECTORY)
set_property(SOURCE harness/gpu/faults.c PROPERTY COMPILE_DEFINITIONS BUILT_ARCHITECTURES="${architecture_names}")
set_property(SOURCE harness/gpu/cupti_library.c PROPERTY COMPILE_DEFINITIONS
             TOOLKIT_CUPTI_FOLDER="${cupti_folder}")

get_filename_component(toolkit_programs ${CMAKE_CUDA_COMPILER} DIRECTORY)
find_program(WARPGAUGE_CUOBJDUMP cuobjdump HINTS ${toolkit_programs})
set(sass_folder ${PROJECT_BINARY_DIR}/sass)
add_custom_command(OUTPUT ${sass_folder}.stamp
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/write-sass.sh ${WARPGAUGE_CUOBJDUMP} $<TARGET_FILE:kernels> ${sass_folder}
    COMMAND ${CMAKE_COMMAND} -E touch ${sass_folder}.stamp
    DEPENDS kernels scripts/write-sass.sh VERBATIM)
add_custom_target(sass DEPENDS ${sass_folder}.stamp)
