/*
 * Ranks get mpirun's arguments through the environment, and from 5.0 the user's parameter files
 * too. The collector traces each such setting back to where it was made.
 */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/describe/describe.h"
#include "opal/mca/base/mca_base_vari.h"
#include "opal/mca/common/commpath/host/daemon.h"
#include "opal/mca/installdirs/installdirs.h"

static const char *after(const char *text, const char *prefix)
{
    return commpath_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* "--mca NAME VALUE" in any of its spellings, "-x NAME=VALUE" or "-x OMPI_MCA_NAME=VALUE". */
static bool sets(const char *option, const char *argument, const char *name)
{
    if (0 == fnmatch("-*mca", option, 0)) {
        return commpath_same(argument, after(name, "PRTE_MCA_"));
    }
    argument = after(argument, "OMPI_MCA_");
    return commpath_same(option, "-x") && commpath_starts_with(argument, name)
           && '=' == argument[strlen(name)];
}

static bool is_argument(commpath_strings_t arguments, const char *name)
{
    for (int i = 1; i < arguments.count; i++) {
        if (sets(arguments.items[i - 1], arguments.items[i], name)) {
            return true;
        }
    }
    return false;
}

static void read_file(commpath_pool_t *pool, const char *path, commpath_profile_t *filed)
{
    mca_base_var_file_value_t *line;
    opal_list_t lines;

    if (NULL == path || 0 != access(path, R_OK)) {
        return;
    }
    OBJ_CONSTRUCT(&lines, opal_list_t);
    mca_base_parse_paramfile(path, &lines);
    OPAL_LIST_FOREACH (line, &lines, mca_base_var_file_value_t) {
        commpath_setting_t setting = {commpath_strdup(pool, line->mbvfv_var),
                                      commpath_strdup(pool, line->mbvfv_value), COMMPATH_FROM_FILE,
                                      path};
        COMMPATH_ADD(pool, filed->settings, setting);
    }
    OPAL_LIST_DESTRUCT(&lines);
}

/* What mpirun may have read for the ranks, the strongest first. */
static commpath_profile_t read_files(commpath_pool_t *pool, commpath_strings_t arguments)
{
    commpath_profile_t filed = {0};

    for (int i = 1; i < arguments.count; i++) {
        if (0 == fnmatch("-*tune", arguments.items[i - 1], 0)) {
            commpath_strings_t paths = commpath_split(pool, arguments.items[i], ",");
            COMMPATH_EACH (path, paths) {
                read_file(pool, *path, &filed);
            }
        }
    }
    if (NULL != getenv("OPAL_USER_PARAMS_GIVEN") && NULL != getenv("HOME")) {
        read_file(pool, commpath_format(pool, "%s/.openmpi/mca-params.conf", getenv("HOME")),
                  &filed);
    }
    if (NULL != getenv("OPAL_SYS_PARAMS_GIVEN")) {
        read_file(pool,
                  commpath_format(pool, "%s/openmpi-mca-params.conf", opal_install_dirs.sysconfdir),
                  &filed);
    }
    return filed;
}

static void trace(commpath_setting_t *setting, commpath_strings_t arguments,
                  const commpath_profile_t *filed)
{
    const commpath_setting_t *line = commpath_setting_find(filed, setting->name);

    if (is_argument(arguments, setting->name)) {
        setting->source = COMMPATH_FROM_COMMAND_LINE;
    } else if (NULL != line && commpath_same(line->value, setting->value)) {
        *setting = *line;
    } else if (0 == arguments.count) {
        setting->source = COMMPATH_FROM_EITHER;
    }
}

void commpath_trace_settings(commpath_pool_t *pool, commpath_report_t *report)
{
    commpath_strings_t arguments = commpath_mpirun_arguments(pool, report->hosts.items[0].daemon);
    commpath_profile_t filed = read_files(pool, arguments);

    COMMPATH_EACH (profile, report->profiles) {
        COMMPATH_EACH (setting, profile->settings) {
            if (COMMPATH_FROM_ENVIRONMENT == setting->source && NULL != setting->name) {
                trace(setting, arguments, &filed);
            }
        }
    }
}
