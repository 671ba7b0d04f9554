#include "harness/profiler/diagnosis/save.h"

#include "harness/core/store/run_write.h"
#include "harness/profiler/capture/files.h"

struct described_column {
    const char *name, *unit, *description;
};

static const struct described_column finding_columns[] = {
    {"rank", "count", "place by saving; findings without one come last"},
    {"cause", "", "what is wrong"},
    {"where", "", "the kernel, copies or gaps"},
    {"source", "",
     "the kernel's line that wastes most, or its first if that is unknown; it needs -lineinfo"},
    {"time_s", "s", "what `where` takes now"},
    {"saving_s", "s",
     "what this cure alone takes off the program; empty where it cannot be priced"},
    {"saving_low_s", "s", "low end of the saving's range"},
    {"saving_high_s", "s", "high end of the saving's range"},
    {"evidence", "", "what was seen"},
    {"cure", "", "what to change"},
    {"experiment", "", "the experiment that shows the effect, if one does"},
    {"caller", "", "the innermost line of the program's own host code"},
    {"step_saving_s", "s",
     "the saving in one step; empty if there are no steps, or it is not in most of them"},
    {"all_cures_saving_s", "s",
     "in the first finding of a kernel with several faults, what curing all of them saves"},
};

static const struct described_column ceiling_columns[] = {
    {"busiest_resource", "", "the resource that it keeps busiest"},
    {"pct_of_ceiling", "%", "its use of that resource, as a share of the card's measured rate"},
};

struct table findings_table(const struct diagnosis *diagnosis)
{
    struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(finding_columns); i++)
        table_add_column(&table, "%s", finding_columns[i].name);
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        const struct finding *finding = &diagnosis->findings[i];
        TABLE_ADD(&table, as_cell((double)i + 1).text, cause_words[finding->cause].name,
                  finding->where, finding->source, as_cell(finding->time_s).text,
                  as_cell(finding->saving_s.value).text, as_cell(finding->saving_s.low).text,
                  as_cell(finding->saving_s.high).text, finding->evidence, finding->cure,
                  cause_words[finding->cause].experiment, finding->caller,
                  as_cell(finding_step_saving(diagnosis->capture, finding).value).text,
                  finding->other_faults ? as_cell(finding->all_cures_s.value).text : "");
    }
    return table;
}

static void add_ceilings(const struct diagnosis *diagnosis, struct table *kernels)
{
    const size_t resource = table_widen(kernels, ceiling_columns[0].name),
                 share = table_widen(kernels, ceiling_columns[1].name);
    for (size_t row = 0; row < table_rows(kernels); row++) {
        const struct ceiling ceiling = diagnosis->ceilings[row];
        table_replace(kernels, row, resource,
                      isnan(ceiling.share) ? "" : resource_name(ceiling.resource));
        table_replace(kernels, row, share, as_cell(100 * ceiling.share).text);
    }
}

static void describe(struct run *run, const char *file, const struct described_column *columns,
                     size_t count)
{
    for (size_t i = 0; i < count; i++)
        TABLE_ADD(&run->columns, file, columns[i].name, role_names[ROLE_DETAIL], columns[i].unit,
                  "", columns[i].description, "");
}

static bool write_and_free(const struct run *run, const char *name, struct table table,
                           struct error *error)
{
    const bool ok = run_write_table(run, name, &table, error);
    table_free(&table);
    return ok;
}

/* capture.csv comes last, since it is what makes the folder a capture. */
bool diagnosis_save(const struct diagnosis *diagnosis, struct run *run, struct error *error)
{
    describe(run, "findings", finding_columns, COUNT_OF(finding_columns));
    for (enum capture_file file = 0; file < CAPTURE_FILE_COUNT; file++) {
        capture_describe(file, &run->columns);
        if (file == FILE_KERNELS)
            describe(run, capture_file_name(file), ceiling_columns, COUNT_OF(ceiling_columns));
    }
    bool ok = run_write_index(run, error) &&
              write_and_free(run, "findings", findings_table(diagnosis), error);
    for (enum capture_file file = FILE_SHAPES; ok && file-- > 0;) {
        struct table table = capture_table(diagnosis->capture, file);
        if (file == FILE_KERNELS)
            add_ceilings(diagnosis, &table);
        ok = write_and_free(run, capture_file_name(file), table, error);
    }
    return ok;
}

bool recording_save(const struct capture *capture, const struct run *run, struct error *error)
{
    bool ok = true;
    for (enum capture_file file = FILE_SHAPES; ok && file < CAPTURE_FILE_COUNT; file++)
        ok = write_and_free(run, capture_file_name(file), capture_table(capture, file), error);
    return ok;
}
