#include "opal/mca/common/commpath/render/save.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "opal/mca/common/commpath/base/text.h"

#define NAME_TRIES 16

/* Returns 0 or an errno, and closes `fd`, which may be the -1 of a call that just failed. */
static int write_buffered(int fd, commpath_writer_t write, void *context)
{
    /* Large enough for a usual report to go out at once, unmixed with other ranks' output. */
    enum { BUFFER_SIZE = 1 << 16 };

    if (fd < 0) {
        return errno;
    }
    char *buffer = malloc(BUFFER_SIZE);
    FILE *out = NULL == buffer ? NULL : fdopen(fd, "w");
    if (NULL == out) {
        free(buffer);
        close(fd);
        return ENOMEM;
    }
    setvbuf(out, buffer, _IOFBF, BUFFER_SIZE);
    int failure = write(out, context) ? 0 : ENOMEM;
    if (0 != fflush(out) || ferror(out)) {
        failure = 0 == errno ? EIO : errno;
    }
    if (0 != fclose(out) && 0 == failure) {
        failure = errno;
    }
    free(buffer);
    return failure;
}

/* A reader that has left, or a limit on file size, must be an error and kill nobody. */
typedef struct {
    sigset_t fatal;
    sigset_t before;
} shield_t;

static shield_t raise_shield(void)
{
    shield_t shield;

    sigemptyset(&shield.fatal);
    sigaddset(&shield.fatal, SIGPIPE);
    sigaddset(&shield.fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &shield.fatal, &shield.before);
    return shield;
}

/* Takes the signal that came with `failure`, an errno, and passes that on. */
static int lower_shield(const shield_t *shield, int failure)
{
    if (EPIPE == failure || EFBIG == failure) {
        sigtimedwait(&shield->fatal, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &shield->before, NULL);
    return failure;
}

static int write_and_close(int fd, commpath_writer_t write, void *context)
{
    shield_t shield = raise_shield();

    return lower_shield(&shield, write_buffered(fd, write, context));
}

void commpath_tell(const char *format, ...)
{
    shield_t shield = raise_shield();
    va_list arguments;

    va_start(arguments, format);
    lower_shield(&shield, vdprintf(STDERR_FILENO, format, arguments) < 0 ? errno : 0);
    va_end(arguments);
}

/* Not mkstemp: undoing its mode 0600 takes reading the umask, which other threads would feel. */
static int create_beside(const char *path, char temporary[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    int folder = NULL == slash ? 0 : (int) (slash - path + 1);
    int fd = -1;

    errno = EEXIST;
    for (int i = 0; fd < 0 && EEXIST == errno && i < NAME_TRIES; i++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        snprintf(temporary, PATH_MAX, "%.*s.commpath.%d.%ld", folder, path, getpid(), now.tv_nsec);
        fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return fd;
}

static int replace(const char *path, const struct stat *old, commpath_writer_t write, void *context)
{
    char temporary[PATH_MAX];
    int fd = create_beside(path, temporary);

    if (fd < 0) {
        return errno;
    }
    if (NULL != old) {
        fchmod(fd, old->st_mode & 0777);
    }
    int failure = write_and_close(fd, write, context);
    if (0 == failure && 0 != rename(temporary, path)) {
        failure = errno;
    }
    if (0 != failure) {
        unlink(temporary);
    }
    return failure;
}

/* A pipe that nobody reads must fail at once, not hold up the job. */
static int open_special(const char *path)
{
    int fd = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

    if (fd >= 0) {
        fcntl(fd, F_SETFL, 0);
    }
    return fd;
}

static bool explain(int failure, commpath_error_t *error)
{
    return 0 == failure || commpath_fail(error, "%s", strerror(failure));
}

bool commpath_save(const char *path, commpath_writer_t write, void *context,
                   commpath_error_t *error)
{
    char target[PATH_MAX];
    struct stat old;

    if (0 != stat(path, &old)) {
        return explain(ENOENT == errno ? replace(path, NULL, write, context) : errno, error);
    }
    if (!S_ISREG(old.st_mode)) {
        return explain(write_and_close(open_special(path), write, context), error);
    }
    return explain(NULL == realpath(path, target) ? errno : replace(target, &old, write, context),
                   error);
}

bool commpath_save_to(int fd, commpath_writer_t write, void *context, commpath_error_t *error)
{
    return explain(write_and_close(fcntl(fd, F_DUPFD_CLOEXEC, 3), write, context), error);
}

const char *commpath_expand_name(commpath_pool_t *pool, const char *pattern, const char *job,
                                 bool unique)
{
    commpath_buffer_t name = {0};

    for (const char *at = pattern; '\0' != *at; at++) {
        if ('%' != *at || '%' == *++at) {
            commpath_append_bytes(pool, &name, at, 1);
        } else if ('j' == *at) {
            commpath_append(pool, &name, "%s", job);
            unique = false;
        } else {
            return NULL;
        }
    }
    const char *text = commpath_buffer_text(&name);
    if (!unique) {
        return text;
    }
    const char *dot = strrchr(basename(text), '.');
    int stem = NULL == dot ? name.count : (int) (dot - text);
    return commpath_format(pool, "%.*s.%s%s", stem, text, job, text + stem);
}
