AC_INIT([assay], [1.0.0])
AC_CONFIG_SRCDIR([pipeline/front/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar serial-tests -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.74 jansson >= 2.14 libpq libmicrohttpd nettle snappy uuid])
PKG_CHECK_MODULES([SECCOMP], [libseccomp])
PKG_CHECK_MODULES([CMOCKA], [cmocka])
AC_CHECK_HEADER([pg_query.h], [], [AC_MSG_ERROR([libpg_query is missing (Debian: libpg-query-dev)])])
AC_CHECK_HEADER([protobuf-c/protobuf-c.h], [], [AC_MSG_ERROR([protobuf-c is missing (Debian: libprotobuf-c-dev)])])
AC_CHECK_HEADER([pg_query/pg_query.pb-c.h], [],
                [AC_MSG_ERROR([pg_query/pg_query.pb-c.h is missing. Copy it from the folder protobuf/ of libpg_query's source])])
AC_COMPUTE_INT([parser_version], [PG_VERSION_NUM / 10000], [#include <pg_query.h>], [parser_version=unknown])
AS_CASE([$parser_version], [15 | 16 | 17], [],
        [AC_MSG_ERROR([libpg_query 15, 16 or 17 is needed, and the version of this one is $parser_version])])
AC_DEFINE_UNQUOTED([SQL_PARSER_VERSION], [$parser_version], [The PostgreSQL whose parser libpg_query holds.])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wredundant-decls -Wformat=2 -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [SANITIZER_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
       # The tests start thousands of programs, and these spare each its relocations. Clang's runtimes are static anyway.
       SANITIZER_CFLAGS="$SANITIZER_CFLAGS -fno-pie -no-pie"
       AC_CHECK_DECL([__clang__], [], [SANITIZER_CFLAGS="$SANITIZER_CFLAGS -static-libasan -static-libubsan"])])
AC_SUBST([SANITIZER_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
