/* Damaged input must never crash. The sanitizers make these tests sharp. */
#include "test/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "opal/mca/common/commpath/findings/rules.h"
#include "opal/mca/common/commpath/host/sysfs.h"
#include "opal/mca/common/commpath/render/save.h"
#include "test/fuzz/targets.h"
#include "test/unit/synthetic.h"

#define MUTATIONS 1500

static void run_mutations(char target, commpath_buffer_t seed, const char *alphabet)
{
    uint8_t *bytes = commpath_alloc(&pool, (size_t) seed.count + 1, 1);

    assert_true(seed.count > 0);
    for (int i = 0; i < MUTATIONS; i++) {
        bytes[0] = (uint8_t) target;
        memcpy(bytes + 1, seed.items, (size_t) seed.count);
        for (int changes = 1 + random_below(3); changes > 0;) {
            uint8_t *byte = &bytes[1 + random_below(seed.count)];
            if (NULL == alphabet || NULL != strchr(alphabet, *byte)) {
                *byte = (uint8_t) (NULL == alphabet
                                       ? random_below(256)
                                       : alphabet[random_below((int) strlen(alphabet))]);
                changes--;
            }
        }
        assert_int_equal(LLVMFuzzerTestOneInput(bytes, (size_t) seed.count + 1), 0);
    }
}

TEST(damaged_records_are_refused_or_harmless)
{
    synthetic_records_t records = synthetic_records(&pool, (synthetic_t){3, 2, 1, -1, false});

    run_mutations(FUZZ_RECORDS, records.descriptions.items[1], NULL);
    run_mutations(FUZZ_RECORDS, records.traffic.items[1], NULL);
}

TEST(a_report_with_any_numbers_is_refused_or_harmless)
{
    run_mutations(FUZZ_REPORT, commpath_read_file(&pool, TEST_FOLDER "/samples/version-1.json"),
                  "0123456789");
}

TEST(what_fuzzing_has_found_stays_mended)
{
    commpath_strings_t names = commpath_read_folder(&pool, TEST_FOLDER "/fuzz/inputs");

    assert_true(names.count > 0);
    COMMPATH_EACH (name, names) {
        commpath_buffer_t input = commpath_read_file(
            &pool, commpath_format(&pool, TEST_FOLDER "/fuzz/inputs/%s", *name));
        LLVMFuzzerTestOneInput((const uint8_t *) input.items, (size_t) input.count);
    }
}

static int64_t number_in(const char *text)
{
    commpath_error_t error;
    commpath_rules_t rules;

    return commpath_rules_parse(&pool, text, &rules, &error) ? rules.items[0].number : -1;
}

TEST(rules_are_read_as_people_type_them)
{
    assert_int_equal(number_in("speed>=25G"), 25000);
    assert_int_equal(number_in(" Speed >= 2.5 Gbit/s\r\n"), 2500);
    assert_int_equal(number_in("speed>=100"), 100);
    assert_int_equal(number_in("RAILS>=2,"), 2);
    const char *const bad[] = {"",
                               ",",
                               "speed>=",
                               "speed>=0",
                               "speed>=1T",
                               "speed>=.G",
                               "speed=1G",
                               "speed>=99999999999999999999G",
                               "rails>=-1",
                               "rdma=1",
                               "device=",
                               "device=10.0.0.0/99",
                               "device=eth0,eth1",
                               "rdma no-tcp"};
    for (int i = 0; i < COMMPATH_COUNT(bad); i++) {
        assert_int_equal(number_in(bad[i]), -1);
    }
}

static bool write_word(FILE *out, void *word)
{
    return EOF != fputs(word, out);
}

/* With the clock stopped, the temporary file's name can be foreseen. */
static bool clock_is_stopped;
int __real_clock_gettime(clockid_t clock, struct timespec *time); /* NOLINT: the linker's names */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)  /* NOLINT */
{
    *time = (struct timespec){0};
    return clock_is_stopped ? 0 : __real_clock_gettime(clock, time);
}

TEST(a_link_planted_at_the_temporary_name_is_not_followed)
{
    char folder[] = "/tmp/commpath-XXXXXX";
    commpath_error_t error;

    assert_non_null(mkdtemp(folder));
    const char *victim = commpath_format(&pool, "%s/victim", folder);
    const char *link = commpath_format(&pool, "%s/.commpath.%d.0", folder, getpid());
    assert_true(commpath_save(victim, write_word, "kept", &error));
    assert_int_equal(symlink(victim, link), 0);
    clock_is_stopped = true;
    bool saved = commpath_save(commpath_format(&pool, "%s/report", folder), write_word, "lost",
                               &error);
    clock_is_stopped = false;
    assert_false(saved);
    assert_string_equal(commpath_read_file(&pool, victim).items, "kept");
    assert_int_equal(unlink(link) + unlink(victim) + rmdir(folder), 0);
}

static const struct CMUnitTest tests[] = {
    ENTRY(damaged_records_are_refused_or_harmless),
    ENTRY(a_report_with_any_numbers_is_refused_or_harmless),
    ENTRY(what_fuzzing_has_found_stays_mended),
    ENTRY(a_link_planted_at_the_temporary_name_is_not_followed),
    ENTRY(rules_are_read_as_people_type_them),
};

const suite_t robust_suite = {tests, COMMPATH_COUNT(tests)};
