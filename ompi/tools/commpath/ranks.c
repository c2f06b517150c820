#include "ompi/tools/commpath/ranks.h"

#include <strings.h>

#include "opal/mca/common/commpath/render/print.h"

static bool add_host(commpath_pool_t *pool, const commpath_report_t *report, const char *name,
                     commpath_set_t *ranks)
{
    int before = ranks->count;

    for (int host = 0; host < report->hosts.count; host++) {
        if (0 == strcasecmp(report->hosts.items[host].name, name)) {
            commpath_set_append(pool, ranks, report->ranks_of_host[host]);
        }
    }
    return ranks->count > before;
}

static bool add_range(commpath_pool_t *pool, const commpath_report_t *report, const char *text,
                      commpath_set_t *ranks)
{
    int allowance = report->job.size;
    commpath_set_t range;

    if (!commpath_set_parse(pool, text, &allowance, &range) || 0 == range.count
        || range.items[range.count - 1] >= report->job.size) {
        return false;
    }
    commpath_set_append(pool, ranks, range);
    return true;
}

bool commpath_parse_ranks(commpath_pool_t *pool, const commpath_report_t *report, const char *text,
                          commpath_set_t *ranks)
{
    commpath_strings_t parts = commpath_split(pool, text, ",");
    const char *bad = 0 == parts.count ? text : NULL;

    *ranks = (commpath_set_t){0};
    COMMPATH_EACH (part, parts) {
        if (NULL == bad && !add_range(pool, report, *part, ranks)
            && !add_host(pool, report, *part, ranks)) {
            bad = *part;
        }
    }
    if (NULL != bad) {
        commpath_complain("'%s' is neither a rank from 0 to %d nor a host in the report", bad,
                          report->job.size - 1);
    }
    commpath_set_tidy(ranks);
    return NULL == bad;
}
