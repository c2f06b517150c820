#include <stdlib.h>
#include <string.h>

#include "installed.h"
#include "ompi/tools/commpath/builds.h"
#include "ompi/tools/commpath/child.h"
#include "ompi/tools/commpath/command.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"

#define SECONDS_PER_HOST 60
#define MARK "commpath-doctor:"

/* Runs as the rank, with the component's file and the command as its arguments. */
static const char examination[] =
    "[ -e \"$1\" ] || echo " MARK "no-component; [ -x \"$2\" ] || echo " MARK "no-command; "
    "echo \"" MARK "path=$OMPI_MCA_mca_base_component_path\"; "
    "unset OMPI_MCA_hook_commpath_require; export OMPI_MCA_hook_commpath_display=mpi_init "
    "OMPI_MCA_hook_commpath_output=stdout OMPI_MCA_hook_commpath_json=/dev/null; "
    "[ ! -x \"$2\" ] || exec \"$2\" doctor --as-rank";

static const char *host_names;
static bool as_rank;

static bool take(int letter, const char *value)
{
    host_names = 'H' == letter ? value : host_names;
    as_rank |= 'r' == letter;
    return true;
}

/* The rest of the first line that holds the text, or NULL. */
static const char *after(commpath_pool_t *pool, const char *output, const char *text)
{
    const char *found = strstr(output, text);

    return NULL == found
               ? NULL
               : commpath_strndup(pool, found + strlen(text), strcspn(found + strlen(text), "\n"));
}

/* Why the component did not load; NULL if the output does not say. */
static const char *cause_of(commpath_pool_t *pool, const commpath_build_t *build,
                            const char *output)
{
    const char *refusal = commpath_or(after(pool, output, "commpath: no report: "),
                                      after(pool, output, "commpath: wrong version: "));
    const char *path = after(pool, output, MARK "path=");

    if (NULL == path) {
        return NULL;
    }
    if (NULL != refusal) {
        return commpath_phrase(pool, "wrong version: %s", refusal);
    }
    if (NULL != strstr(output, MARK "no-component") || NULL != strstr(output, MARK "no-command")) {
        return commpath_phrase(pool,
                               "not installed on this host: %s is missing. Install it there, or on "
                               "a shared file system",
                               NULL == strstr(output, MARK "no-component") ? COMMPATH_BIN_DIR
                                   "/commpath"
                                                                           : build->component_dir);
    }
    if (commpath_strings_find(
            commpath_split(pool, '\0' == *path ? build->component_path : path, ":"),
            build->component_dir)
        < 0) {
        return commpath_phrase(pool,
                               "hidden: the ranks' mca_base_component_path is %s, without %s. Run: "
                               "eval \"$(" COMMPATH_BIN_DIR "/commpath env)\"",
                               '\0' == *path ? "Open MPI's default" : path, build->component_dir);
    }
    return NULL;
}

static bool examine(commpath_pool_t *pool, const commpath_build_t *build, const char *host)
{
    const char *words[] = {"mpirun",
                           "--host",
                           host,
                           "-n",
                           "1",
                           "sh",
                           "-c",
                           examination,
                           "sh",
                           commpath_format(pool, "%s/mca_hook_commpath.so", build->component_dir),
                           (COMMPATH_BIN_DIR "/commpath")};
    commpath_strings_t arguments = {0};
    commpath_buffer_t buffer = {0};

    for (int i = 0; i < COMMPATH_COUNT(words); i++) {
        if (NULL != host || i < 1 || i > 2) {
            COMMPATH_ADD(pool, arguments, words[i]);
        }
    }
    int status = commpath_run_child(pool, arguments, SECONDS_PER_HOST, &buffer);
    const char *output = commpath_buffer_text(&buffer);
    const char *title = after(pool, output, "commpath: 1 rank on 1 host at MPI_Init ");
    const char *cause = NULL == title ? cause_of(pool, build, output)
                                      : commpath_phrase(pool, "loads %s", title);
    const char *otherwise = 0 == status
                                ? "MPI ran without it, although it is installed and on the path. "
                                  "See whether the setting 'hook' or 'mca_base_component_path' "
                                  "keeps it out: ompi_info --all | grep 'hook\\|component_path'"
                            : NULL == strstr(output, MARK) ? "mpirun could not start a rank there"
                                                           : "MPI_Init failed or hung";

    commpath_print_inert(stdout, commpath_phrase(pool, "%s: %s", commpath_or(host, "this host"),
                                                 commpath_or(cause, otherwise)));
    putchar('\n');
    fflush(stdout);
    commpath_strings_t lines = commpath_split(pool, NULL == cause ? output : NULL, "\n");
    COMMPATH_EACH (line, lines) {
        if (!commpath_starts_with(*line, MARK)) {
            commpath_print_wrapped(stderr, NULL, 4, *line);
        }
    }
    return NULL != title;
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_strings_t hosts = commpath_split(pool, host_names, ", \n");
    commpath_build_t build = {0};
    commpath_error_t error;
    bool well = true;

    (void) operands;
    if (as_rank) {
        return commpath_run_as_rank(pool) ? COMMPATH_EXIT_FINE : COMMPATH_EXIT_FOUND;
    }
    if (!commpath_build_in_use(pool, &build, &error)) {
        commpath_print_wrapped(stdout, NULL, 0, error.text);
        return COMMPATH_EXIT_FOUND;
    }
    /* One job for each, so that one host's fault cannot hide or hang another's answer. */
    for (int i = 0; i < COMMPATH_MAX(hosts.count, 1); i++) {
        well &= examine(pool, &build, 0 == hosts.count ? NULL : hosts.items[i]);
    }
    return well ? COMMPATH_EXIT_FINE : COMMPATH_EXIT_FOUND;
}

const commpath_command_t commpath_command_doctor = {
    .name = "doctor",
    .summary = "Launch a tiny job and say whether the component loads, or why not",
    .usage = " [--host HOST,...]",
    .help = "  -H, --host HOSTS  try each of these, in place of this host\n\n"
            "It runs the mpirun on PATH, in this environment. The exit status is 1 if any host "
            "fails.\n\n"
            "Example:\n"
            "  commpath doctor --host node1,node2\n",
    .letters = "H:",
    .options = (const struct option[]){{"host", required_argument, NULL, 'H'},
                                       {"as-rank", no_argument, NULL, 'r'},
                                       {0}},
    .take = take,
    .run = run,
};
