/* Writes any bytes as text in another language, never as its syntax. A write's failure shows in ferror(stream). */
#ifndef GR_CLI_TEXT_H
#define GR_CLI_TEXT_H

#include <stdio.h>

/* A JSON string with its quotes, or null for NULL. Each byte that is not UTF-8 becomes U+FFFD. */
void gr_text_json(FILE *stream, const char *text);

/* For the content or a quoted attribute of an XML or HTML element. What XML 1.0 forbids, and each byte that is not
 * UTF-8, becomes U+FFFD. */
void gr_text_xml(FILE *stream, const char *text);

/* One word of a POSIX shell that expands to exactly these bytes, quoted only if it has to be. What is written is
 * printable UTF-8, but for newlines. A leading dash stays one: put "--" before the word. */
void gr_text_shell(FILE *stream, const char *text);

#endif
