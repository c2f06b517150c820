/* What the unit tests share. Each file gives a table of tests, which main.c runs. */
#ifndef COMMPATH_TEST_UNIT_H
#define COMMPATH_TEST_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "opal/mca/common/commpath/base/text.h"

typedef struct {
    const struct CMUnitTest *tests;
    int count;
} suite_t;

extern const suite_t base_suite;
extern const suite_t model_suite;
extern const suite_t robust_suite;

/* Freed after each test, which also starts with the same random numbers. */
extern commpath_pool_t pool;
int start_test(void **state);
int end_test(void **state);

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define ENTRY(name) cmocka_unit_test_setup_teardown(name, start_test, end_test)

/* From 0 to `limit` - 1. */
int random_below(int limit);

#endif
