#include "harness/store/run_read.h"

#include "harness/base/files.h"
#include "harness/store/cells_read.h"
#include "harness/store/dictionary.h"
#include "harness/store/index_read.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Some file systems and archivers change the case of names. */
static char *file_in(const char *folder, const char *stem)
{
    char *name = text_format("%s.csv", stem), *path = text_format("%s/%s", folder, name);
    DIR *listing = path_exists(path) ? NULL : opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcasecmp(entry->d_name, name) == 0) {
            free(path);
            path = text_format("%s/%s", folder, entry->d_name);
        }
    }
    if (listing)
        closedir(listing);
    free(name);
    return path;
}

static bool read_index(bool (*reader)(const char *, struct run *, struct error *), const char *stem,
                       struct run *run, struct error *error)
{
    char *path = file_in(run->folder, stem);
    const bool ok = path_exists(path) ? reader(path, run, error)
                                      : fail(error, "%s is not a run's folder: it has no %s.csv",
                                             run->folder, stem);
    free(path);
    return ok;
}

static bool check_statuses(const struct csv *csv, const char *result, struct error *error)
{
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        const char *word = table_text(&csv->table, row, "status");
        const unsigned status = term_index(status_names, STATUS_COUNT, word);
        if (status == STATUS_COUNT)
            return csv_fail(csv, row, error, "status must be ok, skipped or failed, not '%.60s'",
                            word);
        if (status == STATUS_OK && !*table_text(&csv->table, row, result))
            return csv_fail(csv, row, error, "the point is ok, yet its %s is empty", result);
    }
    return true;
}

static bool restore_points(struct csv *csv, const struct dictionary *dictionary,
                           struct error *error)
{
    for (size_t i = 0; i < dictionary->sizes.count; i++)
        if (!cells_check_sizes(csv, dictionary->sizes.items[i], error))
            return false;
    for (size_t i = 0; i < dictionary->texts.count; i++)
        if (!text_equal(dictionary->texts.items[i], "note"))
            cells_as_words(csv, dictionary->texts.items[i]);
    cells_as_words(csv, "status");
    return cells_as_numbers(csv, dictionary->numbers, error) &&
           check_statuses(csv, dictionary->result, error) &&
           rows_sort(csv, dictionary->keys, "point", error);
}

static bool read_points(struct run *run, const char *experiment, const char *path,
                        struct error *error)
{
    struct dictionary dictionary = dictionary_of(run, experiment);
    struct words required = {0};
    for (size_t i = 0; i < dictionary.keys.count; i++)
        words_add(&required, dictionary.keys.items[i]);
    words_add(&required, "status");
    words_add(&required, dictionary.result);
    struct csv csv = {0};
    const bool ok =
        ((dictionary.result_count == 1 && dictionary.keys.count > 0) ||
         fail(error, "%s/columns.csv must give %s its keys and one result; it may be cut off",
              run->folder, experiment)) &&
        csv_read(path, required, CSV_ROW_LIMIT, &csv, error) &&
        restore_points(&csv, &dictionary, error);
    if (ok) {
        run_set_points(run, experiment, csv.table);
        csv.table = (struct table){0};
    }
    csv_release(&csv);
    words_free(&required);
    dictionary_free(&dictionary);
    return ok;
}

static bool read_all_points(struct run *run, struct error *error)
{
    bool ok = read_index(read_columns, "columns", run, error);
    for (size_t row = 0; ok && row < table_rows(&run->experiments); row++) {
        const char *experiment = table_text(&run->experiments, row, "experiment");
        char *path = file_in(run->folder, experiment);
        /* One that is missing makes the run partial, which its doubts say. */
        if (run_covers(run, experiment) && path_exists(path))
            ok = read_points(run, experiment, path, error);
        free(path);
    }
    return ok;
}

/* Sets the folder and, for an experiment's file, `only`. */
static bool locate(const char *path, struct run *run, struct error *error)
{
    if (!path_exists(path))
        return fail(error, "there is no run at %s", path);
    if (is_folder(path)) {
        size_t length = strlen(path);
        while (length > 1 && path[length - 1] == '/')
            length--;
        run->folder = text_format("%.*s", (int)length, path);
        return true;
    }
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
               *dot = strrchr(name, '.');
    if (!dot || strcasecmp(dot, ".csv") != 0)
        return fail(error, "%s is neither a run's folder nor a CSV file in one", path);
    run->folder =
        slash ? text_format("%.*s", (int)(slash - path) + (slash == path), path) : text_copy(".");
    run->only = text_format("%.*s", (int)(dot - name), name);
    text_lower(run->only);
    const char *index_files[] = {"run", "summary", "columns", "experiments"};
    if (words_have((struct words){index_files, 4}, run->only)) {
        free(run->only);
        run->only = NULL;
    }
    return true;
}

static bool check_only(const struct run *run, const char *path, struct error *error)
{
    for (size_t row = 0; run->only && row < table_rows(&run->experiments); row++)
        if (text_equal(table_text(&run->experiments, row, "experiment"), run->only))
            return true;
    return !run->only ||
           fail(error, "%s is not one of the experiments that %s/experiments.csv lists", path,
                run->folder);
}

bool run_read(const char *path, enum run_depth depth, struct run *run, struct error *error)
{
    *run = run_empty();
    const bool ok = locate(path, run, error) && read_index(read_facts, "run", run, error) &&
                    read_index(read_experiments, "experiments", run, error) &&
                    check_only(run, path, error) &&
                    read_index(read_summary, "summary", run, error) &&
                    (depth == RUN_WITHOUT_POINTS || read_all_points(run, error));
    if (!ok)
        run_free(run);
    return ok;
}
