#include "ompi/mca/hook/commpath/options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/describe/variables.h"
#include "opal/mca/base/mca_base_var.h"
#include "opal/mca/base/mca_base_vari.h"
#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/save.h"
#include "opal/mca/common/commpath/render/text/text.h"

#define STOCK_NAME "ompi_display_comm"
#define STOCK_VARIABLE "hook_comm_method_display"
#define TEXT(number) #number
#define TEXT_OF(macro) TEXT(macro)
#define DEFAULT_PAIR_LIMIT 1024
#define DEFAULT_TIMEOUT 10

#define DEFAULT_STALL 30

enum { DISPLAY, DETAIL, OUTPUT, JSON, REQUIRE, STALL, PAIR_LIMIT, TIMEOUT, PARAMETERS };

/* All are strings, so that a bad value is ours to explain, once, and never stops the job. */
static const struct {
    const char *name;
    const char *initial;
    mca_base_var_info_lvl_t level;
    const char *help;
} parameters[PARAMETERS] = {
    {"display", "", OPAL_INFO_LVL_1,
     "When to print the report of how the ranks reach each other: mpi_init (the plan, before any "
     "message can hang), mpi_finalize (with the bytes really sent), or both, joined by a "
     "comma. " STOCK_NAME " takes the same values and does the same."},
    {"detail", "summary", OPAL_INFO_LVL_1,
     "How much to print: summary (alike hosts share a row), ranks (adds a line per rank) or peers "
     "(adds every pair of ranks)."},
    {"output", "stderr", OPAL_INFO_LVL_1,
     "Where to print: stderr, stdout, none, or the name of a file on rank 0's host, in which %j "
     "stands for the job's id."},
    {"json", "", OPAL_INFO_LVL_1,
     "A file on rank 0's host to save the report in, for the commpath command; %j stands for the "
     "job's id. Given alone, it is written at MPI_Init and again at MPI_Finalize, and nothing is "
     "printed."},
    {"require", "", OPAL_INFO_LVL_1,
     "Rules that the job must meet, or it is stopped inside MPI_Init. Joined by commas: rdma, "
     "no-tcp, transport=NAME, device=NAME+SUBNET, rails>=2, speed>=25G, shared-memory, oob=NAME, "
     "no-errors, no-warnings."},
    {"stall", "", OPAL_INFO_LVL_1,
     "Seconds after which a TCP connection that gets no answer is reported; 0 for never. With any "
     "report the default is " TEXT_OF(DEFAULT_STALL) "; given alone, it turns on just this."},
    {"pair_limit", TEXT_OF(DEFAULT_PAIR_LIMIT), OPAL_INFO_LVL_4,
     "In a job with more ranks than this, bytes are kept per pair of hosts, not of ranks."},
    {"timeout", TEXT_OF(DEFAULT_TIMEOUT), OPAL_INFO_LVL_4,
     "Seconds to wait at MPI_Init for a rank that gives no sign of running commpath."},
};

static char *values[PARAMETERS];

void commpath_options_register(const mca_base_component_t *component)
{
    for (int i = 0; i < PARAMETERS; i++) {
        values[i] = (char *) parameters[i].initial;
        mca_base_component_var_register(component, parameters[i].name, parameters[i].help,
                                        MCA_BASE_VAR_TYPE_STRING, NULL, 0, 0, parameters[i].level,
                                        MCA_BASE_VAR_SCOPE_READONLY, &values[i]);
    }
}

/* The value without the white space around it; NULL if that leaves nothing. */
static const char *value_of(commpath_pool_t *pool, int parameter)
{
    commpath_strings_t whole = commpath_split(pool, values[parameter], "");
    return 0 == whole.count ? NULL : whole.items[0];
}

static void reject(commpath_pool_t *pool, commpath_options_t *options, const char *name,
                   const char *value, const char *valid)
{
    const char *prefix = commpath_same(name, STOCK_NAME) ? "" : "hook_commpath_";
    COMMPATH_ADD(
        pool, options->mistakes,
        commpath_phrase(pool, "ignoring '%s' in %s%s, which takes %s", value, prefix, name, valid));
}

/* Stock Open MPI also takes the phases as bits of a number. */
static void read_phases(commpath_pool_t *pool, commpath_options_t *options, const char *name,
                        const char *value)
{
    static const char *const words[] = {"none", "mpi_init", "mpi_finalize", "both", NULL};
    commpath_strings_t given = commpath_split(pool, value, ", \t");
    bool rejected = false;

    COMMPATH_EACH (word, given) {
        int64_t bits = COMMPATH_MAX(commpath_names_find(words, *word),
                                    commpath_parse_number(*word, 3));
        if (bits >= 0) {
            options->print[COMMPATH_AT_INIT] |= 0 != (bits & 1);
            options->print[COMMPATH_AT_FINALIZE] |= 0 != (bits & 2);
        } else if (!rejected) {
            reject(pool, options, name, *word, "mpi_init, mpi_finalize or both");
            rejected = true;
        }
    }
}

/*
 * From 5.0 the variable is the stock table's. That takes no spaces, and itself complains of a word
 * that it does not know, so we read the text as it was given and keep our mistakes to ourselves.
 */
static void read_stock_variable(commpath_pool_t *pool, commpath_options_t *options,
                                const mca_base_var_t *variable)
{
    const mca_base_var_file_value_t *line = variable->mbv_file_value;
    const char *given = commpath_or(getenv("OMPI_MCA_" STOCK_NAME),
                                    getenv("OMPI_MCA_" STOCK_VARIABLE));

    read_phases(pool, options, STOCK_NAME, NULL == line ? given : line->mbvfv_value);
    options->mistakes.count = 0;
}

/* Before 5.0 nobody has the variable. */
static void read_stand_in(commpath_pool_t *pool, commpath_options_t *options)
{
    static char *value;

    value = NULL;
    int index = mca_base_var_register("ompi", "ompi", NULL, "display_comm",
                                      "See hook_commpath_display.", MCA_BASE_VAR_TYPE_STRING, NULL,
                                      0, MCA_BASE_VAR_FLAG_INTERNAL, OPAL_INFO_LVL_1,
                                      MCA_BASE_VAR_SCOPE_READONLY, &value);
    read_phases(pool, options, STOCK_NAME, value);
    /* Its storage goes when this library is unloaded, which is before Open MPI clears up. */
    mca_base_var_deregister(index);
}

static const char *read_file_name(commpath_pool_t *pool, commpath_options_t *options, int parameter)
{
    const char *name = value_of(pool, parameter);

    if (NULL != name && NULL == commpath_expand_name(pool, name, "", false)) {
        reject(pool, options, parameters[parameter].name, name,
               "a file name, with %j for the job's id and %% for a percent sign");
        return NULL;
    }
    return name;
}

static void read_output(commpath_pool_t *pool, commpath_options_t *options)
{
    static const char *const words[] = {"none", "stdout", "stderr", NULL};
    static const int descriptors[] = {-1, STDOUT_FILENO, STDERR_FILENO};
    const char *value = commpath_or(read_file_name(pool, options, OUTPUT), "stderr");
    int word = commpath_names_find(words, value);

    options->output_fd = word < 0 ? -1 : descriptors[word];
    options->output_file = word < 0 ? value : NULL;
}

static int read_number(commpath_pool_t *pool, commpath_options_t *options, int parameter, int least,
                       int otherwise)
{
    const char *value = value_of(pool, parameter);
    int number = (int) commpath_parse_number(value, INT_MAX);

    if (number < least && NULL != value) {
        reject(pool, options, parameters[parameter].name, value,
               commpath_phrase(pool, "a whole number from %d up", least));
    }
    return number < least ? otherwise : number;
}

/* The probe has one report, and is there to look at a job that the rules might stop. */
static void adapt_to_probe(commpath_options_t *options)
{
    options->probe = commpath_same(getenv(COMMPATH_PROBE_REQUEST), "all")
                         ? COMMPATH_PROBE_ALL_PAIRS
                         : COMMPATH_PROBE_SOME_PAIRS;
    options->print[COMMPATH_AT_INIT] = true;
    options->print[COMMPATH_AT_FINALIZE] = options->save[COMMPATH_AT_FINALIZE] = false;
    options->require = NULL;
    options->stall = 0;
}

commpath_options_t commpath_options_read(commpath_pool_t *pool)
{
    commpath_options_t options = {0};
    const mca_base_var_t *stock = commpath_variable_find(STOCK_VARIABLE);
    const char *detail = commpath_or(value_of(pool, DETAIL), "summary");

    if (NULL == stock) {
        read_stand_in(pool, &options);
    } else {
        read_stock_variable(pool, &options, stock);
    }
    read_phases(pool, &options, parameters[DISPLAY].name, values[DISPLAY]);
    read_output(pool, &options);
    options.json = read_file_name(pool, &options, JSON);
    options.pair_limit = read_number(pool, &options, PAIR_LIMIT, 1, DEFAULT_PAIR_LIMIT);
    options.timeout = read_number(pool, &options, TIMEOUT, 1, DEFAULT_TIMEOUT);
    options.require = value_of(pool, REQUIRE);
    /* Rules must not be lost for want of memory. */
    options.require = pool->failed && NULL != values[REQUIRE] && '\0' != *values[REQUIRE]
                          ? values[REQUIRE]
                          : options.require;
    options.detail = commpath_names_find(commpath_detail_names, detail);
    if (options.detail < 0) {
        reject(pool, &options, parameters[DETAIL].name, detail, "summary, ranks or peers");
        options.detail = COMMPATH_SUMMARY;
    }
    /* Saving at init costs little, and leaves something to read if the job never finishes. */
    options.save[COMMPATH_AT_INIT] = NULL != options.json;
    options.save[COMMPATH_AT_FINALIZE] = NULL != options.json
                                         && (options.print[COMMPATH_AT_FINALIZE]
                                             || !options.print[COMMPATH_AT_INIT]);
    options.stall = read_number(pool, &options, STALL, 0,
                                commpath_options_want_any(&options) ? DEFAULT_STALL : 0);
    if (NULL != getenv(COMMPATH_PROBE_REQUEST)) {
        adapt_to_probe(&options);
    }
    return options;
}

bool commpath_options_want_any(const commpath_options_t *options)
{
    return NULL != options->require || commpath_options_want(options, COMMPATH_AT_INIT)
           || commpath_options_want(options, COMMPATH_AT_FINALIZE);
}
