AM_CPPFLAGS = $(COMMPATH_CPPFLAGS)
AM_CFLAGS = $(COMMPATH_CFLAGS)

sources = \
    base/error.c \
    base/error.h \
    base/index.c \
    base/index.h \
    base/ip.c \
    base/ip.h \
    base/pool.c \
    base/pool.h \
    base/quote.c \
    base/quote.h \
    base/set.c \
    base/set.h \
    base/text.c \
    base/text.h \
    host/daemon.c \
    host/daemon.h \
    host/interfaces.c \
    host/interfaces.h \
    host/netlink.c \
    host/netlink.h \
    host/routes.c \
    host/routes.h \
    host/sockets.c \
    host/sockets.h \
    host/sysfs.c \
    host/sysfs.h \
    model/field.c \
    model/field.h \
    model/flows.c \
    model/flows.h \
    model/join.c \
    model/join.h \
    model/losers.c \
    model/losers.h \
    model/merge.c \
    model/merge.h \
    model/paths.c \
    model/paths.h \
    model/plans.c \
    model/plans.h \
    model/records.h \
    model/report.c \
    model/report.h \
    model/schema.c \
    model/schema.h \
    model/summary.c \
    model/summary.h \
    model/survey.c \
    model/survey.h \
    model/wire.c \
    model/wire.h \
    model/words.c \
    model/words.h \
    render/json.c \
    render/json.h \
    render/path_list.c \
    render/path_list.h \
    render/print.c \
    render/print.h \
    render/save.c \
    render/save.h \
    render/table.c \
    render/table.h \
    render/text/hosts.c \
    render/text/matrix.c \
    render/text/page.c \
    render/text/page.h \
    render/text/paths.c \
    render/text/ranks.c \
    render/text/text.c \
    render/text/text.h \
    render/text/unused.c

noinst_LTLIBRARIES = libcommpath.la
libcommpath_la_SOURCES = $(sources)
