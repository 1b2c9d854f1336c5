/* A survey's findings, as a web page and as JSON. */
#include "app/survey/survey.h"
#include "io/file/target.h"
#include "io/text/json.h"

#include <inttypes.h>
#include <string.h>

#define PAGE_TITLE "<title>Thalweg survey</title>"

static const char PAGE_HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n" PAGE_TITLE "\n"
    "<style>\n"
    "body { font: 15px system-ui, sans-serif; margin: 2em; color: #222 }\n"
    "main { display: grid; gap: 1.2em; grid-template-columns: repeat(auto-fill, minmax(260px, "
    "1fr)) }\n"
    "figure { margin: 0 } img { width: 100% } footer { margin-top: 2em; white-space: pre-line }\n"
    ".dry { color: #c01818; order: -1 } .dry img { outline: 4px solid #c01818 }\n"
    "</style>\n";

static void put_escaped(FILE *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(page, "&#%d;", *text);
        else
            fputc(*text, page);
    }
}

static void put_site(FILE *page, const tw_survey_site *site)
{
    fprintf(page, "<figure%s><img src=\"%s\" alt=\"\">",
            site->dry_runs.count ? " class=\"dry\"" : "", site->look.picture);
    if (site->aslant.picture)
        fprintf(page, "<img src=\"%s\" alt=\"\">", site->aslant.picture);
    fprintf(page, "<figcaption><b>%s</b>, reach %" PRId64 "<br>", TW_SITE_NAMES[site->kind],
            site->reach_id);
    if (isnan(site->degrees.y))
        fprintf(page, "x %.0f m, y %.0f m", site->at.x, site->at.y);
    else
        fprintf(page, "%.5f,%.5f", site->degrees.y, site->degrees.x);
    fprintf(page, "<br>walked %.0f m: %s", site->look.walked_m,
            site->dry_runs.count ? "dry for" : "all wet");
    for (size_t i = 0; i < site->dry_runs.count; i++)
        fprintf(page, "%s %.0f m%s", i ? "," : "", site->dry_runs.items[i].length_m,
                site->dry_runs.items[i].is_aslant ? " aslant" : "");
    if (site->look.unseen_m > 0)
        fprintf(page, "<br>not seen: %.0f m", site->look.unseen_m);
    fputs("</figcaption></figure>\n", page);
}

static void put_tally(FILE *page, const tw_site_counts *tally)
{
    fputs("<p>Surveyed", page);
    for (tw_site_kind kind = 0; kind < TW_SITE_KINDS && tw_is_tallied(tally, kind); kind++)
        fprintf(page, "%s %s %zu of %zu", kind ? "," : ":", TW_SITE_NAMES[kind],
                tally->surveyed[kind], tally->found[kind]);
    fputs(".</p>\n", page);
}

static bool write_page(tw_job *job, const char *credits, const char *title, const char *path,
                       const tw_sites *sites, const tw_site_counts *tally)
{
    tw_output output;
    if (!tw_output_open(job, path, &output))
        return false;
    FILE *page = output.stream;
    fprintf(page, "%s<h1>", PAGE_HEAD);
    put_escaped(page, title);
    fprintf(page,
            "</h1>\n<p>Sites: %zu. Dry runs: %zu. The dashes are the centre lines that were "
            "walked; red marks "
            "where the renderer drew no water.</p>\n",
            sites->count, tw_survey_dry_runs(sites));
    if (tally)
        put_tally(page, tally);
    fputs("<main>\n", page);
    for (size_t i = 0; i < sites->count; i++)
        put_site(page, &sites->items[i]);
    fputs("</main>\n<footer>", page);
    put_escaped(page, credits);
    fputs("</footer>\n</html>\n", page);
    return tw_output_close(job, &output);
}

static json_t *camera_json(const tw_camera *camera)
{
    // clang-format off
    return json_pack("{so so so so}",
        "xy", tw_json_pair(camera->at, 2),
        "height_m", tw_json_number(camera->altitude_m, 2),
        "heading", tw_json_number(camera->heading_deg, 1),
        "pitch", tw_json_number(camera->pitch_deg, 1));
    // clang-format on
}

static json_t *look_json(const tw_survey_look *look)
{
    // clang-format off
    return json_pack("{ss so so so}",
        "picture", look->picture,
        "walked_m", tw_json_number(look->walked_m, 1),
        "unseen_m", tw_json_number(look->unseen_m, 1),
        "camera", camera_json(&look->camera));
    // clang-format on
}

static json_t *lat_lon_json(tw_vec degrees)
{
    return isnan(degrees.y) ? json_null() : tw_json_pair((tw_vec){degrees.y, degrees.x}, 7);
}

static json_t *site_json(const tw_survey_site *site)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < site->dry_runs.count; i++) {
        tw_dry_run run = site->dry_runs.items[i];
        runs = tw_json_append(runs, json_pack("{so so so so*}", "at", lat_lon_json(run.degrees),
                                              "xy", tw_json_pair(run.at, 2), "length_m",
                                              tw_json_number(run.length_m, 1), "aslant",
                                              run.is_aslant ? json_true() : NULL));
    }
    // clang-format off
    return json_pack("{ss sI so ss* so ss so so* so* so* so}",
        "kind", TW_SITE_NAMES[site->kind],
        "reach", (json_int_t)site->reach_id,
        "at", lat_lon_json(site->degrees),
        "area", site->cell ? site->cell->name : NULL,
        "xy", tw_json_pair(site->at, 2),
        "picture", site->look.picture,
        "walked_m", tw_json_number(site->look.walked_m, 1),
        "unseen_m", site->on_terrain ? tw_json_number(site->look.unseen_m, 1) : NULL,
        "camera", site->on_terrain ? camera_json(&site->look.camera) : NULL,
        "aslant", site->aslant.picture ? look_json(&site->aslant) : NULL,
        "dry_runs", runs);
    // clang-format on
}

static json_t *tally_json(const tw_site_counts *tally)
{
    json_t *list = json_array();
    for (tw_site_kind kind = 0; kind < TW_SITE_KINDS && tw_is_tallied(tally, kind); kind++)
        list = tw_json_append(list, json_pack("{ss sI sI}", "kind", TW_SITE_NAMES[kind], "found",
                                              (json_int_t)tally->found[kind], "surveyed",
                                              (json_int_t)tally->surveyed[kind]));
    return list;
}

bool tw_survey_check_folder(tw_job *job, const char *folder)
{
    const char *json_path = tw_format(job, "%s/survey.json", folder);
    const char *page_path = tw_format(job, "%s/index.html", folder);
    return json_path && page_path && tw_target_check_ours(job, page_path, PAGE_TITLE) &&
           tw_target_check_ours(job, json_path, "\"dry_runs\":");
}

const char *tw_survey_report(tw_job *job, const char *credits, const char *title,
                             const char *folder, const tw_sites *sites, const tw_site_counts *tally)
{
    json_t *list = json_array();
    for (size_t i = 0; i < sites->count; i++)
        list = tw_json_append(list, site_json(&sites->items[i]));
    const char *json = tw_json_print(
        job, json_pack("{sI so* so}", "dry_runs", (json_int_t)tw_survey_dry_runs(sites), "kinds",
                       tally ? tally_json(tally) : NULL, "sites", list));
    const char *json_path = tw_format(job, "%s/survey.json", folder);
    const char *page_path = tw_format(job, "%s/index.html", folder);
    bool ok = json && json_path && page_path &&
              write_page(job, credits, title, page_path, sites, tally) &&
              tw_file_write(job, json_path, json, strlen(json));
    return ok ? json : NULL;
}
