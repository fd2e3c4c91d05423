#include "postgres/rows/scalar.h"

#include <math.h>

/* In days since 1970: PostgreSQL's epoch, and the years 1 to 9999 that Python's dates can hold. */
enum {
    EPOCH_DAY = 10957,
    FIRST_DAY = -719162,
    LAST_DAY = 2932896
};

/* A numeric is a count, a weight, a sign and a scale, then digits in base 10,000. */
enum {
    NUMERIC_HEADER = 8,
    NUMERIC_BASE = 10000
};
enum {
    SIGN_PLUS = 0,
    SIGN_MINUS = 0x4000,
    SIGN_NAN = 0xC000,
    SIGN_INFINITY = 0xD000,
    SIGN_MINUS_INFINITY = 0xF000
};

/* 0 where the size varies. */
static const guint32 SIZES[TYPE_COUNT] = {
    [TYPE_BOOLEAN] = 1, [TYPE_INT16] = 2, [TYPE_INT32] = 4,     [TYPE_INT64] = 8,       [TYPE_FLOAT] = 4,
    [TYPE_DOUBLE] = 8,  [TYPE_DATE] = 4,  [TYPE_TIMESTAMP] = 8, [TYPE_TIMESTAMPTZ] = 8, [TYPE_INTERVAL] = 16,
};

static guint16 digit_at(const char *digits, size_t index)
{
    return (guint16)big_endian_16(digits + 2 * index);
}

/* Computes the digits times 10,000 to the `power`. Returns FALSE unless both factors are exact as doubles,
 * which guarantees that the result is rounded only once. */
static gboolean scale_exactly(const char *digits, int count, int power, double *result)
{
    static const double POWERS[] = {1, 1e4, 1e8, 1e12, 1e16, 1e20};
    if (count > 4 || ABS(power) >= (int)G_N_ELEMENTS(POWERS))
        return FALSE;
    guint64 whole = 0;
    for (int i = 0; i < count; i++)
        whole = whole * NUMERIC_BASE + digit_at(digits, i);
    *result = power < 0 ? (double)whole / POWERS[-power] : (double)whole * POWERS[power];
    return whole <= G_GUINT64_CONSTANT(1) << DBL_MANT_DIG;
}

static double scale_as_text(const char *digits, int count, int power)
{
    g_autoptr(GString) text = g_string_sized_new(4 * (size_t)count + 16);
    for (int i = 0; i < count; i++)
        for (int unit = NUMERIC_BASE / 10; unit > 0; unit /= 10)
            g_string_append_c(text, (char)('0' + digit_at(digits, i) / unit % 10));
    char exponent[16];
    g_snprintf(exponent, sizeof exponent, "e%d", 4 * power);
    return g_ascii_strtod(g_string_append(text, exponent)->str, NULL);
}

static gboolean decode_numeric(const char *data, guint32 size, double *result, Misfits *misfits)
{
    if (size < NUMERIC_HEADER || size != NUMERIC_HEADER + 2U * digit_at(data, 0))
        return FALSE;
    int count = digit_at(data, 0), power = big_endian_16(data + 2) + 1 - count, sign = digit_at(data, 2);
    if (sign != SIGN_PLUS && sign != SIGN_MINUS) {
        *result = sign == SIGN_NAN ? NAN : sign == SIGN_INFINITY ? INFINITY : -INFINITY;
        return sign == SIGN_NAN || sign == SIGN_INFINITY || sign == SIGN_MINUS_INFINITY;
    }
    if (!scale_exactly(data + NUMERIC_HEADER, count, power, result))
        *result = scale_as_text(data + NUMERIC_HEADER, count, power);
    if (isinf(*result))
        *misfits |= MISFIT_RANGE;
    if (sign == SIGN_MINUS)
        *result = -*result;
    return TRUE;
}

static gint64 clamp(__int128 value, gint64 low, gint64 high, Misfits *misfits)
{
    if (value < low || value > high)
        *misfits |= MISFIT_RANGE;
    return (gint64)CLAMP(value, low, high);
}

/* A date or timestamp since 1970. Infinities are the extreme integers, so they too are clamped. */
static gint64 decode_moment(gint64 since_2000, gint64 units_per_day, Misfits *misfits)
{
    return clamp((__int128)since_2000 + (__int128)EPOCH_DAY * units_per_day, FIRST_DAY * units_per_day,
                 (LAST_DAY + 1) * units_per_day - 1, misfits);
}

/* Converts as extract(epoch) does, so that SQL and pandas agree: a year is 365.25 days, and a month 30. */
static gint64 decode_interval(const char *data, Misfits *misfits)
{
    gint64 days = big_endian_32(data + 8), months = big_endian_32(data + 12);
    if (months != 0)
        *misfits |= MISFIT_MONTHS;
    gint64 hours = months / 12 * (365 * 24 + 6) + (months % 12 * 30 + days) * 24;
    /* The lowest integer is left out of the range, since pandas reads it as NaT. */
    return clamp((__int128)hours * G_TIME_SPAN_HOUR + big_endian_64(data), -G_MAXINT64, G_MAXINT64, misfits);
}

static double decode_float(const char *data)
{
    union {
        gint32 bits;
        float real;
    } number = {.bits = big_endian_32(data)};
    return number.real;
}

gboolean scalar_decode(ColumnType type, const char *data, guint32 size, Value *value, Misfits *misfits)
{
    if (SIZES[type] && size != SIZES[type])
        return FALSE;
    value->is_null = FALSE;
    switch (type) {
    case TYPE_BOOLEAN:
        value->whole = *data != 0;
        return TRUE;
    case TYPE_INT16:
        value->whole = big_endian_16(data);
        return TRUE;
    case TYPE_INT32:
        value->whole = big_endian_32(data);
        return TRUE;
    case TYPE_INT64:
    case TYPE_DOUBLE: /* the same bits, read through the union */
        value->whole = big_endian_64(data);
        return TRUE;
    case TYPE_FLOAT:
        value->real = decode_float(data);
        return TRUE;
    case TYPE_NUMERIC:
        return decode_numeric(data, size, &value->real, misfits);
    case TYPE_DATE:
        value->whole = decode_moment(big_endian_32(data), 1, misfits);
        return TRUE;
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
        value->whole = decode_moment(big_endian_64(data), MICROSECONDS_PER_DAY, misfits);
        return TRUE;
    case TYPE_INTERVAL:
        value->whole = decode_interval(data, misfits);
        return TRUE;
    case TYPE_JSONB:
        *value = (Value){.bytes = data + 1, .size = size - 1};
        return size > 0 && *data == 1;
    default:
        *value = (Value){.bytes = data, .size = size};
        return TRUE;
    }
}
