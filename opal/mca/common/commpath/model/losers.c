#include "opal/mca/common/commpath/model/losers.h"

#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/model/cohorts.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/words.h"

typedef struct {
    commpath_index_t index;
    commpath_remarks_t remarks;
} notebook_t;

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_cohorts_t cohorts;
    notebook_t unused;
    notebook_t settings;
    commpath_strings_t cited;
} inquiry_t;

static void remark(commpath_pool_t *pool, notebook_t *notebook, const char *subject,
                   const char *text, commpath_set_t groups)
{
    const char *key = commpath_phrase(pool, "%s\n%s", subject, text);
    commpath_remark_t *found = COMMPATH_ITEM_FOR(pool, &notebook->index, key, strlen(key),
                                                 notebook->remarks);

    if (NULL != found) {
        found->subject = subject;
        found->text = text;
        commpath_set_append(pool, &found->groups, groups);
    }
}

static const char *cite(inquiry_t *inquiry, const commpath_setting_t *setting)
{
    commpath_strings_add_once(inquiry->pool, &inquiry->cited,
                              NULL == setting ? NULL : setting->name);
    return commpath_setting_words(inquiry->pool, setting);
}

static bool section_uses(const commpath_section_t *section, const commpath_module_t *module,
                         bool on_any_device)
{
    COMMPATH_EACH (total, section->totals) {
        const commpath_module_t *used = &total->lane->module;
        if (commpath_same(used->transport, module->transport)
            && (on_any_device || commpath_same(used->device, module->device))) {
            return true;
        }
    }
    return false;
}

/* Whether it could have served the section at all, so that its absence needs explaining. */
static bool is_candidate(const commpath_section_t *section, const commpath_module_t *module)
{
    return NULL != module->transport && module->exclusivity >= 0
           && !commpath_same(module->transport, "self")
           && (COMMPATH_SAME_HOST == section->scope
               || (COMMPATH_REMOTE == section->scope
                   && !commpath_is_on_host_only(module->transport)));
}

static const char *cite_exclusivity(inquiry_t *inquiry, const commpath_profile_t *profile,
                                    const commpath_module_t *module)
{
    const commpath_setting_t *setting = commpath_setting_find(
        profile,
        commpath_phrase(inquiry->pool, "btl_%s_exclusivity", commpath_or(module->transport, "")));
    return NULL == setting ? "" : commpath_phrase(inquiry->pool, "; %s", cite(inquiry, setting));
}

static void explain_module(inquiry_t *inquiry, const commpath_section_t *section,
                           const commpath_profile_t *profile, const commpath_module_t *module,
                           commpath_set_t groups)
{
    commpath_pool_t *pool = inquiry->pool;
    const commpath_module_t *winner = &section->totals.items[0].lane->module;
    const char *name = module->transport;
    const char *peers = COMMPATH_SAME_HOST == section->scope ? "on the same host"
                        : section->to_all
                            ? "to other hosts"
                            : commpath_phrase(
                                pool, "to %s",
                                commpath_group_words(pool, inquiry->report, section->to));
    const char *text = "Open MPI found no matching transport or address at the other end";

    if (0 == module->send) {
        text = "it carries only one-sided traffic";
    } else if (module->exclusivity < winner->exclusivity) {
        text = commpath_phrase(pool, "exclusivity %d is below %s's %d%s%s", module->exclusivity,
                               commpath_or(winner->transport, "?"), winner->exclusivity,
                               cite_exclusivity(inquiry, profile, module),
                               cite_exclusivity(inquiry, profile, winner));
    } else if (NULL != module->device && section_uses(section, module, true)) {
        name = commpath_phrase(pool, "%s %s", name, module->device);
    }
    remark(pool, &inquiry->unused, commpath_phrase(pool, "%s, %s", name, peers), text, groups);
}

static void explain_section(inquiry_t *inquiry, const commpath_section_t *section,
                            const commpath_cohort_t *cohort)
{
    commpath_set_t groups = {0};

    if (0 == section->to.count || COMMPATH_UNKNOWN == section->totals.items[0].state) {
        return;
    }
    groups = commpath_set_common(inquiry->pool, cohort->groups, section->from);
    COMMPATH_EACH (module, cohort->profile->modules) {
        if (groups.count > 0 && is_candidate(section, module)
            && !section_uses(section, module, false)) {
            explain_module(inquiry, section, cohort->profile, module, groups);
        }
    }
}

static bool has_module(const commpath_profile_t *profile, const char *transport, const char *device)
{
    COMMPATH_EACH (module, profile->modules) {
        if (commpath_same(module->transport, transport)
            && (NULL == device || commpath_same(module->device, device))) {
            return true;
        }
    }
    return false;
}

/* Interfaces that tcp did not open. */
static void explain_interfaces(inquiry_t *inquiry, const commpath_cohort_t *cohort)
{
    const commpath_setting_t *list = commpath_setting_find(cohort->profile, "btl_tcp_if_include");

    if (NULL == list) {
        list = commpath_setting_find(cohort->profile, "btl_tcp_if_exclude");
    }
    if (!commpath_same(cohort->profile->pml, "ob1") || !has_module(cohort->profile, "tcp", NULL)) {
        return;
    }
    COMMPATH_EACH (device, cohort->kind->devices) {
        if (NULL == device->name || commpath_same(device->type, "loopback")
            || commpath_is_rdma_port(device) || has_module(cohort->profile, "tcp", device->name)) {
            continue;
        }
        const char *text = commpath_same(device->state, "down") ? "it is down"
                           : NULL != list ? commpath_phrase(inquiry->pool, "left out by %s",
                                                            cite(inquiry, list))
                                          : "tcp did not open it";
        remark(inquiry->pool, &inquiry->unused,
               commpath_phrase(inquiry->pool, "tcp %s", device->name), text, cohort->groups);
    }
}

static const char *reason_words(inquiry_t *inquiry, const commpath_profile_t *profile,
                                const commpath_loser_t *loser)
{
    if (COMMPATH_EXCLUDED == loser->reason || COMMPATH_NOT_LISTED == loser->reason) {
        return commpath_phrase(inquiry->pool, "%s %s",
                               COMMPATH_EXCLUDED == loser->reason ? "excluded by" : "not listed in",
                               cite(inquiry, commpath_setting_find(profile, loser->framework)));
    }
    if (COMMPATH_OUTRANKED == loser->reason) {
        return commpath_phrase(
            inquiry->pool, "its priority is below %s's",
            commpath_or(commpath_same(loser->framework, "pml") ? profile->pml : profile->mtl, "?"));
    }
    return commpath_or(loser->detail, "found no device or peer that it can serve");
}

/* Components that lost for the same reason share a remark. */
static void explain_components(inquiry_t *inquiry, const commpath_cohort_t *cohort)
{
    commpath_pool_t *pool = inquiry->pool;
    commpath_index_t index = {0};
    COMMPATH_LIST(commpath_remark_t) found = {0};

    COMMPATH_EACH (loser, cohort->profile->losers) {
        const char *framework = commpath_or(loser->framework, "?");
        const char *text = reason_words(inquiry, cohort->profile, loser);
        const char *key = commpath_phrase(pool, "%s\n%s", framework, text);
        commpath_remark_t *shared = COMMPATH_ITEM_FOR(pool, &index, key, strlen(key), found);
        if (NULL != shared) {
            shared->subject = commpath_phrase(
                pool, "%s%s %s", commpath_or(shared->subject, framework),
                NULL == shared->subject ? "" : ",", commpath_or(loser->name, "?"));
            shared->text = text;
        }
    }
    for (int i = 0; !pool->failed && i < found.count; i++) {
        remark(pool, &inquiry->unused, found.items[i].subject, found.items[i].text, cohort->groups);
    }
}

static void explain_winner(inquiry_t *inquiry, const commpath_cohort_t *cohort)
{
    commpath_pool_t *pool = inquiry->pool;
    const commpath_setting_t *setting = commpath_setting_find(cohort->profile, "pml");
    const char *text = "it has the highest priority of those that could run";

    if (NULL != setting && commpath_same(setting->value, cohort->profile->pml)) {
        text = commpath_phrase(pool, "asked for by %s", cite(inquiry, setting));
    }
    remark(pool, &inquiry->settings,
           commpath_phrase(pool, "pml %s", commpath_or(cohort->profile->pml, "?")), text,
           cohort->groups);
}

static void list_settings(inquiry_t *inquiry, const commpath_cohort_t *cohort)
{
    commpath_pool_t *pool = inquiry->pool;

    COMMPATH_EACH (setting, cohort->profile->settings) {
        if (NULL != setting->name && commpath_strings_find(inquiry->cited, setting->name) < 0) {
            remark(pool, &inquiry->settings,
                   commpath_phrase(pool, "%s=%s", setting->name, commpath_or(setting->value, "")),
                   commpath_phrase(pool, "from %s", commpath_source_words(setting)),
                   cohort->groups);
        }
    }
}

static commpath_remarks_t close_notebook(notebook_t *notebook)
{
    COMMPATH_EACH (found, notebook->remarks) {
        commpath_set_tidy(&found->groups);
    }
    return notebook->remarks;
}

commpath_losses_t commpath_explain_losers(commpath_pool_t *pool, const commpath_report_t *report,
                                          commpath_sections_t sections)
{
    inquiry_t inquiry = {.pool = pool, .report = report};

    inquiry.cohorts = commpath_cohorts(pool, report);
    if (pool->failed) {
        return (commpath_losses_t){0};
    }
    COMMPATH_EACH (section, sections) {
        COMMPATH_EACH (cohort, inquiry.cohorts.all) {
            explain_section(&inquiry, section, cohort);
        }
    }
    COMMPATH_EACH (cohort, inquiry.cohorts.all) {
        explain_interfaces(&inquiry, cohort);
    }
    COMMPATH_EACH (cohort, inquiry.cohorts.all) {
        explain_components(&inquiry, cohort);
        explain_winner(&inquiry, cohort);
    }
    COMMPATH_EACH (cohort, inquiry.cohorts.all) {
        list_settings(&inquiry, cohort);
    }
    if (pool->failed) {
        return (commpath_losses_t){0};
    }
    return (commpath_losses_t){close_notebook(&inquiry.unused), close_notebook(&inquiry.settings)};
}
