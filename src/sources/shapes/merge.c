#include "sources/shapes/merge.h"

#include "sources/shapes/shapes.h"

bool tw_polygons_merge(tw_job *job, const tw_merge *merge, tw_rings *outlines)
{
    tw_workshop shop;
    tw_workshop_begin(job, merge->window, &shop);
    shop.source = merge->source;
    tw_pieces pieces = {0};
    bool ok = tw_pieces_read(&shop, merge->polygons, 0, &pieces) && tw_pieces_unite(&shop, &pieces);
    for (size_t i = 0; ok && i < pieces.count; i++)
        ok = tw_piece_outlines(&shop, pieces.items[i].polygon, 0, outlines);
    return tw_workshop_end(&shop, ok);
}
