#include "harness/analysis/pages/diagnosis_page.h"

#include "harness/analysis/pages/capture_sections.h"
#include "harness/analysis/pages/html.h"
#include "harness/analysis/pages/kernel_table.h"
#include "harness/analysis/pages/prose.h"
#include "harness/analysis/pages/step_section.h"
#include "harness/analysis/pages/value_tip.h"
#include "harness/core/base/files.h"
#include "harness/profiler/diagnosis/ranks.h"
#include "harness/profiler/diagnosis/save.h"
#include "harness/profiler/diagnosis/sentences.h"

#include <stdlib.h>

static const char own_style[] =
    "figure{max-width:none}figure svg{height:8rem}\n"
    ".scale{display:flex;justify-content:space-between}\n"
    "h3 small{font-weight:400}\n"
    ".finding{break-inside:avoid}\n"
    ".finding dl{display:grid;grid-template-columns:6rem minmax(0,1fr);gap:.2rem .5rem;margin:0}\n"
    ".finding dd{margin:0}\n"
    "#cure{padding:.4rem .7rem;border-left:4px solid #005a8c;background:#eef5fa}\n"
    "button,input,select{font:inherit;max-width:100%;box-sizing:border-box;vertical-align:middle}\n"
    ".controls :is(button,input,select){min-height:2.2rem}\n"
    "@media print{.controls,#pointed{display:none}}\n";

static const char *const causes_in_words[CAUSE_COUNT] = {
    [CAUSE_PAGEABLE] = "copies through pageable memory",
    [CAUSE_SMALL_COPIES] = "many small copies",
    [CAUSE_ROUND_TRIPS] = "repeated copies",
    [CAUSE_LAUNCHES] = "gaps between launches",
    [CAUSE_ALLOCATION] = "allocating in a loop",
    [CAUSE_HOST] = "waiting for the CPU",
    [CAUSE_SYNC] = "synchronising too often",
    [CAUSE_COMPILE] = "compiling again and again",
    [CAUSE_PRECISION] = "a slow number type",
    [CAUSE_LAYOUT] = "images in a slow layout",
    [CAUSE_ALIGNMENT] = "odd matrix sizes",
    [CAUSE_FUSION] = "many passes over the same data",
    [CAUSE_SPILLS] = "spilled registers",
    [CAUSE_COALESCING] = "uncoalesced accesses",
    [CAUSE_BANKS] = "bank conflicts",
    [CAUSE_ATOMICS] = "contended atomics",
    [CAUSE_FP64] = "arithmetic in double",
    [CAUSE_DIVERGENCE] = "divergent lanes",
    [CAUSE_BANDWIDTH] = "memory traffic",
    [CAUSE_OCCUPANCY] = "low occupancy",
    [CAUSE_PARTIAL_WAVE] = "idle SMs",
    [CAUSE_BARRIERS] = "waiting at barriers",
};

static const char *cause_in_words(enum cause cause)
{
    return causes_in_words[cause] ? causes_in_words[cause] : cause_words[cause].name;
}

static const char *typeset(struct pool *texts, char *sentence)
{
    return pool_adopt(texts, prose_with_times(pool_adopt(texts, sentence)));
}

/* A kernel's fault is mended in the kernel, and any other in the line that calls. */
static const char *line_of(const struct finding *finding)
{
    return *finding->source ? finding->source : finding->caller;
}

static void print_gain(FILE *page, const struct capture *capture, const struct finding *finding,
                       struct pool *texts)
{
    const struct estimate step_s = finding_step_saving(capture, finding);
    const bool of_step = !isnan(step_s.value);
    HTML(page, " That saves <b>@</b>@, or @% of the time.",
         typeset(texts, duration_with_range(of_step ? step_s : finding->saving_s)),
         of_step ? " a step" : "",
         as_cell(round(100 * finding->saving_s.value / capture->program_s)).text);
}

static void print_answer(FILE *page, const struct diagnosis *diagnosis, struct pool *texts)
{
    const struct finding *first = diagnosis->findings;
    if (diagnosis_priced(diagnosis) == 0) {
        html_answer(page, typeset(texts, diagnosis_outcome(diagnosis)));
    } else {
        HTML(page, "<p class=answer>Fix this first: @ (@)", cause_in_words(first->cause),
             first->where);
        if (*line_of(first))
            HTML(page, ", at <code><b>@</b></code>", line_of(first));
        fputc('.', page);
        print_gain(page, diagnosis->capture, first, texts);
        HTML(page, "</p>\n<p id=cure><b>Cure:</b> @.</p>\n", first->cure);
    }
    html_doubts(page, diagnosis->remarks);
}

static void print_links(FILE *page, const struct diagnosis *diagnosis, const struct step_view *step)
{
    fputs("<p class=links>", page);
    if (diagnosis->finding_count > 0)
        fputs("<a href=#findings>What to fix</a> ", page);
    if (step->piece_count > 0)
        HTML(page, "<a href=#step>@</a> ", step_heading(step));
    fprintf(page,
            "<a href=#timeline>Where the time goes</a>%s%s <a href=#basis>What was "
            "measured</a></p>\n",
            diagnosis->capture->kernel_count > 0 ? " <a href=#kernels>Kernels</a>" : "",
            diagnosis->capture->copy_count > 0 ? " <a href=#copies>Copies</a>" : "");
}

static void print_finding(FILE *page, const struct finding *finding, size_t rank,
                          const struct capture *capture, struct pool *texts)
{
    HTML(page, "<div class=finding><h3>@. @ <small>@</small></h3>\n<dl>",
         as_cell((double)rank).text,
         pool_adopt(texts, prose_capital(cause_in_words(finding->cause))),
         cause_words[finding->cause].name);
    HTML(page,
         finding->cause >= FIRST_KERNEL_CAUSE ? "<dt>Where<dd><code>@</code>" : "<dt>Where<dd>@",
         pool_adopt(texts, finding_place(finding)));
    HTML(page, "<dt>Takes<dd>@, or @ of the program", as_prose_time(finding->time_s).text,
         as_prose_share(finding->time_s / capture->program_s).text);
    if (isnan(finding->saving_s.value))
        fputs("<dt>Saves<dd>cannot be estimated", page);
    else
        HTML(page, "<dt>Saves<dd><b>@</b>", typeset(texts, finding_saving(capture, finding)));
    if (finding->other_faults)
        HTML(page, "<br>@", typeset(texts, finding_other_faults(finding)));
    HTML(page, "<dt>Seen<dd>@<dt>Cure<dd>@", pool_adopt(texts, prose_with_times(finding->evidence)),
         finding->cure);
    const char *experiment = cause_words[finding->cause].experiment;
    if (*experiment)
        HTML(page, "<dt>Experiment<dd><code>warpgauge run @</code>", experiment);
    fputs("</dl></div>\n", page);
}

static void print_findings(FILE *page, const struct diagnosis *diagnosis, struct pool *texts)
{
    html_open_section(page, "findings", "What to fix");
    if (diagnosis_priced(diagnosis) > 0)
        HTML(page, "<p>@</p>\n", typeset(texts, diagnosis_outcome(diagnosis)));
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        print_finding(page, &diagnosis->findings[i], i + 1, diagnosis->capture, texts);
    if (diagnosis_priced(diagnosis) > 0)
        fprintf(
            page, "<p class=remark>A saving is an estimate, with its range in brackets.%s</p>\n",
            diagnosis_priced(diagnosis) > 1 ? " Each is for that cure alone, so they do not add up."
                                            : "");
    struct table table = findings_table(diagnosis);
    html_csv_link(page, &table, "findings.csv", "Save the findings as CSV");
    table_free(&table);
    html_close_section(page);
}

static void print_ranks(FILE *page, const struct capture *capture, struct pool *texts)
{
    html_open_section(page, "ranks", "Ranks and cards");
    HTML(page, "<p>@</p>\n", pool_adopt(texts, ranks_sentence(capture)));
    struct text_table table = ranks_text_table(capture, SIZE_MAX);
    const size_t columns = strlen(table.alignment);
    const char **cells = (const char **)table.cells;
    html_open_table(page, HTML_FIGURES, (struct words){cells, columns});
    for (size_t at = columns; at < table.cell_count; at += columns)
        html_row(page, (struct words){cells + at, columns});
    html_close_table(page);
    text_table_free(&table);
    html_close_section(page);
}

bool diagnosis_page_write(const struct diagnosis *diagnosis, const struct run *prices,
                          const char *path, struct error *error)
{
    const struct capture *capture = diagnosis->capture;
    struct replacement file;
    if (!replacement_open(&file, path, error))
        return false;
    FILE *page = file.stream;
    struct pool texts = {0};
    struct step_view step = step_view_of(capture);
    html_open_styled_page(
        page, typeset(&texts, diagnosis_heading(diagnosis)),
        pool_adopt(&texts, text_format("%s%s%s", own_style, step_style, kernel_table_style)));
    print_answer(page, diagnosis, &texts);
    print_links(page, diagnosis, &step);
    if (diagnosis->finding_count > 0)
        print_findings(page, diagnosis, &texts);
    if (capture->lane_count > 1)
        print_ranks(page, capture, &texts);
    if (step.piece_count > 0)
        step_print_section(page, &step);
    capture_print_timeline(page, diagnosis, &texts);
    if (capture->kernel_count > 0)
        kernel_table_print(page, diagnosis);
    if (capture->copy_count > 0)
        capture_print_copies(page, capture);
    capture_print_basis(page, diagnosis, prices, &texts);
    fputs(value_tip, page);
    html_close_page(page);
    step_view_free(&step);
    pool_free(&texts);
    return replacement_commit(&file, error);
}
