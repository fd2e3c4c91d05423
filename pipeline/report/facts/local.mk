libassay_a_SOURCES +=
