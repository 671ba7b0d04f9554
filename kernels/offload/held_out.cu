/* Kernels as a first port would have them: a thread for each item, and no tuning. */

#include "kernels/offload/first_port.cuh"
#include "kernels/offload/held_out.h"

__global__ void program_springs(const task_args args)
{
    const double *in = input<double>(args) + grid_thread();
    const double stiffness = in[args.items];
    double place = in[0], speed = 0;
    for (unsigned step = 0; step < SPRINGS_STEPS; step++) {
        speed -= stiffness * place;
        place += SPRINGS_STEP * speed;
    }
    output<double>(args)[grid_thread()] = place;
}

__global__ void program_lorenz(const task_args args)
{
    const double *in = input<double>(args) + grid_thread();
    double x = in[0], y = in[args.items], z = in[2 * args.items];
    for (unsigned step = 0; step < LORENZ_STEPS; step++) {
        const double dx = 10 * (y - x), dy = x * (28 - z) - y, dz = x * y - 8.0 / 3 * z;
        x += LORENZ_STEP * dx;
        y += LORENZ_STEP * dy;
        z += LORENZ_STEP * dz;
    }
    double *out = output<double>(args) + grid_thread();
    out[0] = x;
    out[args.items] = y;
    out[2 * args.items] = z;
}

__global__ void program_bond(const task_args args)
{
    const double *in = input<double>(args) + grid_thread();
    const double coupon = in[0], rise = in[2 * args.items];
    double rate = in[args.items], discount = 1, value = 0;
    for (unsigned year = 0; year < BOND_YEARS; year++) {
        discount /= 1 + 0.01 * rate;
        value += coupon * discount;
        rate += rise;
    }
    output<double>(args)[grid_thread()] = value + 100 * discount;
}

__global__ void program_mixture(const task_args args)
{
    const double x = input<double>(args)[grid_thread()], *part = input<double>(args) + args.items;
    double sum = 0;
    for (unsigned k = 0; k < MIXTURE_PARTS; k++, part += 3)
        sum += part[0] * exp(-part[2] * (x - part[1]) * (x - part[1]));
    output<double>(args)[grid_thread()] = log(sum);
}

__global__ void program_pressure(const task_args args)
{
    const double *in = input<double>(args) + grid_thread();
    const double x = in[args.items], y = in[2 * args.items], z = in[3 * args.items];
    const double kinetic = 0.5 * (x * x + y * y + z * z) / (1 + in[0]);
    output<double>(args)[grid_thread()] = 0.4 * (in[4 * args.items] - kinetic);
}

__global__ void program_binomial(const task_args args)
{
    const float strike = input(args)[args.items + grid_thread()];
    float price = input(args)[grid_thread()], values[BINOMIAL_STEPS + 1];
    for (float &value : values) {
        value = fmaxf(price - strike, 0);
        price *= BINOMIAL_RISE;
    }
#pragma unroll
    for (unsigned nodes = BINOMIAL_STEPS; nodes > 0; nodes--)
#pragma unroll
        for (unsigned i = 0; i < nodes; i++)
            values[i] = BINOMIAL_DOWN * values[i] + BINOMIAL_UP * values[i + 1];
    output(args)[grid_thread()] = values[0];
}

__global__ void program_tones(const task_args args)
{
    const float time = input(args)[grid_thread()], *tone = input(args) + args.items;
    float sum = 0;
    for (unsigned k = 0; k < TONES; k++, tone += 3)
        sum += tone[0] * sinf(tone[1] * time + tone[2]);
    output(args)[grid_thread()] = sum;
}

__global__ void program_cipher(const task_args args)
{
    const uint32_t *in = input<uint32_t>(args) + grid_thread();
    uint32_t left = in[0], right = in[args.items], sum = 0;
    for (unsigned round = 0; round < CIPHER_ROUNDS; round++) {
        sum += CIPHER_DELTA;
        left += ((right << 4) + 1) ^ (right + sum) ^ ((right >> 5) + 2);
        right += ((left << 4) + 3) ^ (left + sum) ^ ((left >> 5) + 4);
    }
    output<uint32_t>(args)[grid_thread()] = left;
    output<uint32_t>(args)[args.items + grid_thread()] = right;
}

__global__ void program_adam(const task_args args)
{
    const float *in = input(args) + grid_thread();
    const float gradient = in[3 * args.items], mean = 0.9F * in[args.items] + 0.1F * gradient,
                square = 0.999F * in[2 * args.items] + 0.001F * gradient * gradient;
    float *out = output(args) + grid_thread();
    out[0] = in[0] - 0.001F * mean / (sqrtf(square) + 1e-8F);
    out[args.items] = mean;
    out[2 * args.items] = square;
}

__global__ void program_row_scan(const task_args args)
{
    const int matches = __syncthreads_count(input(args)[grid_thread() * ROW_SCAN_FIELDS] < 0.5F);
    if (threadIdx.x == 0)
        output<int>(args)[blockIdx.x] = matches;
}

__global__ void program_fir(const task_args args)
{
    __shared__ float window[TASK_THREADS + FIR_TAPS], taps[FIR_TAPS];
    window[threadIdx.x] = input(args)[grid_thread()];
    if (threadIdx.x < FIR_TAPS) {
        window[TASK_THREADS + threadIdx.x] = input(args)[TASK_THREADS + grid_thread()];
        taps[threadIdx.x] = input(args)[args.items + FIR_TAPS + threadIdx.x];
    }
    __syncthreads();
    float sum = 0;
    for (unsigned k = 0; k < FIR_TAPS; k++)
        sum += taps[k] * window[threadIdx.x + k];
    output(args)[grid_thread()] = sum;
}

__global__ void program_sort(const task_args args)
{
    __shared__ float values[TASK_THREADS];
    float own = input(args)[grid_thread()];
    for (unsigned run = 2; run <= TASK_THREADS; run *= 2)
        for (unsigned apart = run / 2; apart > 0; apart /= 2) {
            values[threadIdx.x] = own;
            __syncthreads();
            const float other = values[threadIdx.x ^ apart];
            __syncthreads();
            const bool keeps_less = !(threadIdx.x & run) == !(threadIdx.x & apart);
            own = keeps_less ? fminf(own, other) : fmaxf(own, other);
        }
    output(args)[grid_thread()] = own;
}

__global__ void program_denoise(const task_args args)
{
    const float *corner = input(args) + grid_thread();
    const float centre = corner[DENOISE_CENTRE];
    float sum = 0, weights = 0;
    for (unsigned y = 0; y < DENOISE_SIDE; y++)
        for (unsigned x = 0; x < DENOISE_SIDE; x++) {
            const float pixel = corner[y * DENOISE_WIDTH + x], apart = pixel - centre;
            const float weight = expf(-DENOISE_SHARPNESS * apart * apart);
            sum += weight * pixel;
            weights += weight;
        }
    output(args)[grid_thread()] = sum / weights;
}

__global__ void program_hadamard(const task_args args)
{
    const float a = input(args)[grid_thread()], b = input(args)[args.items + grid_thread()];
    output<float2>(args)[grid_thread()] = {a + b, a - b};
}

__global__ void program_ratings(const task_args args)
{
    const size_t rows = args.items / 2;
    const uint32_t *names = input<uint32_t>(args) + rows * RATINGS_FACTORS + grid_thread();
    const float *user = input(args) + (names[0] & (rows - 1)) * RATINGS_FACTORS,
                *film = input(args) + (names[args.items] & (rows - 1)) * RATINGS_FACTORS;
    float sum = 0;
    for (unsigned k = 0; k < RATINGS_FACTORS; k++)
        sum += user[k] * film[k];
    output(args)[grid_thread()] = sum;
}

__global__ void program_walk(const task_args args)
{
    const uint32_t *neighbours = input<uint32_t>(args) + args.items;
    size_t node = grid_thread();
    uint32_t choices = input<uint32_t>(args)[node];
    for (unsigned hop = 0; hop < WALK_HOPS; hop++, choices /= WALK_DEGREE)
        node = neighbours[node * WALK_DEGREE + choices % WALK_DEGREE] & (args.items - 1);
    output<uint32_t>(args)[grid_thread()] = (uint32_t)node;
}

__global__ void program_sketch(const task_args args)
{
    const uint32_t key = input<uint32_t>(args)[grid_thread()];
    for (uint32_t row = 0; row < SKETCH_ROWS; row++)
        atomicAdd(&output<uint32_t>(args)[sketch_counter(key, row)], 1);
}

__global__ void program_growth(const task_args args)
{
    const uint32_t law = input<uint32_t>(args)[args.items + grid_thread()] % GROWTH_LAWS;
    float x = 0.5F + input(args)[grid_thread()];
    for (unsigned step = 0; step < GROWTH_STEPS; step++)
        if (law == LAW_LOGISTIC)
            x += GROWTH_RATE * x * (1 - x);
        else if (law == LAW_GOMPERTZ)
            x -= GROWTH_RATE * x * logf(x);
        else if (law == LAW_MONOD)
            x += GROWTH_RATE * x / (1 + x);
        else
            x += GROWTH_RATE * (sqrtf(x) - x);
    output(args)[grid_thread()] = x;
}

GIVE_KERNEL(springs)
GIVE_KERNEL(lorenz)
GIVE_KERNEL(bond)
GIVE_KERNEL(mixture)
GIVE_KERNEL(pressure)
GIVE_KERNEL(binomial)
GIVE_KERNEL(tones)
GIVE_KERNEL(cipher)
GIVE_KERNEL(adam)
GIVE_KERNEL(row_scan)
GIVE_KERNEL(fir)
GIVE_KERNEL(sort)
GIVE_KERNEL(denoise)
GIVE_KERNEL(hadamard)
GIVE_KERNEL(ratings)
GIVE_KERNEL(walk)
GIVE_KERNEL(sketch)
GIVE_KERNEL(growth)
