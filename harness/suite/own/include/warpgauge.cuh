#pragma once

/* Your own experiment, for `warpgauge run FILE.cu`. The manual is docs/own.md.
 *
 *     WARPGAUGE(scale) {
 *         int threads = trial.axis("threads", "32:1024:x2");
 *         auto x = trial.random<float>(N), y = trial.output<float>(N);
 *         trial.bytes(8 * N).time([&] { scale<<<N / threads, threads>>>(2.f, x, y); });
 *         trial.expect(y, [&](size_t i) { return 2 * x.host(i); });
 *     }
 *
 * The body runs afresh for each point. Before that it runs once with no GPU, up to `time`, to show
 * its axes: so declare those first. Names in `detail` may change. */

#include "warpgauge_engine.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <cuda_runtime_api.h>
#include <exception>
#include <type_traits>
#include <vector>

namespace warpgauge
{

namespace detail
{

#include "warpgauge_pattern.h"
#undef HOST_AND_DEVICE

struct end_of_point {
};

extern "C" {
__attribute__((used, visibility("default"))) inline warpgauge_file warpgauge_loaded = {
    CUDART_VERSION, [] { throw end_of_point(); }, nullptr, nullptr};
}

inline const warpgauge_engine &engine()
{
    return *warpgauge_loaded.engine;
}

template <class T>
constexpr bool never = false;

/* This file has a CUDA runtime of its own, whose errors the program cannot see. */
inline void check_cuda()
{
    if (const cudaError_t status = cudaGetLastError())
        engine().fail(
            "CUDA refused a launch (see its grid, block and shared memory) or another call",
            cudaGetErrorString(status));
}

template <class Work>
void run_step(const void *closure, long long *cycles)
{
    Work &work = *static_cast<Work *>(const_cast<void *>(closure));
    if constexpr (std::is_invocable_v<Work &>)
        work();
    else
        work(cycles);
    check_cuda();
}

inline constexpr auto nothing = [] {};

/* Here and not in the program, since a reference asks for hundreds of millions of elements. */
template <class T>
T element_before(const warpgauge_array &array, size_t index)
{
    if (index >= array.count) {
        engine().fail("host(i)", "i is past the array's end");
        __builtin_unreachable();
    }
    if (array.contents == WARPGAUGE_GIVEN)
        return static_cast<const T *>(array.given)[index];
    if constexpr (std::is_floating_point_v<T>) {
        if (array.contents == WARPGAUGE_RANDOM_FLOATS || array.contents == WARPGAUGE_RANDOM_DOUBLES)
            return sizeof(T) == 4 ? pattern_float(array.seed, index)
                                  : pattern_double(array.seed, index);
    } else if constexpr (std::is_integral_v<T>) {
        const size_t byte = index * sizeof(T);
        const uint64_t high = sizeof(T) == 8 ? pattern_word(array.seed, byte / 4 + 1) : 0;
        if (array.contents == WARPGAUGE_RANDOM_BITS)
            return static_cast<T>((high << 32 | pattern_word(array.seed, byte / 4)) >>
                                  byte % 4 * 8);
    }
    T element;
    memset(static_cast<void *>(&element), array.contents == WARPGAUGE_ZEROS ? 0 : 0xFF,
           sizeof element);
    return element;
}

template <class T, class Wanted>
struct reference {
    /* Half-precision types convert only by way of float. */
    using number = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    const Wanted &wanted;
    double tolerance, typical = 0;

    /* An element that happens to lie near zero is allowed the error of a typical one. */
    void find_typical(size_t count)
    {
        double sizes[31];
        for (size_t i = 0; i < 31; i++)
            sizes[i] = fmax(0, fabs(static_cast<number>(wanted(pattern_word(1, i) % count))));
        std::nth_element(sizes, sizes + 15, sizes + 31);
        typical = std::isfinite(sizes[15]) ? sizes[15] : 0;
    }

    static bool agrees(const void *closure, const void *elements, size_t first, size_t count,
                       warpgauge_mismatch *mismatch)
    {
        const reference &self = *static_cast<const reference *>(closure);
        for (size_t i = 0; i < count; i++) {
            const number got = static_cast<const T *>(elements)[i],
                         right = static_cast<number>(self.wanted(first + i));
            const double size = std::max(fabs(static_cast<double>(right)), self.typical);
            /* Written so that NAN, on either side, does not pass. */
            if (got == right || (!std::is_integral_v<T> && std::isfinite(size) &&
                                 fabs(static_cast<double>(got) - right) <= self.tolerance * size))
                continue;
            *mismatch = {first + i, static_cast<double>(got), static_cast<double>(right)};
            return false;
        }
        return true;
    }
};

} // namespace detail

/* Device memory, until the point ends. It passes as a T*. */
template <class T>
class array
{
    friend class trial;
    const warpgauge_array *own;
    explicit array(const warpgauge_array *made) : own(made)
    {
    }

  public:
    T *data() const
    {
        return static_cast<T *>(own->data);
    }
    operator T *() const
    {
        return data();
    }
    size_t size() const
    {
        return own->count;
    }

    /* An element, or all of them, as before the timed work. */
    T host(size_t index) const
    {
        return detail::element_before<T>(*own, index);
    }

    std::vector<T> host() const
    {
        std::vector<T> elements(size());
        for (size_t i = 0; i < size(); i++)
            elements[i] = host(i);
        return elements;
    }

    /* A copy on the host of all elements, as they are after one run of that work. */
    const T *result() const
    {
        return static_cast<const T *>(detail::engine().result(own));
    }

    template <class Index>
    T &operator[](Index) const
    {
        static_assert(detail::never<Index>, "this is device memory: use host(i) or result()[i]");
    }
};

/* This point's word of a list. It compares with words, and passes as its place in the list. */
struct word {
    const char *axis;
    size_t place;
    operator size_t() const
    {
        return place;
    }

    template <size_t size>
    bool operator==(const char (&text)[size]) const
    {
        return detail::engine().place_of(axis, text) == place;
    }

    template <size_t size>
    bool operator!=(const char (&text)[size]) const
    {
        return !(*this == text);
    }
};

class trial
{
    warpgauge_timing timing = {};
    bool l2_is_chosen = false;

    template <class T>
    static array<T> make(size_t count, warpgauge_contents contents,
                         void (*write)(void *, size_t, const void *) = nullptr,
                         const void *closure = nullptr)
    {
        return array<T>(detail::engine().array(count, sizeof(T), contents, write, closure));
    }

    template <class Work, class Before>
    void measure(bool by_cycles, Work &work, Before &before)
    {
        timing.work = {detail::run_step<Work>, &work};
        timing.before = {detail::run_step<Before>, &before};
        timing.by_cycles = by_cycles;
        timing.cold = l2_is_chosen ? timing.cold : !by_cycles;
        detail::engine().time(&timing);
    }

    trial &before_timing()
    {
        if (timing.work.run)
            detail::engine().fail("how to measure", "it must be said before time or cycles");
        return *this;
    }

    trial &state(double &amount, double value)
    {
        if (!(value > 0))
            detail::engine().fail("bytes, flops or per", "it is not above 0; did an int overflow?");
        amount = value;
        return before_timing();
    }

  public:
    /* ---- The points: every combination of these is measured ---- */

    /* Such as "1,2,4", "1:32", "1:32:2" or "4KiB:1GiB:x2". Use axis<double> for fractions. */
    template <class T = long long>
    T axis(const char *name, const char *values)
    {
        const double value = detail::engine().axis(name, values);
        if (std::is_integral_v<T> && static_cast<double>(static_cast<T>(value)) != value)
            detail::engine().fail(name, "the axis's type cannot hold this value; use axis<double>");
        return static_cast<T>(value);
    }

    /* Such as "rows,columns". */
    word choice(const char *name, const char *words)
    {
        return {name, detail::engine().choice(name, words)};
    }

    /* The ways of doing one job, such as "naive,tiled". */
    word variant(const char *words)
    {
        return choice("variant", words);
    }

    void skip(const char *reason)
    {
        detail::engine().skip(reason);
    }

    /* ---- Memory. Each timed run finds it as it was before the first, but for outputs. ---- */

    /* Floating-point numbers from 0 up to 1, or integers with all bits random. */
    template <class T>
    array<T> random(size_t count)
    {
        if constexpr (std::is_integral_v<T> || std::is_floating_point_v<T>) {
            return make<T>(count, std::is_integral_v<T> ? WARPGAUGE_RANDOM_BITS
                                  : sizeof(T) == 4      ? WARPGAUGE_RANDOM_FLOATS
                                                        : WARPGAUGE_RANDOM_DOUBLES);
        } else {
            const array<float> floats = random<float>(count);
            return fill<T>(count, [&](size_t i) { return floats.host(i); });
        }
    }

    /* Element i is value(i). */
    template <class T, class Value>
    array<T> fill(size_t count, Value value)
    {
        const auto write = [](void *elements, size_t size, const void *closure) {
            for (size_t i = 0; i < size; i++)
                static_cast<T *>(elements)[i] =
                    (*static_cast<Value *>(const_cast<void *>(closure)))(i);
        };
        return make<T>(count, WARPGAUGE_GIVEN, write, &value);
    }

    template <class T>
    array<T> zeros(size_t count)
    {
        return make<T>(count, WARPGAUGE_ZEROS);
    }

    /* For what the work only writes. All its bits are set first, so a missed element shows. */
    template <class T>
    array<T> output(size_t count)
    {
        return make<T>(count, WARPGAUGE_OUTPUT);
    }

    /* ---- What one run of the work does, and how to measure it ---- */

    trial &bytes(double count)
    {
        return state(timing.bytes, count);
    }

    /* `arithmetic` names the ceiling, such as "fp64" or "tensor_fp16". */
    trial &flops(double count, const char *arithmetic = "fp32")
    {
        timing.arithmetic = arithmetic;
        return state(timing.flops, count);
    }

    /* Divides the time or the cycles. */
    trial &per(double count)
    {
        return state(timing.per, count);
    }

    /* Whether L2 is overwritten before each run: by default for `time`, and not for `cycles`. */
    trial &cold(bool is_cold = true)
    {
        timing.cold = is_cold;
        l2_is_chosen = true;
        return before_timing();
    }

    trial &warm()
    {
        return cold(false);
    }

    /* A metric of Nsight Compute, such as "dram__bytes_read.sum", for the work's first kernel. */
    trial &counter(const char *metric)
    {
        return before_timing(), detail::engine().counter(metric), *this;
    }

    /* Publishes this point's result under a name. Of several such points, the best counts. */
    trial &constant(const char *name)
    {
        return before_timing(), detail::engine().constant(name), *this;
    }

    /* The question that the experiment answers, for the report. */
    trial &about(const char *text)
    {
        return before_timing(), detail::engine().about(text), *this;
    }

    /* ---- Measuring: call one of the two, once. `before` runs untimed before each run. ---- */

    /* The default stream, which is the one that is timed. */
    cudaStream_t stream() const
    {
        return cudaStreamLegacy;
    }

    /* Times work(), by CUDA events. */
    template <class Work, class Before = decltype(detail::nothing)>
    void time(Work work, Before before = detail::nothing)
    {
        measure(false, work, before);
    }

    /* work(long long *cycles) launches a kernel that stores a difference of clock64() there. */
    template <class Work, class Before = decltype(detail::nothing)>
    void cycles(Work work, Before before = detail::nothing)
    {
        measure(true, work, before);
    }

    /* ---- Verifying one run of the work. A point with no `expect` is marked unverified. ---- */

    /* Element i must be wanted(i): exactly for integers, and else to within a share of its size. */
    template <class T, class Wanted>
    void expect(const array<T> &output, Wanted wanted,
                double tolerance = sizeof(T) == 8   ? 1e-10
                                   : sizeof(T) == 4 ? 1e-4
                                                    : 2e-2)
    {
        static_assert(sizeof(T) <= 8 && std::is_convertible_v<T, double>,
                      "this takes arrays of numbers; check others with result() and expect(bool)");
        detail::reference<T, Wanted> reference = {wanted, tolerance};
        if (!std::is_integral_v<T> && output.size() > 1)
            reference.find_typical(output.size());
        const warpgauge_reference shown = {detail::reference<T, Wanted>::agrees, &reference};
        detail::engine().expect_elements(output.own, shown);
    }

    void expect(bool holds, const char *what = "a condition")
    {
        detail::engine().expect(holds, what);
    }
};

namespace detail
{

template <void (*body)(trial &)>
void run_body()
{
    try {
        trial point;
        cudaGetLastError();
        try {
            body(point);
        } catch (const std::exception &thrown) {
            engine().fail("it threw an exception", thrown.what());
        }
    } catch (const end_of_point &) {
    }
}

inline bool enlist(warpgauge_experiment *experiment)
{
    warpgauge_experiment **last = &warpgauge_loaded.experiments;
    while (*last)
        last = &(*last)->next;
    return (*last = experiment);
}

template <template <class> class Body, class... Types>
void run_with_type(trial &point, const char *names)
{
    void (*const bodies[])(trial &) = {Body<Types>::run...};
    const size_t place = point.choice("type", names);
    if (place >= sizeof...(Types))
        engine().fail("type", "a type's name holds a comma; name it with `using`");
    bodies[place](point);
}

} // namespace detail

} // namespace warpgauge

#define WARPGAUGE(name)                                                                            \
    static void warpgauge_##name##_body(warpgauge::trial &);                                       \
    static warpgauge_experiment warpgauge_##name##_listed = {                                      \
        #name, warpgauge::detail::run_body<warpgauge_##name##_body>, nullptr};                     \
    [[maybe_unused]] static const bool warpgauge_##name##_is_listed =                              \
        warpgauge::detail::enlist(&warpgauge_##name##_listed);                                     \
    static void warpgauge_##name##_body(warpgauge::trial &trial)

/* As WARPGAUGE, with an axis `type`. The body calls this point's type T. */
#define WARPGAUGE_TYPES(name, ...)                                                                 \
    template <class T>                                                                             \
    struct warpgauge_##name##_typed {                                                              \
        static void run(warpgauge::trial &);                                                       \
    };                                                                                             \
    WARPGAUGE(name)                                                                                \
    {                                                                                              \
        warpgauge::detail::run_with_type<warpgauge_##name##_typed, __VA_ARGS__>(trial,             \
                                                                                #__VA_ARGS__);     \
    }                                                                                              \
    template <class T>                                                                             \
    void warpgauge_##name##_typed<T>::run(warpgauge::trial &trial)
