#include "sched/kubernetes/transcript.h"

#include "sched/kubernetes/labels.h"
#include "util/value.h"

#include <fnmatch.h>
#include <string.h>
#include <time.h>

#define MARK_START "the start of this log is missing, since a node drops that of a long one"
#define MARK_GAP "the node began a new log here, and lines may be missing"
#define MARK_RESTART "the pod was stopped here, and the program began again in a new one"
#define MARK_CUT "the log may end early, since it was gone before its end was copied"

/* A timestamp is these seconds, nine more digits and the node's time zone. */
#define SECONDS_SHAPE "2027-01-02T08:00:00"
#define STAMP_SHAPE SECONDS_SHAPE ".000000000"

/* A line, with its break if it has one. It may hold a NUL. */
typedef struct {
    const char *start;
    size_t length;
} Line;

/* Its length is 0 at the end. */
static Line line_at(const Buffer *bytes, size_t place)
{
    const char *start = buffer_text(bytes) + place;
    const char *end = memchr(start, '\n', bytes->length - place);
    return (Line){.start = start,
                  .length = end ? (size_t)(end - start) + 1 : bytes->length - place};
}

static bool is_stamped(Line line)
{
    char date[sizeof "2027-01-02T"] = {0};
    if (line.length <= strlen(STAMP_SHAPE) || !memchr(line.start, ' ', line.length))
        return false;

    memcpy(date, line.start, sizeof date - 1);
    return fnmatch("[0-9][0-9][0-9][0-9]-?\?-??T", date, 0) == 0;
}

static int compare_stamps(const char *one, const char *other)
{
    return memcmp(one, other, strlen(STAMP_SHAPE));
}

static Line without_stamp(Line line)
{
    const char *text = (const char *)memchr(line.start, ' ', line.length) + 1;
    return (Line){.start = text, .length = line.length - (size_t)(text - line.start)};
}

static bool is_first_line(Line line)
{
    Line text = without_stamp(line);
    return text.length == strlen(FIRST_LINE "\n") && text_starts_with(text.start, FIRST_LINE "\n");
}

/* NULL unless the line is one of hpcgen's own. */
static const json_t *facts_in(Line line)
{
    return line.start[0] == '{' ? json_loadb(line.start, line.length, 0, NULL) : NULL;
}

/* Reading a transcript */

static void take_end(Transcript *transcript, const json_t *facts)
{
    const json_t *status = json_object_get(facts, "status");
    transcript->is_closed = true;
    transcript->is_cut = json_object_get(facts, "mark") != NULL;
    transcript->end.status = json_is_integer(status) ? json_integer_value(status) : UNSET;
    transcript->end.reason = kubernetes_text(facts, "reason");
    if (!transcript->node)
        transcript->node = kubernetes_text(facts, "node");

    for (State state = 0; state < STATE_COUNT; state++)
        if (text_equal(state_names[state], kubernetes_text(facts, "state")))
            transcript->end.state = state;
}

static void take_facts(Transcript *transcript, const json_t *facts)
{
    transcript->ends_with_mark = json_object_get(facts, "mark") != NULL;
    if (json_object_get(facts, "state")) {
        take_end(transcript, facts);
    } else if (json_object_get(facts, "pod")) {
        transcript->pod = kubernetes_text(facts, "pod");
        transcript->node = kubernetes_text(facts, "node");
        transcript->is_payload = json_is_true(json_object_get(facts, "payload"));
        transcript->runs_script = json_is_true(json_object_get(facts, "script"));
        transcript->has_last_line = false;
        transcript->anchor_length = 0;
    } else if (json_object_get(facts, "last_line")) {
        transcript->has_last_line = true;
    } else {
        transcript->has_gap = true;
    }
}

/* CRI-O gives one timestamp to many lines, which may also have one text. */
static void take_stamped_line(Transcript *transcript, size_t place, size_t length)
{
    const char *bytes = transcript->bytes.data;
    bool shares_stamp = transcript->anchor_length > 0 && !transcript->ends_with_mark &&
                        compare_stamps(bytes + transcript->anchor, bytes + place) == 0;
    if (!shares_stamp)
        transcript->anchor = place;

    /* The line break may be that of the next facts. */
    size_t end = place + length;
    if (bytes[end] == '{')
        end--;
    transcript->anchor_length = end - transcript->anchor;
    transcript->ends_with_mark = false;
}

static void take_lines(Transcript *transcript, size_t place)
{
    while (place < transcript->bytes.length) {
        Line line = line_at(&transcript->bytes, place);
        const json_t *facts = facts_in(line);
        if (facts)
            take_facts(transcript, facts);
        else if (is_stamped(line))
            take_stamped_line(transcript, place, line.length);
        place += line.length;
    }
}

Transcript transcript_parse(Buffer bytes)
{
    Transcript transcript = {.bytes = bytes, .end = member_unseen(UNSET)};
    take_lines(&transcript, 0);
    return transcript;
}

static void drop_start(Transcript *transcript)
{
    Buffer *bytes = &transcript->bytes;
    size_t length = transcript->anchor_length > 0 ? transcript->anchor : bytes->length;
    if (length == 0)
        return;

    bytes->length -= length;
    memmove(bytes->data, bytes->data + length, bytes->length + 1);
    transcript->dropped += length;
    transcript->anchor = 0;
}

void transcript_parse_more(Transcript *transcript, const Buffer *piece)
{
    if (!transcript->is_payload)
        drop_start(transcript);

    size_t place = transcript->bytes.length;
    buffer_add_bytes(&transcript->bytes, piece->data, piece->length);
    take_lines(transcript, place);
}

static void add_mark_text(Buffer *text, const char *mark)
{
    if (text->length > 0 && text->data[text->length - 1] != '\n')
        buffer_add_char(text, '\n');
    buffer_format(text, "[hpcgen: %s]\n", mark);
}

Buffer transcript_text(const Buffer *piece)
{
    Buffer text = {0};
    for (size_t place = 0; place < piece->length;) {
        Line line = line_at(piece, place);
        place += line.length;
        if (line.start[line.length] == '{')
            line.length--;

        const char *mark = kubernetes_text(facts_in(line), "mark");
        if (mark) {
            add_mark_text(&text, mark);
        } else if (is_stamped(line) && !is_first_line(line)) {
            line = without_stamp(line);
            buffer_add_bytes(&text, line.start, line.length);
        }
    }
    return text;
}

const char *transcript_since(const Transcript *transcript)
{
    if (transcript->anchor_length == 0)
        return "--tail=-1";

    /* A line of stderr may follow one of stdout that has a later time. */
    const char *stamp = transcript->bytes.data + transcript->anchor;
    time_t earlier = (time_t)kubernetes_time(stamp) - 1;
    struct tm date;
    char seconds[sizeof SECONDS_SHAPE];
    strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&earlier, &date));

    const char *zone = stamp + strlen(STAMP_SHAPE);
    return text_format("--since-time=%s%.*s", seconds, (int)strcspn(zone, " "), zone);
}

/* Joining a reading on */

static const char *find(const Buffer *bytes, const char *wanted, size_t length)
{
    return length > 0 ? memmem(buffer_text(bytes), bytes->length, wanted, length) : NULL;
}

static const char *find_anchor(const Transcript *transcript, const Buffer *reading)
{
    return find(reading, buffer_text(&transcript->bytes) + transcript->anchor,
                transcript->anchor_length);
}

bool transcript_is_joined_by(const Transcript *transcript, const Buffer *reading)
{
    return find_anchor(transcript, reading) != NULL;
}

/* A node stores a long line, such as a progress bar, in pieces that have their own times. So a
 * reading can begin in the middle of a line that the transcript has already. */
static void drop_leading_piece(Buffer *reading)
{
    Line first = line_at(reading, 0);
    if (is_stamped(first) || !is_stamped(line_at(reading, first.length)))
        return;

    reading->length -= first.length;
    memmove(reading->data, reading->data + first.length, reading->length + 1);
}

bool transcript_trim_reading(Buffer *reading)
{
    drop_leading_piece(reading);

    for (size_t place = 0; place < reading->length;) {
        Line line = line_at(reading, place);
        if (!is_stamped(line)) {
            reading->length = place;
            return false;
        }
        place += line.length;
    }
    return true;
}

static void add_facts(Transcript *transcript, const json_t *facts)
{
    buffer_format(&transcript->bytes, "\n%s\n", json_dumps(facts, JSON_COMPACT));
    take_facts(transcript, facts);
}

static void add_gap(Transcript *transcript, const char *mark)
{
    if (!transcript->ends_with_mark)
        add_facts(transcript, json_pack("{ss}", "mark", mark));
}

/* A line of stderr may have come before it. */
static bool has_first_line(const Buffer *reading)
{
    return find(reading, " " FIRST_LINE "\n", strlen(" " FIRST_LINE "\n")) != NULL;
}

static void add_reading(Transcript *transcript, const Buffer *reading)
{
    const char *anchor = find_anchor(transcript, reading);
    const char *news = buffer_text(reading);
    size_t unread = transcript->bytes.length;

    /* The last line may go on, so it is taken again. */
    if (anchor) {
        news = anchor + transcript->anchor_length;
        if (!transcript->ends_with_mark) {
            unread = transcript->anchor;
            transcript->anchor_length = 0;
        }
    } else if (transcript->anchor_length > 0) {
        add_gap(transcript, MARK_GAP);
    } else if (transcript->runs_script && reading->length > 0 && !has_first_line(reading)) {
        add_gap(transcript, MARK_START);
    }

    buffer_add_bytes(&transcript->bytes, news,
                     reading->length - (size_t)(news - buffer_text(reading)));
    take_lines(transcript, unread);
}

/* What the stream has that the node has dropped. */
static Buffer rescued_from(const Transcript *transcript, Buffer streamed, const Buffer *reading)
{
    Line first = reading ? line_at(reading, 0) : (Line){0};
    const char *overlap = find(&streamed, first.start, first.length);
    if (overlap)
        streamed.length = (size_t)(overlap - streamed.data);
    if (streamed.length == 0 || transcript->anchor_length == 0)
        return streamed;

    /* A stream that has not come as far as the anchor has nothing new. */
    bool is_later = compare_stamps(streamed.data, transcript->bytes.data + transcript->anchor) > 0;
    return is_later || find_anchor(transcript, &streamed) ? streamed : (Buffer){0};
}

void transcript_extend(Transcript *transcript, const Buffer *streamed, const Buffer *reading)
{
    if (!reading || !find_anchor(transcript, reading)) {
        Buffer rescued = rescued_from(transcript, *streamed, reading);
        if (rescued.length > 0)
            add_reading(transcript, &rescued);
    }
    if (reading)
        add_reading(transcript, reading);
}

void transcript_begin(Transcript *transcript, const Pod *pod, bool is_payload)
{
    if (transcript->pod)
        add_facts(transcript, json_pack("{ss}", "mark", MARK_RESTART));

    json_t *facts = json_pack("{ss}", "pod", pod->name);
    json_object_set_new(facts, "node", json_text(pod->node));
    json_object_set_new(facts, "payload", json_boolean(is_payload));
    json_object_set_new(facts, "script", json_boolean(pod->runs_script));
    add_facts(transcript, facts);
}

void transcript_note_last_line(Transcript *transcript)
{
    add_facts(transcript, json_pack("{sb}", "last_line", true));
}

void transcript_close(Transcript *transcript, const Member *end, const char *node, bool is_cut)
{
    bool has_lost_all = transcript->runs_script && transcript->anchor_length == 0;
    if (has_lost_all && !is_cut)
        add_gap(transcript, MARK_START);

    json_t *facts = json_pack("{ss}", "state", state_names[end->state]);
    json_object_set_new(facts, "status", json_number_or_null(end->status));
    json_object_set_new(facts, "reason", json_text(end->reason));
    json_object_set_new(facts, "node", json_text(node));
    if (is_cut)
        json_object_set_new(facts, "mark", json_string(MARK_CUT));
    add_facts(transcript, facts);
}
