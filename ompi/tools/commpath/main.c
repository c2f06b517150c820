/* The commpath command: picks the subcommand and reads its arguments. */
#include <errno.h>
#include <string.h>

#include "installed.h"
#include "ompi/tools/commpath/command.h"
#include "opal/mca/common/commpath/render/findings.h"
#include "opal/mca/common/commpath/render/print.h"
#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

static const commpath_command_t *const commands[] = {
    &commpath_command_env,   &commpath_command_doctor, &commpath_command_show,
    &commpath_command_paths, &commpath_command_why,    &commpath_command_check,
    &commpath_command_fix,   &commpath_command_filter, &commpath_command_diff,
    &commpath_command_html,  &commpath_command_probe,
};

static int print_overview(FILE *out, int status)
{
    fputs("Usage: commpath COMMAND [OPTIONS] [REPORT]\n\n"
          "Shows how the ranks of an Open MPI job reach each other.\n\nCommands:\n",
          out);
    for (int i = 0; i < COMMPATH_COUNT(commands); i++) {
        fprintf(out, "  %-7s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\nTo print a report:  mpirun --mca ompi_display_comm mpi_finalize ./app\n"
          "To save one:        mpirun --mca hook_commpath_json report.json ./app\n\n"
          "A REPORT of - is standard input. See 'commpath COMMAND --help' for more.\n",
          out);
    return status;
}

static int print_help(const commpath_command_t *command)
{
    printf("Usage: commpath %s%s\n\n%s.\n\n%s", command->name, command->usage, command->summary,
           command->help);
    if (NULL != command->more_help) {
        command->more_help(stdout);
    }
    return COMMPATH_EXIT_FINE;
}

static int misuse(const commpath_command_t *command)
{
    commpath_complain("usage: commpath %s%s (--help says more)", command->name, command->usage);
    return COMMPATH_EXIT_BAD_INPUT;
}

static int run(const commpath_command_t *command, int argc, char **argv)
{
    static const struct option none[] = {{0}};
    const struct option *options = NULL == command->options ? none : command->options;
    const char *letters = commpath_or(command->letters, "");
    commpath_pool_t pool = {0};

    for (int i = 1; i < argc && !commpath_same(argv[i], "--"); i++) {
        if (commpath_same(argv[i], "--help") || commpath_same(argv[i], "-h")) {
            return print_help(command);
        }
    }
    argv[0] = "commpath"; /* getopt starts its messages with this */
    for (int letter; (letter = getopt_long(argc, argv, letters, options, NULL)) >= 0;) {
        if ('?' == letter) {
            return misuse(command);
        }
        if (!command->take(letter, optarg)) {
            return COMMPATH_EXIT_BAD_INPUT;
        }
    }
    if (argc - optind != command->operands) {
        return misuse(command);
    }
    int status = command->run(&pool, argv + optind);
    if (pool.failed && COMMPATH_EXIT_BAD_INPUT != status) {
        commpath_complain("out of memory");
        status = COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_pool_free(&pool);
    return status;
}

/* How many letters must be added, dropped, changed or swapped to turn one word into the other. */
static int distance(const char *typed, const char *name, int most)
{
    if (most < 0 || '\0' == *typed || '\0' == *name) {
        return (int) (strlen(typed) + strlen(name));
    }
    if (tolower((unsigned char) *typed) == *name) {
        return distance(typed + 1, name + 1, most);
    }
    int swapped = typed[1] == name[0] && typed[0] == name[1] ? 2 : 1;
    int changed = distance(typed + swapped, name + swapped, most - 1);
    int added = distance(typed + 1, name, most - 1);
    int dropped = distance(typed, name + 1, most - 1);
    return 1 + COMMPATH_MIN(changed, COMMPATH_MIN(added, dropped));
}

static int suggest(const char *typed)
{
    const char *nearest = NULL;
    int least = 3;

    for (int i = 0; i < COMMPATH_COUNT(commands); i++) {
        int found = distance(typed, commands[i]->name, least);
        nearest = found < least ? commands[i]->name : nearest;
        least = COMMPATH_MIN(least, found);
    }
    if (NULL == nearest) {
        commpath_complain("there is no command '%s' (--help lists them)", typed);
    } else {
        commpath_complain("there is no command '%s'; did you mean '%s'?", typed, nearest);
    }
    return COMMPATH_EXIT_BAD_INPUT;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        return print_overview(stderr, COMMPATH_EXIT_BAD_INPUT);
    }
    if (commpath_same(argv[1], "--help") || commpath_same(argv[1], "-h")
        || commpath_same(argv[1], "help")) {
        return print_overview(stdout, COMMPATH_EXIT_FINE);
    }
    if (commpath_same(argv[1], "--version") || commpath_same(argv[1], "-V")) {
        puts("commpath " COMMPATH_VERSION);
        return COMMPATH_EXIT_FINE;
    }
    for (int i = 0; i < COMMPATH_COUNT(commands); i++) {
        if (commpath_same(argv[1], commands[i]->name)) {
            return run(commands[i], argc - 1, argv + 1);
        }
    }
    return suggest(argv[1]);
}

int main(int argc, char **argv)
{
    commpath_findings_in_colour = isatty(STDOUT_FILENO)
                                  && '\0' == *commpath_or(getenv("NO_COLOR"), "")
                                  && !commpath_same(getenv("TERM"), "dumb");
    int status = dispatch(argc, argv);

    if ((0 != fflush(stdout) || ferror(stdout)) && EPIPE != errno) {
        commpath_complain("cannot write the output: %s", strerror(errno));
        return COMMPATH_EXIT_BAD_INPUT;
    }
    return status;
}
