#include "opal/mca/common/commpath/host/peek.h"

#include <fcntl.h>
#include <unistd.h>

#define LONGEST_TEXT 128

static ssize_t read_memory(const void *address, void *copy, size_t size)
{
    int fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        return -1;
    }
    ssize_t got = pread(fd, copy, size, (off_t) (uintptr_t) address);
    close(fd);
    return got;
}

bool commpath_peek(const void *address, void *copy, size_t size)
{
    return read_memory(address, copy, size) == (ssize_t) size;
}

const char *commpath_peek_text(commpath_pool_t *pool, const void *address)
{
    char text[LONGEST_TEXT] = "";
    ssize_t got = read_memory(address, text, sizeof(text));
    ssize_t length = 0;

    while (length < got && text[length] >= ' ' && text[length] <= '~') {
        length++;
    }
    return length > 0 && length < got && '\0' == text[length] ? commpath_strdup(pool, text) : NULL;
}
