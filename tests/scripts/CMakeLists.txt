# clone.sh and slurm.sh take longer, and have goals of their own in the Makefile.
add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages.sh)
add_test(NAME architectures COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/architectures.sh)
add_test(NAME messages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/messages.sh)
add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:warpgauge>)
add_test(NAME structure COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/structure.sh ${module_archives})
add_test(NAME examples_table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh)
add_test(NAME sanitize_script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sanitize.sh)
add_test(NAME arm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/arm.sh ${cpu_version_options})
add_test(NAME recorded COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/recorded.sh)
add_test(NAME tidy COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tidy.sh)
set_tests_properties(arm recorded tidy PROPERTIES SKIP_REGULAR_EXPRESSION "(arm|recorded|tidy): needs")
set_tests_properties(structure manual PROPERTIES TIMEOUT 300)
# These do not depend on how the program was built.
set_tests_properties(arm packages architectures messages examples_table sanitize_script recorded tidy
                     PROPERTIES TIMEOUT 300 LABELS any_build)
