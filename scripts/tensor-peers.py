#!/usr/bin/env python3
"""The best TFLOP/s of cuBLAS and cuSPARSELt, on the data of `warpgauge run tensor`. Needs PyTorch."""

import itertools
from collections.abc import Callable
from functools import partial

import torch

Product = Callable[[], torch.Tensor]

REST_CYCLES = 4_000_000
LONGEST_REST_CYCLES = 64 * REST_CYCLES
BURSTS = 5
# As m, n and k. Two usual shapes, and the fastest of eight that were tried on an H100.
SPARSE_SHAPES = [(8192, 8192, 8192), (4096, 4096, 8192), (2816, 3072, 16384)]


def burst_ms(product: Product, rest_cycles: int = REST_CYCLES) -> float:
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    # The card rests while the host makes its plan, so that only the product is timed.
    torch.cuda._sleep(rest_cycles)
    start.record()
    product()
    stop.record()
    host_was_late = start.query()
    stop.synchronize()
    if host_was_late and rest_cycles < LONGEST_REST_CYCLES:
        return burst_ms(product, 4 * rest_cycles)
    if host_was_late:
        raise RuntimeError("the product waits for the card, so it cannot be timed alone")
    return start.elapsed_time(stop)


def best_tflops(product: Product, multiply_adds: int) -> float:
    return 2e-9 * multiply_adds / min(burst_ms(product) for _ in range(BURSTS))


def uniform(rows: int, columns: int, dtype: torch.dtype) -> torch.Tensor:
    return torch.empty(rows, columns, device="cuda", dtype=torch.float64).uniform_(-1, 1).to(dtype)


def dense(dtype: torch.dtype, side: int) -> float:
    a, b = uniform(side, side, dtype), uniform(side, side, dtype).t()
    if dtype != torch.float8_e4m3fn:
        return best_tflops(partial(torch.mm, a, b), side**3)
    one = torch.ones((), device="cuda")
    product = partial(torch._scaled_mm, a, b, one, one, out_dtype=torch.half, use_fast_accum=True)
    return best_tflops(product, side**3)


def sparse(m: int, n: int, k: int) -> tuple[float, int]:
    """The best rate in FP16, and its algorithm."""
    masks = torch.tensor(sorted(set(itertools.permutations([0, 0, 1, 1]))), device="cuda").half()
    a = uniform(m, k, torch.half) * masks[torch.randint(len(masks), (m, k // 4), device="cuda")].view(m, k)
    packed, b = torch._cslt_compress(a), uniform(n, k, torch.half).t()
    # The library's own search does not always choose the fastest, so it only gives their number.
    *_, count = torch._C._cusparselt.mm_search(packed, b, None, None, None, False)
    products = [partial(torch._cslt_sparse_mm, packed, b, alg_id=each) for each in range(count)]
    finalists = sorted(range(count), key=lambda each: min(burst_ms(products[each]) for _ in range(2)))[:3]
    rate, algorithm = max((best_tflops(products[each], m * n * k), each) for each in finalists)
    torch.testing.assert_close(products[algorithm](), a @ b, rtol=0.01, atol=0.1)
    return rate, algorithm


def main() -> None:
    torch.backends.cuda.matmul.allow_tf32 = True
    print(torch.cuda.get_device_name(), "PyTorch", torch.__version__, "cuSPARSELt", torch.backends.cusparselt.version())
    formats = {"FP16": torch.half, "BF16": torch.bfloat16, "TF32": torch.float, "FP8": torch.float8_e4m3fn}
    for name, dtype in formats.items():
        print(f"cuBLAS {name}: {dense(dtype, 8192):.0f}")
    print(f"cuBLAS FP64: {dense(torch.double, 4096):.1f}")
    for shape in SPARSE_SHAPES:
        rate, algorithm = sparse(*shape)
        print(f"cuSPARSELt FP16 {shape}, algorithm {algorithm}: {rate:.0f}")


if __name__ == "__main__":
    main()
