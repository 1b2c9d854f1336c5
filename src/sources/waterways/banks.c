/* The water beside each corner of a table's rings, where the table has surveyed banks. */
#include "sources/waterways/build.h"

/* Rows come and go as a table is edited, so one past its line's end stands for the last segment,
 * and a reach that is gone for none. */
static uint32_t segment_named(const tw_builder *b, tw_table_bank given)
{
    uint32_t reach = given.row >= 1 && fabs(given.reach) < 0x1p53
                         ? tw_names_find(&b->reach_names, (int64_t)given.reach)
                         : TW_NOT_FOUND;
    if (reach == TW_NOT_FOUND)
        return TW_NO_SEGMENT;
    const tw_reach *line = &b->network->reaches.items[reach];
    return line->first + (uint32_t)tw_min(given.row, line->count - 1) - 1;
}

/* Still water of the ring's own kind, at its level if it has one. */
static tw_bank plain_bank(const tw_builder *b, uint32_t water)
{
    tw_kind kind = tw_kind_of_water(b, water);
    double level_m =
        kind == TW_SEA ? b->network->sea_level_m : b->table->lakes.items[water].level_m;
    return (tw_bank){.height_m = isnan(level_m) ? 0 : (float)level_m,
                     .blend = kind == TW_SEA ? 1.0F : 0.0F,
                     .kind = kind,
                     .segment = TW_NO_SEGMENT};
}

bool tw_build_banks(const tw_builder *b, const tw_table_rings *from, tw_ring ring, uint32_t water)
{
    tw_bank bank = plain_bank(b, water);
    tw_kind whole = tw_kind_of_water(b, water);
    for (uint32_t i = 0; b->table->has_banks && i < ring.count; i++) {
        tw_table_bank given = from->banks.items[ring.first + i];
        if (given.bank.kind != TW_LAND) {
            bank = given.bank;
            bank.segment = segment_named(b, given);
        }
        if (bank.kind != whole && bank.kind != TW_LAKE && whole != TW_SEA)
            return tw_refuse_water(b, water,
                                   "has a bank of %s at row %u of a ring. Change that row's kind, "
                                   "or list the water in \"%s\".",
                                   tw_kind_name(bank.kind), i + 1,
                                   bank.kind == TW_SEA ? "sea" : "channels");
        if (!TW_PUSH(b->job, &b->network->banks, bank))
            return false;
    }
    return true;
}

/* A kind and a centre line belong to the edge that a point begins, and so move to its other end. */
void tw_reverse_banks(tw_network *network, tw_ring ring)
{
    if (network->banks.count == 0)
        return;
    tw_bank *banks = &network->banks.items[ring.first];
    for (uint32_t i = 0, k = ring.count - 1; i < k; i++, k--) {
        tw_bank kept = banks[i];
        banks[i] = banks[k];
        banks[k] = kept;
    }
    for (uint32_t i = 0; i < ring.count; i++) {
        const tw_bank *next = &banks[(i + 1) % ring.count];
        banks[i].kind = next->kind;
        banks[i].segment = next->segment;
    }
}
