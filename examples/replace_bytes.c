/* replace_bytes FROM TO [FILE]: like tr for one byte, on the best device. Writes to standard output. */
#include "check.h"
#include <string.h>

/* One byte, or tr's escapes: \n, \t, \r, \\ and the like, or up to three octal digits. Anything else is -1. */
static int parse_byte(const char *text) {
    static const char letters[] = "abfnrtv\\", meanings[] = "\a\b\f\n\r\t\v\\";
    const size_t length = strlen(text);
    if (length == 1) return (unsigned char)*text;
    if (*text != '\\' || length > 4) return -1;
    if (length == 2 && strchr(letters, text[1])) return meanings[strchr(letters, text[1]) - letters];
    const long number = strtol(text + 1, NULL, 8);
    return strspn(text + 1, "01234567") == length - 1 && number < 256 ? (int)number : -1;
}

static int fail(const char *what) {
    perror(what);
    return 1;
}

int main(int argc, char **argv) {
    const int from = argc > 2 ? parse_byte(argv[1]) : -1, to = argc > 2 ? parse_byte(argv[2]) : -1;
    if (from < 0 || to < 0 || argc > 4) {
        fputs("usage: replace_bytes FROM TO [FILE]\nFROM and TO are one byte each: a character, or an escape such as "
              "\\n or \\377.\n",
              stderr);
        return 2;
    }
    const char *name = argc == 4 ? argv[3] : "standard input";
    FILE *input = argc == 4 ? fopen(name, "rb") : stdin;
    if (!input) return fail(name);

    lw_context *ctx;
    check(lw_open(NULL, &ctx));
    static uint8_t chunk[16 << 20];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, input)) > 0;) {
        check(lw_replace(ctx, LW_HOST(chunk, size), LW_VALUE(from), LW_VALUE(to)));
        if (fwrite(chunk, 1, size, stdout) != size) break;
    }
    check(lw_close(ctx));
    if (ferror(input)) return fail(name);
    return fflush(stdout) || ferror(stdout) ? fail("standard output") : 0;
}
