#pragma once

/* The library that CUDA loads into the program under diagnosis. It reports what the program asks of
 * the card, and reads counters for the kernels that matter.
 *
 * It is a guest. It never aborts or prints, installs no signal handler, and keeps all its state in
 * tables of fixed size. Where something fails, it does less. */

#include "harness/core/base/memory.h"
#include "harness/core/cupti/library.h"
#include "harness/profiler/inject/outbox.h"
#include "harness/profiler/inject/waiting.h"

#include <cupti.h>
#include <stdatomic.h>
#include <time.h>

/* ---- guest.c ---- */

extern struct cupti guest_cupti;
extern atomic_bool program_is_ending;

/* For calls whose failure changes nothing that could be done. */
#define CUPTI_TRY(function, ...) CUPTI_CALL(guest_cupti, &(struct error){0}, function, __VA_ARGS__)

/* CUPTI is given this clock for its records. */
uint64_t now_ns(void);

/* The time on the realtime clock, for a lock that is not waited for without end. */
struct timespec deadline_in(uint64_t ns);

/* Takes the time since `start_ns` out of the program's. */
void send_own_work(uint64_t start_ns);
/* Sends a caller's line or stack, and gives the number by which events name it. */
caller_id callers_introduce(enum event_kind kind, const char *text);

/* ---- activity.c: CUPTI's records of the work on the card ---- */

/* What is known of work from the call that queued it. */
struct origin {
    uint64_t queued_ns;
    uint32_t correlation;
    caller_id caller;
    enum history history;
    bool outside_range, opens_range;
};

bool activity_start(struct error *error);
void activity_note_origin(struct origin origin);
/* Tracing and some counters both patch a kernel's code. With both, those counters read 0, and later
 * launches lose their times. */
void activity_trace_kernels(bool traced);
void activity_flush(void);
/* Also the records that have no end, which is then lost. */
void activity_flush_all(void);
/* No other thread flushes between these, as it must not while a context is torn down. The first
 * gives up after a second; call the second only if it has not. */
bool activity_hold(void);
void activity_release(void);

/* ---- names.c ---- */

/* Sends the kernel's name, unless it has before, and gives its hash. */
uint64_t names_introduce(const char *mangled);
/* Likewise its source line. CUPTI crashes if it is asked while the program exits, so this is for
 * launches, and not for the records that follow them. */
void names_locate(const char *mangled);
uint64_t names_hash(const char *mangled);
bool names_are_of_library(const char *mangled);
bool names_match(const char *mangled, const char *glob);
void names_keep_module(const void *cubin, size_t bytes);

/* ---- python.c ---- */

/* False if the program has no Python. */
bool python_start(void);
/* 0 if this thread is not Python's, or the version is not known here. */
uintptr_t python_own_thread(void);
struct python_stack {
    caller_id caller;
    bool has_frames;
};
struct python_stack python_stack_of(uintptr_t thread);

/* ---- stacks.c ---- */

void stacks_start(void);
/* Where there is no time to look, it gives the caller of the last call with the same likeness. */
caller_id stacks_caller(uint64_t likeness);

/* ---- callers.c ---- */

void callers_start(void);
caller_id callers_of_call(uint64_t likeness);
/* Sends the line at which a Python program is now. False if there is no such program to look at. */
bool callers_sample(void);
void callers_note_captured(struct shape shape, caller_id caller);
caller_id callers_of_captured(struct shape shape);

/* ---- calls.c: the program's calls to the driver ---- */

bool calls_start(struct error *error);
/* A signal handler that calls exit may have interrupted this very library, which then holds a lock
 * that a flush would wait for. */
bool calls_allow_flush(void);

/* ---- driver.c: the library's own calls to the driver ---- */

/* A kernel launch as the program asked for it. */
struct launch_request {
    CUcontext context;
    CUfunction function;
    const char *name;
    struct shape shape;
    /* One for each parameter, or else all of them packed in `extra`. */
    void **arguments, **extra;
    bool cooperative;
};

/* What a kernel's arguments point to. */
struct argument_arrays {
    uint64_t card_bytes;
    /* Pinned memory; and memory that is managed, or is pageable on a card that can read it. */
    bool host_memory, shared_memory;
};

void driver_start(void);
void driver_send_card(void);
bool driver_current_device(unsigned *device);
enum drain { DRAIN_DONE, DRAIN_TIMED_OUT, DRAIN_FAILED };
/* These wait for all work of the context. */
enum drain driver_drain(CUcontext context, uint64_t patience_ns);
enum drain driver_synchronize(void);
bool driver_argument_arrays(const struct launch_request *launch, struct argument_arrays *arrays);
/* What a counted launch has in place of a record. */
void driver_send_kernel(const struct launch_request *launch);
bool driver_memory(size_t *used_bytes, size_t *free_bytes);

/* ---- hazards.c: what the program has done so far that makes counting unsafe ---- */

enum hazard {
    HAZARD_STREAMS,
    HAZARD_THREADS,
    HAZARD_PINNED,
    /* Host memory that seems meant for kernels to use, and not only for copies. */
    HAZARD_FLAGS,
    /* A module has a kernel that could wait. */
    HAZARD_WAITING_CODE,
    /* Memory that the host or another process may use too. */
    HAZARD_SHARED_MEMORY,
    HAZARD_PRINTS,
};

void hazards_note(enum hazard hazard);
void hazards_note_thread(void);
void hazards_note_capture(bool begins);
bool hazards_capturing(void);
/* Whether running a kernel several times over, with the card's memory put back, changes nothing. */
bool hazards_allow_replay(void);
/* Whether there is nothing yet that a kernel could wait for. */
bool hazards_exclude_waiting(void);
/* Whether all queued work is sure to end by itself, however long it takes. */
bool hazards_allow_full_wait(void);

/* ---- counters.c: the profiler. One thread at a time calls these. ---- */

/* The counters of one kernel, as far as they are read. */
struct tally {
    double values[KERNEL_COUNTER_COUNT];
    uint32_t passes_read;
};

/* False once counters have proved unavailable, which it tells warpgauge. */
bool counters_available(void);
/* Before the first launch is held: starting CUPTI's profiler takes the loader's lock. Any thread
 * may call it. */
void counters_load(void);
bool counters_would_help(const struct tally *tally);
bool counters_begin(CUcontext context, bool replay);
/* True when the tally is whole. */
bool counters_end(struct tally *tally);
/* In place of that, where nothing ran. */
void counters_abandon(void);
void counters_leave(CUcontext context);

/* ---- choice.c: which launches are counted ---- */

/* Calls that queue work go between these, so that none slips in while a kernel is counted. */
void choice_admit(void);
void choice_release(void);
/* In place of those, round a kernel's launch. The first says whether it is being counted. */
bool choice_before_launch(const struct launch_request *launch, caller_id caller);
void choice_after_launch(bool succeeded);
void choice_context_ends(CUcontext context);

/* ---- ranges.c ---- */

/* Fills the two fields of a range. Without --range, all work is inside. */
void ranges_place(struct origin *origin);
bool ranges_inside(void);

/* ---- uploads.c ---- */

enum history uploads_note(uint64_t host, size_t bytes);
void uploads_note_download(uint64_t host, size_t bytes);
/* After a call that may have waited for this thread's downloads. */
void uploads_see_downloads(void);
