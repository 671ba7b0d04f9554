# What the host code of the measuring half needs beyond its folders.

find_package(OpenMP REQUIRED COMPONENTS C)
target_link_libraries(bench PUBLIC OpenMP::OpenMP_C)
set_property(SOURCE bench/offload/offload_cpu.c PROPERTY COMPILE_OPTIONS ${cpu_version_options})
# For vector forms of exp and log.
set_property(SOURCE bench/offload/prediction_cpu.c PROPERTY COMPILE_OPTIONS ${cpu_version_options} -ffast-math)

target_link_libraries(gpu PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
set_property(SOURCE harness/suite/gpu/faults.c PROPERTY COMPILE_DEFINITIONS BUILT_ARCHITECTURES="${architecture_names}")

if(NOT cupti IN_LIST unavailable)
    # So that they can go into a shared library.
    set_target_properties(base cupti PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(cupti SYSTEM PUBLIC ${WARPGAUGE_CUPTI_INCLUDE} ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(cupti PUBLIC ${CMAKE_DL_LIBS})
    get_filename_component(cupti_folder ${WARPGAUGE_CUPTI} DIRECTORY)
    set_property(SOURCE harness/core/cupti/library.c PROPERTY COMPILE_DEFINITIONS TOOLKIT_CUPTI_FOLDER="${cupti_folder}")
endif()
