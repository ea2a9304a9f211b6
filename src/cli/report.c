#include "cli/command.h"
#include "cli/print.h"
#include "report/results.h"
#include "util/file.h"

#include <string.h>

enum {
    BAR_WIDTH = 30
};

static const char *bar(const Measurement *row, double scale)
{
    char cells[BAR_WIDTH + 1];
    for (int i = 0; i < BAR_WIDTH; i++) {
        double middle = (i + 0.5) * scale / BAR_WIDTH;
        cells[i] = (char)(middle <= row->best[TRIAD_KERNEL] ? '#'
                          : middle <= row->peak             ? '.'
                                                            : ' ');
    }
    if (row->reference > 0)
        cells[number_min((Number)(row->reference / scale * BAR_WIDTH), BAR_WIDTH - 1)] = '|';
    return print_coloured(stdout,
                          text_equal(row->verdict, "fail") ? RED
                          : row->lags                      ? YELLOW
                                                           : GREEN,
                          text_copy(cells, BAR_WIDTH));
}

static void print_bars(const Measurements *all)
{
    Table table = {0};
    double scale = results_scale(all);
    table_add(&table, STRINGS("best GB/s", "Copy", "Mul", "Add", "Triad", "Dot",
                              "Triad: | reference, . peak", ""));
    for (const Measurement *row = all->items; row < all->items + all->count; row++) {
        if (row == all->items || !results_same_run(row - 1, row)) {
            table_add(&table, STRINGS(""));
            table_add(&table, STRINGS(print_coloured(stdout, BOLD, results_run_title(row))));
        }
        Strings cells = STRINGS(text_format("  %s %s", row->host, row->address));
        for (size_t i = 0; i < KERNEL_COUNT; i++)
            strings_add(&cells, row->best[i] > 0 ? text_format("%.1f", row->best[i]) : "-");
        strings_add(&cells, bar(row, scale));
        strings_add(&cells, results_remark(row));
        table_add(&table, cells);
    }
    table_print(&table, "");
}

static bool check_chart_name(const char *path, Error *error)
{
    enum {
        FIRST_BYTES = 1024
    };
    if (text_ends_with(path, ".json"))
        return FAIL(error, STATUS_USAGE,
                    "--svg needs the chart's own name, and would overwrite the result '%s'", path);

    Buffer start;
    bool is_chart =
        file_has_content(path) && file_read_start(path, FIRST_BYTES, &start) &&
        (text_starts_with(start.data, "<svg") || text_starts_with(start.data, "<?xml")) &&
        strstr(start.data, "<svg");
    return is_chart || !file_has_content(path) ||
           FAIL(error, STATUS_USAGE,
                "--svg would overwrite '%s', which is not a chart; name another, or remove it",
                text_visible(path));
}

static bool report(const Arguments *arguments, Error *error)
{
    Measurements all = {0};
    if (arguments->json && arguments->csv)
        return FAIL(error, STATUS_USAGE, "--json and --csv both print; keep one");
    if (arguments->svg && !check_chart_name(arguments->svg, error))
        return false;
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (!results_read(arguments->operands.items[i], &all, error))
            return false;
    if (all.count == 0)
        return FAIL(error, STATUS_USAGE, "the results hold no measurement");
    results_sort(&all);
    const char *chart = arguments->svg ? results_svg(&all) : NULL;
    if (chart && !file_write(arguments->svg, chart, FILE_ORDINARY, error))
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
    .summary = "Compare results of the bandwidth test.",
    .examples = "hpcgen report --svg chart.svg bandwidth-*.json",
    .options = "csv svg json",
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run,
};
