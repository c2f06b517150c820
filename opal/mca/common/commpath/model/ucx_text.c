#include "opal/mca/common/commpath/model/ucx_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opal/mca/common/commpath/model/medium.h"

/* From "tcp/eth0". */
static commpath_module_t module_of(commpath_pool_t *pool, const char *text, size_t length)
{
    commpath_module_t module = commpath_blank_module;
    size_t slash = COMMPATH_MIN(strcspn(text, "/"), length);

    module.transport = commpath_strndup(pool, text, slash);
    if (slash < length && !commpath_is_on_host_only(module.transport)) {
        module.device = commpath_strndup(pool, text + slash + 1, length - slash - 1);
    }
    return module;
}

/* "# md 1 : component 1 tcp", then "# resource 2 : md 1 dev 2 flags -- tcp/eth0". */
commpath_modules_t commpath_ucx_resources(commpath_pool_t *pool, const char *text)
{
    commpath_strings_t lines = commpath_split(pool, text, "\n");
    commpath_strings_t domains = {0};
    commpath_modules_t resources = {0};

    COMMPATH_EACH (line, lines) {
        commpath_strings_t words = commpath_split(pool, *line, " ");
        if (words.count < 7) {
            continue;
        }
        const char *last = words.items[words.count - 1];
        if (commpath_same(words.items[1], "md")) {
            COMMPATH_ADD(pool, domains, last);
        } else if (commpath_same(words.items[1], "resource")) {
            commpath_module_t module = module_of(pool, last, strlen(last));
            module.domain_number = (int) commpath_parse_number(words.items[5], domains.count - 1);
            module.domain = module.domain_number < 0 || NULL == domains.items
                                ? NULL
                                : domains.items[module.domain_number];
            /* Flagged "a", it only helps other transports to connect. */
            module.send = 'a' != words.items[words.count - 2][0];
            COMMPATH_ADD(pool, resources, module);
        }
    }
    return resources;
}

static bool is_same_resource(const commpath_module_t *a, const commpath_module_t *b)
{
    return commpath_same(a->transport, b->transport) && commpath_same(a->device, b->device);
}

static commpath_ucx_lane_t *lane_for(commpath_pool_t *pool, commpath_ucx_lanes_t *lanes,
                                     commpath_module_t module, commpath_modules_t resources)
{
    commpath_ucx_lane_t fresh = {commpath_blank_lane, -1, -1};

    COMMPATH_EACH (known, *lanes) {
        if (is_same_resource(&known->lane.module, &module)
            && !commpath_same(module.transport, "tcp")) {
            return known;
        }
    }
    COMMPATH_EACH (resource, resources) {
        module = is_same_resource(resource, &module) ? *resource : module;
    }
    fresh.lane.module = module;
    fresh.lane.module.send = fresh.lane.eager = fresh.lane.rdma = 0;
    return COMMPATH_ADD(pool, *lanes, fresh) ? &lanes->items[lanes->count - 1] : NULL;
}

static void read_roles(commpath_ucx_lane_t *found, commpath_strings_t words)
{
    static const char *const small[] = {"am", "tag_offload", NULL};
    static const char *const remote_memory[] = {"rma_bw#*", "rkey_ptr", NULL};
    commpath_lane_t *lane = &found->lane;

    for (int i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        if (commpath_same(words.items[i - 1], "->") && NULL != strstr(word, "md[")) {
            found->remote_domain = (int) strtol(strstr(word, "md[") + strlen("md["), NULL, 10)
                                   & UINT8_MAX;
        }
        lane->eager |= commpath_matches(small, word);
        lane->module.send |= commpath_starts_with(word, "am_bw#");
        lane->rdma |= commpath_matches(remote_memory, word);
    }
    lane->role = lane->eager ? (lane->rdma ? COMMPATH_ANY_MESSAGE : COMMPATH_SMALL_MESSAGES)
                 : lane->rdma || lane->module.send ? COMMPATH_BULK_DATA
                                                   : COMMPATH_SET_UP;
}

/* With no lane for bulk data, large messages go where the small ones do. */
static void settle_roles(commpath_ucx_lanes_t lanes)
{
    COMMPATH_EACH (found, lanes) {
        if (found->lane.rdma) {
            return;
        }
    }
    COMMPATH_EACH (found, lanes) {
        found->lane.role = found->lane.eager ? COMMPATH_ANY_MESSAGE : found->lane.role;
    }
}

/* "# lane[1]: 3:tcp/eth1.0 md[1] -> md[1]/tcp/sysdev[255] rma_bw#1 wireup", where .0 is a path. */
commpath_ucx_lanes_t commpath_ucx_lanes(commpath_pool_t *pool, const char *text,
                                        commpath_modules_t resources)
{
    commpath_ucx_lanes_t lanes = {0};

    for (const char *at = text; NULL != at && NULL != (at = strstr(at, " lane[")); at++) {
        commpath_strings_t words = commpath_split(
            pool, commpath_strndup(pool, at, strcspn(at, "\n")), " ");
        const char *name = words.count < 2 ? NULL : strchr(words.items[1], ':');
        if (NULL == name || NULL == strchr(name++, '/')) {
            continue;
        }
        const char *path = strrchr(name, '.');
        commpath_module_t module = module_of(pool, name,
                                             NULL == path ? strlen(name) : (size_t) (path - name));
        commpath_ucx_lane_t *lane = lane_for(pool, &lanes, module, resources);
        if (NULL != lane) {
            lane->number = (int) (strtol(at + strlen(" lane["), NULL, 10) & UINT8_MAX);
            read_roles(lane, words);
        }
    }
    settle_roles(lanes);
    return lanes;
}
