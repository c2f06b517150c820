/* What the subcommands share. A new one is a file here and a line in main.c. */
#ifndef COMMPATH_COMMAND_H
#define COMMPATH_COMMAND_H

#include <getopt.h>
#include <stdio.h>

#include "opal/mca/common/commpath/model/report.h"

enum { COMMPATH_EXIT_FINE, COMMPATH_EXIT_FOUND, COMMPATH_EXIT_BAD_INPUT };

typedef struct {
    const char *name;
    const char *summary;
    const char *usage; /* what follows the name */
    const char *help;  /* options and examples */
    void (*more_help)(FILE *out);

    /* The options other than --help, for getopt_long, and how many operands must follow. */
    const char *letters;
    const struct option *options;
    int operands;

    /* Takes one option. False, after saying why, if its value is bad. */
    bool (*take)(int letter, const char *value);

    /* Returns the exit status. */
    int (*run)(commpath_pool_t *pool, char **operands);
} commpath_command_t;

extern const commpath_command_t commpath_command_env;
extern const commpath_command_t commpath_command_doctor;
extern const commpath_command_t commpath_command_show;
extern const commpath_command_t commpath_command_paths;
extern const commpath_command_t commpath_command_check;
extern const commpath_command_t commpath_command_fix;
extern const commpath_command_t commpath_command_filter;
extern const commpath_command_t commpath_command_why;
extern const commpath_command_t commpath_command_diff;
extern const commpath_command_t commpath_command_html;
extern const commpath_command_t commpath_command_probe;

#endif
