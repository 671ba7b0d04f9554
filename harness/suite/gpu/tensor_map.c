/* The descriptions by which a kernel copies tiles of a matrix. Only the driver can write one. */

#include "harness/suite/gpu/runtime.h"

#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <string.h>

_Static_assert(sizeof(CUtensorMap) == GPU_TENSOR_MAP_BYTES, "a tensor map has another size");

bool gpu_map_tiles(struct tiled_matrix matrix, uint8_t map[GPU_TENSOR_MAP_BYTES],
                   struct error *error)
{
    /* The runtime has already loaded the driver's library. */
    const union {
        void *address;
        PFN_cuTensorMapEncodeTiled_v12000 call;
    } encode = {dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuTensorMapEncodeTiled")};
    if (!encode.call)
        return fail(error, "the driver has no tensor maps");
    CUtensorMap encoded;
    const CUresult status =
        encode.call(&encoded, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, (void *)matrix.start,
                    (cuuint64_t[]){matrix.row_bytes, matrix.rows}, (cuuint64_t[]){matrix.row_bytes},
                    (cuuint32_t[]){matrix.tile_row_bytes, matrix.tile_rows}, (cuuint32_t[]){1, 1},
                    CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                    CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (status != CUDA_SUCCESS)
        return fail(error, "the driver refuses a tensor map, with error %d", (int)status);
    memcpy(map, &encoded, sizeof encoded);
    return true;
}
