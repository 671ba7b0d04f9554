# `make test` builds the target `tests`, and CTest runs it.

find_path(CRITERION_INCLUDE criterion/criterion.h)
find_library(CRITERION criterion)
add_custom_target(tests)
if(CMAKE_CUDA_COMPILER_LOADED)
    include(profiler/harm/Harm.cmake)
endif()
if(NOT CRITERION_INCLUDE OR NOT CRITERION)
    add_test(NAME criterion_is_installed COMMAND false)
    return()
endif()
include_directories(SYSTEM ${CRITERION_INCLUDE})
add_compile_definitions(SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# Criterion hangs in some containers, so every suite has a timeout.
function(add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 SUITE "" "" "FILES;LIBRARIES;WRAP;OPTIONS")
    sources_in(files ${SUITE_FILES})
    add_executable(${name}_tests ${files} support/scratch.c)
    target_link_libraries(${name}_tests PRIVATE ${SUITE_LIBRARIES} store ${CRITERION})
    list(TRANSFORM SUITE_WRAP PREPEND LINKER:--wrap=)
    target_link_options(${name}_tests PRIVATE ${SUITE_WRAP})
    add_dependencies(tests ${name}_tests)
    add_test(NAME ${name} COMMAND ${name}_tests ${SUITE_OPTIONS})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# Objects, so that the fake's clock is linked before the archive that holds the real one.
sources_in(fake support/fake/*.c)
add_library(fake OBJECT ${fake} ../bench/common/counters.c)
add_library(run_support STATIC support/counted.c support/program.c support/written.c)
# The program as a GPU node without libcsv has it. The fake lets it measure in a build without CUDA too.
sources_in(measuring ../harness/cli/commands/measuring/*.c)
list(FILTER measuring EXCLUDE REGEX "/unavailable\\.c$")
add_library(test_commands STATIC support/command.c ${measuring} ../harness/cli/commands/program.c ../harness/cli/commands/check.c
            ../harness/cli/commands/diagnose.c ../harness/cli/commands/reading/unavailable.c)
target_link_libraries(test_commands PUBLIC run_support checks diagnosis trace arguments summary runner own)

add_suite(base FILES core/base/*.c LIBRARIES run_support)
add_suite(trace FILES profiler/trace/*.c LIBRARIES trace diagnosis)
add_suite(suite FILES suite/*.c LIBRARIES fake run_support runner)
add_suite(cli FILES cli/*.c LIBRARIES fake test_commands WRAP fputc rename statvfs)

find_package(OpenMP REQUIRED COMPONENTS C)
add_executable(openmp_threads suite/probes/openmp_threads.c)
target_link_libraries(openmp_threads PRIVATE machine OpenMP::OpenMP_C)
add_dependencies(tests openmp_threads)
add_test(NAME environment COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/environment.sh $<TARGET_FILE:openmp_threads>)

if(CMAKE_CUDA_COMPILER_LOADED)
    add_suite(bench FILES bench/*.c LIBRARIES fake bench test_commands
              WRAP page_in trial_calibrate trial_download trial_dram_bytes trial_measure
                   trial_pageable trial_reject trial_run)

    add_suite(driver FILES suite/driver/*.c LIBRARIES test_commands bench OPTIONS --verbose
              WRAP cudaDeviceSynchronize cudaDriverGetVersion cudaGetDeviceCount
                   cudaGetDeviceProperties cudaGetDeviceProperties_v2 cudaSetDevice)
    if(WARPGAUGE_CUPTI_INCLUDE)
        add_library(cupti_alone MODULE $<TARGET_OBJECTS:cupti>)
        set_property(TARGET cupti_alone PROPERTY LINKER_LANGUAGE CXX)
        target_link_libraries(cupti_alone PRIVATE base ${CMAKE_DL_LIBS})
        add_dependencies(driver_tests cupti_alone)
        target_compile_definitions(driver_tests PRIVATE HAVE_CUPTI CUPTI_LIBRARY="$<TARGET_FILE:cupti_alone>"
                                                        NM_PROGRAM="${CMAKE_NM}")
    endif()

    # Linked, so that it is the one that dlopen finds, also beside a real driver.
    add_library(nvidia-ml SHARED suite/nvml/stand_in.c)
    set_target_properties(nvidia-ml PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY nvml)
    add_suite(nvml FILES suite/nvml/errors.c LIBRARIES nvidia-ml gpu)

    # The experiments that it loads call the fake.
    add_suite(own FILES suite/own/own.c LIBRARIES fake test_commands WRAP gpu_wait_for_all)
    set_property(TARGET own_tests PROPERTY ENABLE_EXPORTS ON)
    add_test(NAME own_with_nvcc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/suite/own/on_gpu.sh $<TARGET_FILE:warpgauge>)
    set_tests_properties(own_with_nvcc PROPERTIES ENVIRONMENT CUDACXX=${CMAKE_CUDA_COMPILER} RUN_SERIAL ON TIMEOUT 300)

    include(bench/example/Example.cmake)
    include(profiler/Inject.cmake)

    add_suite(gpu FILES bench/gpu/*.c support/on_gpu.c LIBRARIES bench runner run_support OPTIONS -j1 --verbose)
    target_compile_definitions(gpu_tests PRIVATE WARPGAUGE_PROGRAM="$<TARGET_FILE:warpgauge>")
    add_dependencies(gpu_tests warpgauge)
    set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "needs a GPU" RUN_SERIAL ON)
    # Once more by itself, so that CTest's summary shows where no counter could be checked.
    add_suite(gpu_counters FILES bench/gpu/counters.c support/counted.c support/on_gpu.c LIBRARIES bench runner OPTIONS --verbose)
    set_tests_properties(gpu_counters PROPERTIES RUN_SERIAL ON
                         SKIP_REGULAR_EXPRESSION "needs a GPU|no test checked a counter")

    add_executable(first_blocks kernels/sanitize/first_blocks.c ../bench/main.c)
    target_link_libraries(first_blocks PRIVATE bench commands)
    target_link_options(first_blocks PRIVATE LINKER:--wrap=trial_launch,--wrap=trial_reject)
    add_dependencies(tests first_blocks)

    set(foil_folder ${CMAKE_CURRENT_BINARY_DIR}/foil)
    add_suite(sass FILES kernels/*.c support/sass.c LIBRARIES kernels OPTIONS --verbose)
    set_tests_properties(sass PROPERTIES SKIP_REGULAR_EXPRESSION "cuobjdump was not found")
    target_compile_definitions(sass_tests PRIVATE SASS_FOLDER="${sass_folder}" FOIL_SASS_FOLDER="${foil_folder}")
    if(WARPGAUGE_CUOBJDUMP)
        add_library(foil STATIC kernels/removed_branch.cu)
        add_custom_command(TARGET foil POST_BUILD VERBATIM
            COMMAND ${PROJECT_SOURCE_DIR}/scripts/write-sass.sh ${WARPGAUGE_CUOBJDUMP} $<TARGET_FILE:foil> ${foil_folder})
        add_dependencies(sass_tests sass foil)
    endif()
endif()

if(NOT reader IN_LIST unavailable)
    add_library(reading_support STATIC support/program.c support/recorded.c support/small_run.c)
    target_compile_definitions(reading_support PUBLIC WARPGAUGE_PROGRAM="$<TARGET_FILE:warpgauge>")
    target_link_libraries(reading_support PUBLIC reading)
    add_dependencies(reading_support warpgauge)
    add_suite(reader FILES core/reader/*.c LIBRARIES reading_support)
    add_suite(rules FILES profiler/rules/*.c LIBRARIES reading_support)
    add_suite(analysis FILES analysis/*.c analysis/*/*.c LIBRARIES reading_support)
endif()

if(TARGET warpgauge-trace AND NOT reader IN_LIST unavailable)
    add_executable(stand_in profiler/stand_in.c ../harness/profiler/inject/outbox.c)
    target_link_libraries(stand_in PRIVATE Threads::Threads)
    add_dependencies(tests stand_in)
    add_test(NAME diagnose COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/diagnose.sh $<TARGET_FILE:warpgauge>
                                   $<TARGET_FILE:stand_in> ${CMAKE_CURRENT_SOURCE_DIR}/data/release-1.0/h100)
    set_tests_properties(diagnose PROPERTIES TIMEOUT 120)
endif()

# What the releases promised, as far as this build has the commands.
add_suite(release FILES release/released.c release/measuring.c LIBRARIES fake test_commands)
if(CMAKE_CUDA_COMPILER_LOADED)
    target_sources(release_tests PRIVATE release/experiments.c)
    target_link_libraries(release_tests PRIVATE bench)
endif()
if(NOT reader IN_LIST unavailable)
    target_sources(release_tests PRIVATE release/reading.c release/stored.c support/recorded.c)
    target_link_libraries(release_tests PRIVATE capture reader)
    target_compile_definitions(release_tests PRIVATE WARPGAUGE_PROGRAM="$<TARGET_FILE:warpgauge>")
    add_dependencies(release_tests warpgauge)
endif()
