#include "ompi/tools/commpath/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t spawn(commpath_strings_t arguments, int out)
{
    posix_spawn_file_actions_t actions;
    pid_t pid = -1;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDERR_FILENO);
    int failure = posix_spawnp(&pid, arguments.items[0], &actions, NULL, (char **) arguments.items,
                               environ);
    posix_spawn_file_actions_destroy(&actions);
    return 0 == failure ? pid : -1;
}

static bool read_to_end(commpath_pool_t *pool, int fd, int seconds, commpath_buffer_t *output)
{
    char chunk[BUFSIZ];

    for (time_t end = time(NULL) + seconds; time(NULL) < end;) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, 1000) > 0) {
            ssize_t got = read(fd, chunk, sizeof(chunk));
            if (got <= 0) {
                return true;
            }
            commpath_append_bytes(pool, output, chunk, (size_t) got);
        }
    }
    return false;
}

int commpath_run_child(commpath_pool_t *pool, commpath_strings_t arguments, int seconds,
                       commpath_buffer_t *output)
{
    int ends[2];
    int status = -1;

    if (!COMMPATH_ADD(pool, arguments, NULL) || pool->failed || 0 != pipe2(ends, O_CLOEXEC)) {
        return -1;
    }
    pid_t pid = spawn(arguments, ends[1]);
    close(ends[1]);
    bool ended = pid > 0 && read_to_end(pool, ends[0], seconds, output);
    if (pid > 0 && !ended) {
        kill(pid, SIGTERM);
        read_to_end(pool, ends[0], 3, output);
        kill(pid, SIGKILL);
    }
    close(ends[0]);
    return pid > 0 && pid == waitpid(pid, &status, 0) && ended && WIFEXITED(status)
               ? WEXITSTATUS(status)
               : -1;
}
