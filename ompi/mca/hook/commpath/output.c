#include "ompi/mca/hook/commpath/output.h"

#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/print.h"
#include "opal/mca/common/commpath/render/save.h"
#include "opal/mca/common/commpath/render/text/text.h"

typedef struct {
    commpath_output_t *output;
    const commpath_options_t *options;
    const commpath_report_t *report;
    commpath_pool_t pool;
} delivery_t;

static bool write_text(FILE *out, void *context)
{
    const delivery_t *delivery = context;
    const commpath_options_t *options = delivery->options;

    if (NULL != delivery->output->earlier_text) {
        fputs(delivery->output->earlier_text, out);
    }
    if (COMMPATH_AT_FINALIZE == delivery->report->job.phase && options->print[COMMPATH_AT_INIT]) {
        fputc('\n', out);
    }
    return commpath_print_report(out, delivery->report, options->detail);
}

static bool write_json(FILE *out, void *context)
{
    delivery_t *delivery = context;

    commpath_json_report(out, &delivery->pool, delivery->report);
    return !delivery->pool.failed;
}

static const char *path_for(commpath_pool_t *pool, const commpath_output_t *output,
                            const char *pattern, const commpath_job_t *job)
{
    const char *path = commpath_expand_name(pool, pattern, job->id,
                                            job->spawned > 0 || output->follows_another);

    return NULL == path || '/' == *path || NULL == output->folder
               ? path
               : commpath_format(pool, "%s/%s", output->folder, path);
}

const char *commpath_saved_path(commpath_pool_t *pool, const commpath_output_t *output,
                                const commpath_options_t *options, const commpath_report_t *report)
{
    return NULL == options->json ? NULL : path_for(pool, output, options->json, &report->job);
}

/* A failure is reported once, though the second phase tries again. */
static void save(delivery_t *delivery, const char *pattern, commpath_writer_t write, bool *failed)
{
    const char *path = path_for(&delivery->pool, delivery->output, pattern, &delivery->report->job);
    commpath_error_t error = {"out of memory"};

    if (!delivery->pool.failed && commpath_save(path, write, delivery, &error)) {
        return;
    }
    if (!*failed) {
        commpath_complain("cannot write the report to %s: %s", commpath_or(path, pattern),
                          error.text);
    }
    *failed = true;
}

static void keep_text(delivery_t *delivery)
{
    char *text = NULL;
    size_t size;
    FILE *memory = open_memstream(&text, &size);

    if (NULL != memory) {
        write_text(memory, delivery);
        fclose(memory);
        delivery->output->earlier_text = text;
    }
}

static void print(delivery_t *delivery)
{
    const commpath_options_t *options = delivery->options;
    commpath_error_t error;

    if (NULL != options->output_file) {
        save(delivery, options->output_file, write_text, &delivery->output->text_failed);
        if (COMMPATH_AT_INIT == delivery->report->job.phase
            && options->print[COMMPATH_AT_FINALIZE]) {
            keep_text(delivery);
        }
    } else if (options->output_fd >= 0
               && !commpath_save_to(options->output_fd, write_text, delivery, &error)) {
        commpath_complain("cannot print the whole report: %s", error.text);
    }
}

void commpath_deliver(commpath_output_t *output, const commpath_options_t *options,
                      const commpath_report_t *report)
{
    delivery_t delivery = {.output = output, .options = options, .report = report};

    /* The file first, so that it is there for whoever sees the text. */
    if (options->save[report->job.phase]) {
        save(&delivery, options->json, write_json, &output->json_failed);
    }
    if (options->print[report->job.phase]) {
        print(&delivery);
    }
    commpath_pool_free(&delivery.pool);
}
