# CONTRIBUTING.md's worked example, built from that page's own text.

set(example ${CMAKE_CURRENT_BINARY_DIR}/example)
set(example_paths kernels/barriers/contention.h kernels/barriers/contention.cu bench/barriers/contention.c
                  plots/contention.gp)
list(TRANSFORM example_paths PREPEND ${example}/ OUTPUT_VARIABLE example_files)
list(APPEND example_files ${example}/plot_scripts.c)
add_custom_command(OUTPUT ${example_files}
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DFOLDER=${example} "-DPATHS=${example_paths}"
            -P ${CMAKE_CURRENT_LIST_DIR}/Extract.cmake
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${example}/plots -DOUTPUT=${example}/plot_scripts.c
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPlots.cmake
    DEPENDS ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md ${CMAKE_CURRENT_LIST_DIR}/Extract.cmake ${plot_scripts} VERBATIM)

# Its list of scripts is an object, and so is linked in place of the one in `figures`.
add_suite(example FILES bench/example/*.c LIBRARIES fake test_commands figures WRAP contention_kernel)
target_sources(example_tests PRIVATE ${example_files})
target_include_directories(example_tests PRIVATE ${example})
