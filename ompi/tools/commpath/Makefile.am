AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(JANSSON_CFLAGS) -DCOMMPATH_SOURCE_DIR=\"$(abs_top_srcdir)\"
AM_CFLAGS = $(COMMPATH_CFLAGS)

include sources.am

# A library, so that the unit tests can link it too.
noinst_LTLIBRARIES = libcommand.la
libcommand_la_SOURCES = $(commpath_command_sources)
libcommand_la_LIBADD = $(top_builddir)/opal/mca/common/commpath/libcommpath.la $(JANSSON_LIBS) -ldl

bin_PROGRAMS = commpath
commpath_SOURCES = main.c
commpath_LDADD = libcommand.la

include installed.am

EXTRA_DIST = page
html.lo: page/page.css page/page.html page/page.js
