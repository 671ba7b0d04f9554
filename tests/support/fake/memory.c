/* The fake's memory, and the work that touches it. */

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "tests/support/fake/internal.h"

#include <string.h>
#include <sys/mman.h>

enum { MOST_ALLOCATIONS = 64, WORD_BYTES = sizeof(uint32_t), HOLLOW_CYCLES = 10000 };

static const double DRAM_BYTES_PER_US = 2e6, BUS_BYTES_PER_US = 25e3, LATENCY_US = 2;
/* Zeroing larger downloads would take real memory and time, and no experiment reads them whole. */
static const size_t ZEROED_BYTES = 256 * KIB;

static struct allocation {
    char *start;
    size_t bytes;
    enum gpu_memory memory;
} allocations[MOST_ALLOCATIONS];

static struct allocation *holding(const void *address)
{
    for (size_t i = 0; i < MOST_ALLOCATIONS; i++)
        if ((uintptr_t)address - (uintptr_t)allocations[i].start < allocations[i].bytes)
            return &allocations[i];
    return NULL;
}

static bool is_on_device(const void *address)
{
    return holding(address) && holding(address)->memory == GPU_DEVICE_MEMORY;
}

/* Pageable memory passes, since its bounds are not known. */
static bool in_bounds(const void *address, size_t bytes, struct error *error)
{
    const struct allocation *found = holding(address);
    return fake_alive(error) &&
           (!found || bytes <= (size_t)(found->start + found->bytes - (const char *)address) ||
            fail(error, "%zu bytes overrun a buffer of %zu", bytes, found->bytes));
}

static bool reachable(const void *address, size_t bytes, struct error *error)
{
    return (holding(address) || fail(error, "the GPU cannot reach pageable memory")) &&
           in_bounds(address, bytes, error);
}

bool gpu_map_tiles(struct tiled_matrix matrix, uint8_t map[GPU_TENSOR_MAP_BYTES],
                   struct error *error)
{
    memset(map, 0, GPU_TENSOR_MAP_BYTES);
    if (fake_open_card()->architecture < 90 || matrix.rows == 0 || matrix.tile_rows == 0)
        return fail(error, "the driver refuses a tensor map");
    return reachable(matrix.start, matrix.rows * matrix.row_bytes, error);
}

static size_t *bytes_in_use(enum gpu_memory memory)
{
    return memory == GPU_DEVICE_MEMORY ? &fake.device_bytes : &fake.pinned_bytes;
}

bool gpu_free_bytes(size_t *bytes, struct error *error)
{
    const size_t used = fake.taken_bytes + fake.device_bytes, all = fake_open_card()->memory_bytes;
    *bytes = used < all ? all - used : 0;
    return fake_alive(error);
}

bool gpu_allocate(enum gpu_memory memory, size_t bytes, void **buffer, struct error *error)
{
    const bool device = memory == GPU_DEVICE_MEMORY;
    size_t room = fake.pinnable_bytes - fake.pinned_bytes;
    if (!fake_alive(error) || (device && !gpu_free_bytes(&room, error)))
        return false;
    if (device && bytes > fake.largest_request_bytes)
        fake.largest_request_bytes = bytes;
    if (bytes > room || room == 0)
        return fail_as(error, ERROR_NO_ROOM, "the fake is out of memory");
    size_t slot = 0;
    while (slot < MOST_ALLOCATIONS && allocations[slot].start)
        slot++;
    /* Without access, so that a host that reads hollow device memory crashes as it really would. */
    *buffer = mmap(NULL, bytes, device && fake.hollow ? PROT_NONE : PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (slot == MOST_ALLOCATIONS || *buffer == MAP_FAILED)
        return fail(error, "the fake cannot map %zu bytes", bytes);
    allocations[slot] = (struct allocation){*buffer, bytes, memory};
    *bytes_in_use(memory) += bytes;
    fake.device_allocations += device;
    if (fake.pinned_bytes > fake.most_pinned_bytes)
        fake.most_pinned_bytes = fake.pinned_bytes;
    return true;
}

void gpu_release(enum gpu_memory memory, void *buffer)
{
    struct allocation *allocation = must_have(holding(buffer));
    *bytes_in_use(memory) -= allocation->bytes;
    munmap(buffer, allocation->bytes);
    *allocation = (struct allocation){0};
}

/* The warm-up fills and copies gigabytes that nobody reads, in larger pieces than any test does. */
static bool moves_data(size_t bytes)
{
    return !fake.hollow && bytes < FAKE_MOVED_BYTES;
}

static void spend_on_dram(size_t bytes)
{
    fake_spend(LATENCY_US + (double)bytes / DRAM_BYTES_PER_US);
}

bool gpu_copy(void *to, const void *from, size_t bytes, unsigned stream, struct error *error)
{
    if (stream >= GPU_STREAMS)
        return fail(error, "there is no stream %u", stream);
    if (!in_bounds(to, bytes, error) || !in_bounds(from, bytes, error))
        return false;
    if (is_on_device(to) && is_on_device(from))
        spend_on_dram(2 * bytes);
    else
        fake.now_us += LATENCY_US + (double)bytes / BUS_BYTES_PER_US;

    if (moves_data(bytes))
        memmove(to, from, bytes);
    else if (from == fake.cycles && bytes == sizeof *fake.cycles && !is_on_device(to))
        *(uint64_t *)to = HOLLOW_CYCLES;
    else if (!is_on_device(to) && bytes <= ZEROED_BYTES)
        memset(to, 0, bytes);
    return true;
}

bool gpu_set(void *buffer, uint8_t byte, size_t bytes, struct error *error)
{
    if (!reachable(buffer, bytes, error))
        return false;
    spend_on_dram(bytes);
    if (!fake.hollow)
        memset(buffer, byte, bytes);
    return true;
}

bool gpu_fill(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed, struct error *error)
{
    if (!reachable(buffer, bytes, error))
        return false;
    spend_on_dram(bytes);
    const size_t size = pattern == PATTERN_DOUBLES ? sizeof(double) : WORD_BYTES;
    for (size_t i = 0; moves_data(bytes) && i < bytes / size; i++) {
        if (pattern == PATTERN_WORDS)
            ((uint32_t *)buffer)[i] = pattern_word(seed, i);
        else if (pattern == PATTERN_FLOATS)
            ((float *)buffer)[i] = pattern_float(seed, i);
        else
            ((double *)buffer)[i] = pattern_double(seed, i);
    }
    return true;
}

bool gpu_checksum(const void *buffer, size_t bytes, uint64_t *sum, struct error *error)
{
    if (!reachable(buffer, bytes, error))
        return false;
    spend_on_dram(bytes);
    *sum = 0;
    for (size_t i = 0; i < bytes / WORD_BYTES; i++)
        *sum += pattern_checksum(((const uint32_t *)buffer)[i], i);
    return true;
}

bool gpu_gather(struct elements elements, const size_t *indices, size_t count, void *values,
                struct error *error)
{
    if (count > GPU_GATHER_LIMIT)
        return fail(error, "%zu elements are more than a gather takes", count);
    const size_t size = elements.bytes_each;
    size_t last = 0;
    for (size_t i = 0; i < count; i++)
        last = indices[i] > last ? indices[i] : last;
    if (!reachable(elements.start, (last + 1) * size, error))
        return false;
    memset(values, 0, count * size);
    for (size_t i = 0; i < count && !fake.hollow; i++)
        memcpy((char *)values + i * size, (const char *)elements.start + indices[i] * size, size);
    return true;
}

static size_t index_of(struct elements elements, size_t nth)
{
    return nth / elements.width * elements.pitch + nth % elements.width;
}

bool gpu_find_poison(struct elements elements, size_t nth, size_t end, size_t *indices,
                     size_t *count, struct error *error)
{
    const size_t size = elements.bytes_each;
    const uint64_t poison = UINT64_MAX;
    if (!reachable(elements.start, (index_of(elements, end - 1) + 1) * size, error))
        return false;
    for (*count = 0; !fake.hollow && nth < end && *count <= GPU_GATHER_LIMIT; nth++) {
        const size_t index = index_of(elements, nth);
        if (memcmp((const char *)elements.start + index * size, &poison, size) == 0 &&
            ++*count <= GPU_GATHER_LIMIT)
            indices[*count - 1] = index;
    }
    return true;
}
