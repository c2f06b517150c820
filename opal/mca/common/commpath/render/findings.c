#include "opal/mca/common/commpath/render/findings.h"

#include "opal/mca/common/commpath/findings/changes.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"

bool commpath_findings_in_colour;

void commpath_print_finding(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                            const commpath_finding_t *finding, const char *lead)
{
    static const char *const colours[] = {"\033[1m", "\033[1;33m", "\033[1;31m"};
    const char *repeated = commpath_changes_repeated(pool, report, finding->changes);

    fputs(commpath_findings_in_colour ? colours[finding->severity] : "", out);
    int column = fprintf(out, "%s%s [%s]", lead, commpath_severity_names[finding->severity],
                         finding->id);
    fputs(commpath_findings_in_colour ? "\033[0m " : " ", out);
    commpath_print_onward(out, column + 1, 0, finding->message);
    if (finding->changes.count > 0) {
        /* Never wrapped, so that it can be copied. */
        fputs("  fix: ", out);
        commpath_print_inert(out, commpath_change_line(pool, finding->changes));
        fputc('\n', out);
    }
    if ('\0' != *repeated) {
        commpath_print_wrapped(out, NULL, (int) sizeof("  fix:"),
                               commpath_phrase(pool, "in place of your own %s", repeated));
    }
}

void commpath_print_findings(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                             const commpath_diagnosis_t *diagnosis, int most)
{
    for (int i = 0; i < COMMPATH_MIN(diagnosis->findings.count, most); i++) {
        commpath_print_finding(out, pool, report, &diagnosis->findings.items[i], "");
    }
    if (diagnosis->findings.count > most) {
        fprintf(out, "... and %d more; 'commpath check' lists them all.\n",
                diagnosis->findings.count - most);
    }
}
