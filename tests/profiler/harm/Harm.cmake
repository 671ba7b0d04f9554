# The program that harm.sh runs. The oldest architecture's PTX serves every other card.

sources_in(harm_sources profiler/harm/*.cu)
add_executable(harm ${harm_sources})
list(GET architectures 0 harm_architectures)
if(90 IN_LIST architectures AND NOT harm_architectures EQUAL 90)
    list(APPEND harm_architectures 90-real)
endif()
set_property(TARGET harm PROPERTY CUDA_ARCHITECTURES ${harm_architectures})
target_compile_options(harm PRIVATE -lineinfo)
target_link_libraries(harm PRIVATE CUDA::cudart_static Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(tests harm)
