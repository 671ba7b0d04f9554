# The half that reads runs. It needs libcsv to build, and gnuplot only to draw.

find_path(WARPGAUGE_CSV_INCLUDE csv.h)
# The static library first, so that the program also starts on a node that lacks libcsv.
find_library(WARPGAUGE_CSV NAMES libcsv.a csv)
if(NOT WARPGAUGE_CSV_INCLUDE OR NOT WARPGAUGE_CSV)
    message(STATUS "warpgauge: No libcsv: this build cannot compare, plot, report or advise")
    add_library(analysis STATIC harness/cli/without_libcsv.c)
    return()
endif()

sources_in(plot_scripts plots/*.gp)
set(plot_source ${PROJECT_BINARY_DIR}/generated/plot_scripts.c)
add_custom_command(OUTPUT ${plot_source}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/plots -DOUTPUT=${plot_source}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPlots.cmake
    DEPENDS ${plot_scripts} cmake/EmbedPlots.cmake VERBATIM)

sources_in(analysis harness/analysis/*.c harness/store/*_read.c)
foreach(command operands show compare plot report advise)
    list(APPEND analysis harness/cli/${command}.c)
endforeach()
add_library(analysis STATIC ${analysis} ${plot_source})
target_include_directories(analysis SYSTEM PRIVATE ${WARPGAUGE_CSV_INCLUDE})
target_link_libraries(analysis PUBLIC core ${WARPGAUGE_CSV})
set(has_analysis TRUE)
