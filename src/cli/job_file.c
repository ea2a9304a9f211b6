#include "cli/job_file.h"

#include "util/file.h"
#include "util/mem.h"
#include "yaml/bind.h"
#include "yaml/emit.h"

#include <string.h>

enum {
    JOB_FORMAT = 1
};

typedef struct {
    Request request;
    Number format;
} JobFile;

static KeyTable job_keys(void)
{
    Key *keys = mem_alloc((request_option_count + 2) * sizeof *keys);
    size_t count = 0;
    for (; count < request_option_count; count++)
        keys[count] = (Key){.name = request_options[count].name,
                            .offset = request_options[count].offset,
                            .type = request_options[count].type};
    keys[count++] = (Key){.name = "command",
                          .offset = offsetof(Request, command),
                          .type = {.kind = VALUE_ANY, .list = true}};
    keys[count++] = (Key){
        .name = "format", .offset = offsetof(JobFile, format), .type = {.kind = VALUE_POSITIVE}};
    return (KeyTable){"a job", keys, count};
}

bool job_file_read(const char *path, Request *request, Error *error)
{
    const Node *root;
    Strings problems = {0};
    KeyTable keys = job_keys();
    JobFile file = {.request = request_empty()};
    if (!tree_read(path, &root, error))
        return false;
    bind_format(root, JOB_FORMAT, &problems);
    if (problems.count == 0)
        bind_mapping(root, &(Binding){&keys, &file}, 1, 0, &problems);
    if (root->count == 0)
        tree_complain(&problems, root, "the job file is empty");
    for (const Entry *entry = root->entries; entry < root->entries + root->count; entry++)
        if (entry->value->kind == NODE_NULL)
            tree_complain(&problems, entry->key, "%s has no value; give one, or remove the line",
                          text_visible(entry->key->text));
    const Node *command = tree_get(root, "command");
    if (command && command->kind == NODE_SCALAR && strchr(command->text, ' '))
        tree_complain(
            &problems, command,
            "command: write a list, such as [./prog, input.dat], or use 'run' for shell text");
    *request = file.request;
    return tree_verdict(&problems, error);
}

/* `--save ./prog input` has lost its value, and must not cost the user the program. */
static bool check_replaceable(const char *path, const Request *request, Error *error)
{
    for (size_t i = 0; i < request->command.count; i++)
        if (path_is_same_file(path, request->command.items[i]) && file_has_content(path))
            return FAIL(error, STATUS_USAGE,
                        "--save would overwrite '%s', which the job is given to read",
                        text_visible(path));

    Request old;
    Error unreadable;
    if (!file_has_content(path) || job_file_read(path, &old, &unreadable))
        return true;

    return FAIL(error, STATUS_USAGE,
                "--save would overwrite '%s', which is not a job file; name another, or remove it",
                text_visible(path));
}

bool job_file_write(const char *path, const Request *request, Error *error)
{
    if (!check_replaceable(path, request, error))
        return false;

    json_t *file = json_pack("{si}", "format", JOB_FORMAT);
    for (size_t i = 0; i < request_option_count; i++) {
        const Option *option = &request_options[i];
        Strings texts = request_texts(request, option);
        if (texts.count > 0)
            json_object_set_new(file, option->name,
                                option->type.list ? json_strings(&texts)
                                                  : json_text(texts.items[0]));
    }
    if (request->command.count > 0)
        json_object_set_new(file, "command", json_strings(&request->command));
    const char *text = yaml_text(file);
    if (!text)
        return FAIL(error, STATUS_USAGE,
                    "--save: YAML holds only UTF-8, which part of this request is not");

    bool may_hold_secrets = request->env.count > 0 || request->setup.count > 0 || request->run;
    return file_write(path, text, may_hold_secrets ? FILE_PRIVATE : FILE_ORDINARY, error);
}
