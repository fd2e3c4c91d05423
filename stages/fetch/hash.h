/* Fixed hashes, which stand in for a seeded random generator: the same rows are always altered the same way.
 */
#pragma once

#include <glib.h>

/* FNV-1a. */
static inline guint64 hash_bytes(const char *bytes, size_t size)
{
    guint64 hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (guint8)bytes[i]) * 0x100000001b3;
    return hash;
}

/* Maps a key to a number from 0 to 1, evenly spread. This is SplitMix64's finalizer. */
static inline double hash_fraction(guint64 key)
{
    key += 0x9e3779b97f4a7c15;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    return (double)((key ^ key >> 31) >> 11) * 0x1p-53;
}
