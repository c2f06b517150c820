/* The field tables of the report and of the records that it is gathered from. */
#ifndef COMMPATH_SCHEMA_H
#define COMMPATH_SCHEMA_H

#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/model/records.h"

extern const commpath_type_t commpath_report_type;
extern const commpath_type_t commpath_profile_type;
extern const commpath_type_t commpath_kind_type;
extern const commpath_type_t commpath_host_type;
extern const commpath_type_t commpath_daemon_type;
extern const commpath_type_t commpath_lane_type;
extern const commpath_type_t commpath_plan_type;
extern const commpath_type_t commpath_outsider_type;
extern const commpath_type_t commpath_flow_type;
extern const commpath_type_t commpath_trial_type;

extern const commpath_type_t commpath_hello_type;
extern const commpath_type_t commpath_description_type;
extern const commpath_type_t commpath_traffic_type;
extern const commpath_type_t commpath_notice_type;
extern const commpath_type_t commpath_card_type;
extern const commpath_type_t commpath_probing_type;

extern const char *const commpath_state_names[];
extern const char *const commpath_role_names[];
extern const char *const commpath_outcome_names[];
extern const char *const commpath_source_names[];

#endif
