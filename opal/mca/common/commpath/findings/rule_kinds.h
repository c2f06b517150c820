/* What each rule asks of a report. */
#ifndef COMMPATH_FINDINGS_RULE_KINDS_H
#define COMMPATH_FINDINGS_RULE_KINDS_H

#include "opal/mca/common/commpath/findings/check.h"
#include "opal/mca/common/commpath/findings/rules.h"

/* One way in which some hosts fall short of a rule. */
typedef struct {
    commpath_set_t hosts;
    const char *text;
    bool certain;
    const commpath_section_t *section; /* or NULL */
} commpath_offence_t;

typedef struct {
    commpath_case_t *c;
    commpath_sections_t sections;
    const commpath_rule_t *rule;
    COMMPATH_LIST(commpath_offence_t) offences;
} commpath_hearing_t;

enum { COMMPATH_NO_VALUE, COMMPATH_NAMES, COMMPATH_WHOLE_NUMBER, COMMPATH_SPEED };

typedef struct commpath_rule_kind {
    const char *name;
    const char *example;
    void (*judge)(commpath_hearing_t *hearing);
    int value;

    /* For a rule that every path in a scope must meet: 1 if this one does, 0, or -1 for unknown. */
    int scope;
    int (*test)(const commpath_hearing_t *hearing, const commpath_link_t *link, int host);
} commpath_rule_kind_t;

/* Ends with a NULL name. */
extern const commpath_rule_kind_t commpath_rule_kinds[];

#endif
