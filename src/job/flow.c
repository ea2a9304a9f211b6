#include "job/flow.h"

#include "util/duration.h"
#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    USUAL_SIGNAL_SECONDS = 60,
    LONGEST_SIGNAL_SECONDS = UINT16_MAX,
    /* How far a misspelling may be from its word, where the words are much alike and where not. */
    EDITS_AMONG_SIMILAR = 1,
    EDITS_AMONG_DISTINCT = 2,
};

const char *const dependency_names[] = {
    [AFTER_OK] = "afterok",
    [AFTER_ANY] = "afterany",
    [AFTER_NOT_OK] = "afternotok",
    [AFTER_START] = "after",
    [AFTER_MEMBER_OK] = "aftercorr",
    [AFTER_NAMESAKES] = "singleton",
    NULL,
};

static const struct {
    const char *name;
    int number;
} signals[] = {
    {"USR1", SIGUSR1}, {"USR2", SIGUSR2}, {"TERM", SIGTERM},
    {"INT", SIGINT},   {"HUP", SIGHUP},   {"URG", SIGURG},
};

const char *const mail_event_names[] = {
    "BEGIN",          "END",       "FAIL",        "ALL",        "NONE",          "REQUEUE",
    "INVALID_DEPEND", "STAGE_OUT", "ARRAY_TASKS", "TIME_LIMIT", "TIME_LIMIT_90", "TIME_LIMIT_80",
    "TIME_LIMIT_50",  NULL,
};

static char *trimmed_upper_case(const char *text)
{
    char *upper = text_trim(text);
    for (char *at = upper; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return upper;
}

static const char *without_prefix(const char *text, const char *prefix)
{
    return text_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* In --begin and --signal a bare number is seconds, and not minutes as in --time. */
static bool parse_seconds(const char *text, Seconds *seconds, Error *error)
{
    return count_parse(text, seconds) || duration_parse_seconds(text, seconds, error);
}

/* `meant` may be NULL. */
static const char *did_you_mean(const char *meant)
{
    return meant ? text_format("; did you mean '%s'?", meant) : "";
}

/* Dependencies. */

/* NULL if it is not clear. */
static const char *meant_dependency_type(const char *typed)
{
    Strings names = strings_from(dependency_names);
    const char *meant = strings_only_near(&names, typed, EDITS_AMONG_SIMILAR);

    /* `afternok` is one edit from `afterok`, and means its opposite. */
    bool may_negate = text_equal(meant, dependency_names[AFTER_OK]) && strpbrk(typed, "nN!");
    return may_negate ? NULL : meant;
}

static bool find_dependency_kind(const char *name, DependencyKind *kind)
{
    for (size_t i = 0; dependency_names[i]; i++) {
        if (strcasecmp(dependency_names[i], name) == 0) {
            *kind = (DependencyKind)i;
            return true;
        }
    }
    return false;
}

static void add_dependency(Flow *flow, DependencyKind kind, const char *id)
{
    Dependency dependency = {.kind = kind, .id = id};
    APPEND(flow->dependencies, flow->dependency_count, dependency);
}

/* One `TYPE:ID[:ID...]`, or `singleton`. */
static bool parse_dependency(const char *text, Flow *flow, Error *error)
{
    Strings fields = strings_split(text, ":");
    DependencyKind kind = AFTER_OK;
    if (fields.count > 0 && !find_dependency_kind(fields.items[0], &kind)) {
        Strings names = strings_from(dependency_names);
        return FAIL(error, STATUS_USAGE, "write TYPE:ID, where TYPE is %s%s",
                    strings_choice(&names), did_you_mean(meant_dependency_type(fields.items[0])));
    }

    if (kind == AFTER_NAMESAKES && fields.count == 1) {
        add_dependency(flow, kind, NULL);
        return true;
    }

    bool lacks_id = fields.count < 2 || strstr(text, "::") || text_ends_with(text, ":");
    if (lacks_id || kind == AFTER_NAMESAKES)
        return FAIL(error, STATUS_USAGE, "a job id is missing in '%s'", text);

    for (size_t i = 1; i < fields.count; i++) {
        /* Some schedulers print this letter in their ids, and read a plain f as the same. */
        const char *id = text_replace(fields.items[i], "ƒ", "f");
        if (!text_is_word(id, "_+-."))
            return FAIL(error, STATUS_USAGE, "'%s' is not a job id", fields.items[i]);
        add_dependency(flow, kind, id);
    }
    return true;
}

bool flow_parse_dependencies_on_ids(const char *text, Flow *flow)
{
    Error ignored;
    if (!flow_parse_dependencies(text, flow, &ignored))
        return false;

    for (size_t i = 0; i < flow->dependency_count; i++)
        if (flow->dependencies[i].id && !text_is_word(flow->dependencies[i].id, "_+"))
            return false;
    return true;
}

bool flow_parse_dependencies(const char *text, Flow *flow, Error *error)
{
    bool any = strchr(text, '?') != NULL;
    if (any && strchr(text, ','))
        return FAIL(error, STATUS_USAGE, "',' (all) and '?' (any) cannot be mixed");

    Strings terms = strings_split(text, ",?");
    if (terms.count == 0)
        return FAIL(error, STATUS_USAGE, "write TYPE:ID, such as afterok:1234");

    Flow parsed = {0};
    for (size_t i = 0; i < terms.count; i++)
        if (!parse_dependency(text_trim(terms.items[i]), &parsed, error))
            return false;

    flow->dependencies = parsed.dependencies;
    flow->dependency_count = parsed.dependency_count;
    flow->any_dependency = any;
    return true;
}

/* `last`, or a word with a digit in it that is no type with its colon left out. */
static bool looks_like_job_id(const char *word)
{
    if (strncasecmp(word, "aft", strlen("aft")) == 0)
        return false;
    return text_equal(word, "last") || strpbrk(word, DIGITS);
}

/* Ids alone get `usual_type`, and a misspelt type is corrected. */
static const char *nearest_dependency(const char *term, const char *usual_type)
{
    const char *ids = term + strcspn(term, ":");
    const char *type = text_copy(term, (size_t)(ids - term));
    const char *meant = meant_dependency_type(type);

    if (meant)
        return text_format("%s%s", meant, ids);
    return looks_like_job_id(type) ? text_format("%s:%s", usual_type, term) : term;
}

const char *flow_nearest_dependencies(const char *text)
{
    const char *separator = strchr(text, '?') ? "?" : ",";
    Strings terms = strings_split(text, separator);

    /* In `afterany:1,2` the second id is meant to have the first one's type. */
    const char *type = dependency_names[AFTER_OK];
    for (size_t i = 0; i < terms.count; i++) {
        terms.items[i] = nearest_dependency(text_trim(terms.items[i]), type);
        type = text_copy(terms.items[i], strcspn(terms.items[i], ":"));
    }

    const char *nearest = strings_join(&terms, separator);
    Flow flow = {0};
    Error error;
    return flow_parse_dependencies(nearest, &flow, &error) ? nearest : NULL;
}

/* The begin time. */

/* The text in `result_format`, if it is a real time in one of the formats; else NULL. */
static const char *reformat_time(const char *text, const char *const *formats,
                                 const char *result_format)
{
    for (; *formats; formats++) {
        /* A time of day alone is checked on some day long after the epoch. */
        struct tm parts = {.tm_year = 100, .tm_mday = 1};
        const char *end = strptime(text, *formats, &parts);
        if (!end || *end)
            continue;

        /* timegm turns 30 February into a day in March. */
        int day = parts.tm_mday;
        if (timegm(&parts) < 0 || parts.tm_mday != day)
            continue;

        char result[sizeof "YYYY-MM-DD HH:MM:SS"];
        if (strftime(result, sizeof result, result_format, &parts))
            return text_format("%s", result);
    }
    return NULL;
}

/* `NOW`, `NOW+2H` or `+90`; UNSET for anything else. */
static Seconds read_delay(const char *word)
{
    if (text_equal(word, "NOW"))
        return 0;

    const char *delay = without_prefix(word, "NOW");
    if (delay[0] != '+' || !isdigit((unsigned char)delay[1]))
        return UNSET;

    Seconds seconds;
    Error error;
    return parse_seconds(delay + 1, &seconds, &error) ? seconds : UNSET;
}

static const char *read_time_of_day(const char *word)
{
    static const char *const formats[] = {"%H:%M:%S", "%H:%M", NULL};

    if (text_equal(word, "TOMORROW") || text_equal(word, "MIDNIGHT"))
        return "00:00:00";
    if (text_equal(word, "NOON"))
        return "12:00:00";
    return reformat_time(word, formats, "%T");
}

static const char *read_date(const char *word)
{
    static const char *const formats[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M",
                                          "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M",
                                          "%Y-%m-%d",          NULL};
    return reformat_time(word, formats, "%F %T");
}

bool flow_parse_begin(const char *text, Flow *flow, Error *error)
{
    const char *word = trimmed_upper_case(text);
    Begin begin = {
        .delay_seconds = read_delay(word),
        .time_of_day = read_time_of_day(word),
        .date = read_date(word),
    };
    if (!is_set(begin.delay_seconds) && !begin.time_of_day && !begin.date)
        return FAIL(error, STATUS_USAGE, "write now+2h, 18:00, tomorrow or 2030-01-02T08:00");

    flow->begin = begin;
    return true;
}

const char *flow_nearest_begin(const char *text)
{
    /* A bare number could be an hour of the day as well as a delay. */
    if (text[strspn(text, DIGITS)] == '\0')
        return NULL;

    const char *delay = text_format("now+%s", text);
    if (is_set(read_delay(trimmed_upper_case(delay))))
        return delay;

    /* A word in place of `now+1` or `tomorrow 8am` would lose the rest. */
    if (text[strspn(text, LETTERS)] != '\0')
        return NULL;

    Strings words = STRINGS("now", "noon", "midnight", "tomorrow");
    return strings_only_near(&words, text, EDITS_AMONG_DISTINCT);
}

/* The warning signal. */

static Strings signal_names(void)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        strings_add(&names, signals[i].name);
    return names;
}

/* The part before the `@`, in upper case and without `B:` and `SIG`. */
static const char *signal_word(const char *text)
{
    const char *upper = trimmed_upper_case(text);
    const char *word = text_copy(upper, strcspn(upper, "@"));
    return without_prefix(without_prefix(word, "B:"), "SIG");
}

/* By its name or its number; NULL if it is none of ours. */
static const char *find_signal(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *number = text_format("%d", signals[i].number);
        if (text_equal(word, signals[i].name) || text_equal(word, number))
            return signals[i].name;
    }
    return NULL;
}

bool flow_parse_signal(const char *text, Flow *flow, Error *error)
{
    const char *name = find_signal(signal_word(text));
    if (!name) {
        Strings names = signal_names();
        return FAIL(error, STATUS_USAGE, "the signal must be %s", strings_choice(&names));
    }

    Seconds seconds = USUAL_SIGNAL_SECONDS;
    const char *at = strchr(trimmed_upper_case(text), '@');
    if (at && !parse_seconds(at + 1, &seconds, error))
        return false;
    if (seconds < 1 || seconds > LONGEST_SIGNAL_SECONDS)
        return FAIL(error, STATUS_USAGE, "the signal must come 1 to %d seconds before the end",
                    LONGEST_SIGNAL_SECONDS);

    flow->signal = name;
    flow->signal_seconds = seconds;
    return true;
}

int flow_signal_number(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (text_equal(name, signals[i].name))
            return signals[i].number;
    return 0;
}

const char *flow_nearest_signal(const char *text)
{
    Strings names = signal_names();
    const char *word = signal_word(text);
    const char *name = find_signal(word);
    if (!name)
        name = strings_only_near(&names, word, EDITS_AMONG_SIMILAR);
    if (!name)
        return NULL;

    const char *at = strchr(text, '@');
    if (!at)
        return name;

    Seconds seconds;
    Error error;
    if (!parse_seconds(at + 1, &seconds, &error))
        return NULL;

    /* UNLIMITED is 0, but only a 0 that was typed is near to one second. */
    if (seconds == UNLIMITED && at[1] != '0')
        return NULL;
    return text_format("%s@%lld", name, number_max(1, number_min(seconds, LONGEST_SIGNAL_SECONDS)));
}

/* Mail. */

static Strings split_events(const char *text)
{
    return strings_split(trimmed_upper_case(text), ", ");
}

/* NULL if it is not clear. */
static const char *meant_event(const char *typed)
{
    Strings known = strings_from(mail_event_names);
    return strings_only_near(&known, typed, EDITS_AMONG_DISTINCT);
}

bool flow_parse_mail_type(const char *text, Flow *flow, Error *error)
{
    Strings events = split_events(text);
    if (events.count == 0)
        return FAIL(error, STATUS_USAGE, "name an event, such as END");

    Strings known = strings_from(mail_event_names);
    Strings wanted = {0};
    for (size_t i = 0; i < events.count; i++) {
        const char *event = events.items[i];
        if (!strings_contain(&known, event))
            return FAIL(error, STATUS_USAGE,
                        "'%s' is not an event such as BEGIN, END, FAIL or ALL%s", event,
                        did_you_mean(meant_event(event)));
        if (!text_equal(event, "NONE") && !strings_contain(&wanted, event))
            strings_add(&wanted, event);
    }

    flow->mail_type = wanted.count > 0 ? strings_join(&wanted, ",") : "NONE";
    return true;
}

const char *flow_nearest_mail_type(const char *text)
{
    Strings events = split_events(text);
    for (size_t i = 0; i < events.count; i++) {
        events.items[i] = meant_event(events.items[i]);
        if (!events.items[i])
            return NULL;
    }
    return events.count > 0 ? strings_join(&events, ",") : NULL;
}
