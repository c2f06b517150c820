#!/usr/bin/env bats
# The cmocka tests in test/unit.

@test "unit and property tests" {
    "$COMMPATH_BUILD/test/unit/unit"
}
