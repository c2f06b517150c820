# Builds the component, the command and the manual pages inside Open MPI's tree.
include $(top_srcdir)/opal/mca/common/commpath/sources.am
include $(top_srcdir)/ompi/tools/commpath/sources.am
include sources.am

AM_CPPFLAGS = -D_GNU_SOURCE=1 -DCOMMPATH_SOURCE_DIR=\"$(abs_top_srcdir)\"
AM_CFLAGS = -std=gnu11 -fvisibility=hidden -fno-strict-aliasing

if MCA_BUILD_ompi_hook_commpath_DSO
mcacomponentdir = $(ompilibdir)
mcacomponent_LTLIBRARIES = mca_hook_commpath.la
noinst_LTLIBRARIES = libcommpath.la
else
noinst_LTLIBRARIES = libcommpath.la libmca_hook_commpath.la
endif

libcommpath_la_SOURCES = $(commpath_common_sources)

mca_hook_commpath_la_SOURCES = $(commpath_hook_sources)
mca_hook_commpath_la_LIBADD = libcommpath.la $(top_builddir)/ompi/lib@OMPI_LIBMPI_NAME@.la
mca_hook_commpath_la_LDFLAGS = -module -avoid-version -Wl,-z,nodelete

libmca_hook_commpath_la_SOURCES = $(commpath_hook_sources)
libmca_hook_commpath_la_LIBADD = libcommpath.la
libmca_hook_commpath_la_LDFLAGS = -module -avoid-version

dist_man_MANS = commpath.1 mca_hook_commpath.7

if COMMPATH_HAVE_JANSSON
bin_PROGRAMS = commpath
commpath_SOURCES = $(commpath_command_sources) ../../../tools/commpath/main.c
commpath_LDADD = libcommpath.la -ljansson -ldl
endif

COMMPATH_BUILD_NAME = in-tree
OMPI_BIN_DIR = $(bindir)
OMPI_LIBRARY = $(libdir)/lib@OMPI_LIBMPI_NAME@.so
OMPI_COMPONENT_PATH = $(ompilibdir)
componentdir = $(ompilibdir)
include $(top_srcdir)/ompi/tools/commpath/installed.am
