AM_CPPFLAGS = $(COMMPATH_CPPFLAGS)
AM_CFLAGS = $(COMMPATH_CFLAGS)

include sources.am

noinst_LTLIBRARIES = libcommpath.la
libcommpath_la_SOURCES = $(commpath_common_sources)
