/* Long texts are searched many bytes at a time, so each odd character is tried at every place. */
#include "suites.h"

#include "yaml/emit.h"
#include "yaml/packed.h"

#include <string.h>

enum {
    LENGTH = 200
};

static const struct {
    const char *text;
    bool is_plain;
    bool suits_block;
} characters[] = {
    {"~", true, true},        {" ", true, true},          {"\t", true, true},
    {"\n", true, true},       {"\"", true, true},         {"\\", true, true},
    {"\u00e9", false, true},  {"\037", false, false},     {"\177", false, false},
    {"\r", false, false},     {"\302\205", false, false}, {"\u2028", false, false},
    {"\ufeff", false, false},
};

static const char *text_with(const char *character, int place, const char *end)
{
    return text_format("%0*d%s%0*d%s", place, 0, character, LENGTH - place, 0, end);
}

/* Returns the YAML of a list that holds the text. */
static const char *check_round_trip(const char *text)
{
    Buffer page = {0};
    yaml_add_typed_mapping(&page, json_pack("{s[s]}", "command", text));

    const Node *root;
    Error error;
    ck_assert(tree_parse("page", page.data, page.length, &root, &error));
    ck_assert_str_eq(tree_get(root, "command")->entries[0].value->text, text);
    return page.data;
}

START_TEST(odd_characters_read_back)
{
    for (int place = 1; place < LENGTH; place++) {
        const char *line = text_with(characters[_i].text, place, "");
        ck_assert_uint_eq(text_plain_length(line),
                          characters[_i].is_plain ? strlen(line) : (size_t)place);
        check_round_trip(line);

        const char *page = check_round_trip(text_with(characters[_i].text, place, "\n"));
        ck_assert_int_eq(strstr(page, "- |\n") != NULL, characters[_i].suits_block);
    }
}

START_TEST(finds_a_bad_byte_anywhere)
{
    for (int place = 1; place < LENGTH; place++) {
        ck_assert(text_is_utf8(text_with("\u00e9", place, "")));
        ck_assert(!text_is_utf8(text_with("\351", place, "")));
    }
}

START_TEST(texts_outlive_their_unpacked_nodes)
{
    const char *yaml = "list: [one, two]";
    const Node *parsed;
    Error error;
    ck_assert(tree_parse("file", yaml, strlen(yaml), &parsed, &error));

    const Node *root = tree_unpack("file", tree_pack(parsed));
    const Entry *second = &tree_get(root, "list")->entries[1];
    ck_assert_ptr_null(second->key);
    const char *text = second->value->text;

    tree_free_unpacked(root);
    ck_assert_str_eq(text, "two");
}

void add_long_text_tests(TCase *tests)
{
    ADD_TABLE(tests, odd_characters_read_back, characters);
    tcase_add_test(tests, finds_a_bad_byte_anywhere);
    tcase_add_test(tests, texts_outlive_their_unpacked_nodes);
}
