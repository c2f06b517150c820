/* What the checks share. A new one is a file in checks/ and a line in findings.c. */
#ifndef COMMPATH_FINDINGS_CHECK_H
#define COMMPATH_FINDINGS_CHECK_H

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/findings.h"
#include "opal/mca/common/commpath/findings/links.h"
#include "opal/mca/common/commpath/model/words.h"

/* One device of one host. */
typedef struct {
    int host;
    const commpath_device_t *device;
    bool opened;         /* by the stack, for other hosts */
    bool carries;        /* messages to other hosts take it, or are likely to */
    bool shares_address; /* with another machine */
    bool blamed;         /* by an earlier check, so that one fault makes one finding */
} commpath_nic_t;

typedef COMMPATH_LIST(commpath_nic_t) commpath_nics_t;
typedef COMMPATH_LIST(commpath_nic_t *) commpath_nic_refs_t;

/* What would cure a finding. selection.c turns all but `changes` into the stack's own setting. */
typedef struct {
    commpath_changes_t changes;
    commpath_nic_refs_t
        bad_networks; /* to be left out, on every host, with the networks that they are in */
    commpath_nic_refs_t bad_devices; /* to be left out alone */
    bool reselect;                   /* spell the devices in use anew */
    const char
        *prefer; /* names and subnets to use in place of those in use; "" for any that work */
} commpath_remedy_t;

/* A finding in the making. */
typedef struct {
    const char *id;
    int severity;
    const char *text;
    commpath_set_t hosts;
    commpath_remedy_t remedy;
} commpath_draft_t;

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_links_t links;
    commpath_nics_t *nics; /* by host */
    const char *id;        /* of the check at work */
    COMMPATH_LIST(commpath_draft_t) drafts;
    commpath_index_t texts;
    commpath_draft_t spare;
} commpath_case_t;

/* False if memory ran out. */
bool commpath_case_open(commpath_case_t *c, commpath_pool_t *pool, const commpath_report_t *report,
                        commpath_sections_t sections);

/* NULL if the host has no such device. */
commpath_nic_t *commpath_nic(const commpath_case_t *c, int host, const char *device);

/*
 * Records a finding on a host. Its text follows "On HOSTS, ", and hosts with the same text share
 * one. Returns its remedy, never NULL, which is good until the next call.
 */
commpath_remedy_t *commpath_find(commpath_case_t *c, int severity, int host, const char *format,
                                 ...) COMMPATH_PRINTF(4);

/* The same, on several. */
commpath_remedy_t *commpath_find_on(commpath_case_t *c, int severity, commpath_set_t hosts,
                                    const char *text);

/* Adds a change, unless the name has one. */
void commpath_change(commpath_pool_t *pool, commpath_changes_t *changes, const char *name,
                     const char *value);

/* Blames the device, which may be NULL, and has the remedy leave out its network. */
void commpath_blame(commpath_case_t *c, commpath_remedy_t *remedy, commpath_nic_t *nic);

/* The value of a setting, or NULL. */
const char *commpath_setting_value(const commpath_profile_t *profile, const char *name);

void commpath_check_local_address(commpath_case_t *c);
void commpath_check_unreachable(commpath_case_t *c);
void commpath_check_stalled(commpath_case_t *c);
void commpath_check_pml_mismatch(commpath_case_t *c);
void commpath_check_singleton(commpath_case_t *c);
void commpath_check_setting_ignored(commpath_case_t *c);
void commpath_check_mtu_mismatch(commpath_case_t *c);
void commpath_check_rdma_unused(commpath_case_t *c);
void commpath_check_odd_host(commpath_case_t *c);
void commpath_check_shared_egress(commpath_case_t *c);
void commpath_check_slow_rail(commpath_case_t *c);
void commpath_check_no_shared_memory(commpath_case_t *c);
void commpath_check_no_single_copy(commpath_case_t *c);
void commpath_check_far_device(commpath_case_t *c);
void commpath_check_fd_limit(commpath_case_t *c);

#endif
