AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(JANSSON_CFLAGS) -I$(top_builddir)
AM_CFLAGS = $(COMMPATH_CFLAGS)

sources = \
    check.c \
    command.h \
    env.c \
    filter.c \
    fix.c \
    flow_rows.c \
    flow_rows.h \
    load.c \
    load.h \
    paths.c \
    ranks.c \
    ranks.h \
    show.c \
    traffic_filter.c \
    traffic_filter.h

# A library, so that the unit tests can link it too.
noinst_LTLIBRARIES = libcommand.la
libcommand_la_SOURCES = $(sources)
libcommand_la_LIBADD = $(top_builddir)/opal/mca/common/commpath/libcommpath.la $(JANSSON_LIBS)

bin_PROGRAMS = commpath
commpath_SOURCES = main.c
commpath_LDADD = libcommand.la

BUILT_SOURCES = installed.h
CLEANFILES = installed.h
installed.h: Makefile
	$(AM_V_GEN)printf '#define COMMPATH_%s "%s"\n' >$@ \
	    VERSION '$(PACKAGE_VERSION)' OMPI_VERSION '$(OMPI_VERSION)' BIN_DIR '$(bindir)' \
	    COMPONENT_DIR '$(componentdir)' OMPI_COMPONENT_PATH '$(OMPI_COMPONENT_PATH)' \
	    PMIX_COMPONENT_PATH '$(PMIX_COMPONENT_PATH)'
