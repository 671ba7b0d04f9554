/* The runtime's calls all end in the driver's, so only those are watched. */

#include "harness/profiler/inject/inject.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 2048 };
/* More of the library's time round one call is unusual, and so is sent as a pause. */
enum { LONGEST_OWN_NS = 50000 };
/* A smaller pinned buffer is more likely a flag than a staging area. */
enum { LEAST_STAGING_BYTES = 1 << 16 };

enum role {
    ROLE_KERNEL,
    ROLE_KERNEL_EX,
    ROLE_COOPERATIVE,
    ROLE_OTHER_LAUNCH,
    ROLE_GRAPH,
    ROLE_UPLOAD,
    ROLE_DOWNLOAD,
    ROLE_COPY,
    ROLE_FILL,
    ROLE_WAIT,
    ROLE_ALLOCATE,
    ROLE_PIN,
    /* After it, work on the card may wait for the host. */
    ROLE_MEET_HOST,
    ROLE_SHARE,
    ROLE_FREE,
    ROLE_LOAD,
    ROLE_MAKE_GRAPH,
    ROLE_CHANGE_GRAPH,
    ROLE_STREAM,
    ROLE_BEGIN_CAPTURE,
    ROLE_END_CAPTURE,
    ROLE_END_CONTEXT,
};

/* The first whose name begins so. */
static const struct call {
    const char *prefix;
    enum role role;
    enum call_kind kind;
} known_calls[] = {
    {"cuLaunchKernelEx", ROLE_KERNEL_EX, CALL_LAUNCH},
    {"cuLaunchKernel", ROLE_KERNEL, CALL_LAUNCH},
    {"cuLaunchCooperativeKernelMulti", ROLE_OTHER_LAUNCH, CALL_LAUNCH},
    {"cuLaunchCooperativeKernel", ROLE_COOPERATIVE, CALL_LAUNCH},
    {"cuGraphLaunch", ROLE_GRAPH, CALL_LAUNCH},
    {"cuMemcpyHtoD_v2", ROLE_UPLOAD, CALL_COPY},
    {"cuMemcpyHtoDAsync_v2", ROLE_UPLOAD, CALL_COPY},
    {"cuMemcpyDtoH_v2", ROLE_DOWNLOAD, CALL_COPY},
    {"cuMemcpyDtoHAsync_v2", ROLE_DOWNLOAD, CALL_COPY},
    {"cuMemcpy", ROLE_COPY, CALL_COPY},
    {"cuMemset", ROLE_FILL, CALL_LAUNCH},
    {"cuCtxSynchronize", ROLE_WAIT, CALL_WAIT},
    {"cuStreamSynchronize", ROLE_WAIT, CALL_WAIT},
    {"cuEventSynchronize", ROLE_WAIT, CALL_WAIT},
    {"cuMemHostAlloc", ROLE_PIN, CALL_ALLOCATE},
    {"cuMemAllocHost_v2", ROLE_PIN, CALL_ALLOCATE},
    {"cuMemHostRegister", ROLE_MEET_HOST, CALL_ALLOCATE},
    {"cuMemHostGetDevicePointer", ROLE_MEET_HOST, CALL_ALLOCATE},
    {"cuLaunchHostFunc", ROLE_MEET_HOST, CALL_LAUNCH},
    {"cuStreamAddCallback", ROLE_MEET_HOST, CALL_LAUNCH},
    {"cuStreamWaitValue", ROLE_MEET_HOST, CALL_LAUNCH},
    {"cuStreamBatchMemOp", ROLE_MEET_HOST, CALL_LAUNCH},
    {"cuMemAllocManaged", ROLE_SHARE, CALL_ALLOCATE},
    {"cuIpc", ROLE_SHARE, CALL_ALLOCATE},
    {"cuMemImport", ROLE_SHARE, CALL_ALLOCATE},
    {"cuMemExport", ROLE_SHARE, CALL_ALLOCATE},
    {"cuImportExternal", ROLE_SHARE, CALL_ALLOCATE},
    {"cuCtxEnablePeerAccess", ROLE_SHARE, CALL_LOAD},
    {"cuMemAlloc", ROLE_ALLOCATE, CALL_ALLOCATE},
    {"cuMemCreate", ROLE_ALLOCATE, CALL_ALLOCATE},
    {"cuMemSetAccess", ROLE_ALLOCATE, CALL_ALLOCATE},
    {"cuMemFree", ROLE_FREE, CALL_FREE},
    {"cuMemUnmap", ROLE_FREE, CALL_FREE},
    {"cuMemHostUnregister", ROLE_FREE, CALL_FREE},
    {"cuModuleLoad", ROLE_LOAD, CALL_LOAD},
    {"cuLibraryLoad", ROLE_LOAD, CALL_LOAD},
    {"cuLibraryGetModule", ROLE_LOAD, CALL_LOAD},
    {"cuGraphInstantiate", ROLE_MAKE_GRAPH, CALL_LOAD},
    {"cuGraphExecGet", ROLE_LOAD, CALL_LOAD},
    {"cuGraphExec", ROLE_CHANGE_GRAPH, CALL_LAUNCH},
    {"cuGraphNodeSetEnabled", ROLE_CHANGE_GRAPH, CALL_LAUNCH},
    {"cuDevicePrimaryCtxRelease", ROLE_END_CONTEXT, CALL_LOAD},
    {"cuDevicePrimaryCtxReset", ROLE_END_CONTEXT, CALL_LOAD},
    {"cuCtxDestroy", ROLE_END_CONTEXT, CALL_LOAD},
    {"cuDevicePrimaryCtxRetain", ROLE_LOAD, CALL_LOAD},
    {"cuStreamCreate", ROLE_STREAM, CALL_LOAD},
    {"cuStreamBeginCapture", ROLE_BEGIN_CAPTURE, CALL_LOAD},
    {"cuStreamEndCapture", ROLE_END_CAPTURE, CALL_LOAD},
};

static struct watched {
    const struct call *call;
    bool blocks, has_own_stream;
} watched[MOST_CALLS];

/* The call that this thread is in. Calls within it, the library's own too, are not looked at. */
static _Thread_local struct {
    unsigned depth;
    bool in_library, holds_flushes, is_counted;
    /* The second is the library's own time since its last call was reported. */
    uint64_t start_ns, own_ns;
    struct origin origin;
    struct launch_request launch;
} current;

bool calls_allow_flush(void)
{
    return outbox_is_open() && !current.in_library;
}

static void stop_flushing(void)
{
    program_is_ending = true;
    if (calls_allow_flush())
        activity_flush();
}

static void begin_work_once(void)
{
    static atomic_bool has_begun;
    if (has_begun || atomic_exchange(&has_begun, true))
        return;
    process_begins_work();
    /* Exit handlers run in the reverse order of their setting, so this precedes all set so far. */
    (void)atexit(stop_flushing);
}

static bool launches_kernel(enum role role)
{
    return role >= ROLE_KERNEL && role <= ROLE_COOPERATIVE;
}

static bool queues_work(enum role role)
{
    return role >= ROLE_KERNEL && role <= ROLE_FILL;
}

static bool passes_gate(enum role role)
{
    return queues_work(role) || role == ROLE_BEGIN_CAPTURE;
}

/* The plain, per-thread and cooperative launches begin with the same parameters. */
static struct launch_request request_of(enum role role, const CUpti_CallbackData *data)
{
    struct launch_request launch = {.context = data->context,
                                    .name = data->symbolName ? data->symbolName : "(unnamed)",
                                    .cooperative = role == ROLE_COOPERATIVE};
    if (role == ROLE_KERNEL_EX) {
        const cuLaunchKernelEx_params *given = data->functionParams;
        /* The driver is about to refuse a launch with none. */
        const CUlaunchConfig *config = given->config ? given->config : &(const CUlaunchConfig){0};
        launch.function = given->f;
        launch.arguments = given->kernelParams;
        launch.extra = given->extra;
        launch.shape = (struct shape){0,
                                      {config->gridDimX, config->gridDimY, config->gridDimZ},
                                      {config->blockDimX, config->blockDimY, config->blockDimZ},
                                      config->sharedMemBytes};
        for (unsigned i = 0; i < config->numAttrs; i++)
            launch.cooperative |= config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE &&
                                  config->attrs[i].value.cooperative;
    } else {
        const cuLaunchCooperativeKernel_params *given = data->functionParams;
        launch.function = given->f;
        launch.arguments = given->kernelParams;
        if (role == ROLE_KERNEL)
            launch.extra = ((const cuLaunchKernel_params *)data->functionParams)->extra;
        launch.shape = (struct shape){0,
                                      {given->gridDimX, given->gridDimY, given->gridDimZ},
                                      {given->blockDimX, given->blockDimY, given->blockDimZ},
                                      given->sharedMemBytes};
    }
    launch.shape.name_hash = names_hash(launch.name);
    return launch;
}

static void note_hazards(struct watched what, const CUpti_CallbackData *data)
{
    const enum role role = what.call->role;
    if (queues_work(role) && !guest_thread.graph_origin)
        hazards_note_thread();
    if (role == ROLE_STREAM || what.has_own_stream)
        hazards_note(HAZARD_STREAMS);
    if (role == ROLE_SHARE)
        hazards_note(HAZARD_SHARED_MEMORY);
    if (role == ROLE_PIN)
        hazards_note(HAZARD_PINNED);
    /* Both calls that pin have the size second. */
    if (role == ROLE_MEET_HOST ||
        (role == ROLE_PIN &&
         ((const cuMemAllocHost_v2_params *)data->functionParams)->bytesize < LEAST_STAGING_BYTES))
        hazards_note(HAZARD_FLAGS);
}

static enum history history_of(enum role role, const void *parameters)
{
    if (role == ROLE_UPLOAD) {
        const cuMemcpyHtoD_v2_params *copy = parameters;
        return uploads_note((uintptr_t)copy->srcHost, copy->ByteCount);
    }
    if (role == ROLE_DOWNLOAD) {
        const cuMemcpyDtoH_v2_params *copy = parameters;
        uploads_note_download((uintptr_t)copy->dstHost, copy->ByteCount);
    }
    return HISTORY_NEW;
}

static struct origin origin_of(struct watched what, const CUpti_CallbackData *data,
                               uint64_t likeness)
{
    struct origin origin = {0};
    if (guest_thread.graph_origin) {
        origin = *guest_thread.graph_origin;
    } else {
        origin.thread = process_thread();
        origin.card = what.call->kind == CALL_LOAD ? 0 : process_card(data->context);
        origin.caller = what.call->kind == CALL_LOAD ? NO_CALLER : callers_of_call(likeness);
        origin.outside_range = !ranges_inside();
    }
    origin.correlation = data->correlationId;
    if (queues_work(what.call->role)) {
        origin.opens_range |= !origin.outside_range && ranges_take_opening();
        origin.history = history_of(what.call->role, data->functionParams);
    }
    return origin;
}

/* The calls that launch or change a graph all have it first. */
static void enter_graph(enum role role, const CUpti_CallbackData *data)
{
    CUgraphExec *graph = (CUgraphExec *)data->functionParams;
    if (role == ROLE_CHANGE_GRAPH)
        graphs_forget(*graph, NULL);
    else if (role == ROLE_GRAPH)
        *graph = guest_thread.stand_in_graph
                     ? guest_thread.stand_in_graph
                     : graphs_before_launch(*graph, data->context, current.origin);
}

static void enter(struct watched what, const CUpti_CallbackData *data)
{
    const enum role role = what.call->role;
    note_hazards(what, data);
    if (queues_work(role) || role == ROLE_MAKE_GRAPH)
        begin_work_once();
    current.is_counted = false;
    if (launches_kernel(role)) {
        current.launch = request_of(role, data);
        current.origin = origin_of(what, data, current.launch.shape.name_hash);
        if (hazards_capturing())
            callers_note_captured(shape_hash(current.launch.shape), current.origin.caller);
        current.is_counted = choice_before_launch(&current.launch, current.origin);
    } else {
        current.origin = origin_of(what, data, role);
        enter_graph(role, data);
        if (passes_gate(role))
            choice_admit();
    }
    if (role == ROLE_BEGIN_CAPTURE)
        hazards_note_capture(true);
    current.holds_flushes = role == ROLE_END_CONTEXT && activity_hold();
    /* A blocking call's record may arrive before the call returns. */
    if (queues_work(role))
        activity_note_origin(current.origin);
}

static void send_call(struct watched what, bool succeeded, uint64_t end_ns)
{
    if (current.is_counted || current.origin.outside_range || guest_thread.graph_origin)
        return;
    struct message call = {
        .kind = MESSAGE_CALL,
        .start_ns = current.start_ns,
        .end_ns = end_ns,
        .caller = current.origin.caller,
        .thread = current.origin.thread,
        .card = current.origin.card,
        .in_graph = what.call->role == ROLE_GRAPH,
        .call = {what.call->kind, (uint32_t)current.own_ns, what.blocks,
                 launches_kernel(what.call->role) && succeeded && !hazards_capturing()}};
    outbox_put(call, NULL);
}

static void leave(struct watched what, const CUpti_CallbackData *data, uint64_t end_ns)
{
    const enum role role = what.call->role;
    const CUresult result = *(const CUresult *)data->functionReturnValue;
    const bool succeeded = result == CUDA_SUCCESS,
               capture_is_over = succeeded || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                                 result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    if (queues_work(role)) {
        current.origin.queued_ns = end_ns;
        activity_note_origin(current.origin);
    }
    if (current.holds_flushes)
        activity_release();
    send_call(what, succeeded, end_ns);
    if (succeeded && (role == ROLE_WAIT || (role == ROLE_DOWNLOAD && what.blocks)))
        uploads_see_downloads();
    if ((role == ROLE_END_CAPTURE && capture_is_over) || (role == ROLE_BEGIN_CAPTURE && !succeeded))
        hazards_note_capture(false);
    if (launches_kernel(role))
        choice_after_launch(succeeded);
    else if (passes_gate(role))
        choice_release();
    if (launches_kernel(role) && succeeded)
        modules_describe(&current.launch);
    /* All the calls that make a graph begin with the same parameters. */
    const cuGraphInstantiateWithFlags_params *made = data->functionParams;
    if (role == ROLE_MAKE_GRAPH && succeeded)
        graphs_keep(*made->phGraphExec, made->hGraph, data->context);
}

/* What is not sent as a pause of its own goes with the call, as the price of tracing it. */
static void on_call(struct watched what, const CUpti_CallbackData *data)
{
    const bool enters = data->callbackSite == CUPTI_API_ENTER;
    if (enters ? current.depth++ > 0 : current.depth == 0 || --current.depth > 0)
        return;
    const uint64_t start_ns = now_ns();
    guest_thread.paused_ns = 0;
    if (enters)
        enter(what, data);
    else
        leave(what, data, start_ns);
    const uint64_t end_ns = now_ns();
    /* A pause for counting may have begun before the call. */
    uint64_t own_ns = end_ns - start_ns;
    own_ns -= guest_thread.paused_ns < own_ns ? guest_thread.paused_ns : own_ns;
    if (own_ns > LONGEST_OWN_NS) {
        send_own_work(start_ns);
        own_ns = 0;
    }
    current.own_ns = (enters ? current.own_ns : 0) + own_ns;
    *(enters ? &current.start_ns : &guest_thread.left_ns) = end_ns;
}

static void on_module(const CUpti_ResourceData *data)
{
    const CUpti_ModuleResourceData *module = data->resourceDescriptor;
    if (!module || !module->pCubin || !outbox_is_open())
        return;
    modules_keep(module->pCubin, module->cubinSize);
    if (getenv(NO_COUNTERS_VARIABLE))
        return;
    if (memmem(module->pCubin, module->cubinSize, "vprintf", sizeof "vprintf"))
        hazards_note(HAZARD_PRINTS);
    if (memmem(module->pCubin, module->cubinSize, "GraphLaunch", strlen("GraphLaunch")))
        hazards_note(HAZARD_LAUNCHES_GRAPHS);
    const struct module_facts facts = waiting_read_module(module->pCubin, module->cubinSize);
    if (facts.waiting != WAITS_NEVER)
        hazards_note(HAZARD_WAITING_CODE);
    if (facts.has_managed_variable)
        hazards_note(HAZARD_SHARED_MEMORY);
}

static void on_context_end(const CUpti_ResourceData *data)
{
    /* A record that outlives its context points into memory that is gone. */
    activity_flush_all();
    graphs_forget(NULL, data->context);
    choice_context_ends(data->context);
    process_context_ends();
}

static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *details)
{
    (void)unused;
    /* The library's own calls may load one of the program's modules. */
    if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
        on_module(details);
        return;
    }
    if (current.in_library || (current.depth == 0 && !outbox_is_open()))
        return;
    current.in_library = true;
    if (domain == CUPTI_CB_DOMAIN_RESOURCE)
        on_context_end(details);
    else
        on_call(watched[id], details);
    current.in_library = false;
}

static struct watched classify(const char *name)
{
    for (const struct call *call = known_calls; call < known_calls + COUNT_OF(known_calls);
         call++) {
        if (strncmp(name, call->prefix, strlen(call->prefix)) != 0)
            continue;
        const bool may_block =
            call->kind == CALL_COPY || call->kind == CALL_WAIT || call->kind == CALL_FREE;
        return (struct watched){call, may_block && !strstr(name, "Async"),
                                strstr(name, "_ptsz") != NULL};
    }
    return (struct watched){0};
}

bool calls_start(struct error *error)
{
    CUpti_SubscriberHandle subscriber = NULL;
    if (!CUPTI_CALL(guest_cupti, error, cuptiSubscribe, &subscriber, on_callback, NULL))
        return false;
    /* By name, since a later CUPTI than that of the build has more of them. */
    for (CUpti_CallbackId id = 1; id < MOST_CALLS; id++) {
        const char *name = NULL;
        if (CUPTI_TRY(cuptiGetCallbackName, CUPTI_CB_DOMAIN_DRIVER_API, id, &name) && name)
            watched[id] = classify(name);
        if (watched[id].call)
            (void)CUPTI_TRY(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    return CUPTI_CALL(guest_cupti, error, cuptiEnableCallback, 1, subscriber,
                      CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED) &&
           CUPTI_CALL(guest_cupti, error, cuptiEnableCallback, 1, subscriber,
                      CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
}
