#include "transport/relay.h"

#include "util/embedded.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LINE_START "~hpcgen "

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* The system's own Python needs no module to be loaded. */
static const char starter[] =
    "for python in /usr/bin/python3 /usr/libexec/platform-python python3; do\n"
    "    if command -v $python >/dev/null; then exec $python -I -c \"$@\"; fi\n"
    "done\n"
    "echo \"--port needs python3 on the node, and $HOSTNAME has none\" >&2; exit 127";

Strings relay_command(int port)
{
    const char *program = embedded_text("src/transport/relay.py");
    return STRINGS("bash", "--norc", "-c", starter, "relay", program, LINE_START,
                   text_format("%d", port), text_format("%d", RELAY_WINDOW),
                   text_format("%d", RELAY_CHUNK));
}

void relay_add_line(Buffer *lines, RelayKind kind, long connection, long value)
{
    buffer_format(lines, LINE_START "%c %ld %ld\n", (char)kind, connection, value);
}

void relay_add_data(Buffer *lines, long connection, const unsigned char *bytes, size_t length)
{
    buffer_format(lines, LINE_START "%c %ld ", RELAY_DATA, connection);
    for (size_t i = 0; i < length; i += 3) {
        size_t count = length - i < 3 ? length - i : 3;
        unsigned bits = 0;
        for (size_t j = 0; j < count; j++)
            bits |= (unsigned)bytes[i + j] << (16 - 8 * j);

        char group[] = "====";
        for (size_t j = 0; j <= count; j++)
            group[j] = digits[(bits >> (18 - 6 * j)) & 63];
        buffer_add_bytes(lines, group, sizeof group - 1);
    }
    buffer_add_char(lines, '\n');
}

bool relay_read_line(const char *text, RelayLine *line)
{
    if (!text_starts_with(text, LINE_START))
        return false;

    const char *kind = text + strlen(LINE_START);
    if (!*kind)
        return false;

    char *rest;
    *line = (RelayLine){.kind = (RelayKind)*kind, .connection = strtol(kind + 1, &rest, 10)};
    line->value = rest + 1;
    return *rest == ' ';
}

void relay_decode(const char *value, Buffer *bytes)
{
    unsigned char digit_values[UCHAR_MAX + 1] = {0};
    for (unsigned char i = 0; digits[i]; i++)
        digit_values[(unsigned char)digits[i]] = i;

    /* Every byte of a download passes here, so they are written in place. */
    size_t length = strspn(value, digits);
    buffer_reserve(bytes, length);
    char *end = bytes->data + bytes->length;

    unsigned bits = 0;
    unsigned count = 0;
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | digit_values[(unsigned char)value[i]];
        count += 6;
        if (count >= 8) {
            count -= 8;
            *end++ = (char)(bits >> count);
        }
    }

    *end = '\0';
    bytes->length = (size_t)(end - bytes->data);
}
