#include "transport/http.h"

#include "util/mem.h"

/* The checking macros need direct calls, and here each goes through a pointer. */
#define CURL_DISABLE_TYPECHECK
#include <arpa/inet.h>
#include <curl/curl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_REDIRECTS = 5,
    /* CURLOPT_REDIR_PROTOCOLS and CURLPROTO_HTTPS. New headers warn of the option's name, and the
     * libcurl of older clusters lacks its successor. */
    REDIRECT_PROTOCOLS = CURLOPTTYPE_LONG + 182,
    ONLY_HTTPS = 1 << 1
};

static struct {
    bool loaded;
    __typeof__(curl_easy_init) *easy_init;
    __typeof__(curl_easy_setopt) *easy_setopt;
    __typeof__(curl_easy_perform) *easy_perform;
    __typeof__(curl_easy_getinfo) *easy_getinfo;
    __typeof__(curl_easy_cleanup) *easy_cleanup;
    __typeof__(curl_easy_strerror) *easy_strerror;
    __typeof__(curl_slist_append) *slist_append;
    __typeof__(curl_slist_free_all) *slist_free_all;
} curl;

static const struct {
    const char *name;
    void **pointer;
} functions[] = {
    {"curl_easy_init", (void **)&curl.easy_init},
    {"curl_easy_setopt", (void **)&curl.easy_setopt},
    {"curl_easy_perform", (void **)&curl.easy_perform},
    {"curl_easy_getinfo", (void **)&curl.easy_getinfo},
    {"curl_easy_cleanup", (void **)&curl.easy_cleanup},
    {"curl_easy_strerror", (void **)&curl.easy_strerror},
    {"curl_slist_append", (void **)&curl.slist_append},
    {"curl_slist_free_all", (void **)&curl.slist_free_all},
};

static bool find_functions(void *library)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return false;
        memcpy(functions[i].pointer, &function, sizeof function);
    }
    return true;
}

static bool load(Error *error)
{
    if (curl.loaded)
        return true;

    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    if (!library || !find_functions(library))
        return FAIL(error, STATUS_SCHEDULER,
                    "this command needs libcurl, which cannot be loaded: %s", dlerror());

    curl.loaded = true;
    return true;
}

/* `HOST:80` gives `HOST`. Whatever else follows a host stays, and so matches no name. */
static const char *without_port(const char *authority)
{
    const char *colon = strrchr(authority, ':');
    if (!colon)
        return authority;

    const char *port = colon + 1;
    if (port[strspn(port, "0123456789")] != '\0')
        return authority;
    return text_copy(authority, (size_t)(colon - authority));
}

static bool is_loopback_host(const char *host)
{
    if (text_equal(host, "localhost") || text_equal(host, "[::1]"))
        return true;

    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) != 1)
        return false;
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

/* libcurl's URL parser would not serve here: RHEL 8's libcurl lacks it, and it accepts odd
 * spellings, where this accepts only those in which no parser can find another host. */
static bool is_plain_loopback(const char *url)
{
    static const char scheme[] = "http://";
    if (!text_starts_with(url, scheme))
        return false;

    const char *rest = url + strlen(scheme);
    const char *authority = text_copy(rest, strcspn(rest, "/?#"));
    return is_loopback_host(without_port(authority));
}

typedef struct {
    Buffer *body;
    size_t limit;
} Sink;

/* libcurl stops the transfer when less is taken than it offers. */
static size_t take(char *bytes, size_t size, size_t count, void *context)
{
    const Sink *sink = context;
    size_t length = size * count;
    if (sink->body->length + length > sink->limit)
        return 0;

    buffer_add_bytes(sink->body, bytes, length);
    return length;
}

static struct curl_slist *headers_of(const HttpRequest *request)
{
    /* Without this, libcurl would ask leave before it sends a large body. */
    struct curl_slist *headers = curl.slist_append(NULL, "Expect:");
    if (request->body)
        headers = curl.slist_append(headers, "Content-Type: application/json");
    for (size_t i = 0; i < request->secret_headers.count; i++)
        headers = curl.slist_append(headers, request->secret_headers.items[i]);
    return headers;
}

static bool set_text_options(CURL *handle, const HttpRequest *request)
{
    /* A proxy would take plain text off this machine, and "" turns it off. */
    const char *proxy = is_plain_loopback(request->url) ? "" : NULL;
    const struct {
        CURLoption option;
        /* NULL leaves the default. */
        const char *value;
    } options[] = {
        {CURLOPT_URL, request->url},
        {CURLOPT_CUSTOMREQUEST, request->method},
        {CURLOPT_PROXY, proxy},
        {CURLOPT_CAINFO, getenv("CURL_CA_BUNDLE")},
        {CURLOPT_UNIX_SOCKET_PATH, request->socket},
        {CURLOPT_POSTFIELDS, request->body},
    };

    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!options[i].value)
            continue;
        if (curl.easy_setopt(handle, options[i].option, options[i].value) != CURLE_OK)
            return false;
    }
    return true;
}

static bool set_number_options(CURL *handle, const HttpRequest *request)
{
    const struct {
        CURLoption option;
        long value;
    } options[] = {
        {CURLOPT_TIMEOUT, request->seconds},
        {CURLOPT_FOLLOWLOCATION, request->secret_headers.count > 0 ? 0 : 1},
        {CURLOPT_MAXREDIRS, MOST_REDIRECTS},
        {(CURLoption)REDIRECT_PROTOCOLS, ONLY_HTTPS},
    };

    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (curl.easy_setopt(handle, options[i].option, options[i].value) != CURLE_OK)
            return false;
    return true;
}

static bool configure(CURL *handle, const HttpRequest *request, struct curl_slist *headers,
                      Sink *sink)
{
    return set_text_options(handle, request) && set_number_options(handle, request) &&
           curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers) == CURLE_OK &&
           curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take) == CURLE_OK &&
           curl.easy_setopt(handle, CURLOPT_WRITEDATA, sink) == CURLE_OK;
}

static CURLcode transfer(const HttpRequest *request, HttpReply *reply, long *bytes_sent)
{
    CURL *handle = curl.easy_init();
    struct curl_slist *headers = headers_of(request);
    Sink sink = {.body = &reply->body, .limit = request->limit};

    CURLcode result = CURLE_FAILED_INIT;
    if (handle && headers && configure(handle, request, headers, &sink)) {
        result = curl.easy_perform(handle);
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply->code);
        curl.easy_getinfo(handle, CURLINFO_REQUEST_SIZE, bytes_sent);
    }

    curl.slist_free_all(headers);
    curl.easy_cleanup(handle);
    return result;
}

bool http_call(const HttpRequest *request, HttpReply *reply, Error *error)
{
    const char *where = text_visible(request->socket ? request->socket : request->url);
    if (!text_starts_with(request->url, "https://") && !is_plain_loopback(request->url))
        return FAIL(error, STATUS_USAGE,
                    "'%s' is not an https:// URL; plain http:// is used only for this machine",
                    where);
    if (!load(error))
        return false;

    *reply = (HttpReply){0};
    long bytes_sent = 0;
    CURLcode result = transfer(request, reply, &bytes_sent);
    if (result == CURLE_OK)
        return true;

    bool may_have_acted = request->body && bytes_sent > 0;
    Status status = may_have_acted ? STATUS_REPLY_LOST : STATUS_SCHEDULER;
    if (result == CURLE_WRITE_ERROR)
        return FAIL(error, status, "the reply of %s is larger than the limit of %zu MiB", where,
                    request->limit >> 20);
    return FAIL(error, status, "%s: %s", where, curl.easy_strerror(result));
}

bool http_is_redirect(const HttpReply *reply)
{
    return reply->code >= 300 && reply->code < 400;
}

bool http_is_client_error(const HttpReply *reply)
{
    return reply->code >= 400 && reply->code < 500;
}
