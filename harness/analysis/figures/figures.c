#include "harness/analysis/figures/figures.h"

#include "harness/analysis/figures/gnuplot.h"
#include "harness/analysis/figures/latex_labels.h"
#include "harness/analysis/figures/plot_data.h"
#include "harness/analysis/figures/plot_scripts.h"
#include "harness/analysis/figures/sketch.h"
#include "harness/analysis/figures/svg.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 48, NAME_CHARACTERS_AN_INCH = 14 };

struct words figures_possible(struct runs runs)
{
    struct words names = {0}, experiments = runs_experiments(runs);
    words_add(&names, OVERVIEW);
    for (size_t i = 0; i < experiments.count; i++)
        if (!text_equal(experiments.items[i], OVERVIEW))
            words_add(&names, experiments.items[i]);
    words_free(&experiments);
    return names;
}

/* The shared scripts do not begin a figure, and so are no experiment's. */
static bool has_script(const char *folder, const char *name)
{
    char *path = text_format("%s/%s.gp", folder, name), *text = NULL,
         *opening = text_format("call 'figure.gp' '%s'", name);
    const bool found =
        read_file(path, MIB, &text, &(size_t){0}, &(struct error){0}) && strstr(text, opening);
    free(opening);
    free(path);
    free(text);
    return found;
}

static bool write_scripts(const char *folder, struct error *error)
{
    bool ok = true;
    for (const struct plot_script *script = plot_scripts; ok && script->name; script++) {
        char *path = text_format("%s/%s", folder, script->name);
        ok = write_file(path, script->text, strlen((const char *)script->text), error);
        free(path);
    }
    return ok;
}

static bool copy_script(const char *from, const char *to, const char *name, struct error *error)
{
    char *source = text_format("%s/%s", from, name), *copy = text_format("%s/%s", to, name),
         *text = NULL;
    size_t size = 0;
    const bool ok =
        read_file(source, MIB, &text, &size, error) && write_file(copy, text, size, error);
    free(source);
    free(copy);
    free(text);
    return ok;
}

static bool copy_scripts(const char *from, const char *to, struct error *error)
{
    DIR *listing = opendir(from);
    if (!listing)
        return fail(error, "cannot read the scripts in %s: %s", from, strerror(errno));
    bool ok = true, any = false;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        if (fnmatch("*.gp", entry->d_name, FNM_PERIOD) == 0) {
            ok = copy_script(from, to, entry->d_name, error);
            any = true;
        }
    }
    closedir(listing);
    return ok && (any || fail(error, "%s has no .gp file", from));
}

struct job {
    FILE *stream;
    bool in_latex;
};

static void print_label(struct job job, const char *name, const char *text, bool may_have_math)
{
    char *label = job.in_latex ? latex_label(text, may_have_math) : text_copy(text);
    fprintf(job.stream, "%s = ", name);
    gnuplot_print_string(label, job.stream);
    fputc('\n', job.stream);
    free(label);
}

static void print_variable(struct job job, const char *name, const char *text)
{
    print_label(job, name, text, false);
}

static void print_array(struct job job, const char *name, struct words texts)
{
    fprintf(job.stream, "array %s[%zu]\n", name, texts.count);
    for (size_t i = 0; i < texts.count; i++) {
        char *element = text_format("%s[%zu]", name, i + 1);
        print_variable(job, element, texts.items[i]);
        free(element);
    }
}

/* In characters: as many as fit across the figure, or half of that before a row. */
static size_t name_width(struct figure_options options)
{
    const double characters = options.width_inches * NAME_CHARACTERS_AN_INCH;
    return (size_t)fmin(LONGEST_NAME,
                        options.constant_titles.count > 0 ? characters / 2 : characters);
}

/* The middle goes, because it is the end that tells two runs of one model apart. */
static char *shortened(const char *name, size_t width)
{
    if (text_width(name) <= width)
        return text_copy(name);
    const char *head_end = name, *tail = name + strlen(name);
    for (size_t kept = 0; kept < width / 2; kept += ((unsigned char)*head_end & 0xC0) != 0x80)
        head_end++;
    for (size_t kept = 1; kept < width / 2; kept += ((unsigned char)*tail & 0xC0) != 0x80)
        tail--;
    return text_format("%.*s…%s", (int)(head_end - name), name, tail);
}

/* Leaves room for what the key writes after a doubted run's name. */
static char *short_name(const struct run *run, size_t width)
{
    const size_t beside_mark = width - strlen(" (#1, doubted)");
    return shortened(run->name, text_width(run->name) > beside_mark && run_is_doubted(run, NULL)
                                    ? beside_mark
                                    : width);
}

/* With its number, if what set it apart from another was in the middle. */
static char *legend_name(struct runs runs, size_t index, size_t width)
{
    char *name = short_name(&runs.items[index], width);
    bool alike = false;
    for (size_t i = 0; i < runs.count; i++) {
        char *other = short_name(&runs.items[i], width);
        alike = alike || (i != index && text_equal(name, other));
        free(other);
    }
    if (alike)
        text_append(&name, " ", "#%zu", index + 1);
    return name;
}

static bool any_cell(const struct table *points, const char *column)
{
    for (size_t row = 0; row < table_rows(points); row++)
        if (*table_text(points, row, column))
            return true;
    return false;
}

static void print_runs(struct job job, struct runs runs, const char *experiment,
                       struct figure_options options)
{
    bool peaks_known = true;
    fprintf(job.stream, "array names[%zu]\nruns = ''\nhas_points = ''\nhas_doubts = ''\n",
            runs.count);
    for (size_t i = 0; i < runs.count; i++) {
        const struct table *points = run_points(&runs.items[i], experiment);
        const bool has_points = points && table_rows(points) > 0;
        peaks_known = peaks_known && (!has_points || any_cell(points, "pct_of_peak"));
        /* Mathematics is shorter than its source, and must not be cut. */
        const bool has_math =
            job.in_latex && options.names_are_typed && strchr(runs.items[i].name, '$');
        char *variable = text_format("names[%zu]", i + 1),
             *name = has_math ? text_copy(runs.items[i].name)
                              : legend_name(runs, i, name_width(options));
        print_label(job, variable, name, has_math);
        fprintf(job.stream, "runs = runs . ' %zu'\nhas_points = has_points . ' %d'\n", i + 1,
                has_points);
        fprintf(job.stream, "has_doubts = has_doubts . ' %d'\n",
                run_is_doubted(&runs.items[i], points));
        free(variable);
        free(name);
    }
    fprintf(job.stream, "peaks_known = %d\n", peaks_known);
}

static void print_sketch(struct job job, struct runs runs, const char *experiment)
{
    struct sketch sketch = sketch_of(runs, experiment);
    /* Only texts that are shown may be escaped for LaTeX. */
    const struct job plain = {job.stream};
    print_variable(plain, "sketch_experiment", experiment);
    print_variable(plain, "sketch_result", sketch.result);
    print_variable(plain, "sketch_x", sketch.x);
    print_array(plain, "sketch_curve_rows", sketch.curves.conditions);
    print_array(plain, "sketch_panel_rows", sketch.panels.conditions);
    print_variable(job, "sketch_x_label", sketch.x_label);
    print_variable(job, "sketch_quantity", sketch.quantity);
    print_variable(job, "sketch_unit", sketch.unit);
    fprintf(job.stream, "sketch_scale = '%.9f'\n", sketch.scale);
    print_variable(job, "sketch_categories", sketch.categories);
    print_array(job, "sketch_curves", sketch.curves.titles);
    print_array(job, "sketch_panels", sketch.panels.titles);
    fprintf(job.stream, "sketch_log_x = %u\nsketch_bytes_x = %d\nsketch_log_y = %u\n", sketch.log_x,
            sketch.bytes_x, sketch.log_y);
    sketch_free(&sketch);
}

/* Names have passed the reader, which allows no quote or slash in them. */
static bool write_job(struct runs runs, const struct figure *figure, struct figure_options options,
                      const char *folder, struct error *error)
{
    char *stem = figure_file_stem(figure), *path = text_format("%s/%s.job", folder, stem);
    struct replacement file;
    const bool opened = replacement_open(&file, path, error);
    free(path);
    if (!opened) {
        free(stem);
        return false;
    }
    const struct job job = {file.stream, text_equal(options.format, "tex")};
    fprintf(job.stream,
            "set encoding utf8\ncensus = 1\nformat = '%s'\nout = '%s%s'\nwidth_in = %f\n"
            "only_panel = %zu\nshares = %d\n%s",
            options.format, job.in_latex ? stem : "", job.in_latex ? ART_SUFFIX ".tex" : "",
            options.width_inches, figure->panel, options.shares_of_peak,
            options.titled_points ? "titled_points = 1\n" : "");
    free(stem);
    print_runs(job, runs, figure->name, options);
    const bool of_constants = options.constant_titles.count > 0,
               known = of_constants || has_script(folder, figure->name);
    if (of_constants) {
        print_array(job, "constant_titles", options.constant_titles);
        print_array(job, "constant_units", options.constant_units);
    }
    if (!known)
        print_sketch(job, runs, figure->name);
    fprintf(job.stream, "load './%s.gp'\n", known ? figure->name : "unknown");
    return replacement_commit(&file, error);
}

static bool draw_each(struct runs runs, struct figures figures, struct figure_options options,
                      const char *folder, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < figures.count; i++)
        ok = write_job(runs, &figures.items[i], options, folder, error);
    ok = ok && gnuplot_run(folder, figures, error);
    for (size_t i = 0; ok && text_equal(options.format, "svg") && i < figures.count; i++)
        ok = svg_tidy(&figures.items[i]) ||
             fail(error, "gnuplot could not draw %s: its SVG is cut short", figures.items[i].name);
    for (size_t i = 0; ok && text_equal(options.format, "tex") && i < figures.count; i++)
        ok = latex_figure_take(folder, &figures.items[i], error);
    return ok;
}

static void add_figure(struct figures *figures, const char *name, size_t panel)
{
    figures->items = grow(figures->items, figures->count, sizeof *figures->items);
    figures->items[figures->count++] = (struct figure){.name = name, .panel = panel};
}

/* Only a figure's script knows how many panels these runs give it, and it says so in its log. */
static size_t panels_of(const struct figure *figure)
{
    static const char opening[] = "panels ";
    for (const char *line = figure->log; line; line = strchr(line + 1, '\n'))
        if (strncmp(line + (*line == '\n'), opening, strlen(opening)) == 0)
            return strtoul(line + (*line == '\n') + strlen(opening), NULL, 10);
    return 1;
}

static bool draw_further_panels(struct runs runs, struct figures *figures,
                                struct figure_options options, const char *folder,
                                struct error *error)
{
    const size_t firsts = figures->count;
    for (size_t i = 0; i < firsts; i++)
        for (size_t panel = 2; panel <= panels_of(&figures->items[i]); panel++)
            add_figure(figures, figures->items[i].name, panel);
    return draw_each(runs, (struct figures){figures->items + firsts, figures->count - firsts},
                     options, folder, error);
}

bool figures_draw_as(struct runs runs, struct words names, struct figure_options options,
                     struct figures *figures, struct error *error)
{
    *figures = (struct figures){0};
    for (size_t i = 0; i < names.count; i++)
        add_figure(figures, names.items[i], options.panels_apart);
    char *folder = make_temporary_folder(error);
    const bool ok = folder && write_scripts(folder, error) &&
                    (!options.scripts || copy_scripts(options.scripts, folder, error)) &&
                    plot_data_write(runs, names, folder, error) &&
                    draw_each(runs, *figures, options, folder, error) &&
                    (!options.panels_apart || names.count == 0 ||
                     draw_further_panels(runs, figures, options, folder, error));
    if (folder)
        remove_tree(folder);
    free(folder);
    return ok;
}

bool figures_draw(struct runs runs, struct words names, const char *format, struct figures *figures,
                  struct error *error)
{
    const struct figure_options for_a_page = {.format = format,
                                              .width_inches = COLUMN_INCHES,
                                              .titled_points = text_equal(format, "svg")};
    return figures_draw_as(runs, names, for_a_page, figures, error);
}

void figures_free(struct figures *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        free(figures->items[i].bytes);
        free(figures->items[i].latex);
        free(figures->items[i].log);
    }
    free(figures->items);
    *figures = (struct figures){0};
}
