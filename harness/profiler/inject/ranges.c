/* --range: NVTX loads this library too, and calls it for the program's ranges. Work is inside if it
 * was queued, by any thread, while a range of that name was open. */

#include "harness/profiler/inject/inject.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

/* The handles and ids that are given out say only whether the name was the wanted one. */
enum { OTHER = 1, WANTED = 2 };

static atomic_int open_ranges;
static atomic_bool just_opened;

/* One bit for each of this thread's pushed ranges, with the innermost lowest. */
static _Thread_local uint64_t pushed;
static _Thread_local int depth;

static const char *wanted_name(void)
{
    static _Atomic(const char *) name;
    static atomic_bool known;
    if (!known) {
        const char *given = getenv(RANGE_VARIABLE);
        name = given ? strdup(given) : NULL;
        known = true;
    }
    return name;
}

bool ranges_inside(void)
{
    return !wanted_name() || open_ranges > 0;
}

void ranges_place(struct origin *origin)
{
    origin->outside_range = !ranges_inside();
    origin->opens_range = !origin->outside_range && atomic_exchange(&just_opened, false);
}

static bool is_wanted(const char *name)
{
    return name && wanted_name() && strcmp(name, wanted_name()) == 0;
}

static bool names_wanted(const nvtxEventAttributes_t *attributes)
{
    if (attributes->messageType == NVTX_MESSAGE_TYPE_REGISTERED)
        return (uintptr_t)attributes->message.registered == WANTED;
    return attributes->messageType == NVTX_MESSAGE_TYPE_ASCII &&
           is_wanted(attributes->message.ascii);
}

static nvtxRangeId_t start(bool wanted)
{
    if (wanted && open_ranges++ == 0)
        just_opened = true;
    return wanted ? WANTED : OTHER;
}

static void end(nvtxRangeId_t id)
{
    open_ranges -= id == WANTED;
}

static int push(bool wanted)
{
    pushed = pushed << 1 | (start(wanted) == WANTED);
    return depth++;
}

static int pop(void)
{
    end(pushed & 1 ? WANTED : OTHER);
    pushed >>= 1;
    return depth > 0 ? --depth : -1;
}

static int push_text(const char *name)
{
    return push(is_wanted(name));
}

static int push_event(const nvtxEventAttributes_t *attributes)
{
    return push(names_wanted(attributes));
}

static nvtxRangeId_t start_text(const char *name)
{
    return start(is_wanted(name));
}

static nvtxRangeId_t start_event(const nvtxEventAttributes_t *attributes)
{
    return start(names_wanted(attributes));
}

static int push_in_domain(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *attributes)
{
    (void)domain;
    return push_event(attributes);
}

static int pop_in_domain(nvtxDomainHandle_t domain)
{
    (void)domain;
    return pop();
}

static nvtxRangeId_t start_in_domain(nvtxDomainHandle_t domain,
                                     const nvtxEventAttributes_t *attributes)
{
    (void)domain;
    return start_event(attributes);
}

static void end_in_domain(nvtxDomainHandle_t domain, nvtxRangeId_t id)
{
    (void)domain;
    end(id);
}

static uintptr_t register_text(nvtxDomainHandle_t domain, const char *name)
{
    (void)domain;
    return is_wanted(name) ? WANTED : OTHER;
}

typedef void any_function(void);

static const struct {
    NvtxCallbackModule module;
    unsigned index;
    any_function *function;
} hooks[] = {
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushA, (any_function *)push_text},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushEx, (any_function *)push_event},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePop, (any_function *)pop},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangeStartA, (any_function *)start_text},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangeStartEx, (any_function *)start_event},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangeEnd, (any_function *)end},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePushEx, (any_function *)push_in_domain},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePop, (any_function *)pop_in_domain},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangeStartEx, (any_function *)start_in_domain},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangeEnd, (any_function *)end_in_domain},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRegisterStringA, (any_function *)register_text},
};

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table);

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table)
{
    const NvtxExportTableCallbacks *callbacks = export_table(NVTX_ETID_CALLBACKS);
    for (size_t i = 0; callbacks && i < sizeof hooks / sizeof *hooks; i++) {
        NvtxFunctionTable table = NULL;
        unsigned size = 0;
        if (callbacks->GetModuleFunctionTable(hooks[i].module, &table, &size) &&
            hooks[i].index < size && table[hooks[i].index])
            *table[hooks[i].index] = hooks[i].function;
    }
    return 1;
}
