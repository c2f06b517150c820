/* Everything that reads outside data, followed by all that then uses it. */
#ifndef COMMPATH_TEST_FUZZ_TARGETS_H
#define COMMPATH_TEST_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

enum { FUZZ_REPORT = 'R', FUZZ_RULES = 'U', FUZZ_RECORDS = 'W' };

/* The first byte is one of the above, and picks the reader. The name is libFuzzer's. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
