#include "dispatch/reach.h"

#include "sched/driver.h"
#include "site/config.h"
#include "transport/ssh.h"
#include "util/file.h"

static bool route_here(const Job *job, Route *route)
{
    route->setting = driver_setting(job->scheduler);
    return path_search(driver_of(job->scheduler, route)->command) != NULL;
}

static bool route_configured(const Job *job, Route *route)
{
    Catalog catalog;
    Target target;
    Config config;
    Error ignored;
    if (!config_path() || !file_has_content(config_path()) || !catalog_open(&catalog, &ignored) ||
        !catalog_find(&catalog, job->target, &target, &ignored) ||
        !config_load(config_path(), &catalog, target.site, &config, &ignored))
        return false;

    route->ssh = config_settings(&config, target.site, target.partition).ssh;
    return route->ssh && !text_equal(route->ssh, "none") && ssh_check_host(route->ssh, &ignored);
}

bool reach_route(const Job *job, RouteSource source, Route *route)
{
    if (source == ROUTE_RECORDED) {
        *route = job->route;
        return true;
    }

    /* Without the controller's name, nothing could tell whether another route leads to it. */
    if (!job->controller || job->route.rest)
        return false;

    *route = (Route){.federated = job->route.federated};
    bool exists = source == ROUTE_HERE ? route_here(job, route) : route_configured(job, route);
    return exists && !route_equal(route, &job->route);
}
