#include "opal/mca/common/commpath/findings/changes.h"

#include "opal/mca/common/commpath/base/quote.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/words.h"

static bool is_variable(const commpath_change_t *change)
{
    return change->name[0] >= 'A' && change->name[0] <= 'Z';
}

static bool is_for_launcher(const commpath_change_t *change)
{
    return commpath_starts_with(change->name, "prte_");
}

commpath_strings_t commpath_change_arguments(commpath_pool_t *pool, commpath_changes_t changes)
{
    commpath_strings_t arguments = {0};

    COMMPATH_EACH (change, changes) {
        if (is_variable(change)) {
            COMMPATH_ADD(pool, arguments, "-x");
            COMMPATH_ADD(pool, arguments,
                         commpath_phrase(pool, "%s=%s", change->name, change->value));
        } else {
            COMMPATH_ADD(pool, arguments, is_for_launcher(change) ? "--prtemca" : "--mca");
            COMMPATH_ADD(pool, arguments, change->name);
            COMMPATH_ADD(pool, arguments, change->value);
        }
    }
    return arguments;
}

const char *commpath_change_line(commpath_pool_t *pool, commpath_changes_t changes)
{
    commpath_strings_t words = commpath_change_arguments(pool, changes);

    COMMPATH_EACH (word, words) {
        *word = commpath_shell_word(pool, *word);
    }
    return commpath_join(pool, words, " ");
}

const char *commpath_change_variable(commpath_pool_t *pool, const commpath_change_t *change)
{
    return commpath_phrase(pool, "%s%s",
                           is_variable(change)       ? ""
                           : is_for_launcher(change) ? "PRTE_MCA_"
                                                     : "OMPI_MCA_",
                           change->name);
}

const char *commpath_changes_repeated(commpath_pool_t *pool, const commpath_report_t *report,
                                      commpath_changes_t changes)
{
    commpath_strings_t names = {0};

    COMMPATH_EACH (change, changes) {
        COMMPATH_EACH (profile, report->profiles) {
            const commpath_setting_t *setting = commpath_setting_find(profile, change->name);
            if (NULL != setting && setting->source >= COMMPATH_FROM_COMMAND_LINE) {
                commpath_strings_add_once(pool, &names, change->name);
            }
        }
    }
    return commpath_join(pool, names, ", ");
}
