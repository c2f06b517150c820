/* The component's MCA parameters. */
#ifndef COMMPATH_OPTIONS_H
#define COMMPATH_OPTIONS_H

#include "ompi_config.h"

#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/probe/request.h"
#include "opal/mca/mca.h"

enum { COMMPATH_NO_PROBE, COMMPATH_PROBE_SOME_PAIRS, COMMPATH_PROBE_ALL_PAIRS };

typedef struct {
    bool print[2]; /* by phase */
    bool save[2];
    int detail;
    int output_fd;           /* -1 for a file, or for nowhere */
    const char *output_file; /* this and `json` may hold placeholders */
    const char *json;
    int pair_limit;
    int timeout;
    int probe;
    const char *require;
    int stall;                   /* seconds; 0 for no notice */
    commpath_strings_t mistakes; /* for one rank to print */
} commpath_options_t;

void commpath_options_register(const mca_base_component_t *component);

/* Call once every hook component has registered. A bad value counts as not given. */
commpath_options_t commpath_options_read(commpath_pool_t *pool);

static inline bool commpath_options_want(const commpath_options_t *options, int phase)
{
    return options->print[phase] || options->save[phase];
}

bool commpath_options_want_any(const commpath_options_t *options);

#endif
