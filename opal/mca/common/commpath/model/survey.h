/*
 * Open MPI chooses a path at the first send. To show its choice for pairs that have not talked,
 * groups are sorted into classes of alike ones, and one rank of each class asks about one rank of
 * every class. Each answer becomes the plan for the two classes.
 */
#ifndef COMMPATH_SURVEY_H
#define COMMPATH_SURVEY_H

#include "opal/mca/common/commpath/model/join.h"

/* Up to this many groups, each is a class of its own, so no host's oddity can hide. */
#define COMMPATH_EXACT_GROUPS 16

/* Classes past this number are not asked about, and their paths are `unknown` until used. */
#define COMMPATH_MAX_CLASSES 64

typedef struct {
    commpath_builder_t *builder;
    COMMPATH_LIST(commpath_set_t) classes;
    int *class_of_group;
    commpath_index_t answered;
} commpath_survey_t;

/* Forms the classes of a linked report, and writes who asks about whom into the notice. */
bool commpath_survey_start(commpath_survey_t *survey, commpath_builder_t *builder,
                           commpath_notice_t *notice);

/* Turns one asker's answer into plans. */
void commpath_survey_answer(commpath_survey_t *survey, const commpath_traffic_t *answer);

void commpath_survey_finish(commpath_survey_t *survey);

#endif
