#include "harness/profiler/diagnosis/print.h"

#include "harness/core/store/csv_write.h"
#include "harness/profiler/diagnosis/ranks.h"
#include "harness/profiler/diagnosis/save.h"
#include "harness/profiler/diagnosis/sentences.h"

#include <stdlib.h>

enum {
    FINDINGS_ON_SCREEN = 5,
    KERNELS_ON_SCREEN = 5,
    RANKS_ON_SCREEN = 8,
    KERNELS_IN_MARKDOWN = 20
};

void diagnosis_say(char *text, enum diagnosis_format format, FILE *stream)
{
    if (text && format == DIAGNOSIS_MARKDOWN) {
        print_markdown_text(stream, text);
        fputs("\n\n", stream);
    } else if (text && format == DIAGNOSIS_CSV) {
        fflush(stream);
        tell("%s", text);
    } else if (text) {
        print_paragraph(stream, 0, "%s", text);
    }
    free(text);
}

static void print_finding(const struct capture *capture, const struct finding *finding, size_t rank,
                          FILE *stream)
{
    char *place = finding_place(finding), *saving = finding_saving(capture, finding),
         *others = finding_other_faults(finding);
    if (isnan(finding->saving_s.value))
        print_heading(stream, "%zu  %s: %s. Takes %s; no saving can be priced.", rank,
                      cause_words[finding->cause].name, place, as_duration(finding->time_s).text);
    else
        print_heading(stream, "%zu  %s: %s. Saves %s.", rank, cause_words[finding->cause].name,
                      place, saving);
    print_paragraph(stream, 3, "Seen: %s.", finding->evidence);
    const char *experiment = cause_words[finding->cause].experiment;
    if (*experiment)
        print_paragraph(stream, 3, "Cure: %s (experiment: %s).", finding->cure, experiment);
    else
        print_paragraph(stream, 3, "Cure: %s.", finding->cure);
    if (others)
        print_paragraph(stream, 3, "%s", others);
    free(others);
    free(saving);
    free(place);
}

static void print_findings(const struct diagnosis *diagnosis, enum diagnosis_format format,
                           FILE *stream)
{
    if (format == DIAGNOSIS_MARKDOWN) {
        struct text_table table = findings_text_table(diagnosis);
        text_table_print_markdown(&table, stream);
    } else {
        fputc('\n', stream);
        for (size_t i = 0; i < diagnosis->finding_count && i < FINDINGS_ON_SCREEN; i++)
            print_finding(diagnosis->capture, &diagnosis->findings[i], i + 1, stream);
        if (diagnosis->finding_count > FINDINGS_ON_SCREEN)
            fprintf(stream, "%zu more are in findings.csv.\n",
                    diagnosis->finding_count - FINDINGS_ON_SCREEN);
    }
    fputc('\n', stream);
}

static void print_ranks(const struct capture *capture, enum diagnosis_format format, FILE *stream)
{
    const bool markdown = format == DIAGNOSIS_MARKDOWN;
    struct text_table table = ranks_text_table(capture, markdown ? SIZE_MAX : RANKS_ON_SCREEN);
    fputs(markdown ? "" : "\n", stream);
    (markdown ? text_table_print_markdown : text_table_print)(&table, stream);
    if (!markdown && capture->lane_count > RANKS_ON_SCREEN)
        fprintf(stream, "%zu more are in ranks.csv.\n", capture->lane_count - RANKS_ON_SCREEN);
    fputc('\n', stream);
    diagnosis_say(ranks_sentence(capture), format, stream);
}

static void print_answer(const struct diagnosis *diagnosis, enum diagnosis_format format,
                         FILE *stream)
{
    const bool markdown = format == DIAGNOSIS_MARKDOWN;
    diagnosis_say(diagnosis_accounts(diagnosis), format, stream);
    if (diagnosis->capture->lane_count > 1)
        print_ranks(diagnosis->capture, format, stream);
    if (diagnosis->finding_count > 0)
        print_findings(diagnosis, format, stream);
    diagnosis_say(diagnosis_outcome(diagnosis), format, stream);
    diagnosis_say(diagnosis_elsewhere(diagnosis), format, stream);
    if (diagnosis->capture->kernel_count > 0) {
        struct text_table table =
            kernels_text_table(diagnosis, markdown ? KERNELS_IN_MARKDOWN : KERNELS_ON_SCREEN);
        fputs(markdown ? "" : "\n", stream);
        (markdown ? text_table_print_markdown : text_table_print)(&table, stream);
        fputs(diagnosis->remarks.count > 0 ? "\n" : "", stream);
    }
}

static void print_csv(const struct diagnosis *diagnosis, FILE *stream)
{
    struct table table = findings_table(diagnosis);
    csv_print(&table, stream);
    table_free(&table);
    diagnosis_say(ranks_sentence(diagnosis->capture), DIAGNOSIS_CSV, stream);
    diagnosis_say(diagnosis_elsewhere(diagnosis), DIAGNOSIS_CSV, stream);
}

static void print_head(const struct diagnosis *diagnosis, enum diagnosis_format format,
                       FILE *stream)
{
    char *heading = diagnosis_heading(diagnosis);
    if (format == DIAGNOSIS_MARKDOWN) {
        fputs("## ", stream);
        diagnosis_say(heading, format, stream);
    } else {
        print_heading(stream, "%s", heading);
        free(heading);
    }
}

void diagnosis_print(const struct diagnosis *diagnosis, enum diagnosis_format format, FILE *stream)
{
    if (format == DIAGNOSIS_CSV)
        print_csv(diagnosis, stream);
    else
        print_head(diagnosis, format, stream);
    if (format != DIAGNOSIS_CSV && diagnosis->capture->program_s > 0)
        print_answer(diagnosis, format, stream);
    for (size_t i = 0; i < diagnosis->remarks.count; i++)
        diagnosis_say(text_copy(diagnosis->remarks.items[i]), format, stream);
}
