#pragma once

/* Plain kernels, as in a first port to CUDA, whose times may shape the cost model. Arrays lie as in
 * prediction.h. */

#include "kernels/common/task.h"

/* scale: x in, SCALE_A * x out. */
#define SCALE_A 2.5F

/* polynomial: x in, the sum of x^k / (k + 1) up to the degree out. */
enum { POLYNOMIAL_DEGREE = 64 };

/* series: x in, the sum of x^k up to the degree out, in FP64. */
enum { SERIES_DEGREE = 200 };

/* blur: the mean of a square of pixels, from the item's own to the right and down. The input has
 * BLUR_SIDE more rows. */
enum { BLUR_WIDTH = 2048, BLUR_SIDE = 5 };

/* dot: x and y in, the sum of each block's products out. */

/* product, mma-product: A and a square B in, A times B out. Their rows have PRODUCT_SIDE or
 * MMA_PRODUCT_SIDE elements. Those of mma-product are FP16, with B by columns. */
enum { PRODUCT_SIDE = 1024, PRODUCT_TILE = 16, MMA_PRODUCT_SIDE = 2048 };

/* lookup: a table and words in, the elements that the words' low bits name out. */

/* group-sum: values and keys in, added to their group's sum in the output. */
enum { GROUP_SUM_GROUPS = 100 };

/* kepler: mean anomaly and twice the eccentricity in, the eccentric anomaly out, in FP64. */
enum { KEPLER_ROUNDS = 3 };

/* pendulum: angle and speed in, and out one step later. */
#define PENDULUM_STEP 0.01F

/* gamma: x in, its root out. */

/* heat-3d: one step of heat flow in a box whose rows and planes join end to start. The input has
 * one more plane above and below. */
enum { HEAT_WIDTH = 256, HEAT_PLANE = HEAT_WIDTH * HEAT_WIDTH };
#define HEAT_KEPT 0.25F
#define HEAT_SHARED 0.125F

/* tall-product, dense-layer: A, with rows of DEPTH elements, and B in; A times B out. Those of
 * dense-layer are FP16, with B by columns. */
enum { TALL_COLUMNS = 128, TALL_DEPTH = 384, TALL_TILE = 32 };
enum { DENSE_COLUMNS = 1024, DENSE_DEPTH = 768, DENSE_FRAGMENTS = 2 };

/* edges: the values of twice as many nodes as edges, then two arrays of words whose low bits name
 * each edge's ends, in; the difference along each edge out. */

/* deposit: places in [0, 1) in; each shares a unit charge between its two nearest grid points. */
enum { DEPOSIT_CELLS = 1 << 14 };

/* distance: two latitudes and two longitudes in, the great circle between them out, in FP64. */

/* jacobi: the mean of four neighbours, on a grid whose rows join end to start, in a ring. */
enum { JACOBI_WIDTH = 1024 };

/* gray: red, green and blue in, the brightness out. */
#define GRAY_RED 0.299F
#define GRAY_GREEN 0.587F
#define GRAY_BLUE 0.114F

/* nearest: an array for each coordinate, then the centres one by one, in; the squared distance to
 * the nearest centre out. */
enum { NEAREST_AXES = 3, NEAREST_CENTRES = 16 };

KERNEL_GETTER scale_kernel(void);
KERNEL_GETTER polynomial_kernel(void);
KERNEL_GETTER blur_kernel(void);
KERNEL_GETTER dot_kernel(void);
KERNEL_GETTER product_kernel(void);
KERNEL_GETTER mma_product_kernel(void);
KERNEL_GETTER lookup_kernel(void);
KERNEL_GETTER group_sum_kernel(void);
KERNEL_GETTER kepler_kernel(void);
KERNEL_GETTER pendulum_kernel(void);
KERNEL_GETTER gamma_kernel(void);
KERNEL_GETTER heat_3d_kernel(void);
KERNEL_GETTER tall_product_kernel(void);
KERNEL_GETTER dense_layer_kernel(void);
KERNEL_GETTER edges_kernel(void);
KERNEL_GETTER deposit_kernel(void);
KERNEL_GETTER distance_kernel(void);
KERNEL_GETTER jacobi_kernel(void);
KERNEL_GETTER gray_kernel(void);
KERNEL_GETTER nearest_kernel(void);
KERNEL_GETTER series_kernel(void);
