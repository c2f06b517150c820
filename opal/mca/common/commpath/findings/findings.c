#include "opal/mca/common/commpath/findings/findings.h"

#include "opal/mca/common/commpath/findings/changes.h"
#include "opal/mca/common/commpath/findings/selection.h"

const char *const commpath_severity_names[] = {"note", "warning", "error", NULL};

static const commpath_field_t fields[] = {
    COMMPATH_FIELD(commpath_finding_t, id, COMMPATH_STRING),
    COMMPATH_FIELD(commpath_finding_t, severity, COMMPATH_ENUM, .names = commpath_severity_names),
    COMMPATH_FIELD(commpath_finding_t, message, COMMPATH_STRING),
    COMMPATH_FIELD(commpath_finding_t, hosts, COMMPATH_ARRAY,
                   .item = COMMPATH_ITEMS(COMMPATH_STRING)),
    COMMPATH_FIELD(commpath_finding_t, fix, COMMPATH_ARRAY,
                   .item = COMMPATH_ITEMS(COMMPATH_STRING)),
};
const commpath_type_t commpath_finding_type = COMMPATH_TYPE(commpath_finding_t, fields);

/* Causes come before their symptoms, and where two cures clash the earlier wins. */
static const struct {
    const char *id;
    void (*run)(commpath_case_t *c);
} checks[] = {
    {"pml-mismatch", commpath_check_pml_mismatch},
    {"singleton", commpath_check_singleton},
    {"local-address", commpath_check_local_address},
    {"unreachable", commpath_check_unreachable},
    {"stalled", commpath_check_stalled},
    {"rdma-unused", commpath_check_rdma_unused},
    {"setting-ignored", commpath_check_setting_ignored},
    {"mtu-mismatch", commpath_check_mtu_mismatch},
    {"odd-host", commpath_check_odd_host},
    {"shared-egress", commpath_check_shared_egress},
    {"slow-rail", commpath_check_slow_rail},
    {"no-shared-memory", commpath_check_no_shared_memory},
    {"no-single-copy", commpath_check_no_single_copy},
    {"far-device", commpath_check_far_device},
    {"fd-limit", commpath_check_fd_limit},
};

static commpath_finding_t finish(const commpath_case_t *c, commpath_draft_t *draft)
{
    commpath_finding_t finding = {.id = draft->id,
                                  .severity = draft->severity,
                                  .changes = commpath_remedy_changes(c, &draft->remedy)};

    commpath_set_tidy(&draft->hosts);
    finding.host_numbers = draft->hosts;
    COMMPATH_EACH (host, draft->hosts) {
        COMMPATH_ADD(c->pool, finding.hosts, c->report->hosts.items[*host].name);
    }
    finding.message = commpath_phrase(
        c->pool, "On %s, %s",
        commpath_shorten(c->pool, commpath_hostlist_format(c->pool, finding.hosts)), draft->text);
    finding.fix = commpath_change_arguments(c->pool, finding.changes);
    return finding;
}

static void merge_remedy(commpath_pool_t *pool, commpath_remedy_t *all,
                         const commpath_remedy_t *one)
{
    COMMPATH_EACH (change, one->changes) {
        commpath_change(pool, &all->changes, change->name, change->value);
    }
    COMMPATH_EACH (nic, one->bad_networks) {
        COMMPATH_ADD(pool, all->bad_networks, *nic);
    }
    COMMPATH_EACH (nic, one->bad_devices) {
        COMMPATH_ADD(pool, all->bad_devices, *nic);
    }
    all->reselect |= one->reselect;
    if (NULL == all->prefer || '\0' == *all->prefer) {
        all->prefer = commpath_or(one->prefer, all->prefer);
    }
}

commpath_diagnosis_t commpath_diagnose(commpath_pool_t *pool, const commpath_report_t *report,
                                       commpath_sections_t sections)
{
    commpath_diagnosis_t diagnosis = {0};
    commpath_remedy_t all = {0};
    commpath_case_t c;

    if (!commpath_case_open(&c, pool, report, sections)) {
        return diagnosis;
    }
    for (int i = 0; !pool->failed && i < COMMPATH_COUNT(checks); i++) {
        c.id = checks[i].id;
        checks[i].run(&c);
    }
    for (int severity = COMMPATH_ERROR; !pool->failed && severity >= COMMPATH_NOTE; severity--) {
        COMMPATH_EACH (draft, c.drafts) {
            if (draft->severity == severity) {
                commpath_finding_t finding = finish(&c, draft);
                COMMPATH_ADD(pool, diagnosis.findings, finding);
                /* One that has no cure must not take away the others'. */
                if (finding.changes.count > 0) {
                    merge_remedy(pool, &all, &draft->remedy);
                }
            }
        }
    }
    diagnosis.changes = commpath_remedy_changes(&c, &all);
    return diagnosis;
}
