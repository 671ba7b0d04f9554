/* Kernels as a first port would have them: a thread for each item, and no tuning. */

#include "kernels/offload/first_port.cuh"
#include "kernels/offload/shaping.h"

__global__ void program_scale(const task_args args)
{
    output(args)[grid_thread()] = SCALE_A * input(args)[grid_thread()];
}

__global__ void program_polynomial(const task_args args)
{
    const float x = input(args)[grid_thread()];
    float sum = 1.0F / (POLYNOMIAL_DEGREE + 1);
#pragma unroll
    for (unsigned k = POLYNOMIAL_DEGREE; k > 0; k--)
        sum = sum * x + 1.0F / (float)k;
    output(args)[grid_thread()] = sum;
}

__global__ void program_blur(const task_args args)
{
    const float *corner = input(args) + grid_thread();
    float sum = 0;
    for (unsigned y = 0; y < BLUR_SIDE; y++)
        for (unsigned x = 0; x < BLUR_SIDE; x++)
            sum += corner[y * BLUR_WIDTH + x];
    output(args)[grid_thread()] = sum * (1.0F / (BLUR_SIDE * BLUR_SIDE));
}

__global__ void program_dot(const task_args args)
{
    __shared__ float sums[TASK_THREADS];
    sums[threadIdx.x] = input(args)[grid_thread()] * input(args)[args.items + grid_thread()];
    for (unsigned apart = TASK_THREADS / 2; apart > 0; apart /= 2) {
        __syncthreads();
        if (threadIdx.x < apart)
            sums[threadIdx.x] += sums[threadIdx.x + apart];
    }
    if (threadIdx.x == 0)
        output(args)[blockIdx.x] = sums[0];
}

__global__ void program_product(const task_args args)
{
    tiled_product<PRODUCT_TILE, PRODUCT_SIDE, PRODUCT_SIDE>(args);
}

__global__ void program_mma_product(const task_args args)
{
    fragment_product<1, MMA_PRODUCT_SIDE, MMA_PRODUCT_SIDE>(args);
}

__global__ void program_lookup(const task_args args)
{
    const uint32_t word = input<uint32_t>(args)[args.items + grid_thread()];
    output(args)[grid_thread()] = input(args)[word & (args.items - 1)];
}

__global__ void program_group_sum(const task_args args)
{
    const uint32_t key = input<uint32_t>(args)[args.items + grid_thread()];
    atomicAdd(&output(args)[key % GROUP_SUM_GROUPS], input(args)[grid_thread()]);
}

__global__ void program_kepler(const task_args args)
{
    const double *in = input<double>(args) + grid_thread();
    const double mean = in[0], eccentricity = 0.5 * in[args.items];
    double anomaly = mean;
    for (unsigned round = 0; round < KEPLER_ROUNDS; round++)
        anomaly -=
            (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
    output<double>(args)[grid_thread()] = anomaly;
}

__global__ void program_pendulum(const task_args args)
{
    const float *in = input(args) + grid_thread();
    const float angle = in[0], speed = in[args.items] - PENDULUM_STEP * sinf(angle);
    float *out = output(args) + grid_thread();
    out[0] = angle + PENDULUM_STEP * speed;
    out[args.items] = speed;
}

__global__ void program_gamma(const task_args args)
{
    output(args)[grid_thread()] = sqrtf(input(args)[grid_thread()]);
}

__global__ void program_heat_3d(const task_args args)
{
    const float *own = input(args) + HEAT_PLANE + grid_thread();
    output(args)[grid_thread()] =
        HEAT_KEPT * own[0] + HEAT_SHARED * (own[-1] + own[1] + own[-HEAT_WIDTH] + own[HEAT_WIDTH] +
                                            own[-HEAT_PLANE] + own[HEAT_PLANE]);
}

__global__ void program_tall_product(const task_args args)
{
    tiled_product<TALL_TILE, TALL_COLUMNS, TALL_DEPTH>(args);
}

__global__ void program_dense_layer(const task_args args)
{
    fragment_product<DENSE_FRAGMENTS, DENSE_COLUMNS, DENSE_DEPTH>(args);
}

__global__ void program_edges(const task_args args)
{
    const size_t nodes = 2 * args.items;
    const uint32_t *ends = input<uint32_t>(args) + nodes + grid_thread();
    const float *values = input(args);
    output(args)[grid_thread()] =
        values[ends[0] & (nodes - 1)] - values[ends[args.items] & (nodes - 1)];
}

__global__ void program_deposit(const task_args args)
{
    const float place = input(args)[grid_thread()] * (float)DEPOSIT_CELLS;
    const unsigned cell = (unsigned)place;
    const float share = place - (float)cell;
    atomicAdd(&output(args)[cell], 1 - share);
    atomicAdd(&output(args)[cell + 1], share);
}

__global__ void program_distance(const task_args args)
{
    const double *in = input<double>(args) + grid_thread();
    const double from = in[0], to = in[args.items];
    const double north = sin(0.5 * (to - from)),
                 east = sin(0.5 * (in[3 * args.items] - in[2 * args.items]));
    output<double>(args)[grid_thread()] =
        2 * asin(sqrt(north * north + cos(from) * cos(to) * east * east));
}

__global__ void program_jacobi(const task_args args)
{
    const float *in = input(args);
    const size_t own = grid_thread(), last = args.items - 1;
    output(args)[own] = 0.25F * (in[(own - 1) & last] + in[(own + 1) & last] +
                                 in[(own - JACOBI_WIDTH) & last] + in[(own + JACOBI_WIDTH) & last]);
}

__global__ void program_gray(const task_args args)
{
    const float *in = input(args) + grid_thread();
    output(args)[grid_thread()] =
        GRAY_RED * in[0] + GRAY_GREEN * in[args.items] + GRAY_BLUE * in[2 * args.items];
}

__global__ void program_nearest(const task_args args)
{
    const float *centres = input(args) + NEAREST_AXES * args.items;
    float own[NEAREST_AXES], least = NEAREST_AXES;
    for (size_t axis = 0; axis < NEAREST_AXES; axis++)
        own[axis] = input(args)[axis * args.items + grid_thread()];
    for (size_t centre = 0; centre < NEAREST_CENTRES; centre++) {
        float squared = 0;
        for (size_t axis = 0; axis < NEAREST_AXES; axis++) {
            const float apart = own[axis] - centres[centre * NEAREST_AXES + axis];
            squared += apart * apart;
        }
        least = fminf(least, squared);
    }
    output(args)[grid_thread()] = least;
}

__global__ void program_series(const task_args args)
{
    const double x = input<double>(args)[grid_thread()];
    double sum = 1;
    for (unsigned k = 0; k < SERIES_DEGREE; k++)
        sum = sum * x + 1;
    output<double>(args)[grid_thread()] = sum;
}

GIVE_KERNEL(scale)
GIVE_KERNEL(polynomial)
GIVE_KERNEL(blur)
GIVE_KERNEL(dot)
GIVE_KERNEL(product)
GIVE_KERNEL(mma_product)
GIVE_KERNEL(lookup)
GIVE_KERNEL(group_sum)
GIVE_KERNEL(kepler)
GIVE_KERNEL(pendulum)
GIVE_KERNEL(gamma)
GIVE_KERNEL(heat_3d)
GIVE_KERNEL(tall_product)
GIVE_KERNEL(dense_layer)
GIVE_KERNEL(edges)
GIVE_KERNEL(deposit)
GIVE_KERNEL(distance)
GIVE_KERNEL(jacobi)
GIVE_KERNEL(gray)
GIVE_KERNEL(nearest)
GIVE_KERNEL(series)
