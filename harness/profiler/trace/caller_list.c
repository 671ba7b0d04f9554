#include "harness/profiler/trace/caller_list.h"

#include "harness/core/base/text.h"
#include "harness/profiler/trace/stack_line.h"

#include <stdlib.h>

/* Each takes a run of addr2line. */
enum { MOST_RESOLVED = 64 };

void leading_add(struct leading_callers *leading, caller_id caller, double weight)
{
    if (caller == NO_CALLER)
        return;
    size_t place = 0;
    for (size_t i = 1; i < LEADING_CALLERS && leading->callers[place] != caller; i++)
        if (leading->callers[i] == caller || leading->weights[i] < leading->weights[place])
            place = i;
    leading->callers[place] = caller;
    leading->weights[place] += weight;
}

void leading_merge(struct leading_callers *leading, const struct leading_callers *more)
{
    for (size_t i = 0; i < LEADING_CALLERS; i++)
        leading_add(leading, more->callers[i], more->weights[i]);
}

caller_id leading_first(const struct leading_callers *leading)
{
    size_t first = 0;
    for (size_t i = 1; i < LEADING_CALLERS; i++)
        first = leading->weights[i] > leading->weights[first] ? i : first;
    return leading->callers[first];
}

struct listed_caller *caller_list_find(struct caller_list *list, caller_id id)
{
    size_t slot = id / 2 % CALLER_SLOTS;
    while (list->slots[slot].id && list->slots[slot].id != id)
        slot = (slot + 1) % CALLER_SLOTS;
    if (id == NO_CALLER || (!list->slots[slot].id && list->count == CALLER_SLOTS / 2))
        return NULL;
    list->count += !list->slots[slot].id;
    list->slots[slot].id = id;
    return &list->slots[slot];
}

char *caller_list_line(struct caller_list *list, const struct leading_callers *leading)
{
    struct listed_caller *caller = caller_list_find(list, leading_first(leading));
    if (!caller || !caller->text || (caller->is_stack && list->stacks_resolved == MOST_RESOLVED))
        return text_copy("");
    if (caller->is_stack) {
        char *line = stack_line(caller->text);
        free(caller->text);
        caller->text = line;
        caller->is_stack = false;
        list->stacks_resolved++;
        list->lacks_lines |= !*line;
    }
    return text_copy(caller->text);
}

void caller_list_free(struct caller_list *list)
{
    for (size_t slot = 0; slot < CALLER_SLOTS; slot++)
        free(list->slots[slot].text);
}
