#include "opal/mca/common/commpath/findings/links.h"

#include "opal/mca/common/commpath/model/words.h"

static bool opened_rdma(const commpath_report_t *report, commpath_set_t groups)
{
    COMMPATH_EACH (number, groups) {
        const commpath_group_t *group = &report->groups.items[*number];
        bool found = false;
        COMMPATH_EACH (module, report->profiles.items[group->profile].modules) {
            found |= COMMPATH_RDMA == commpath_medium_of(report, group->host, module);
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

/* What UCX was seen to choose says more than what it might have. */
static bool has_seen_choices(commpath_sections_t sections)
{
    COMMPATH_EACH (section, sections) {
        if (COMMPATH_REMOTE == section->scope && section->bytes > 0) {
            return true;
        }
    }
    return false;
}

static bool is_likely(const commpath_report_t *report, const commpath_link_t *link)
{
    if (COMMPATH_CANDIDATE != link->lane->role) {
        return link->total->state >= COMMPATH_PLANNED;
    }
    return COMMPATH_RDMA == link->medium || !opened_rdma(report, link->section->from)
           || !opened_rdma(report, link->section->to);
}

commpath_links_t commpath_links(commpath_pool_t *pool, const commpath_report_t *report,
                                commpath_sections_t sections)
{
    bool settled = has_seen_choices(sections);
    commpath_links_t links = {0};

    COMMPATH_EACH (section, sections) {
        commpath_link_t link = {.section = section,
                                .from = commpath_hosts_in(pool, report, section->from),
                                .to = commpath_hosts_in(pool, report, section->to),
                                .scope = section->scope};
        COMMPATH_EACH (total, section->totals) {
            bool is_lack = NULL == total->lane->module.transport
                           && COMMPATH_ALL_LANES != total->lane->role;
            if (0 == link.from.count || !(is_lack || commpath_carries_messages(total->lane))
                || (settled && COMMPATH_CANDIDATE == total->lane->role)) {
                continue;
            }
            link.total = total;
            link.lane = total->lane;
            link.medium = commpath_medium_of(report, link.from.items[0], &link.lane->module);
            link.carries = !is_lack && is_likely(report, &link);
            COMMPATH_ADD(pool, links, link);
        }
    }
    return links;
}

const char *commpath_link_peers(commpath_pool_t *pool, const commpath_report_t *report,
                                const commpath_link_t *link)
{
    if (COMMPATH_REMOTE != link->scope) {
        return COMMPATH_SELF == link->scope ? "themselves" : "ranks on the same host";
    }
    return link->section->to_all || 0 == link->to.count
               ? "other hosts"
               : commpath_group_words(pool, report, link->section->to);
}

const commpath_profile_t *commpath_link_profile(const commpath_report_t *report,
                                                const commpath_link_t *link)
{
    return &report->profiles.items[report->groups.items[link->section->from.items[0]].profile];
}
