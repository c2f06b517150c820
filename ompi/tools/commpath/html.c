#include <string.h>

#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/load.h"
#include "ompi/tools/commpath/page_data.h"

/* The assembler puts the files in page/ into the program. */
#define EMBED(name, file)                                                     \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" COMMPATH_SOURCE_DIR \
            "/ompi/tools/commpath/page/" file "\"\n.byte 0\n.popsection");    \
    extern const char name[]                                                  \
        __attribute__((visibility("hidden"))) /* NOLINT(bugprone-macro-parentheses) */

EMBED(page_frame, "page.html");
EMBED(page_style, "page.css");
EMBED(page_script, "page.js");

#define GAP "/*@*/"

/* Prints the frame up to its next gap, and returns what follows that. */
static const char *print_to_gap(const char *frame)
{
    const char *gap = strstr(frame, GAP);

    fwrite(frame, 1, (size_t) (gap - frame), stdout);
    return gap + strlen(GAP);
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_report_t report;

    if (!commpath_load(pool, operands[0], &report)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    const char *rest = print_to_gap(page_frame);
    fputs(page_style, stdout);
    rest = print_to_gap(rest);
    commpath_write_page_data(stdout, pool, &report);
    rest = print_to_gap(rest);
    fputs(page_script, stdout);
    fputs(rest, stdout);
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_html = {
    .name = "html",
    .summary = "Write a saved report as one self-contained page",
    .usage = " REPORT",
    .help = "Example:\n"
            "  commpath html report.json >report.html\n",
    .operands = 1,
    .run = run,
};
