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

/* A profile on its way in. Each step of `add` fills in what it finds. */
typedef struct {
    /* A URL or a file, as it was typed. */
    const char *source;
    const char *name;
    /* Where it is to be installed. */
    const char *path;
    const char *text;
    const char *checksum;
    const Site *site;
} Addition;

static bool is_url(const char *source)
{
    return strstr(source, "://") != NULL;
}

/* Its name and place */

static bool choose_name(const Arguments *arguments, Addition *addition, Error *error)
{
    if (arguments->name) {
        addition->name = arguments->name;
        return profile_check_name(addition->name, error);
    }

    const char *path = addition->source;
    if (is_url(path))
        path = text_copy(path, strcspn(path, "?#"));
    addition->name = catalog_name_of(path);

    if (!profile_check_name(addition->name, error))
        return FAIL(error, STATUS_USAGE, "%s; --name gives one", error->message);
    return true;
}

/* A file in the user's folder would lose to it. */
static bool outranks_user(const char *path)
{
    if (profile_is_own(path) || catalog_is_built_in(path))
        return false;
    return !text_starts_with(path, "/etc/hpcgen/");
}

/* What has the name already, or NULL. A new site would also hide a target of that name, such as
 * another site's alias. */
static const char *holder_of(const Catalog *catalog, const char *name)
{
    const char *path = profile_path(catalog, name);
    if (path)
        return catalog_is_built_in(path) ? "a built-in site" : text_format("the site in %s", path);

    Target target;
    Error unknown;
    if (catalog_find(catalog, name, &target, &unknown))
        return text_format("a target of %s", target.site->name);
    return NULL;
}

static bool choose_path(const Arguments *arguments, Catalog *catalog, Addition *addition,
                        Error *error)
{
    const char *folder = search_config_folder();
    if (!folder)
        return FAIL(error, STATUS_USAGE,
                    "there is no folder for profiles; set HOME or XDG_CONFIG_HOME");
    if (!catalog_open(catalog, error))
        return false;

    const char *name = addition->name;
    const char *existing = profile_path(catalog, name);
    if (existing && outranks_user(existing))
        return FAIL(
            error, STATUS_USAGE,
            "%s comes first in HPCGEN_PATH, and would hide the new profile; give another --name",
            existing);

    const char *holder = arguments->replace ? NULL : holder_of(catalog, name);
    if (holder)
        return FAIL(error, STATUS_USAGE, "'%s' is already %s; give another --name, or --replace",
                    name, holder);

    if (profile_is_own(existing))
        addition->path = existing;
    else
        addition->path = text_format("%s/profiles/%s.yaml", folder, name);
    return true;
}

/* Its text */

static bool fetch(const char *url, Buffer *content, Error *error)
{
    HttpRequest request = {
        .method = "GET",
        .url = url,
        .limit = TREE_LARGEST_FILE,
        .seconds = FETCH_SECONDS,
    };
    HttpReply reply = {0};
    if (!http_call(&request, &reply, error)) {
        if (http_is_redirect(&reply))
            error_set(error, error->status,
                      "%s; only a few redirects are followed, and only to https://",
                      error->message);
        return false;
    }
    if (reply.code != 200)
        return FAIL(error, STATUS_SCHEDULER, "%s: the server answered with status %ld", url,
                    reply.code);

    *content = reply.body;
    return true;
}

static bool read_source(Addition *addition, Error *error)
{
    const char *source = addition->source;
    Buffer content;
    bool was_read = is_url(source) ? fetch(source, &content, error)
                                   : file_read(source, TREE_LARGEST_FILE, &content, error);
    if (!was_read)
        return false;

    addition->text = buffer_text(&content);
    if (strlen(addition->text) != content.length)
        return FAIL(error, STATUS_REFUSED, "%s holds a NUL, so it is not UTF-8 text", source);
    return true;
}

static bool is_checksum(const char *text)
{
    return strspn(text, "0123456789abcdefABCDEF") == CHECKSUM_DIGITS && !text[CHECKSUM_DIGITS];
}

static bool verify_checksum(const Arguments *arguments, Addition *addition, Error *error)
{
    Command command = {.argv = STRINGS("sha256sum"), .input = addition->text};
    Reply reply;
    if (!process_run(&command, &reply, error))
        return false;

    addition->checksum = text_copy(reply.out.data, strcspn(reply.out.data, " "));
    if (reply.status != 0 || !is_checksum(addition->checksum))
        return FAIL(error, STATUS_USAGE, "sha256sum gave no checksum");

    if (arguments->sha256 && strcasecmp(arguments->sha256, addition->checksum) != 0)
        return FAIL(error, STATUS_REFUSED, "the SHA-256 of %s is %s, not %s", addition->source,
                    addition->checksum, arguments->sha256);
    return true;
}

/* A relative path would point elsewhere once the file is installed, and a stranger must not choose
 * which of this machine's files are read. */
static bool check_extends(const Addition *addition, const Node *root, Error *error)
{
    const Node *extends = tree_get(root, "extends");
    if (!extends || extends->kind != NODE_SCALAR || profile_is_site_name(extends->text))
        return true;
    if (extends->text[0] == '/' && !is_url(addition->source))
        return true;

    return FAIL(error, STATUS_REFUSED,
                "%s extends '%s', which is not a site's name; add that profile first, and extend "
                "it by name",
                addition->source, text_visible(extends->text));
}

static bool load(const Catalog *catalog, Addition *addition, Error *error)
{
    const Node *root;
    if (!tree_parse(addition->source, addition->text, strlen(addition->text), &root, error))
        return false;
    if (!check_extends(addition, root, error))
        return false;
    return profile_try(catalog, addition->name, addition->text, addition->source, &addition->site,
                       error);
}

static bool validate(const Catalog *catalog, Addition *addition, Error *error)
{
    if (load(catalog, addition, error))
        return true;

    /* The problems quote the file, which is not trusted yet. */
    Strings lines = strings_split(error->message, "\n");
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = escape_to_ascii(lines.items[i]);
    return FAIL(error, STATUS_REFUSED, "the profile is not installed\n%s",
                strings_join(&lines, "\n"));
}

/* The user's consent */

static void print_review(const Addition *addition)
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
}

static bool user_says_yes(void)
{
    char line[16];
    if (!fgets(line, sizeof line, stdin))
        return false;

    const char *word = text_trim(line);
    return strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0;
}

static bool confirm(const Addition *addition, Error *error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return FAIL(error, STATUS_USAGE,
                    "there is no terminal to ask on; --yes installs without asking");

    bool exists = access(addition->path, F_OK) == 0;
    fprintf(stderr, "%s %s? [y/N] ", exists ? "Replace" : "Install as",
            text_visible(addition->path));
    if (!user_says_yes())
        return FAIL(error, STATUS_REFUSED, "the profile is not installed");
    return true;
}

static bool add(const Arguments *arguments, Addition *addition, Error *error)
{
    if (arguments->sha256 && !is_checksum(arguments->sha256))
        return FAIL(error, STATUS_USAGE, "--sha256 needs %d hexadecimal digits", CHECKSUM_DIGITS);

    Catalog catalog;
    if (!choose_name(arguments, addition, error) ||
        !choose_path(arguments, &catalog, addition, error))
        return false;

    if (!read_source(addition, error) || !verify_checksum(arguments, addition, error) ||
        !validate(&catalog, addition, error))
        return false;

    print_review(addition);
    if (!arguments->yes && !confirm(addition, error))
        return false;

    /* The name may have been taken while the user was reading. */
    if (!choose_path(arguments, &catalog, addition, error))
        return false;
    return path_make_folder(path_folder(addition->path), error) &&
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
    .summary = "Install a profile from a file or a URL.",
    .description = "A profile can hold shell code that your jobs will run, so this shows you that "
                   "code and asks first. The file is saved in ~/.config/hpcgen/profiles.",
    .examples = "hpcgen profile add mycluster.yaml\n"
                "hpcgen profile add https://example.org/hpc.yaml --name mycluster",
    .options = "name sha256 replace yes json",
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = 1,
    .run = run,
};
