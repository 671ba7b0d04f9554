#include "harness/core/base/function_name.h"
#include "harness/core/base/memory.h"
#include "harness/core/model/libraries.h"

#include <criterion/criterion.h>

Test(names, a_function_is_named_without_its_types)
{
    static const char *const cases[][2] = {
        {"flux(Cell*)", "flux"},
        {"plain_c", "plain_c"},
        {"void ns::flux<float, 3>(Cell*, int)", "ns::flux"},
        {"void (anonymous namespace)::step<pair<int, void (*)(int)> >(int)", "step"},
        {"(other kernels)", "(other kernels)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct span name = function_name(cases[i][0]);
        cr_expect(name.length == strlen(cases[i][1]) &&
                      strncmp(name.start, cases[i][1], name.length) == 0,
                  "%s gives %.*s", cases[i][0], (int)name.length, name.start);
    }
}

Test(names, a_librarys_kernel_is_known_mangled_or_not)
{
    cr_expect_str_eq(library_of("_ZN2at6native29vectorized_elementwise_kernelILi4E"), "PyTorch");
    cr_expect_str_eq(library_of("void at::native::reduce_kernel<512, 1>(int)"), "PyTorch");
    cr_expect_str_eq(library_of("nvjet_hsh_256x128_64x4_1x2_h_bz_coopA_NNT"), "cuBLAS");
    cr_expect_str_eq(library_of("void cub::(anonymous namespace)::scan<int>(int*)"), "CUB");
    cr_expect_str_eq(library_of("void dot_kernel<float, cublasDotParams<float> >(int)"), "cuBLAS");
    cr_expect_null(library_of("julia(thrust::complex<float>*, int)"));
    cr_expect_null(library_of("void scale<cutlass::half_t>(cutlass::half_t*)"));
    cr_expect_null(library_of("pack(float*, cublasOperation_t)"));
    cr_expect_null(library_of("cubic_spline(float*)"));
    cr_expect_null(library_of("sensor_fusion(float*)"));
    cr_expect_null(library_of("find_ampere_turns(float*)"));
}
