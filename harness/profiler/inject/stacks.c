/* The stack of a call from C or C++, as addresses. warpgauge finds their lines afterwards. */

#include "harness/profiler/inject/inject.h"

#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 48, REMEMBERED = 1 << 12 };
/* Reading a stack takes as long as a launch or two. So it may take this long, and then this share
 * of the time. */
static const uint64_t FREE_NS = 10000000, ONE_PART_IN = 100;

static char program_path[PATH_MAX];
static uint64_t first_ns;
static _Atomic uint64_t spent_ns;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known {
    uint64_t hash;
    caller_id caller;
} stacks[REMEMBERED], like_calls[REMEMBERED];

void stacks_start(void)
{
    if (readlink("/proc/self/exe", program_path, sizeof program_path - 1) < 0)
        *program_path = 0;
    /* The first use loads a library. */
    backtrace(&(void *){0}, 1);
    first_ns = now_ns();
}

static caller_id recall(const struct known *table, uint64_t hash)
{
    pthread_mutex_lock(&lock);
    const struct known known = table[hash % REMEMBERED];
    pthread_mutex_unlock(&lock);
    return known.hash == hash ? known.caller : NO_CALLER;
}

static void remember(struct known *table, uint64_t hash, caller_id caller)
{
    pthread_mutex_lock(&lock);
    table[hash % REMEMBERED] = (struct known){hash, caller};
    pthread_mutex_unlock(&lock);
}

struct description {
    uintptr_t address;
    char text[MOST_EXTRA_BYTES];
    size_t length;
};

static bool may_be_users(const char *path)
{
    static const char *const marks[] = {"/libcuda.so",    "/libcudart.so", "/libcupti.so",
                                        "/libwarpgauge-", "/libc.so",      "\n"};
    return !path_has_any(path, marks, COUNT_OF(marks));
}

/* Not dladdr, which takes the loader's lock. */
static int describe_if_within(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct description *stack = context;
    const uintptr_t offset = stack->address - object->dlpi_addr;
    const char *path = *object->dlpi_name ? object->dlpi_name : program_path;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz)
            continue;
        if (may_be_users(path) && stack->length + strlen(path) + 32 < sizeof stack->text)
            stack->length +=
                (size_t)snprintf(stack->text + stack->length, sizeof stack->text - stack->length,
                                 "%lx %s\n", (unsigned long)offset, path);
        return 1;
    }
    return 0;
}

static caller_id introduce(void *const *frames, size_t count)
{
    struct description stack = {0};
    for (size_t i = 0; i < count; i++) {
        /* A frame has the address after its call, which may be of the next line. */
        stack.address = (uintptr_t)frames[i] - 1;
        dl_iterate_phdr(describe_if_within, &stack);
    }
    return callers_introduce(EVENT_CALLER_STACK, stack.text);
}

caller_id stacks_caller(uint64_t likeness)
{
    const uint64_t start_ns = now_ns();
    caller_id caller = recall(like_calls, likeness);
    if (caller && spent_ns > FREE_NS + (start_ns - first_ns) / ONE_PART_IN)
        return caller;
    void *frames[MOST_FRAMES];
    const size_t count = (size_t)backtrace(frames, MOST_FRAMES);
    const uint64_t hash = hash_bytes((const void *)frames, count * sizeof *frames);
    caller = recall(stacks, hash);
    if (!caller)
        caller = introduce(frames, count);
    remember(stacks, hash, caller);
    remember(like_calls, likeness, caller);
    spent_ns += now_ns() - start_ns;
    send_own_work(start_ns);
    return caller;
}
