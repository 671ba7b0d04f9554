#pragma once

/* Plain kernels, as in a first port to CUDA, whose times must never shape the cost model. Arrays
 * lie as in prediction.h. */

#include "kernels/common/task.h"

/* springs, in FP64: place and stiffness in, the place after some leapfrog steps from rest out. */
enum { SPRINGS_STEPS = 256 };
#define SPRINGS_STEP 0.01

/* lorenz, in FP64: x, y and z in, and out after some Euler steps, too few for chaos to tell. */
enum { LORENZ_STEPS = 100 };
#define LORENZ_STEP 0.005

/* bond, in FP64: coupon, first rate and the rate's yearly rise in, the present value out. */
enum { BOND_YEARS = 30 };

/* mixture, in FP64: x, then each Gaussian's weight, mean and sharpness in; log likelihood out. */
enum { MIXTURE_PARTS = 16 };

/* pressure, in FP64: a gas's density less 1, three momenta and energy in, its pressure out. */

/* binomial: the tree's lowest last price and the strike in, the price of a call out. */
enum { BINOMIAL_STEPS = 32 };
#define BINOMIAL_RISE 1.05F
#define BINOMIAL_UP 0.51F
#define BINOMIAL_DOWN 0.488F

/* tones: times, then each tone's amplitude, frequency and phase in; the sum of the tones out. */
enum { TONES = 32 };

/* cipher: the two words of a block in, and out encrypted by TEA with the key 1, 2, 3, 4. */
enum { CIPHER_ROUNDS = 32 };
#define CIPHER_DELTA 0x9E3779B9U

/* adam: weight, two moments and gradient in; the first three out, one optimiser step later. */

/* row-scan: whole rows in; how many of each block's rows have a first field below 0.5 out. */
enum { ROW_SCAN_FIELDS = 8 };

/* fir: a signal with FIR_TAPS more samples, then the taps, in; the filtered signal out. */
enum { FIR_TAPS = 64 };

/* sort: values in, and out in ascending order within each block, by a bitonic network. */
enum { SORT_STAGES = 36 };

/* denoise: the mean of a square of pixels, weighted by their likeness to its centre. The input has
 * DENOISE_SIDE more rows. */
enum { DENOISE_WIDTH = 4096, DENOISE_SIDE = 9 };
enum { DENOISE_CENTRE = DENOISE_SIDE / 2 * (DENOISE_WIDTH + 1) };
#define DENOISE_SHARPNESS 8.0F

/* hadamard: one pass of a Walsh-Hadamard transform. Two arrays in, each pair's sum and difference
 * side by side out. */

/* ratings: a row of factors for every two items, then two arrays of words whose low bits name a
 * user's row and a film's, in; the product of the two rows out. */
enum { RATINGS_FACTORS = 16 };

/* walk: a word of random choices for each node, then each node's neighbours, in; the node at which
 * its walk ends out. */
enum { WALK_HOPS = 8, WALK_DEGREE = 4 };

/* sketch: keys in, each counted once in every row of a count-min sketch in the output. */
enum { SKETCH_ROWS = 4, SKETCH_BITS = 16 };

HOST_AND_DEVICE uint32_t sketch_counter(uint32_t key, uint32_t row)
{
    return (row << SKETCH_BITS) + (key * (0x9E3779B1U + row * 0x3C6EF372U) >> (32 - SKETCH_BITS));
}

/* growth: a population less 0.5, and a word that picks its law, in; the later population out. */
enum { GROWTH_STEPS = 32 };
enum { LAW_LOGISTIC, LAW_GOMPERTZ, LAW_MONOD, LAW_BERTALANFFY, GROWTH_LAWS };
#define GROWTH_RATE 0.05F

KERNEL_GETTER springs_kernel(void);
KERNEL_GETTER lorenz_kernel(void);
KERNEL_GETTER bond_kernel(void);
KERNEL_GETTER mixture_kernel(void);
KERNEL_GETTER pressure_kernel(void);
KERNEL_GETTER binomial_kernel(void);
KERNEL_GETTER tones_kernel(void);
KERNEL_GETTER cipher_kernel(void);
KERNEL_GETTER adam_kernel(void);
KERNEL_GETTER row_scan_kernel(void);
KERNEL_GETTER fir_kernel(void);
KERNEL_GETTER sort_kernel(void);
KERNEL_GETTER denoise_kernel(void);
KERNEL_GETTER hadamard_kernel(void);
KERNEL_GETTER ratings_kernel(void);
KERNEL_GETTER walk_kernel(void);
KERNEL_GETTER sketch_kernel(void);
KERNEL_GETTER growth_kernel(void);
