AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(CMOCKA_CFLAGS) $(JANSSON_CFLAGS)
AM_CFLAGS = $(COMMPATH_CFLAGS)
LDADD = $(top_builddir)/ompi/tools/commpath/libcommand.la $(CMOCKA_LIBS)

if HAVE_CMOCKA
check_PROGRAMS = unit/unit
TESTS = unit/unit
endif

unit_unit_SOURCES = \
    unit/base.c \
    unit/main.c \
    unit/model.c \
    unit/synthetic.c \
    unit/synthetic.h \
    unit/unit.h

# The MPI programs that the cluster tests run, built as a user would build them.
mpi_programs = sessions traffic without_cma wrapped

programs: $(mpi_programs) $(check_PROGRAMS)

$(mpi_programs): %: $(srcdir)/programs/%.c
	$(AM_V_CC)$(MPICC) -D_GNU_SOURCE $(OMPI_CPPFLAGS) $(AM_CFLAGS) -g -O2 -pthread -o $@ $< \
	    $(internal_libs)

wrapped: internal_libs = -ldl -lopen-pal

lint-flags:
	@echo -std=gnu11 $(AM_CPPFLAGS) $(OMPI_CPPFLAGS) -I$(abs_top_builddir)

CLEANFILES = $(mpi_programs)
.PHONY: programs lint-flags
