#include "cli/story_bars.h"

#include "cli/print.h"
#include "util/duration.h"

enum {
    BAR_WIDTH = 20,
    /* Bounds that are nearer to each other than this percentage are shown as one figure. */
    SAME_FIGURE = 10
};

/* One line. */
typedef struct {
    const char *label;
    Spread used;
    /* UNSET if there is no limit, or it is not known. */
    Number given;
    const char *(*spell)(Number amount);
    /* After the figures, as in "2G of 8G on the fullest node". */
    const char *suffix;
    /* "at least ", or NULL. */
    const char *prefix;
} Gauge;

/* A limit is whole minutes, and is shown as the user would write it. */
static const char *spell_seconds(Seconds seconds)
{
    if (seconds == 0)
        return "<1s";
    if (seconds % SECONDS_PER_MINUTE == 0)
        return duration_text(seconds / SECONDS_PER_MINUTE);
    return duration_figure(seconds);
}

static const char *spell_memory(Mebibytes size)
{
    static const Mebibytes gibibyte = 1024;
    if (size < gibibyte)
        return text_format("%lldM", size);
    if (size % gibibyte == 0)
        return text_format("%lldG", size / gibibyte);
    return text_format("%.1fG", (double)size / (double)gibibyte);
}

static const char *spell_hundredths(Number hundredths)
{
    if (hundredths == 0)
        return "<0.01";
    if (hundredths % 100 == 0)
        return text_format("%lld", hundredths / 100);
    return text_format("%.*f", hundredths < 100 ? 2 : 1, (double)hundredths / 100);
}

static const char *spell_percent(Number percent)
{
    return text_format("%lld%%", percent);
}

/* To the nearest whole part. */
static Number parts_of(Number used, Number given, Number parts)
{
    return (multiply(number_min(used, COUNT_MAX * COUNT_MAX), parts) + given / 2) / given;
}

/* `#` reaches to the median, and `+` on to the most. */
static const char *bar_text(const Spread *used, Number given)
{
    Number median = parts_of(used->median, given, BAR_WIDTH);
    Number most = parts_of(used->most, given, BAR_WIDTH);

    Buffer bar = {0};
    for (Number at = 0; at < BAR_WIDTH; at++) {
        if (at < median)
            buffer_add_char(&bar, '#');
        else
            buffer_add_char(&bar, at < most ? '+' : '.');
    }

    Number percent = parts_of(used->most, given, 100);
    return text_format("[%s] %4s", buffer_text(&bar), percent > 0 ? spell_percent(percent) : "<1%");
}

static const char *figures_text(const Gauge *gauge)
{
    const Spread *used = &gauge->used;
    const char *least = gauge->spell(used->least);
    const char *most = gauge->spell(used->most);
    bool varies = !text_equal(least, most);

    Buffer text = {0};
    buffer_add(&text, gauge->prefix ? gauge->prefix : "");
    buffer_add(&text, varies ? text_format("%s to %s", least, most) : most);
    if (gauge->given > 0 && gauge->spell != spell_percent)
        buffer_format(&text, " of %s", gauge->spell(gauge->given));
    buffer_add(&text, gauge->suffix ? gauge->suffix : "");
    if (varies && used->count > 2)
        buffer_format(&text, ", median %s", gauge->spell(used->median));
    return buffer_text(&text);
}

/* `runs` is how many figures there would be if all were known. */
static void print_gauge(Gauge gauge, size_t runs, FILE *stream)
{
    fprintf(stream, "  %-8s ", gauge.label);
    if (gauge.used.count == 0) {
        fputs("not known\n", stream);
        return;
    }

    if (gauge.given > 0)
        fprintf(stream, "%s  ", bar_text(&gauge.used, gauge.given));
    fputs(figures_text(&gauge), stream);
    if (gauge.used.count < runs)
        fprintf(stream, " (known for %zu)", gauge.used.count);
    fputc('\n', stream);
}

static Gauge cpu_gauge(const JobUsage *usage)
{
    return (Gauge){.label = "CPU",
                   .used = usage->busy_cpus,
                   .given = usage->cpus > 0 ? multiply(usage->cpus, 100) : UNSET,
                   .spell = spell_hundredths,
                   .prefix = usage->has_unmeasured_nodes ? "at least " : NULL,
                   .suffix = usage->cpus == 1 ? " CPU busy" : " CPUs busy"};
}

static Gauge memory_gauge(const JobUsage *usage)
{
    Gauge gauge = {.label = "memory",
                   .used = usage->peak_memory,
                   .given = usage->memory_per_node,
                   .spell = spell_memory,
                   .suffix = usage->nodes > 1 ? " on the fullest node" : NULL};

    Mebibytes floor = usage->least_peak_memory.most;
    Mebibytes ceiling = usage->peak_memory.most;
    if (usage->peak_memory.count == 0) {
        gauge.used = usage->least_peak_memory;
        gauge.prefix = "at least ";
    } else if (usage->runs == 1 && (ceiling - floor) * 100 / SAME_FIGURE > ceiling) {
        gauge.prefix = text_format("between %s and ", spell_memory(floor));
    }
    return gauge;
}

static Gauge gpu_gauge(const JobUsage *usage)
{
    return (Gauge){.label = "GPU",
                   .used = usage->gpu_percent,
                   .given = 100,
                   .spell = spell_percent,
                   .suffix = text_format(" of %s, at the peak", text_count(usage->gpus, "GPU"))};
}

static const char *heading(const Story *story)
{
    const Job *job = story->job;
    Number runs = (Number)story->usage.runs;
    if (job->cases && job->named.count > 0)
        return job_is_over(job) ? "Used by the whole job" : "Used so far by the whole job";
    if (job->member_count == 1)
        return job_is_over(job) ? "Used" : "Used so far";

    const char *members = text_count(runs, story->is_chain ? "link" : "member");
    if (story->usage.are_running)
        return text_format("Used so far by %s", members);
    return text_format("Used by %s%s", members, job_is_over(job) ? "" : " that ended");
}

void story_print_bars(const Story *story, FILE *stream)
{
    const JobUsage *usage = &story->usage;
    if (usage->runs == 0)
        return;

    Gauge time = {.label = "time",
                  .used = usage->elapsed,
                  .given = usage->time_limit,
                  .spell = spell_seconds};
    fprintf(stream, "\n%s\n", print_coloured(stream, BOLD, heading(story)));
    print_gauge(time, usage->runs, stream);

    Gauge cases = {
        .label = "per case", .used = story->case_times, .given = UNSET, .spell = spell_seconds};
    if (cases.used.count > 0)
        print_gauge(cases, cases.used.count, stream);
    if (usage->are_running)
        return;

    print_gauge(cpu_gauge(usage), usage->runs, stream);
    print_gauge(memory_gauge(usage), usage->runs, stream);
    if (usage->gpus > 0)
        print_gauge(gpu_gauge(usage), usage->runs, stream);
}
