#include <stdlib.h>

#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/installed.h"
#include "opal/mca/common/commpath/base/quote.h"

#define OMPI_PATH "OMPI_MCA_mca_base_component_path"
#define PMIX_PATH "PMIX_MCA_mca_base_component_path"

/* Puts `folder` first in a search path, once. */
static void export_with(commpath_pool_t *pool, const char *name, const char *folder,
                        const char *rest)
{
    commpath_strings_t old = commpath_split(pool, rest, ":");
    commpath_strings_t folders = {0};

    commpath_strings_add_once(pool, &folders, folder);
    COMMPATH_EACH (entry, old) {
        commpath_strings_add_once(pool, &folders, *entry);
    }
    printf("export %s=%s;\n", name, commpath_shell_word(pool, commpath_join(pool, folders, ":")));
}

static int run(commpath_pool_t *pool, char **operands)
{
    /* The variable replaces Open MPI's own path, so that has to be repeated. */
    const char *home = getenv("HOME");
    const char *usual = NULL == home ? COMMPATH_OMPI_COMPONENT_PATH
                                     : commpath_format(pool, "%s:%s/.openmpi/components",
                                                       COMMPATH_OMPI_COMPONENT_PATH, home);

    (void) operands;
    export_with(pool, OMPI_PATH, COMMPATH_COMPONENT_DIR, commpath_or(getenv(OMPI_PATH), usual));

    /* From 5.0 mpirun hands that path to PMIx too, which complains of each file in it. */
    if ('\0' != COMMPATH_PMIX_COMPONENT_PATH[0] && NULL == getenv(PMIX_PATH)) {
        export_with(pool, PMIX_PATH, NULL, COMMPATH_PMIX_COMPONENT_PATH);
    }
    if (commpath_strings_find(commpath_split(pool, getenv("PATH"), ":"), COMMPATH_BIN_DIR) < 0) {
        printf("export PATH=%s:\"$PATH\";\n", commpath_shell_word(pool, COMMPATH_BIN_DIR));
    }
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_env = {
    .name = "env",
    .summary = "Print the shell exports that make mpirun and srun load this install",
    .usage = "",
    .help = "Example:\n"
            "  eval \"$(commpath env)\"\n",
    .run = run,
};
