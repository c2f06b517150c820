/* hook_commpath_require: stops a job that breaks one of the user's rules. */
#ifndef COMMPATH_REQUIRE_H
#define COMMPATH_REQUIRE_H

#include "ompi/mca/hook/commpath/session.h"

/* For the collector. Returns only if there are no rules or all are met. `report` may be NULL. */
void commpath_require_of(const commpath_options_t *options, const commpath_report_t *report);

/* For the others, given the rules that the collector found met, or NULL. */
void commpath_require_confirmed(const commpath_options_t *options, const char *rules_met);

/* For a rank that cannot trust Open MPI's structures, and so can verify nothing. */
void commpath_require_impossible(const char *reason, bool is_first_rank);

/* For a rank that can hear from no other: waits for rank 0 to stop the job, and else stops it. */
void commpath_require_deferred(const commpath_options_t *options);

#endif
