/* Kernels' names, and where they stand in the source. */

#include "harness/core/base/function_name.h"
#include "harness/core/model/libraries.h"
#include "harness/profiler/inject/demangle.h"
#include "harness/profiler/inject/inject.h"

#include <cupti_pcsampling.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED = 1 << 14, MOST_MODULES = 256, MOST_MODULE_BYTES = 64 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* A name that is pushed out of here is merely sent again. */
static uint64_t introduced[REMEMBERED], located[REMEMBERED];

/* Copies of the modules that were built with -lineinfo. */
static struct module {
    void *cubin;
    size_t bytes;
} modules[MOST_MODULES];
static atomic_size_t module_count;
static size_t module_bytes;

void names_keep_module(const void *cubin, size_t bytes)
{
    static const char section[] = ".debug_line";
    if (bytes > MOST_MODULE_BYTES || !memmem(cubin, bytes, section, sizeof section))
        return;
    pthread_mutex_lock(&lock);
    void *copy = module_count < MOST_MODULES && module_bytes + bytes <= MOST_MODULE_BYTES
                     ? malloc(bytes)
                     : NULL;
    if (copy) {
        modules[module_count] = (struct module){memcpy(copy, cubin, bytes), bytes};
        module_count++;
        module_bytes += bytes;
    }
    pthread_mutex_unlock(&lock);
}

static bool send_source(struct event event, const char *mangled, struct module module)
{
    CUpti_GetSassToSourceCorrelationParams asked = {.size =
                                                        CUpti_GetSassToSourceCorrelationParamsSize,
                                                    .cubin = module.cubin,
                                                    .cubinSize = module.bytes,
                                                    .functionName = mangled};
    if (!memmem(module.cubin, module.bytes, mangled, strlen(mangled) + 1) ||
        !CUPTI_TRY(cuptiGetSassToSourceCorrelation, &asked))
        return false;
    if (asked.fileName) {
        /* The folder would name a person or a project. */
        char place[512];
        snprintf(place, sizeof place, "%s:%u", basename(asked.fileName), asked.lineNumber);
        outbox_put_text(event, place);
    }
    free(asked.fileName);
    free(asked.dirName);
    return true;
}

uint64_t names_hash(const char *mangled)
{
    return hash_bytes(mangled, strlen(mangled));
}

static bool is_new_in(uint64_t *remembered, uint64_t hash)
{
    pthread_mutex_lock(&lock);
    const bool is_new = remembered[hash % REMEMBERED] != hash;
    remembered[hash % REMEMBERED] = hash;
    pthread_mutex_unlock(&lock);
    return is_new;
}

uint64_t names_introduce(const char *mangled)
{
    const uint64_t hash = names_hash(mangled);
    if (is_new_in(introduced, hash)) {
        char *plain = demangle(mangled);
        outbox_put_text((struct event){.kind = EVENT_NAME, .kernel.shape.name_hash = hash},
                        plain ? plain : mangled);
        free(plain);
    }
    return hash;
}

void names_locate(const char *mangled)
{
    size_t module = module_count;
    if (module == 0 || program_is_ending)
        return;
    const uint64_t hash = names_hash(mangled);
    if (!is_new_in(located, hash))
        return;
    const uint64_t start_ns = now_ns();
    const struct event source = {.kind = EVENT_SOURCE, .kernel.shape.name_hash = hash};
    while (module > 0 && !send_source(source, mangled, modules[module - 1]))
        module--;
    send_own_work(start_ns);
}

bool names_match(const char *mangled, const char *glob)
{
    char *plain = demangle(mangled);
    const char *signature = plain ? plain : mangled;
    const struct span name = function_name(signature);
    char *bare = strndup(name.start, name.length);
    const bool matches = fnmatch(glob, signature, 0) == 0 || (bare && fnmatch(glob, bare, 0) == 0);
    free(bare);
    free(plain);
    return matches;
}

bool names_are_of_library(const char *mangled)
{
    char *plain = demangle(mangled);
    const bool is_library = library_of(plain ? plain : mangled) != NULL;
    free(plain);
    return is_library;
}
