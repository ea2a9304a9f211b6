#include "cli/command.h"
#include "cli/print.h"
#include "cli/profile_files.h"
#include "cli/profile_review.h"
#include "transport/http.h"
#include "transport/process.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/search.h"
#include "yaml/tree.h"

#include <string.h>
#include <unistd.h>

enum {
    FETCH_SECONDS = 30,
    CHECKSUM_DIGITS = 64
};

typedef struct {
    const char *source, *name, *path, *text, *checksum;
    const Site *site;
} Addition;

static bool is_url(const char *source)
{
    return strstr(source, "://") != NULL;
}

static bool settle_name(const Arguments *arguments, Addition *addition, Error *error)
{
    const char *source = addition->source;
    const char *file =
                   path_base(is_url(source) ? text_copy(source, strcspn(source, "?#")) : source),
               *dot = strrchr(file, '.');
    addition->name = arguments->name ? arguments->name
                     : dot           ? text_copy(file, (size_t)(dot - file))
                                     : file;
    return profile_check_name(addition->name, error) ||
           FAIL(error, STATUS_USAGE, "%s%s", error->message,
                arguments->name ? "" : "; --name gives one");
}

/* A new site would also hide a target of that name, such as another site's alias. */
static bool settle_path(const Arguments *arguments, Catalog *catalog, Addition *addition,
                        Error *error)
{
    const char *name = addition->name, *folder = search_config_folder();
    Target target;
    Error unknown;
    if (!folder)
        return FAIL(error, STATUS_USAGE,
                    "there is no folder for profiles; set HOME or XDG_CONFIG_HOME");
    if (!catalog_open(catalog, error))
        return false;
    const char *existing = profile_path(catalog, name);
    bool own = profile_is_own(existing), built_in = existing && existing[0] != '/';
    addition->path = own ? existing : text_format("%s/profiles/%s.yaml", folder, name);
    if (existing && !own && !built_in && !text_starts_with(existing, "/etc/hpcgen/"))
        return FAIL(
            error, STATUS_USAGE,
            "%s comes first in HPCGEN_PATH, and would hide the new profile; give another --name",
            existing);
    if (arguments->replace || (!existing && !catalog_find(catalog, name, &target, &unknown)))
        return true;
    return FAIL(error, STATUS_USAGE, "'%s' is already %s; give another --name, or --replace", name,
                built_in   ? "a built-in site"
                : existing ? text_format("the site in %s", existing)
                           : text_format("a target of %s", target.site->name));
}

static bool fetch(const char *url, Buffer *content, Error *error)
{
    HttpRequest request = {
        .method = "GET", .url = url, .limit = TREE_LARGEST_FILE, .seconds = FETCH_SECONDS};
    HttpReply reply = {0};
    if (!http_call(&request, &reply, error))
        return FAIL(error, error->status, "%s%s", error->message,
                    reply.code / 100 == 3
                        ? "; only a few redirects are followed, and only to https://"
                        : "");
    *content = reply.body;
    return reply.code == 200 || FAIL(error, STATUS_SCHEDULER,
                                     "%s: the server answered with status %ld", url, reply.code);
}

static bool read_source(Addition *addition, Error *error)
{
    Buffer content;
    if (is_url(addition->source) ? !fetch(addition->source, &content, error)
                                 : !file_read(addition->source, TREE_LARGEST_FILE, &content, error))
        return false;
    addition->text = buffer_text(&content);
    return strlen(addition->text) == content.length ||
           FAIL(error, STATUS_REFUSED, "%s holds a NUL, so it is not UTF-8 text", addition->source);
}

static bool is_checksum(const char *text)
{
    return strspn(text, "0123456789abcdefABCDEF") == CHECKSUM_DIGITS && !text[CHECKSUM_DIGITS];
}

static bool check_sum(const Arguments *arguments, Addition *addition, Error *error)
{
    Reply reply;
    if (!process_run(&(Command){.argv = STRINGS("sha256sum"), .input = addition->text}, &reply,
                     error))
        return false;
    addition->checksum = text_copy(reply.out.data, strcspn(reply.out.data, " "));
    if (reply.status != 0 || !is_checksum(addition->checksum))
        return FAIL(error, STATUS_USAGE, "sha256sum gave no checksum");
    return !arguments->sha256 || strcasecmp(arguments->sha256, addition->checksum) == 0 ||
           FAIL(error, STATUS_REFUSED, "the SHA-256 of %s is %s, not %s", addition->source,
                addition->checksum, arguments->sha256);
}

/* A relative path would point elsewhere once the file is installed, and a stranger must not choose
 * which of this machine's files are read. */
static bool check_extends(const Addition *addition, const Node *root, Error *error)
{
    const Node *extends = tree_get(root, "extends");
    Error not_a_name;
    if (!extends || extends->kind != NODE_SCALAR ||
        profile_check_name(extends->text, &not_a_name) ||
        (extends->text[0] == '/' && !is_url(addition->source)))
        return true;
    return FAIL(error, STATUS_REFUSED,
                "%s extends '%s', which is not a site's name; add that profile first, and extend "
                "it by name",
                addition->source, text_visible(extends->text));
}

static bool validate(const Catalog *catalog, Addition *addition, Error *error)
{
    const Node *root;
    if (tree_parse(addition->source, addition->text, strlen(addition->text), &root, error) &&
        check_extends(addition, root, error) &&
        profile_try(catalog, addition->name, addition->text, addition->source, &addition->site,
                    error))
        return true;
    Strings lines = strings_split(error->message, "\n");
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = escape_to_ascii(lines.items[i]);
    return FAIL(error, STATUS_REFUSED, "the profile is not installed\n%s",
                strings_join(&lines, "\n"));
}

static bool confirm(const Arguments *arguments, const Addition *addition, Error *error)
{
    const Site *site = addition->site;
    fprintf(stderr, "%s: %s, with %s\nSHA-256 %s\n", addition->name,
            site->title ? escape_to_ascii(site->title) : "no title",
            text_count((Number)site->partition_count, "partition"), addition->checksum);
    size_t lines = profile_review(site, stderr);
    if (lines > 0)
        fprintf(stderr, "\nThe profile runs code as you, as the %s above %s.\n",
                text_count((Number)lines, "numbered line"), lines == 1 ? "says" : "say");
    else
        fputs("The profile holds no shell code.\n", stderr);
    if (arguments->yes)
        return true;
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return FAIL(error, STATUS_USAGE,
                    "there is no terminal to ask on; --yes installs without asking");
    char answer[16] = "";
    fprintf(stderr, "%s %s? [y/N] ", access(addition->path, F_OK) == 0 ? "Replace" : "Install as",
            text_visible(addition->path));
    const char *word = fgets(answer, sizeof answer, stdin) ? text_trim(answer) : "";
    return strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0 ||
           FAIL(error, STATUS_REFUSED, "the profile is not installed");
}

static bool add(const Arguments *arguments, Addition *addition, Error *error)
{
    Catalog catalog;
    if (arguments->sha256 && !is_checksum(arguments->sha256))
        return FAIL(error, STATUS_USAGE, "--sha256 needs %d hexadecimal digits", CHECKSUM_DIGITS);
    /* The name is checked twice, since it can be taken while the user reads. */
    return settle_name(arguments, addition, error) &&
           settle_path(arguments, &catalog, addition, error) && read_source(addition, error) &&
           check_sum(arguments, addition, error) && validate(&catalog, addition, error) &&
           confirm(arguments, addition, error) &&
           settle_path(arguments, &catalog, addition, error) &&
           path_make_folder(path_folder(addition->path), error) &&
           file_write(addition->path, addition->text, FILE_ORDINARY, error);
}

static int run(Arguments *arguments)
{
    Addition addition = {.source = arguments->operands.items[0]};
    Error error;
    if (!add(arguments, &addition, &error))
        return print_error(&error);
    if (arguments->json)
        print_json(json_pack("{so,so,so}", "name", json_text(addition.name), "path",
                             json_text(addition.path), "sha256", json_text(addition.checksum)));
    else
        printf("%s is installed as %s\n", addition.name, text_visible(addition.path));
    return STATUS_OK;
}

const Subcommand profile_add_command = {
    .name = "profile add",
    .usage = "URL|FILE",
    .summary = "Install a profile, after showing its shell code.",
    .examples = "hpcgen profile add mycluster.yaml\n"
                "hpcgen profile add https://example.org/hpc.yaml --name mycluster",
    .options = "name sha256 replace yes json",
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = 1,
    .run = run,
};
