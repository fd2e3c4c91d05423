FUZZ_SOURCES_report = `echo $(COMPARE_CORE) stages/compare/reading.c | tr ' ' '\n' | grep '\.c$$'`
