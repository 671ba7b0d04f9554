#include "harness/suite/machine/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IGNORED = 128 };

/* Each is the start of an entry. */
static const char *const to_ignore[] = {
    "OMP_",
    "GOMP_",
    "KMP_",
    "CUDA_LAUNCH_BLOCKING=",
    "CUDA_FORCE_PTX_JIT=",
    "CUDA_FORCE_JIT=",
    "CUDA_DEVICE_MAX_CONNECTIONS=",
    "CUDA_DEVICE_MAX_COPY_CONNECTIONS=",
    "CUDA_SCALE_LAUNCH_QUEUES=",
    "CUDA_MODULE_LOADING=",
    "CUDA_MODULE_DATA_LOADING=",
    "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=",
    "CUDA_DEVICE_WAITS_ON_EXCEPTION=",
    NULL,
};
static const char *const to_record[] = {
    "CUDA_MPS_",
    "CUDA_AUTO_BOOST=",
    "CUDA_DISABLE_PERF_BOOST=",
    "CUDA_INJECTION64_PATH=",
    "LD_PRELOAD=",
    "GLIBC_TUNABLES=",
    NULL,
};

static const char *ignored[MOST_IGNORED];
static size_t ignored_count;

/* It calls nothing, since it also runs before the C library is ready. */
__attribute__((no_sanitize("address", "undefined"))) static bool is_among(const char *const *starts,
                                                                          const char *entry)
{
    for (; *starts; starts++) {
        size_t same = 0;
        while ((*starts)[same] && (*starts)[same] == entry[same])
            same++;
        if (!(*starts)[same])
            return true;
    }
    return false;
}

/* libgomp reads its variables, and binds the first thread to one core, before main. Only this hook
 * runs earlier. The C library has no `environ` yet, and will take the array that is edited here. */
__attribute__((no_sanitize("address", "undefined"))) static void
ignore_variables(int argc, char **argv, char **entries)
{
    (void)argc, (void)argv;
    char **kept = entries;
    for (; *entries; entries++) {
        if (!is_among(to_ignore, *entries))
            *kept++ = *entries;
        else if (ignored_count < MOST_IGNORED)
            ignored[ignored_count++] = *entries;
    }
    *kept = NULL;
}

__attribute__((used,
               section(".preinit_array"))) static void (*const hook)(int, char **,
                                                                     char **) = ignore_variables;

struct words environment_ignored(void)
{
    return (struct words){ignored, ignored_count};
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Sorted, so that equal environments give equal texts. */
static char *describe(const char *const *entries, size_t count, const char *const *starts)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_=.,:{}()- ";
    enum { LONGEST = 80 };
    struct words chosen = {0};
    for (size_t i = 0; i < count; i++)
        if (is_among(starts, entries[i]))
            words_add(&chosen, entries[i]);
    if (chosen.count > 1)
        qsort(chosen.items, chosen.count, sizeof *chosen.items, compare_entries);
    char *text = text_copy("");
    for (size_t i = 0; i < chosen.count; i++) {
        const char *entry = chosen.items[i];
        const size_t length = strspn(entry, plain), name_length = strcspn(entry, "=");
        const bool whole = !entry[length] && length <= LONGEST;
        text_append(&text, " ", "%.*s", (int)(whole || length < name_length ? length : name_length),
                    entry);
    }
    words_free(&chosen);
    return text;
}

char *environment_ignored_text(void)
{
    return describe(ignored, ignored_count, to_ignore);
}

char *environment_text(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    return describe((const char *const *)environ, count, to_record);
}

bool environment_has_profiler(void)
{
    const char *library = getenv("CUDA_INJECTION64_PATH");
    return library && *library;
}
