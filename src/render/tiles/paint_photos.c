/* The area's photos, on a tile's picture. */
#include "render/tiles/tile.h"

/* A photo shows its own rock, snow and beaches, so none is drawn over it. */
static void tame_relief(const tw_photo *photo, const tw_canvas *relief)
{
    photo = tw_photo_shrunk(photo, relief->pixel_m);
    for (int y = 0; y < relief->side; y++) {
        for (int x = 0; x < relief->side; x++) {
            float color[3];
            float opacity = tw_photo_sample(photo, tw_canvas_place(relief, x, y), color);
            uint8_t *wildness = &relief->pixels[y * relief->side + x][TW_WILDNESS];
            *wildness = tw_to_byte((float)*wildness * (1 - opacity));
        }
    }
}

static void paint_photo(const tw_photo *photo, const tw_canvas *picture)
{
    photo = tw_photo_shrunk(photo, picture->pixel_m);
    for (int y = 0; y < picture->side; y++) {
        for (int x = 0; x < picture->side; x++) {
            float color[3];
            float opacity = tw_photo_sample(photo, tw_canvas_place(picture, x, y), color);
            uint8_t *pixel = picture->pixels[y * picture->side + x];
            for (int c = 0; opacity > 0 && c < 3; c++)
                pixel[c] = tw_to_byte(tw_mix(pixel[c], UINT8_MAX * color[c], opacity));
        }
    }
}

bool tw_tile_paint_photos(tw_tile_content *tile)
{
    const tw_photo_list *photos = &tile->view->photos;
    bool has_any = false;
    for (size_t i = photos->count; i-- > 0;) {
        if (!tw_boxes_meet(tile->box, tw_photo_box(&photos->items[i].grid)))
            continue;
        paint_photo(&photos->items[i], &tile->picture);
        tame_relief(&photos->items[i], &tile->relief);
        has_any = true;
    }
    return has_any;
}
