/* The report as a flat list: a row for each lane of each pair, with every reference looked up. */
#ifndef COMMPATH_PATHS_H
#define COMMPATH_PATHS_H

#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/model/report.h"

typedef struct {
    const char *plane;
    const char *from_host;
    const char *to_host;
    const char *pml;
    const char *local_address;
    const char *remote_address;
    int64_t to_job;
    int medium;
    commpath_device_t exit; /* blank if not known */
    commpath_device_t entry;
    int scope;
    commpath_lane_t lane;
    commpath_trial_t trial; /* between the two hosts; blank if there was none */
    commpath_flow_t flow;   /* without ranks on out-of-band rows and host totals */
} commpath_path_t;

/* The columns of `commpath paths`. */
extern const commpath_type_t commpath_path_type;

/* Returns false to stop the walk. */
typedef bool (*commpath_path_visitor_t)(const commpath_path_t *path, void *context);

/* Which ranks' paths to list. NULL means all. */
typedef struct {
    const commpath_set_t *from;
    const commpath_set_t *to;
} commpath_selection_t;

/* Each of these returns false if the visitor stopped it. */
bool commpath_paths_between(const commpath_report_t *report, int from, int to,
                            commpath_path_visitor_t visit, void *context);
bool commpath_paths_mpi(commpath_pool_t *pool, const commpath_report_t *report,
                        commpath_selection_t selection, commpath_path_visitor_t visit,
                        void *context);
bool commpath_paths_oob(commpath_pool_t *pool, const commpath_report_t *report,
                        commpath_selection_t selection, commpath_path_visitor_t visit,
                        void *context);

#endif
