#include "job/flow.h"

#include "util/duration.h"
#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <time.h>

const char *const dependency_names[] = {"afterok",   "afterany",  "afternotok", "after",
                                        "aftercorr", "singleton", NULL};

static char *upper_case(const char *text)
{
    char *upper = text_trim(text);
    for (char *at = upper; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return upper;
}

static bool parse_dependency(const char *text, Flow *flow, Error *error)
{
    Strings fields = strings_split(text, ":"), names = strings_from(dependency_names);
    size_t kind = 0;
    while (fields.count > 0 && kind < names.count &&
           strcasecmp(names.items[kind], fields.items[0]) != 0)
        kind++;
    if (kind == names.count)
        return FAIL(error, STATUS_USAGE, "write TYPE:ID, where TYPE is %s%s",
                    strings_choice(&names), strings_suggest(&names, fields.items[0]));
    if (kind == AFTER_NAMESAKES && fields.count == 1)
        APPEND(flow->dependencies, flow->dependency_count, ((Dependency){AFTER_NAMESAKES, NULL}));
    else if (fields.count < 2 || kind == AFTER_NAMESAKES || strstr(text, "::") ||
             text_ends_with(text, ":"))
        return FAIL(error, STATUS_USAGE, "a job id is missing in '%s'", text);
    for (size_t i = 1; i < fields.count; i++) {
        const char *id = text_replace(fields.items[i], "ƒ", "f");
        if (!text_is_word(id, "_+"))
            return FAIL(error, STATUS_USAGE, "'%s' is not a job id", fields.items[i]);
        APPEND(flow->dependencies, flow->dependency_count,
               ((Dependency){(DependencyKind)kind, id}));
    }
    return true;
}

bool flow_parse_dependencies(const char *text, Flow *flow, Error *error)
{
    flow->any_dependency = strchr(text, '?') != NULL;
    if (flow->any_dependency && strchr(text, ','))
        return FAIL(error, STATUS_USAGE, "',' (all) and '?' (any) cannot be mixed");
    Strings parts = strings_split(text, ",?");
    for (size_t i = 0; i < parts.count; i++)
        if (!parse_dependency(text_trim(parts.items[i]), flow, error))
            return false;
    return parts.count > 0 || FAIL(error, STATUS_USAGE, "write TYPE:ID, such as afterok:1234");
}

static const char *reformat_time(const char *text, const char *const *formats,
                                 const char *result_format)
{
    for (; *formats; formats++) {
        struct tm parts = {.tm_year = 100, .tm_mday = 1};
        const char *end = strptime(text, *formats, &parts);
        int day = parts.tm_mday;
        char result[32];
        /* timegm turns 30 February into a day in March. */
        if (end && !*end && parts.tm_year >= 70 && timegm(&parts) >= 0 && parts.tm_mday == day &&
            strftime(result, sizeof result, result_format, &parts))
            return text_format("%s", result);
    }
    return NULL;
}

bool flow_parse_begin(const char *text, Flow *flow, Error *error)
{
    static const char *const dates[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S",
                                        "%Y-%m-%d %H:%M",    "%Y-%m-%d",       NULL};
    static const char *const times[] = {"%H:%M:%S", "%H:%M", NULL};
    Begin *begin = &flow->begin;
    const char *word = upper_case(text), *delay = word + (text_starts_with(word, "NOW") ? 3 : 0);
    Number amount;
    if (text_equal(word, "NOW"))
        begin->delay_seconds = 0;
    else if (*delay == '+' && count_parse(delay + 1, &amount))
        begin->delay_seconds = amount; /* A bare number is seconds here, as in sbatch. */
    else if (*delay == '+' && isdigit((unsigned char)delay[1]) &&
             duration_parse(delay + 1, &amount, error))
        begin->delay_seconds = amount * 60;
    else if (text_equal(word, "TOMORROW") || text_equal(word, "MIDNIGHT"))
        begin->time_of_day = "00:00:00";
    else if (text_equal(word, "NOON"))
        begin->time_of_day = "12:00:00";
    else if (!(begin->time_of_day = reformat_time(word, times, "%T")) &&
             !(begin->date = reformat_time(word, dates, "%F %T")))
        return FAIL(error, STATUS_USAGE, "write now+2h, 18:00, tomorrow or 2030-01-02T08:00");
    return true;
}

bool flow_parse_signal(const char *text, Flow *flow, Error *error)
{
    static const struct {
        const char *name;
        int number;
    } signals[] = {{"USR1", SIGUSR1}, {"USR2", SIGUSR2}, {"TERM", SIGTERM},
                   {"INT", SIGINT},   {"HUP", SIGHUP},   {"URG", SIGURG}};
    char *lead = upper_case(text);
    const char *name = strsep(&lead, "@");
    name += text_starts_with(name, "B:") ? 2 : 0;
    name += text_starts_with(name, "SIG") ? 3 : 0;
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        strings_add(&names, signals[i].name);
        if (text_equal(name, signals[i].name) ||
            text_equal(name, text_format("%d", signals[i].number)))
            flow->signal = signals[i].name;
    }
    if (!flow->signal)
        return FAIL(error, STATUS_USAGE, "the signal must be %s", strings_choice(&names));
    flow->signal_seconds = 60;
    if (lead && !count_parse(lead, &flow->signal_seconds)) {
        if (!duration_parse(lead, &flow->signal_seconds, error))
            return false;
        flow->signal_seconds *= 60;
    }
    return (flow->signal_seconds > 0 && flow->signal_seconds <= UINT16_MAX) ||
           FAIL(error, STATUS_USAGE, "the signal must come 1 to %d seconds before the end",
                UINT16_MAX);
}

bool flow_parse_mail_type(const char *text, Flow *flow, Error *error)
{
    Strings known =
        STRINGS("BEGIN", "END", "FAIL", "ALL", "NONE", "REQUEUE", "INVALID_DEPEND", "STAGE_OUT",
                "TIME_LIMIT", "TIME_LIMIT_90", "TIME_LIMIT_80", "TIME_LIMIT_50", "ARRAY_TASKS");
    Strings events = strings_split(upper_case(text), ", ");
    Strings wanted = {0};
    for (size_t i = 0; i < events.count; i++) {
        const char *event = events.items[i];
        if (!strings_contain(&known, event))
            return FAIL(error, STATUS_USAGE,
                        "'%s' is not an event such as BEGIN, END, FAIL or ALL%s", event,
                        strings_suggest(&known, event));
        if (!text_equal(event, "NONE") && !strings_contain(&wanted, event))
            strings_add(&wanted, event);
    }

    flow->mail_type = wanted.count ? strings_join(&wanted, ",") : "NONE";
    return events.count > 0 || FAIL(error, STATUS_USAGE, "name an event, such as END");
}
