#include "test/unit/unit.h"

#include <stdlib.h>

commpath_pool_t pool;
static unsigned seed;

int start_test(void **state)
{
    (void) state;
    seed = 1;
    return 0;
}

int end_test(void **state)
{
    (void) state;
    commpath_pool_free(&pool);
    return 0;
}

int random_below(int limit)
{
    return rand_r(&seed) % limit;
}

int main(void)
{
    const suite_t suites[] = {base_suite, model_suite, robust_suite};
    int failed = 0;

    for (int i = 0; i < COMMPATH_COUNT(suites); i++) {
        failed += _cmocka_run_group_tests("unit", suites[i].tests, (size_t) suites[i].count, NULL,
                                          NULL);
    }
    return 0 != failed;
}
