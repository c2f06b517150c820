/* The rules of hook_commpath_require and `commpath check --require`. */
#ifndef COMMPATH_FINDINGS_RULES_H
#define COMMPATH_FINDINGS_RULES_H

#include "opal/mca/common/commpath/model/summary.h"

typedef struct {
    const struct commpath_rule_kind *kind;
    const char *text; /* as it was given */
    commpath_strings_t names;
    int64_t number;
} commpath_rule_t;

typedef COMMPATH_LIST(commpath_rule_t) commpath_rules_t;

/* False if any is misspelt, or there is none. */
bool commpath_rules_parse(commpath_pool_t *pool, const char *text, commpath_rules_t *rules,
                          commpath_error_t *error);

/* A sentence for each rule that is broken or cannot be verified. Test the pool for failure too. */
commpath_strings_t commpath_rules_check(commpath_pool_t *pool, const commpath_report_t *report,
                                        commpath_sections_t sections, commpath_rules_t rules);

#endif
