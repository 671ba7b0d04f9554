include_directories(${PROJECT_SOURCE_DIR})

# Descriptors leave most of their fields to be zero, so that one warning of -Wextra is off.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes
             -Wmissing-prototypes -Wundef -Wvla -Wno-missing-field-initializers)
set(cuda_warnings -Xcompiler=-Wall,-Wextra -Wno-deprecated-gpu-targets)
if(WARPGAUGE_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
endif()
set(cxx_warnings ${warnings})
list(REMOVE_ITEM cxx_warnings -Wstrict-prototypes -Wmissing-prototypes -Wshadow)

# A user's experiment ends a point early by an exception, which passes through the harness.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings};-D_GNU_SOURCE;-funwind-tables>"
                    "$<$<COMPILE_LANGUAGE:CXX>:${cxx_warnings};-fno-exceptions>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings}>")

# A fair CPU gets fused multiply-adds, which strict C11 forbids.
set(cpu_version_options -O3 -ffp-contract=fast)

if(WARPGAUGE_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers};-g;-O1>")
    add_link_options(${sanitizers})
endif()
