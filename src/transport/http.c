#include "transport/http.h"

#define CURL_DISABLE_TYPECHECK
#include <arpa/inet.h>
#include <curl/curl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define EACH_FUNCTION(DO)                                                                          \
    DO(easy_init)                                                                                  \
    DO(easy_setopt)                                                                                \
    DO(easy_perform)                                                                               \
    DO(easy_getinfo) DO(easy_cleanup) DO(easy_strerror) DO(slist_append) DO(slist_free_all)

#define DECLARE(name) __typeof__(curl_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
static struct {
    EACH_FUNCTION(DECLARE)
} curl;

static bool load(Error *error)
{
    if (curl.slist_free_all)
        return true;

    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    bool loaded = library != NULL;
#define LOAD(name) loaded = loaded && (*(void **)&curl.name = dlsym(library, "curl_" #name));
    EACH_FUNCTION(LOAD)
    return loaded || FAIL(error, STATUS_SCHEDULER,
                          "this command needs libcurl, which cannot be loaded: %s", dlerror());
}

static bool is_loopback(const char *url)
{
    if (!text_starts_with(url, "http://"))
        return false;
    const char *start = url + strlen("http://"),
               *authority = text_copy(start, strcspn(start, "/?#"));
    const char *port = authority + (authority[0] == '['
                                        ? strcspn(authority, "]") + (strchr(authority, ']') != NULL)
                                        : strcspn(authority, ":"));
    const char *host = text_copy(authority, (size_t)(port - authority));
    struct in_addr address;
    return (!*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")])) &&
           (text_equal(host, "localhost") || text_equal(host, "[::1]") ||
            (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127));
}

typedef struct {
    Buffer *body;
    size_t limit;
} Sink;

static size_t take(char *bytes, size_t size, size_t count, void *context)
{
    const Sink *sink = context;
    if (sink->body->length + size * count > sink->limit)
        return 0;
    buffer_add_bytes(sink->body, bytes, size * count);
    return size * count;
}

static bool configure(CURL *handle, const HttpRequest *request, struct curl_slist *headers)
{
    const char *authorities = getenv("CURL_CA_BUNDLE");
    bool plain = is_loopback(request->url);
    /* The newer spelling of the redirect option is missing from the libcurl of older clusters. */
    enum {
        REDIRECT_PROTOCOLS = CURLOPTTYPE_LONG + 182,
        ONLY_HTTPS = 1 << 1
    };
    return !curl.easy_setopt(handle, CURLOPT_URL, request->url) &&
           !curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers) &&
           !curl.easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method) &&
           !curl.easy_setopt(handle, CURLOPT_TIMEOUT, request->seconds) &&
           !curl.easy_setopt(handle, CURLOPT_FOLLOWLOCATION,
                             request->secret_headers.count ? 0L : 1L) &&
           !curl.easy_setopt(handle, CURLOPT_MAXREDIRS, 5L) &&
           !curl.easy_setopt(handle, (CURLoption)REDIRECT_PROTOCOLS, (long)ONLY_HTTPS) &&
           /* A proxy would take plain text off this machine. */
           (!plain || !curl.easy_setopt(handle, CURLOPT_PROXY, "")) &&
           (!authorities || !curl.easy_setopt(handle, CURLOPT_CAINFO, authorities)) &&
           (!request->socket ||
            !curl.easy_setopt(handle, CURLOPT_UNIX_SOCKET_PATH, request->socket)) &&
           (!request->body || !curl.easy_setopt(handle, CURLOPT_POSTFIELDS, request->body));
}

bool http_call(const HttpRequest *request, HttpReply *reply, Error *error)
{
    const char *where = text_visible(request->socket ? request->socket : request->url);
    if (!text_starts_with(request->url, "https://") && !is_loopback(request->url))
        return FAIL(error, STATUS_USAGE,
                    "'%s' is not an https:// URL; plain http:// is used only for this machine",
                    where);
    if (!load(error))
        return false;
    CURL *handle = curl.easy_init();
    struct curl_slist *headers = curl.slist_append(NULL, "Expect:");
    if (request->body)
        headers = curl.slist_append(headers, "Content-Type: application/json");
    for (size_t i = 0; i < request->secret_headers.count; i++)
        headers = curl.slist_append(headers, request->secret_headers.items[i]);
    *reply = (HttpReply){0};
    Sink sink = {&reply->body, request->limit};
    long sent = 0;
    CURLcode result = CURLE_FAILED_INIT;
    if (handle && headers && configure(handle, request, headers) &&
        !curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take) &&
        !curl.easy_setopt(handle, CURLOPT_WRITEDATA, &sink)) {
        result = curl.easy_perform(handle);
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply->code);
        curl.easy_getinfo(handle, CURLINFO_REQUEST_SIZE, &sent);
    }
    curl.slist_free_all(headers);
    curl.easy_cleanup(handle);
    Status status = sent > 0 && request->body ? STATUS_REPLY_LOST : STATUS_SCHEDULER;
    if (result == CURLE_WRITE_ERROR)
        return FAIL(error, status, "the reply of %s is larger than the limit of %zu MiB", where,
                    request->limit >> 20);
    return result == CURLE_OK || FAIL(error, status, "%s: %s", where, curl.easy_strerror(result));
}
