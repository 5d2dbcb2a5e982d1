/* All that the library, and the compiler, ask of a C library. */
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t at = 0; at < size; at++) ((char *)to)[at] = ((const char *)from)[at];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    for (size_t at = 0; at < size; at++) ((char *)to)[at] = (char)value;
    return to;
}
