/* Only network settings are read: a report is attached to tickets, and must hold no secret. */

#include <string.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/describe/variables.h"
#include "opal/mca/base/mca_base_vari.h"

#define MCA_PREFIX "OMPI_MCA_"
#define LONGEST_NAME 256

static const char *const mca_patterns[] = {
    "[bp]ml",
    "[bm]tl",
    "osc",
    "smsc",
    "[bp]ml_*",
    "[bm]tl_*",
    "smsc_*",
    "oob_tcp_*",
    "prte_if_*",
    "opal_common_ucx_*",
    "opal_common_ofi_*",
    "mpi_add_procs_cutoff",
    NULL,
};

/* These change no path, or may be secret. */
static const char *const dull_patterns[] = {"*key",     "*_key_*",     "*auth*", "*secret*",
                                            "*token*",  "*passw*",     "*uuid*", "*_verbose",
                                            "*_warn_*", "*_directory", NULL};

static const char *const environment_patterns[] = {
    "UCX_TLS",
    "UCX_*_DEVICES",
    "UCX_MAX_*_RAILS",
    "UCX_IB_GID_INDEX",
    "UCX_TCP_PORT_RANGE",
    "FI_PROVIDER",
    "FI_*_IFACE",
    "FI_VERBS_DEVICE_NAME",
    "FI_TCP_PORT_*_RANGE",
    "PRTE_MCA_prte_if_*",
    "PRTE_MCA_oob_tcp_*",
    NULL,
};

static bool bears_on_paths(const char *name)
{
    return commpath_matches(mca_patterns, name) && !commpath_matches(dull_patterns, name);
}

/* Read directly, since a setting for a component that is not loaded has no variable. */
static void add_from_environment(commpath_pool_t *pool, commpath_profile_t *profile,
                                 const char *entry)
{
    bool is_mca = commpath_starts_with(entry, MCA_PREFIX);
    const char *equals = strchr(entry, '=');
    char name[LONGEST_NAME];

    if (NULL == equals) {
        return;
    }
    entry += is_mca ? strlen(MCA_PREFIX) : 0;
    snprintf(name, sizeof(name), "%.*s", (int) (equals - entry), entry);
    if ((is_mca ? bears_on_paths(name) : commpath_matches(environment_patterns, name))
        && NULL == commpath_setting_find(profile, name)) {
        commpath_setting_t setting = {commpath_strdup(pool, name),
                                      commpath_strdup(pool, equals + 1), COMMPATH_FROM_ENVIRONMENT,
                                      NULL};
        COMMPATH_ADD(pool, profile->settings, setting);
    }
}

/* The file's own words: components rewrite some values, such as subnets into interface names. */
static void add_from_file(commpath_pool_t *pool, commpath_profile_t *profile,
                          const mca_base_var_t *variable)
{
    const mca_base_var_file_value_t *line = variable->mbv_file_value;
    const char *name = variable->mbv_full_name;

    if ((MCA_BASE_VAR_SOURCE_FILE != variable->mbv_source
         && MCA_BASE_VAR_SOURCE_OVERRIDE != variable->mbv_source)
        || 0 != (variable->mbv_flags & MCA_BASE_VAR_FLAG_SYNONYM) || !bears_on_paths(name)) {
        return;
    }
    commpath_setting_t setting = {
        .name = commpath_strdup(pool, name),
        .value = NULL == line ? commpath_variable_text(pool, variable)
                              : commpath_strdup(pool, line->mbvfv_value),
        .source = COMMPATH_FROM_FILE,
        .file = commpath_strdup(pool, NULL == line ? variable->mbv_source_file : line->mbvfv_file),
    };
    COMMPATH_ADD(pool, profile->settings, setting);
}

static int by_name(const void *a, const void *b)
{
    return commpath_compare(((const commpath_setting_t *) a)->name,
                            ((const commpath_setting_t *) b)->name);
}

void commpath_describe_settings(commpath_pool_t *pool, commpath_profile_t *profile)
{
    /* A variable names a file as its source only where the file won. */
    for (int i = 0, count = mca_base_var_get_count(); i < count; i++) {
        const mca_base_var_t *variable = commpath_variable_at(i);
        if (NULL != variable) {
            add_from_file(pool, profile, variable);
        }
    }
    for (char **entry = environ; NULL != entry && NULL != *entry; entry++) {
        add_from_environment(pool, profile, *entry);
    }
    COMMPATH_SORT(profile->settings, by_name);
}
