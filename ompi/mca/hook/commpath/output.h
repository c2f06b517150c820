/* Prints and saves a finished report, as the parameters ask. */
#ifndef COMMPATH_OUTPUT_H
#define COMMPATH_OUTPUT_H

#include "ompi/mca/hook/commpath/options.h"
#include "opal/mca/common/commpath/model/report.h"

/* What one phase leaves for the next. Zeroed at first. */
typedef struct {
    const char *folder;   /* the working one at MPI_Init, which the program may leave; or NULL */
    char *earlier_text;   /* a text file holds both reports; the owner frees this */
    bool follows_another; /* an earlier session of this program has the plain file names */
    bool text_failed;
    bool json_failed;
} commpath_output_t;

/* Where the report is saved, from the root; or NULL. */
const char *commpath_saved_path(commpath_pool_t *pool, const commpath_output_t *output,
                                const commpath_options_t *options, const commpath_report_t *report);

void commpath_deliver(commpath_output_t *output, const commpath_options_t *options,
                      const commpath_report_t *report);

#endif
