#include "cli/command.h"
#include "cli/print.h"
#include "report/results.h"
#include "util/file.h"

#include <string.h>

enum {
    BAR_WIDTH = 30,
    /* How much of a file is read to tell whether it is a chart. */
    FIRST_BYTES = 1024,
};

static Colour bar_colour(const Measurement *row)
{
    if (results_failed(row))
        return RED;
    return row->lags ? YELLOW : GREEN;
}

static char bar_cell(const Measurement *row, double rate)
{
    if (rate <= row->best[TRIAD_KERNEL])
        return '#';
    return rate <= row->peak ? '.' : ' ';
}

static const char *bar(const Measurement *row, double scale)
{
    char cells[BAR_WIDTH];
    for (int i = 0; i < BAR_WIDTH; i++) {
        double rate_at_middle = (i + 0.5) * scale / BAR_WIDTH;
        cells[i] = bar_cell(row, rate_at_middle);
    }

    if (row->reference > 0) {
        Number place = (Number)(row->reference / scale * BAR_WIDTH);
        cells[number_min(place, BAR_WIDTH - 1)] = '|';
    }

    return print_coloured(stdout, bar_colour(row), text_copy(cells, BAR_WIDTH));
}

static Strings row_cells(const Measurement *row, double scale)
{
    Strings cells = STRINGS(text_format("  %s %s", row->host, row->address));
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        strings_add(&cells, row->best[i] > 0 ? text_format("%.1f", row->best[i]) : "-");

    strings_add(&cells, bar(row, scale));
    strings_add(&cells, results_remark(row));
    return cells;
}

static void print_bars(const Measurements *all)
{
    Table table = {0};
    table_add(&table, STRINGS("best GB/s", "Copy", "Mul", "Add", "Triad", "Dot",
                              "Triad: | reference, . peak", ""));

    double scale = results_scale(all);
    const char *shapes_above = "";
    for (size_t i = 0; i < all->count; i++) {
        const Measurement *row = &all->items[i];
        bool starts_run = i == 0 || !results_same_run(&all->items[i - 1], row);
        if (starts_run) {
            table_add(&table, STRINGS(""));
            table_add(&table, STRINGS(print_coloured(stdout, BOLD, results_run_title(row))));
        }

        /* A line of shapes holds for the devices below it. */
        const char *shapes = results_shapes(row);
        if (*shapes && (starts_run || !text_equal(shapes, shapes_above)))
            table_add(&table, STRINGS(text_format("  shapes: %s", shapes)));
        shapes_above = shapes;

        table_add(&table, row_cells(row, scale));
    }

    table_print(&table, "");
}

static bool is_chart(const char *path)
{
    Buffer start;
    if (!file_read_start(path, FIRST_BYTES, &start))
        return false;

    if (text_starts_with(start.data, "<?xml"))
        return strstr(start.data, "<svg") != NULL;
    return text_starts_with(start.data, "<svg");
}

/* In `--svg *.json`, the first result would be taken for the chart's name. */
static bool check_chart_name(const char *path, Error *error)
{
    if (text_ends_with(path, ".json"))
        return FAIL(error, STATUS_USAGE,
                    "--svg needs the chart's own name, and would overwrite the result '%s'", path);

    if (file_has_content(path) && !is_chart(path))
        return FAIL(error, STATUS_USAGE,
                    "--svg would overwrite '%s', which is not a chart; name another, or remove it",
                    text_visible(path));
    return true;
}

static bool read_all(const Strings *paths, Measurements *all, Error *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!results_read(paths->items[i], all, error))
            return false;

    if (all->count == 0)
        return FAIL(error, STATUS_USAGE, "the results hold no measurement");

    results_sort(all);
    return true;
}

static bool report(const Arguments *arguments, Error *error)
{
    if (arguments->json && arguments->csv)
        return FAIL(error, STATUS_USAGE, "--json and --csv both print; keep one");
    if (arguments->svg && !check_chart_name(arguments->svg, error))
        return false;

    Measurements all = {0};
    if (!read_all(&arguments->operands, &all, error))
        return false;

    if (arguments->svg && !file_write(arguments->svg, results_svg(&all), FILE_ORDINARY, error))
        return false;

    if (arguments->json)
        print_json(results_json(&all));
    else if (arguments->csv)
        fputs(results_csv(&all), stdout);
    else
        print_bars(&all);
    return true;
}

static int run(Arguments *arguments)
{
    Error error;
    return report(arguments, &error) ? STATUS_OK : print_error(&error);
}

const Subcommand report_command = {
    .name = "report",
    .usage = "[--svg FILE] FILE...",
    .summary = "Compare results of the bandwidth test, as a table or a chart.",
    .description = "Each FILE is a bandwidth-JOBID.json, which the test writes beside its log.",
    .examples = "hpcgen report --svg chart.svg bandwidth-*.json",
    .options = "csv svg json",
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run,
};
