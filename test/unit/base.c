#include "test/unit/unit.h"

#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/base/quote.h"
#include "opal/mca/common/commpath/base/set.h"
#include "opal/mca/common/commpath/render/print.h"
#include "opal/mca/common/commpath/render/save.h"

static const char *reformat(const char *text, int allowance)
{
    commpath_set_t set;
    return commpath_set_parse(&pool, text, &allowance, &set) ? commpath_set_format(&pool, set)
                                                             : "refused";
}

TEST(sets_are_written_short)
{
    assert_string_equal(reformat("3,1,2,2,0", 100), "0-3");
    assert_string_equal(reformat("0,2,4,6,7", 100), "0-6:2,7");
    assert_string_equal(reformat(" 1 - 3 , 9", 100), "1-3,9");
}

TEST(bad_or_huge_sets_are_refused)
{
    const char *bad[] = {"3-1", "1,", "a", "1-5:0", "-1", "0-100", "99999999999"};

    for (int i = 0; i < COMMPATH_COUNT(bad); i++) {
        assert_string_equal(reformat(bad[i], 100), "refused");
    }
}

TEST(any_set_survives_being_written_and_read)
{
    for (int round = 0; round < 2000; round++) {
        commpath_set_t set = {0};
        commpath_set_t back;
        int allowance = 1000;
        for (int runs = random_below(5); runs > 0; runs--) {
            int first = random_below(200);
            int step = 1 + random_below(3);
            for (int i = random_below(9); i >= 0; i--) {
                COMMPATH_ADD(&pool, set, first + i * step);
            }
        }
        commpath_set_tidy(&set);
        assert_true(commpath_set_parse(&pool, commpath_set_format(&pool, set), &allowance, &back));
        assert_true(commpath_set_equal(set, back));
    }
}

static const char *hostlist(const char *names)
{
    return commpath_hostlist_format(&pool, commpath_split(&pool, names, " "));
}

TEST(host_names_fold_only_where_they_unfold_again)
{
    assert_string_equal(hostlist("n10 n9 n8 login"), "login,n[8-10]");
    assert_string_equal(hostlist("n01.x n02.x n04.x"), "n[01-02,04].x");
    assert_string_equal(hostlist("n01 n2"), "n[01,2]");
    assert_string_equal(hostlist("r1n1 r1n2 r2n1"), "r1n[1-2],r2n1");
}

TEST(an_index_numbers_keys_as_first_seen)
{
    commpath_index_t index = {0};
    int numbers[500];
    int next = 0;

    memset(numbers, -1, sizeof(numbers));
    for (int round = 0; round < 5000; round++) {
        int key = random_below(COMMPATH_COUNT(numbers));
        assert_int_equal(commpath_index_find(&index, &key, sizeof(key)), numbers[key]);
        numbers[key] = numbers[key] < 0 ? next++ : numbers[key];
        assert_int_equal(commpath_index_add(&pool, &index, &key, sizeof(key)), numbers[key]);
    }
}

static bool within(const char *address, const char *network)
{
    return commpath_ip_within(commpath_ip_parse(address), commpath_ip_parse(network));
}

TEST(networks_hold_their_addresses)
{
    assert_true(within("10.1.0.130", "10.1.0.128/25"));
    assert_false(within("10.1.0.127", "10.1.0.128/25"));
    assert_true(within("2001:db8::5", "2001:db8::/64"));
    assert_false(within("10.1.0.1", "::/0"));
    assert_false(within("10.1.0.1", "10.1.0.0/33"));
    commpath_ip_t mapped = commpath_ip_make(AF_INET6, commpath_ip_parse("::ffff:10.0.0.1").bytes);
    assert_string_equal(commpath_ip_text(&pool, mapped), "10.0.0.1");
}

TEST(sizes_and_fractions_read_well)
{
    char text[COMMPATH_NUMBER_SIZE];

    assert_string_equal(commpath_format_bytes(text, 1023), "1023 B");
    assert_string_equal(commpath_format_bytes(text, 1048575), "1.0 MiB");
    assert_string_equal(commpath_format_bytes(text, INT64_MAX), "8.0 EiB");
    assert_string_equal(commpath_format_fraction(text, 100000), "0.1");
    assert_string_equal(commpath_format_fraction(text, 10000000), "10");
}

TEST(outside_text_stays_inert)
{
    char text[64] = "";
    FILE *out = fmemopen(text, sizeof(text), "w");

    commpath_print_inert(out, "\033[2J\xff\xc3\xa9\xc2\x9b");
    fclose(out);
    assert_string_equal(text, "\\x1b[2J\\xff\xc3\xa9\\xc2\\x9b");
    assert_string_equal(commpath_shell_word(&pool, "eth0,10.0.0.0/8"), "eth0,10.0.0.0/8");
    assert_string_equal(commpath_shell_word(&pool, "a'$(b)"), "'a'\\''$(b)'");
}

TEST(file_names_take_the_job_id)
{
    assert_string_equal(commpath_expand_name(&pool, "r-%j-%%.json", "7", true), "r-7-%.json");
    assert_string_equal(commpath_expand_name(&pool, "a.d/r.json", "7", true), "a.d/r.7.json");
    assert_string_equal(commpath_expand_name(&pool, "a.d/r", "7", true), "a.d/r.7");
    assert_null(commpath_expand_name(&pool, "r%", "7", false));
}

static const struct CMUnitTest tests[] = {
    ENTRY(sets_are_written_short),
    ENTRY(bad_or_huge_sets_are_refused),
    ENTRY(any_set_survives_being_written_and_read),
    ENTRY(host_names_fold_only_where_they_unfold_again),
    ENTRY(an_index_numbers_keys_as_first_seen),
    ENTRY(networks_hold_their_addresses),
    ENTRY(sizes_and_fractions_read_well),
    ENTRY(outside_text_stays_inert),
    ENTRY(file_names_take_the_job_id),
};

const suite_t base_suite = {tests, COMMPATH_COUNT(tests)};
