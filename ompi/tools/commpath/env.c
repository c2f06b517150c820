#include <stdlib.h>
#include <string.h>

#include "installed.h"
#include "ompi/tools/commpath/builds.h"
#include "ompi/tools/commpath/command.h"
#include "opal/mca/common/commpath/base/quote.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"
#include <unistd.h>

#define OMPI_PATH "OMPI_MCA_mca_base_component_path"
#define PMIX_PATH "PMIX_MCA_mca_base_component_path"

static int form;

static bool take(int letter, const char *value)
{
    (void) value;
    form = letter;
    return true;
}

/* In Tcl, and in csh outside quotes, a backslash makes any character plain. */
static const char *escaped(commpath_pool_t *pool, const char *text)
{
    commpath_buffer_t word = {0};

    for (; '\0' != *text; text++) {
        commpath_append(pool, &word,
                        NULL == strchr(" \t\"'\\$`!*?[]{}()<>|&;#~", *text) ? "%c" : "\\%c", *text);
    }
    return commpath_buffer_text(&word);
}

static void set(commpath_pool_t *pool, const char *name, const char *value)
{
    if (0 == form) {
        printf("export %s=%s;\n", name, commpath_shell_word(pool, value));
    } else {
        printf("setenv %s %s%s\n", name, escaped(pool, value), 'c' == form ? ";" : "");
    }
}

/* The variable replaces Open MPI's own path, so that has to be repeated. A module serves any user.
 */
static const char *component_path(commpath_pool_t *pool, const commpath_build_t *build)
{
    const char *home = 'm' == form ? NULL : getenv("HOME");
    commpath_strings_t given = commpath_split(pool, 'm' == form ? NULL : getenv(OMPI_PATH), ":");
    commpath_strings_t usual = commpath_split(
        pool,
        NULL == home
            ? build->component_path
            : commpath_format(pool, "%s:%s/.openmpi/components", build->component_path, home),
        ":");
    commpath_strings_t folders = {0};
    bool keeps = given.count > 0;

    /* One that we made for another Open MPI leads to that one's components. */
    COMMPATH_EACH (folder, given) {
        keeps &= !commpath_starts_with(*folder, COMMPATH_BUILDS_DIR "/")
                 || commpath_same(*folder, build->component_dir);
    }
    /*
     * Open MPI 4 stops at the first folder that is missing. Ours goes after those that are there,
     * so that a host without it still finds Open MPI's own components.
     */
    COMMPATH_EACH (folder, *(keeps ? &given : &usual)) {
        if (0 != access(*folder, F_OK)) {
            commpath_strings_add_once(pool, &folders, build->component_dir);
        }
        commpath_strings_add_once(pool, &folders, *folder);
    }
    commpath_strings_add_once(pool, &folders, build->component_dir);
    return commpath_join(pool, folders, ":");
}

static void add_to_path(commpath_pool_t *pool)
{
    if ('m' == form) {
        printf("prepend-path PATH %s\n", escaped(pool, COMMPATH_BIN_DIR));
    } else if (commpath_strings_find(commpath_split(pool, getenv("PATH"), ":"), COMMPATH_BIN_DIR)
               < 0) {
        printf('c' == form ? "setenv PATH %s:\"$PATH\";\n" : "export PATH=%s:\"$PATH\";\n",
               ('c' == form ? escaped : commpath_shell_word)(pool, COMMPATH_BIN_DIR));
    }
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_build_t build = {0};
    commpath_error_t error;

    (void) operands;
    if (!commpath_build_in_use(pool, &build, &error)) {
        commpath_complain("%s", error.text);
        return COMMPATH_EXIT_BAD_INPUT;
    }
    if ('m' == form) {
        printf("#%%Module\nmodule-whatis {commpath " COMMPATH_VERSION " for Open MPI %s}\n",
               build.version);
    }
    /* In Open MPI's own folder it needs no path. */
    if (commpath_strings_find(commpath_split(pool, build.component_path, ":"), build.component_dir)
            >= 0
        && ('m' == form || NULL == getenv(OMPI_PATH))) {
        add_to_path(pool);
        return COMMPATH_EXIT_FINE;
    }
    set(pool, OMPI_PATH, component_path(pool, &build));
    /* From 5.0 mpirun hands that path to PMIx too, which complains of each file in it. */
    const char *pmix_path = getenv(PMIX_PATH);
    bool switches = NULL != strstr(commpath_or(getenv(OMPI_PATH), ""), COMMPATH_BUILDS_DIR "/");
    if (NULL != build.pmix_path && (NULL == pmix_path || switches || 'm' == form)) {
        set(pool, PMIX_PATH, build.pmix_path);
    } else if (NULL == build.pmix_path && NULL != pmix_path && switches && 'm' != form) {
        printf("unset%s " PMIX_PATH ";\n", 'c' == form ? "env" : "");
    }
    add_to_path(pool);
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_env = {
    .name = "env",
    .summary = "Print the shell exports that make mpirun and srun load this install",
    .usage = " [--csh | --module]",
    .help = "Picks the build for the mpirun on PATH.\n\n"
            "  -c, --csh     for csh and tcsh\n"
            "  -m, --module  an environment module\n\n"
            "Examples:\n"
            "  eval \"$(commpath env)\"\n"
            "  commpath env --module >~/privatemodules/commpath\n",
    .letters = "cm",
    .options = (const struct option[]){{"csh", no_argument, NULL, 'c'},
                                       {"module", no_argument, NULL, 'm'},
                                       {0}},
    .take = take,
    .run = run,
};
