#include "harness/analysis/summary/summary.h"

#include "harness/analysis/summary/headlines.h"
#include "harness/analysis/summary/listing.h"
#include "harness/analysis/summary/own.h"
#include "harness/core/base/text_table.h"
#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_EXPERIMENTS = 2, FEW_POINTS = 40 };

static void append_metadata(char **line, const struct run *run, const char *before, const char *key,
                            const char *after)
{
    if (*run_metadata(run, key))
        text_append(line, ", ", "%s%s%s", before, run_metadata(run, key), after);
}

char *run_card_line(const struct run *run)
{
    char *line = text_copy(run_metadata(run, "gpu_name"));
    append_metadata(&line, run, "compute capability ", "compute_capability", "");
    append_metadata(&line, run, "", "sm_count", " SMs");
    append_metadata(&line, run, "", "sm_mhz", " MHz");
    append_metadata(&line, run, "driver ", "driver_version", "");
    append_metadata(&line, run, "CUDA ", "toolkit_version", "");
    return line;
}

static void print_sentences(FILE *stream, const char *heading, struct words sentences)
{
    if (sentences.count > 0) {
        fputc('\n', stream);
        print_heading(stream, "%s", heading);
    }
    for (size_t i = 0; i < sentences.count; i++)
        print_paragraph(stream, 2, "%s", sentences.items[i]);
}

static size_t point_count(const struct run *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->points_count; i++)
        count += table_rows(&run->points[i].table);
    return count;
}

void summary_print(const struct run *run, bool every_constant, FILE *stream)
{
    char *card = run_card_line(run);
    const char *label = run_metadata(run, "label");
    print_heading(stream, "%s%s%s", label, *label ? ": " : "", card);
    free(card);

    struct constants constants = run_constants(run);
    headlines_print(&constants, stream);
    constants_free(&constants);
    const bool few = run->points_count <= FEW_EXPERIMENTS;
    if (every_constant || few || run_is_own(run))
        listing_print_constants(run, stream);
    if (run_is_own(run))
        for (size_t i = 0; i < run->points_count; i++)
            own_print_points(run, &run->points[i], stream);
    else if (few && point_count(run) <= FEW_POINTS)
        listing_print_points(run, stream);

    struct caveats caveats = caveats_of(run);
    print_sentences(stream, "doubts", caveats.doubts);
    if (caveats.doubts.count == 0)
        fputs("\nThis run has no doubts.\n", stream);
    print_sentences(stream, "remarks", caveats.remarks);
    caveats_free(&caveats);
}
