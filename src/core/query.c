/* The public calls on occlusion queries. */
#include "core/context.h"

gr_status gr_query_create(gr_context *context, gr_query *query) {
    GR_NEEDS(context, query);
    *query = (gr_query){0};
    gr_command command = {.kind = GR_COMMAND_CREATE_QUERY};
    return gr_object_create(context, &(gr_object){.kind = GR_OBJECT_QUERY}, NULL, &command, &query->id);
}

gr_status gr_query_destroy(gr_context *context, gr_query query) {
    return gr_object_destroy(context, GR_OBJECT_QUERY, query.id);
}

gr_status gr_query_read(gr_context *context, gr_query query, uint64_t *samples) {
    GR_NEEDS(context, samples);
    *samples = 0;
    const gr_object *object = NULL;
    GR_TRY(gr_object_find(context, GR_OBJECT_QUERY, query.id, "query read", &object));
    return gr_submit(context, &(gr_command){.kind = GR_COMMAND_READ_QUERY, .object = query.id, .output = samples});
}
