#include "util/hostlist.h"

#include "util/number.h"
#include "util/text.h"

#include <string.h>

enum {
    MOST_HOSTS = 100000
};

typedef struct {
    /* NULL to count the names without making them. */
    Strings *names;
    Number count;
} Hosts;

static bool add_range(const char *prefix, const char *range, const char *suffix, Hosts *hosts)
{
    size_t width = strcspn(range, "-");
    Number first, last;
    if (width > 16 || !count_parse(text_copy(range, width), &first) ||
        !count_parse(range[width] ? range + width + 1 : range, &last) || last < first ||
        hosts->count + last - first >= MOST_HOSTS)
        return false;
    hosts->count += last - first + 1;
    for (Number index = first; hosts->names && index <= last; index++)
        strings_format(hosts->names, "%s%0*lld%s", prefix, (int)width, index, suffix);
    return true;
}

static const char *read_name(const char **text)
{
    size_t length = strcspn(*text, "[],");
    const char *name = text_copy(*text, length);
    *text += length;
    return name;
}

static bool add_group(const char **text, Hosts *hosts)
{
    const char *prefix = read_name(text);
    if (!text_is_word(prefix, "._-") || prefix[0] == '-' || strlen(prefix) > 255)
        return false;
    if (**text != '[') {
        hosts->count++;
        if (hosts->names)
            strings_add(hosts->names, prefix);
        return true;
    }
    const char *close = strchr(*text, ']');
    if (!close)
        return false;
    Strings ranges = strings_split(text_copy(*text + 1, (size_t)(close - *text - 1)), ",");
    *text = close + 1;
    const char *suffix = read_name(text);
    bool valid =
        ranges.count > 0 && (!*suffix || text_is_word(suffix, "._-")) && strlen(suffix) <= 255;
    for (size_t i = 0; valid && i < ranges.count; i++)
        valid = add_range(prefix, ranges.items[i], suffix, hosts);
    return valid;
}

static bool read_list(const char *text, Hosts *hosts, Error *error)
{
    const char *at = text;
    do {
        if (!add_group(&at, hosts) || (*at && *at != ','))
            return FAIL(error, STATUS_USAGE,
                        "'%s' is not a list of up to %d hosts, such as n01,n[04-08]",
                        text_visible(text), MOST_HOSTS);
    } while (*at++);
    return true;
}

bool hostlist_count(const char *text, Number *count, Error *error)
{
    Hosts hosts = {0};
    bool valid = read_list(text, &hosts, error);
    *count = hosts.count;
    return valid;
}

bool hostlist_expand(const char *text, Strings *hosts, Error *error)
{
    Strings all = {0};
    if (!read_list(text, &(Hosts){.names = &all}, error))
        return false;
    strings_sort(&all);
    *hosts = (Strings){0};
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || !text_equal(all.items[i], all.items[i - 1]))
            strings_add(hosts, all.items[i]);
    return true;
}

const char *hostlist_first(const char *text)
{
    Buffer host = {0};
    while (*text && *text != ',') {
        size_t plain = strcspn(text, ",[");
        buffer_add_bytes(&host, text, plain);
        text += plain;

        if (*text == '[') {
            buffer_add_bytes(&host, text + 1, strspn(text + 1, "0123456789"));
            text += strcspn(text, "]");
            text += *text == ']';
        }
    }
    return text_is_word(buffer_text(&host), "._-") ? host.data : NULL;
}
