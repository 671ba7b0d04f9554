#include "bench/offload/prediction_references.h"

double product_element(const struct task *task, size_t index, size_t columns, size_t depth)
{
    const size_t row = index / columns, column = index % columns,
                 b_start = task->items / columns * depth;
    double sum = 0;
    for (size_t k = 0; k < depth; k++)
        sum +=
            task_real(task, row * depth + k) *
            task_real(task, b_start + (task->halves ? column * depth + k : k * columns + column));
    return sum;
}

bool tally_is_stale(struct tally *tally, const struct task *task)
{
    const bool stale = tally->items != task->items || tally->seed != task->seed;
    *tally = (struct tally){task->items, task->seed};
    return stale;
}
