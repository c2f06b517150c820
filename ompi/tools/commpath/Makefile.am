AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(JANSSON_CFLAGS) \
    -DCOMMPATH_VERSION='"$(PACKAGE_VERSION)"' \
    -DCOMMPATH_OMPI_VERSION='"$(OMPI_VERSION)"' \
    -DCOMMPATH_BIN_DIR='"$(bindir)"' \
    -DCOMMPATH_COMPONENT_DIR='"$(componentdir)"' \
    -DCOMMPATH_OMPI_COMPONENT_PATH='"$(OMPI_COMPONENT_PATH)"' \
    -DCOMMPATH_PMIX_COMPONENT_PATH='"$(PMIX_COMPONENT_PATH)"'
AM_CFLAGS = $(COMMPATH_CFLAGS)

sources = \
    command.h \
    env.c \
    load.c load.h \
    main.c \
    paths.c \
    ranks.c ranks.h \
    show.c

bin_PROGRAMS = commpath
commpath_SOURCES = $(sources)
commpath_LDADD = $(top_builddir)/opal/mca/common/commpath/libcommpath.la $(JANSSON_LIBS)

# The folders above are compiled in, so a new --prefix must rebuild these.
env.$(OBJEXT) main.$(OBJEXT): Makefile
