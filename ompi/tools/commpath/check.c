#include <limits.h>

#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/listing.h"
#include "ompi/tools/commpath/load.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/rules.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/findings.h"
#include "opal/mca/common/commpath/render/print.h"

static commpath_pool_t option_pool;
static commpath_rules_t rules;

static bool take(int letter, const char *value)
{
    commpath_error_t error;
    commpath_rules_t more = {0};

    commpath_listing_take(letter, value);
    if ('r' == letter && !commpath_rules_parse(&option_pool, value, &more, &error)) {
        commpath_complain("%s", error.text);
        return false;
    }
    COMMPATH_EACH (rule, more) {
        COMMPATH_ADD(&option_pool, rules, *rule);
    }
    return true;
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_listing_t listing;
    commpath_report_t report;

    if (!commpath_listing_read(pool, &commpath_finding_type, "id,severity,hosts,fix,message",
                               &listing)
        || !commpath_load(pool, operands[0], &report)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_sections_t sections = commpath_summarise(pool, &report);
    commpath_diagnosis_t diagnosis = commpath_diagnose(pool, &report, sections);
    commpath_strings_t failures = commpath_rules_check(pool, &report, sections, rules);

    if (commpath_listing_is_asked_for()) {
        commpath_print_array(stdout, pool, &listing, diagnosis.findings.items,
                             diagnosis.findings.count);
    } else if (diagnosis.findings.count > 0) {
        commpath_print_findings(stdout, pool, &report, &diagnosis, INT_MAX);
    } else if (0 == failures.count && report.job.missing.count > 0) {
        commpath_complain("nothing is wrong as far as is known, but %s",
                          commpath_missing_words(pool, &report.job));
    } else if (0 == failures.count) {
        commpath_complain("nothing is wrong%s", rules.count > 0 ? ", and every rule is met" : "");
    }
    fflush(stdout);
    COMMPATH_EACH (failure, failures) {
        commpath_complain("%s", *failure);
    }
    pool->failed |= option_pool.failed;
    return commpath_has_error(&diagnosis) || failures.count > 0 ? COMMPATH_EXIT_FOUND
                                                                : COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_check = {
    .name = "check",
    .summary = "Say what is wrong in a saved report",
    .usage = " [OPTIONS] REPORT",
    .help = "  -r, --require RULES   also test these rules, joined by commas:\n"
            "                        rdma, no-tcp, transport=NAME, device=NAME+SUBNET, rails>=2,\n"
            "                        speed>=25G, shared-memory, oob=NAME, no-errors, "
            "no-warnings\n" COMMPATH_LISTING_HELP
            "\nThe columns are id, severity, message, hosts and fix.\n"
            "The exit status is 1 if there is an error or a rule is not met.\n\n"
            "Example:\n"
            "  commpath check --require 'rdma,speed>=100G' report.json\n",
    .letters = "r:" COMMPATH_LISTING_LETTERS,
    .options = (const struct option[]){{"require", required_argument, NULL, 'r'},
                                       COMMPATH_LISTING_OPTIONS,
                                       {0}},
    .operands = 1,
    .take = take,
    .run = run,
};
