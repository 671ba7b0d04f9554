/* From a program's entry to its task and its workload. */

#include "bench/offload/prediction_programs.h"

const struct program *program_at(size_t index)
{
    if (index < TEXTBOOK_PROGRAMS)
        return &textbook_programs[index];
    index -= TEXTBOOK_PROGRAMS;
    return index < SHAPING_PROGRAMS ? &shaping_programs[index]
                                    : &held_out_programs[index - SHAPING_PROGRAMS];
}

bool program_is_held_out(size_t index)
{
    return index >= TEXTBOOK_PROGRAMS + SHAPING_PROGRAMS;
}

static size_t count_of(struct extent extent, size_t items)
{
    return (size_t)(extent.each * (double)items + extent.more);
}

static double flop_per_item(const struct program *program, size_t items)
{
    return program->flop + program->pair_flop * (double)items;
}

struct task program_task(const struct program *program, enum program_size size, uint32_t seed)
{
    const size_t items = program->items[size];
    const unsigned threads = program->threads ? program->threads : TASK_THREADS;
    struct task task = {
        .items = items,
        .flop = (double)items * flop_per_item(program, items),
        .real_bytes = count_of(program->reals_in, items) * number_type_bytes(program->type),
        .word_bytes = count_of(program->words_in, items) * sizeof(uint32_t),
        .halves = program->type == TYPE_FP16,
        .seed = seed,
        .kernel = program->kernel(),
        .blocks = items / (program->thread_items ? program->thread_items : 1) / threads,
        .threads = threads,
        .further_steps = program->steps ? program->steps - 1 : 0,
        .pageable = program->pageable,
        .on_cpu = program->on_cpu,
        .check = program->check,
        .accumulates = program->atomics > 0,
    };
    task.check.count = count_of(program->out, items);
    return task;
}

struct workload program_workload(const struct program *program, enum program_size size,
                                 bool round_trip)
{
    const struct task task = program_task(program, size, 0);
    struct workload workload = workload_plain();
    workload.items = (double)task.items;
    workload.flop_per_item = flop_per_item(program, task.items);
    workload.bytes_per_item = program->bytes.each + program->bytes.more / workload.items;
    workload.type = program->type;
    workload.tensor = program->tensor;
    workload.items_per_thread = fmax(1, program->thread_items);
    workload.reread_bytes_per_item =
        program->reread_bytes + program->pair_reread_bytes * workload.items;
    workload.gathers_per_item = program->gathers;
    workload.gather_bytes = fmax(workload.gather_bytes, program->gather_bytes);
    workload.table_bytes = program->table_bytes_each * workload.items;
    workload.atomics_per_item = program->atomics;
    workload.atomic_addresses = program->atomic_addresses;
    workload.private_atomics = program->private_atomics;
    workload.stride = fmax(1, program->stride);
    workload.branch_paths = fmax(1, program->branch_paths);
    workload.iterations = 1 + task.further_steps;
    workload.resident = task.further_steps > 0;
    if (round_trip) {
        workload.upload_bytes = (double)task_in_bytes(&task);
        workload.download_bytes = (double)task_out_bytes(&task);
        workload.pageable = program->pageable;
    }
    return workload;
}
