#include "opal/mca/common/commpath/findings/check.h"

#include <stdarg.h>

#include "opal/mca/common/commpath/base/ip.h"
#include <string.h>

commpath_nic_t *commpath_nic(const commpath_case_t *c, int host, const char *device)
{
    for (int i = 0; host >= 0 && NULL != device && i < c->nics[host].count; i++) {
        if (commpath_same(c->nics[host].items[i].device->name, device)) {
            return &c->nics[host].items[i];
        }
    }
    return NULL;
}

static void mark_uses(commpath_case_t *c)
{
    COMMPATH_EACH (group, c->report->groups) {
        COMMPATH_EACH (module, c->report->profiles.items[group->profile].modules) {
            commpath_nic_t *nic = commpath_nic(c, group->host, module->device);
            if (NULL != nic) {
                nic->opened = commpath_leaves_host(c->report, group->host, module);
            }
        }
    }
    COMMPATH_EACH (link, c->links) {
        for (int i = 0; link->carries && COMMPATH_REMOTE == link->scope && i < link->from.count;
             i++) {
            commpath_nic_t *nic = commpath_nic(c, link->from.items[i], link->lane->module.device);
            if (NULL != nic) {
                nic->carries = true;
            }
        }
    }
}

static bool is_global_ip(const char *address)
{
    commpath_ip_t ip = commpath_ip_parse(address);

    return 0 != ip.family && !commpath_ip_is_loopback(ip);
}

/* A host with no address to itself is another name for some machine, and reaches itself rightly. */
static void mark_shared_addresses(commpath_case_t *c)
{
    commpath_index_t index = {0};
    commpath_ints_t owners = {0};

    for (int pass = 0; pass < 2; pass++) {
        for (int host = 0; host < c->report->hosts.count; host++) {
            bool has_own = false;
            COMMPATH_EACH (address, c->report->hosts.items[host].addresses) {
                commpath_nic_t *nic = commpath_nic(c, host, address->device);
                if (NULL == nic || commpath_is_rdma_port(nic->device)
                    || !is_global_ip(address->address)) {
                    continue;
                }
                int *count = COMMPATH_ITEM_FOR(c->pool, &index, address->address,
                                               strlen(address->address), owners);
                if (NULL != count && 0 == pass) {
                    ++*count;
                } else if (NULL != count) {
                    nic->shares_address |= *count > 1;
                    has_own |= 1 == *count;
                }
            }
            COMMPATH_EACH (nic, c->nics[host]) {
                nic->shares_address &= has_own;
            }
        }
    }
}

bool commpath_case_open(commpath_case_t *c, commpath_pool_t *pool, const commpath_report_t *report,
                        commpath_sections_t sections)
{
    *c = (commpath_case_t){
        .pool = pool,
        .report = report,
        .links = commpath_links(pool, report, sections),
        .nics = commpath_alloc(pool, (size_t) report->hosts.count, sizeof(commpath_nics_t))};
    if (NULL == c->nics) {
        return false;
    }
    for (int host = 0; host < report->hosts.count; host++) {
        COMMPATH_EACH (device, commpath_devices_of(report, host)) {
            if (NULL != device->name && !commpath_same(device->type, "loopback")) {
                COMMPATH_ADD(pool, c->nics[host],
                             ((commpath_nic_t){.host = host, .device = device}));
            }
        }
    }
    mark_uses(c);
    mark_shared_addresses(c);
    return !pool->failed;
}

commpath_remedy_t *commpath_find_on(commpath_case_t *c, int severity, commpath_set_t hosts,
                                    const char *text)
{
    text = commpath_or(text, "");
    commpath_draft_t *draft = COMMPATH_ITEM_FOR(c->pool, &c->texts, text, strlen(text), c->drafts);

    draft = NULL == draft ? &c->spare : draft;
    draft->id = c->id;
    draft->severity = severity;
    draft->text = text;
    commpath_set_append(c->pool, &draft->hosts, hosts);
    return &draft->remedy;
}

commpath_remedy_t *commpath_find(commpath_case_t *c, int severity, int host, const char *format,
                                 ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = commpath_vformat(c->pool, format, arguments);
    va_end(arguments);
    return commpath_find_on(c, severity, (commpath_set_t){&host, 1, 0}, text);
}

void commpath_change(commpath_pool_t *pool, commpath_changes_t *changes, const char *name,
                     const char *value)
{
    COMMPATH_EACH (change, *changes) {
        if (commpath_same(change->name, name)) {
            return;
        }
    }
    if (NULL != name && NULL != value) {
        COMMPATH_ADD(pool, *changes, ((commpath_change_t){name, value}));
    }
}

void commpath_blame(commpath_case_t *c, commpath_remedy_t *remedy, commpath_nic_t *nic)
{
    if (NULL != nic) {
        nic->blamed = true;
        COMMPATH_ADD(c->pool, remedy->bad_networks, nic);
    }
}

const char *commpath_setting_value(const commpath_profile_t *profile, const char *name)
{
    const commpath_setting_t *setting = commpath_setting_find(profile, name);

    return NULL == setting ? NULL : commpath_or(setting->value, "");
}
