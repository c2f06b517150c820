/*
 * Run by configure against the installed library. With an argument, prints how many endpoint
 * slots its processes have. Otherwise makes the check that the component makes in a job.
 */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "ompi/mca/hook/commpath/compat/guard.c"
#include "opal/mca/common/commpath/base/error.c"
#include "opal/mca/common/commpath/base/pool.c"
#include "opal/mca/common/commpath/base/text.c"
/* NOLINTEND(bugprone-suspicious-include) */

int main(int argc, char **argv)
{
    long surplus = (long) ompi_proc_t_class.cls_sizeof - (long) sizeof(ompi_proc_t);
    commpath_error_t error;

    (void) argv;
    if (argc > 1) {
        printf("%ld\n", OMPI_PROC_ENDPOINT_TAG_MAX + surplus / (long) sizeof(void *));
    } else if (!commpath_guard_check(&error)) {
        puts(error.text);
        return 1;
    }
    return 0;
}
