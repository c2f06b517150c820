AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(CMOCKA_CFLAGS) $(JANSSON_CFLAGS) -DTEST_FOLDER=\"$(abs_srcdir)\"
AM_CFLAGS = $(COMMPATH_CFLAGS)
LDADD = $(top_builddir)/ompi/tools/commpath/libcommand.la

EXTRA_PROGRAMS = bench/collect
if HAVE_CMOCKA
check_PROGRAMS = unit/unit
TESTS = unit/unit
endif

unit_unit_LDFLAGS = -Wl,--wrap=clock_gettime
unit_unit_LDADD = $(LDADD) $(CMOCKA_LIBS)
unit_unit_SOURCES = \
    fuzz/targets.c \
    fuzz/targets.h \
    unit/base.c \
    unit/main.c \
    unit/model.c \
    unit/robust.c \
    unit/synthetic.c \
    unit/synthetic.h \
    unit/unit.h

bench_collect_SOURCES = bench/collect.c unit/synthetic.c

# The programs that the cluster tests run, built as a user would build them.
mpi_programs = counting counting-tsan pingself sessions starve.so timed traffic without_cma wrapped
plain_compile = $(MPICC) $(COMMPATH_CPPFLAGS) $(OMPI_CPPFLAGS) $(AM_CFLAGS) -g -O2 -pthread -o $@
counters = $(top_srcdir)/ompi/mca/hook/commpath/stacks/counters.c \
    $(top_srcdir)/opal/mca/common/commpath/base/pool.c

programs: $(mpi_programs) $(check_PROGRAMS) $(EXTRA_PROGRAMS)

pingself sessions timed traffic without_cma wrapped: %: $(srcdir)/programs/%.c
	$(AM_V_CC)$(plain_compile) $(CFLAGS) $< $(internal_libs)

wrapped: internal_libs = -ldl -lopen-pal

counting: $(srcdir)/programs/counting.c $(counters)
	$(AM_V_CC)$(plain_compile) $^ -lopen-pal

counting-tsan: $(srcdir)/programs/counting.c $(counters)
	$(AM_V_CC)$(plain_compile) -fsanitize=thread $^ -lopen-pal

starve.so: $(srcdir)/programs/starve.c
	$(AM_V_CC)$(CC) $(COMMPATH_CPPFLAGS) $(AM_CFLAGS) -O2 -shared -fPIC -o $@ $<

bench: programs
	COMMPATH_BUILD='$(abs_top_builddir)' COMMPATH_PREFIX='$(prefix)' \
	    $(srcdir)/cluster/sandbox $(abs_srcdir)/bench/run $(PARTS)

lint-flags:
	@echo -std=gnu11 $(AM_CPPFLAGS) $(OMPI_CPPFLAGS) -I$(abs_top_builddir)/ompi/tools/commpath \
	    -DCOMMPATH_SOURCE_DIR=\"\"

EXTRA_DIST = bench/run cluster fuzz/inputs fuzz/run helpers.bash programs samples vm $(srcdir)/*.bats
CLEANFILES = $(mpi_programs) $(EXTRA_PROGRAMS)
.PHONY: bench programs lint-flags
