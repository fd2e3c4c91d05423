# A cmocka program joins check_PROGRAMS in the local.mk of the code that it tests.
UNIT_LIBS = $(LDADD) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)
