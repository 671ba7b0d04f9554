#pragma once

/* The callers that events name, and which of them is behind most of something's time. */

#include "harness/profiler/trace/events.h"

enum { LEADING_CALLERS = 8 };

/* The few callers with the most weight so far. A newcomer takes over the lightest one's place and
 * weight, so one that is behind a good part of the whole is never lost. */
struct leading_callers {
    caller_id callers[LEADING_CALLERS];
    double weights[LEADING_CALLERS];
};

void leading_add(struct leading_callers *leading, caller_id caller, double weight);
void leading_merge(struct leading_callers *leading, const struct leading_callers *more);
caller_id leading_first(const struct leading_callers *leading);

enum { CALLER_SLOTS = 1 << 16 };

struct caller_list {
    struct listed_caller {
        caller_id id;
        /* A stack becomes its line when that is first asked for. */
        bool is_stack;
        char *text;
    } slots[CALLER_SLOTS];
    size_t count, stacks_resolved;
    /* A stack was found to have no line of the user's. */
    bool lacks_lines;
};

/* NULL once the list is full. */
struct listed_caller *caller_list_find(struct caller_list *list, caller_id id);
/* The first one's file:line, or an empty text. The caller frees it. */
char *caller_list_line(struct caller_list *list, const struct leading_callers *leading);
void caller_list_free(struct caller_list *list);
