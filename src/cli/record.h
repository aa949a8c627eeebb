/* Records of named values on the standard output: lines of `name=value` for people, or JSON. */
#ifndef GR_CLI_RECORD_H
#define GR_CLI_RECORD_H

#include <goldrast/base.h>

/* The output is one record, whose values may be records or lists of them. As text, each record is a line, indented by
 * its depth; so a record's own values come before its lists and objects. */
typedef struct gr_records {
    bool json;
    int depth;
    bool follows; /* the next item needs a separator */
} gr_records;

void gr_record_open(gr_records *out);
/* A record that is a named value of the open one. */
void gr_record_open_object(gr_records *out, const char *name);
void gr_record_close(gr_records *out);
void gr_record_open_list(gr_records *out, const char *name);
void gr_record_close_list(gr_records *out);

void gr_record_integer(gr_records *out, const char *name, int64_t value);
void gr_record_flag(gr_records *out, const char *name, bool value);
/* One of our own words, which needs no quotes as text. */
void gr_record_word(gr_records *out, const char *name, const char *word);
/* Any bytes. */
void gr_record_text(gr_records *out, const char *name, const char *text);
/* Whole lines, which as text follow the record's own; so it is the record's last value. */
void gr_record_lines(gr_records *out, const char *name, const char *lines);

typedef enum gr_number_type { GR_NUMBER_FLOAT, GR_NUMBER_UNSIGNED, GR_NUMBER_SIGNED } gr_number_type;

/* 32-bit numbers: one alone, or several as an array. A float has the fewest digits that read back as the same value.
 * JSON has no infinity or NaN, so those are the strings "inf", "-inf" and "nan". */
void gr_record_numbers(gr_records *out, const char *name, gr_number_type type, const void *numbers, size_t count);
/* The same, but an array even of one. */
void gr_record_array(gr_records *out, const char *name, gr_number_type type, const void *numbers, size_t count);

#endif
