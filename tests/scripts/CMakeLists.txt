# clone.sh and slurm.sh take longer, and have goals of their own in the Makefile.
add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages.sh)
add_test(NAME architectures COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/architectures.sh)
add_test(NAME messages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/messages.sh)
add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:warpgauge>)
add_test(NAME structure COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/structure.sh ${module_archives})
add_test(NAME examples_table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh)
add_test(NAME sanitize_script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sanitize.sh)
add_test(NAME arm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/arm.sh ${cpu_version_options})
set_tests_properties(arm PROPERTIES SKIP_REGULAR_EXPRESSION "arm: needs")
set_tests_properties(arm structure packages architectures messages manual examples_table sanitize_script
                     PROPERTIES TIMEOUT 300)
