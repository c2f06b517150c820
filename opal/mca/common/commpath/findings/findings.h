/* What is wrong with a job, and the options that cure it. docs/findings.md explains each. */
#ifndef COMMPATH_FINDINGS_FINDINGS_H
#define COMMPATH_FINDINGS_FINDINGS_H

#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/model/summary.h"

enum { COMMPATH_NOTE, COMMPATH_WARNING, COMMPATH_ERROR };

extern const char *const commpath_severity_names[];

/* An MCA parameter or, if its name is in capitals, an environment variable. */
typedef struct {
    const char *name;
    const char *value;
} commpath_change_t;

typedef COMMPATH_LIST(commpath_change_t) commpath_changes_t;

typedef struct {
    const char *id;
    int severity;
    const char *message;
    commpath_strings_t hosts;
    commpath_set_t host_numbers;
    commpath_changes_t changes;
    commpath_strings_t fix; /* the changes as mpirun's arguments */
} commpath_finding_t;

/* The keys of `commpath check --json`. */
extern const commpath_type_t commpath_finding_type;

typedef struct {
    COMMPATH_LIST(commpath_finding_t) findings; /* the gravest first */
    commpath_changes_t changes;                 /* all their cures in one */
} commpath_diagnosis_t;

static inline bool commpath_has_error(const commpath_diagnosis_t *diagnosis)
{
    return diagnosis->findings.count > 0 && COMMPATH_ERROR == diagnosis->findings.items[0].severity;
}

/* `sections` is the report's summary. */
commpath_diagnosis_t commpath_diagnose(commpath_pool_t *pool, const commpath_report_t *report,
                                       commpath_sections_t sections);

#endif
