/* Which line of the program makes a call. */

#include "harness/profiler/inject/inject.h"

static bool is_python;
/* The Python thread that last made a call from a line of the user's. */
static _Atomic uintptr_t lead;
/* Its line, for threads that have no Python frames. The time is 0 once the lead has moved on. */
static _Atomic caller_id borrowed;
static _Atomic uint64_t borrowed_ns;
static const uint64_t BORROWED_FOR_NS = 10000000;

/* The lines at which kernels were captured into graphs, by their shapes. */
enum { CAPTURED = 1 << 14 };
static struct captured {
    _Atomic uint64_t hash;
    _Atomic caller_id caller;
} captured[CAPTURED];

void callers_start(void)
{
    is_python = python_start();
    if (!is_python)
        stacks_start();
}

/* Autograd's threads work for the one that waits in backward(). */
static caller_id borrow(void)
{
    const uint64_t ns = now_ns();
    if (ns - borrowed_ns > BORROWED_FOR_NS) {
        borrowed = python_stack_of(lead).caller;
        borrowed_ns = ns;
    }
    return borrowed;
}

caller_id callers_of_call(uint64_t likeness)
{
    if (!is_python)
        return stacks_caller(likeness);
    const uintptr_t thread = python_own_thread();
    const struct python_stack stack = python_stack_of(thread);
    if (stack.caller) {
        lead = thread;
        borrowed_ns = 0;
    }
    return stack.has_frames ? stack.caller : borrow();
}

bool callers_sample(void)
{
    const uint64_t ns = now_ns();
    const caller_id caller = python_stack_of(lead).caller;
    if (caller)
        outbox_put(
            (struct event){.kind = EVENT_SAMPLE, .start_ns = ns, .end_ns = ns, .caller = caller},
            NULL);
    return lead != 0;
}

void callers_note_captured(struct shape shape, caller_id caller)
{
    const uint64_t hash = hash_bytes(&shape, sizeof shape);
    struct captured *slot = &captured[hash % CAPTURED];
    /* A record does not say from which of two lines its kernel came. */
    slot->caller = slot->hash != hash || slot->caller == caller ? caller : NO_CALLER;
    slot->hash = hash;
}

caller_id callers_of_captured(struct shape shape)
{
    const uint64_t hash = hash_bytes(&shape, sizeof shape);
    const struct captured *slot = &captured[hash % CAPTURED];
    return slot->hash == hash ? slot->caller : NO_CALLER;
}
