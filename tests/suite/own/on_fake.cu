/* Experiments for own.c. The fake's device memory is the host's, so a kernel is a loop. */

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <unistd.h>
#include <warpgauge.cuh>

extern "C" {
void fake_spend(double time_us);
/* Of own.c: work that ends only when the whole device is waited for, and a fault of a kernel. */
void write_late(float *element);
void lose_the_card();
}

constexpr size_t N = 20000;
/* What the fake's events add. */
constexpr double EVENT_US = 2;

template <class T>
static void twice(const T *x, T *y, double time_us = 100)
{
    for (size_t i = 0; i < N; i++)
        y[i] = static_cast<T>(x[i] + x[i]);
    fake_spend(time_us - EVENT_US);
}

WARPGAUGE(Scale)
{
    const int threads = trial.axis<int>("threads", "32:256:x2");
    trial.about("How <fast>?");
    if (threads < 128)
        trial.constant("narrow_gb_per_s");
    auto x = trial.random<float>(N), y = trial.output<float>(N);
    const double time_us = threads == 32 ? 400 : threads == 64 ? 200 : threads == 128 ? 100.5 : 100;
    trial.bytes(1e8).time([&] { twice<float>(x, y, time_us); });
    trial.expect(y, [&](size_t i) { return 2 * x.host(i); });
}

WARPGAUGE_TYPES(typed, float, double, unsigned char, short, unsigned, unsigned long long)
{
    auto way = trial.variant("apart, in-place");
    auto x = trial.random<T>(N), y = trial.output<T>(N);
    auto into = way == "in-place" ? x : y;
    trial.warm().flops(1e9, "fp64").bytes(1e8).time([&] { twice<T>(x, into); });
    trial.expect(into, [&](size_t i) { return x.host(i) + x.host(i); });
}

/* Slower on data that it has already changed. */
WARPGAUGE(restored)
{
    auto made = trial.variant("zeros,filled,by-hand");
    auto count = made == "zeros"    ? trial.zeros<int>(1)
                 : made == "filled" ? trial.fill<int>(1, [](size_t) { return 0; })
                                    : trial.output<int>(1);
    if (made == "by-hand" && count.data())
        *count = 0;
    trial.time([&] { fake_spend(10 * ++*count - EVENT_US); });
    trial.expect(count.result()[0] == count.host(0) + 1);
}

/* The ceilings are 4000 GB/s and 20000 GFLOP/s. */
WARPGAUGE(rates)
{
    auto way = trial.variant("near,cached,bytes,flops");
    const double time_us = way == "cached" ? 5 : 1000;
    trial.bytes(time_us * (way == "near" ? 4.4e6 : way == "flops" ? 1e6 : 8e6));
    trial.flops(time_us * (way == "flops" ? 4e7 : 2e7), "fp64");
    auto x = trial.random<float>(N), y = trial.output<float>(N);
    trial.time([&] { twice<float>(x, y, time_us); });
    const std::vector<float> all = x.host();
    trial.expect(y, [&](size_t i) { return 2 * all[i]; });
}

WARPGAUGE(counted)
{
    const double share = trial.axis<double>("share", "0.5,1");
    trial.counter("dram__bytes_read.sum").per(4).cycles([&](long long *cycles) {
        *cycles = static_cast<long long>(share * 80);
        fake_spend(5);
    });
}

WARPGAUGE(mistakes)
{
    auto kind = trial.variant(
        "a-sound,one-wrong,unwritten,tiny,first-only,refused,thrown,late,nothing,untimed,twice,"
        "early,past,overflow,untrue,overrun,late-cold,unit,skipped,fault,crash,exit,hang,z-sound");
    auto x = trial.random<float>(N), y = trial.output<float>(kind == "overflow" ? -N : N);
    const auto held = std::make_unique<int>();
    if (kind == "skipped")
        trial.skip("it does not fit");
    if (kind == "untimed")
        return;
    if (kind == "early")
        trial.expect(y, [](size_t) { return 0; });
    if (kind == "unit")
        trial.bytes(8);
    const auto work = [&] {
        if (kind == "first-only" && (*held)++ > 1)
            return fake_spend(5);
        if (kind != "nothing")
            twice<float>(x, y);
        if (kind == "one-wrong")
            y.data()[12345] *= 1.001F;
        if (kind == "unwritten")
            memset(y + 777, 0xFF, sizeof(float));
        if (kind == "tiny")
            memset(y, 0, N * sizeof(float));
        if (kind == "overrun")
            y.data()[N + 9] = 0;
        last_error = kind == "refused";
        if (kind == "thrown")
            throw std::runtime_error("no handle");
        if (kind == "late")
            write_late(y);
        if (kind == "fault")
            lose_the_card();
        if (kind == "crash")
            *static_cast<volatile int *>(nullptr) = 1;
        if (kind == "exit")
            exit(0);
        if (kind == "hang")
            sleep(5);
    };
    trial.time(work);
    if (kind == "late-cold")
        trial.cold();
    if (kind == "twice")
        trial.time(work);
    trial.expect(kind != "untrue", "the sum is right");
    trial.expect(
        y, [&](size_t i) { return (kind == "tiny" ? 1e-9F : 2) * x.host(kind == "past" ? N : i); });
}

WARPGAUGE(late_axis)
{
    if (!trial.zeros<int>(1).data())
        exit(1);
    trial.axis("n", "1,2");
}
