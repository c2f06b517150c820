#include <stdlib.h>

#include "ompi/tools/commpath/builds.h"
#include "ompi/tools/commpath/command.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/probe/request.h"
#include "opal/mca/common/commpath/render/print.h"

static const char *json;
static bool all_pairs;

static bool take(int letter, const char *value)
{
    json = 'J' == letter ? value : json;
    all_pairs |= 'a' == letter;
    return true;
}

static int run(commpath_pool_t *pool, char **operands)
{
    (void) operands;
    if (0 != setenv(COMMPATH_PROBE_REQUEST, all_pairs ? "all" : "some", 1)
        || 0 != setenv("OMPI_MCA_hook_commpath_output", "stdout", 0)
        || (NULL != json && 0 != setenv("OMPI_MCA_hook_commpath_json", json, 1))) {
        pool->failed = true;
        return COMMPATH_EXIT_FINE;
    }
    if (!commpath_run_as_rank(pool)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    int status = (int) commpath_parse_number(getenv(COMMPATH_PROBE_RESULT),
                                             COMMPATH_EXIT_BAD_INPUT);
    if (status < 0) {
        commpath_complain("the component did not load in this rank; 'commpath doctor' says why");
    }
    return status < 0 ? COMMPATH_EXIT_BAD_INPUT : status;
}

const commpath_command_t commpath_command_probe = {
    .name = "probe",
    .summary = "Under mpirun or srun, try and measure every link",
    .usage = " [--json REPORT] [--all-pairs]",
    .help = "Run it in place of the program, with the same hosts and MCA settings.\n\n"
            "  -J, --json REPORT  save the report, for the other commands\n"
            "  -a, --all-pairs    try every pair of hosts, not a few partners for each\n\n"
            "The exit status is 1 if there is an error finding.\n\n"
            "Example:\n"
            "  mpirun --host a,b commpath probe --json probe.json && commpath fix probe.json\n",
    .letters = "J:a",
    .options = (const struct option[]){{"json", required_argument, NULL, 'J'},
                                       {"all-pairs", no_argument, NULL, 'a'},
                                       {0}},
    .take = take,
    .run = run,
};
