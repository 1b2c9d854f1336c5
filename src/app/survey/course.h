/* Following a river's centre line from one reach into the next, and on into a lake or the sea. */
#pragma once

#include "runtime/geo/vec.h"

typedef struct {
    uint32_t above; /* the widest reach that flows into it, or TW_NO_REACH */
    uint32_t inflow_count;
    double narrowest_inflow_m;
    double length_m;
    bool drains_lake;
} tw_course_reach;

typedef struct {
    const tw_area *area;
    tw_course_reach *reaches;
} tw_courses;

/* The job owns all that it holds. */
bool tw_courses_open(tw_job *job, const tw_area *area, tw_courses *courses);

/* TW_LAKE or TW_SEA, and otherwise TW_RIVER. The outlines decide, as they do for the carving: the
 * field is too coarse for a probe at each stride. */
tw_kind tw_still_water_at(const tw_courses *courses, tw_vec at);

typedef struct {
    tw_vec at;
    double width_m;
    bool past_end;     /* the lines have ended, and this is straight on from there */
    bool should_reach; /* if so, whether they claim to end in a lake or the sea */
} tw_survey_point;

/* `along_m` is from the reach's head, and may be negative or more than its length. */
tw_survey_point tw_course_at(const tw_courses *courses, size_t reach, double along_m);
