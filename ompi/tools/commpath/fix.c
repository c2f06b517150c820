#include <string.h>

#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/load.h"
#include "opal/mca/common/commpath/base/quote.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/changes.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"

enum { ARGUMENTS, FILE_FORM, EXPORTS };

static int form = ARGUMENTS;

static bool take(int letter, const char *value)
{
    (void) value;
    form = 'f' == letter ? FILE_FORM : EXPORTS;
    return true;
}

static void print_line(const char *text)
{
    commpath_print_inert(stdout, text);
    putchar('\n');
}

static const char *export_line(commpath_pool_t *pool, const commpath_change_t *change)
{
    return commpath_phrase(
        pool, "export %s",
        commpath_shell_word(
            pool,
            commpath_phrase(pool, "%s=%s", commpath_change_variable(pool, change), change->value)));
}

/* A parameter file holds only Open MPI's own parameters; the rest are given as comments. */
static void print_file(commpath_pool_t *pool, commpath_changes_t changes)
{
    COMMPATH_EACH (change, changes) {
        if (commpath_starts_with(commpath_change_variable(pool, change), "OMPI_MCA_")) {
            print_line(commpath_phrase(pool, "%s = %s", change->name, change->value));
        } else {
            print_line(commpath_phrase(pool, "# Also: %s", export_line(pool, change)));
            commpath_complain("%s cannot be set in a parameter file; use --exports for it",
                              change->name);
        }
    }
}

static void explain(commpath_pool_t *pool, const commpath_report_t *report,
                    const commpath_diagnosis_t *diagnosis)
{
    const char *repeated = commpath_changes_repeated(pool, report, diagnosis->changes);
    commpath_strings_t uncured = {0};

    COMMPATH_EACH (finding, diagnosis->findings) {
        if (0 == finding->changes.count && finding->severity > COMMPATH_NOTE) {
            commpath_strings_add_once(pool, &uncured, finding->id);
        }
    }
    if (uncured.count > 0) {
        commpath_complain("no option cures %s; see 'commpath check'",
                          commpath_join(pool, uncured, ", "));
    } else if (0 == diagnosis->changes.count) {
        commpath_complain("there is nothing to fix");
    }
    if ('\0' != *repeated) {
        commpath_complain("take your own %s off mpirun's command line", repeated);
    }
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_report_t report;

    if (!commpath_load(pool, operands[0], &report)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_diagnosis_t diagnosis = commpath_diagnose(pool, &report,
                                                       commpath_summarise(pool, &report));
    if (pool->failed) {
        return COMMPATH_EXIT_FINE;
    }
    if (FILE_FORM == form) {
        print_file(pool, diagnosis.changes);
    } else if (EXPORTS == form) {
        COMMPATH_EACH (change, diagnosis.changes) {
            print_line(export_line(pool, change));
        }
    } else if (diagnosis.changes.count > 0) {
        print_line(commpath_change_line(pool, diagnosis.changes));
    }
    fflush(stdout);
    explain(pool, &report, &diagnosis);
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_fix = {
    .name = "fix",
    .summary = "Print the options that cure a saved report's findings",
    .usage = " [--file | --exports] REPORT",
    .help = "Without an option, one line of mpirun arguments, quoted for the shell.\n\n"
            "  -f, --file     an MCA parameter file\n"
            "  -e, --exports  shell exports, for srun\n\n"
            "Examples:\n"
            "  eval \"mpirun $(commpath fix report.json) ./app\"\n"
            "  eval \"$(commpath fix --exports report.json)\" && srun ./app\n",
    .letters = "fe",
    .options = (const struct option[]){{"file", no_argument, NULL, 'f'},
                                       {"exports", no_argument, NULL, 'e'},
                                       {0}},
    .operands = 1,
    .take = take,
    .run = run,
};
