#include "ompi/mca/hook/commpath/stall/saved_trial.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "opal/mca/common/commpath/host/sysfs.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/save.h"

/* The list of trials comes last, so that it can be filled in without a JSON reader. */
#define OPENING "\"trials\": ["
#define CLOSING "]\n}\n"

typedef struct {
    commpath_pool_t *pool;
    commpath_buffer_t text;
    const commpath_trial_t *trial;
} edit_t;

static bool write_edited(FILE *out, void *context)
{
    const edit_t *edit = context;

    fwrite(edit->text.items, 1, (size_t) edit->text.count - strlen(CLOSING), out);
    commpath_json_record(out, edit->pool, &commpath_trial_type, edit->trial);
    fputs(CLOSING, out);
    return !edit->pool->failed;
}

void commpath_save_trial(commpath_pool_t *pool, const char *path, int64_t job,
                         const commpath_trial_t *trial)
{
    const int tail = (int) strlen(OPENING CLOSING);
    struct stat file;
    commpath_error_t error;

    if (NULL == path || 0 != stat(path, &file) || !S_ISREG(file.st_mode)) {
        return;
    }
    edit_t edit = {pool, commpath_read_file(pool, path), trial};
    const char *text = commpath_buffer_text(&edit.text);
    if (edit.text.count > tail && commpath_same(text + edit.text.count - tail, OPENING CLOSING)
        && NULL != strstr(text, commpath_phrase(pool, "\"number\": %" PRId64 ",", job))) {
        commpath_save(path, write_edited, &edit, &error);
    }
}
