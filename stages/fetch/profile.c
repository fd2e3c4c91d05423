#include "stages/fetch/profile.h"

#include <math.h>

#include "report/typed_in/profile.h"
#include "stages/fetch/grouping.h"

enum {
    MAX_MEASURES = 10,
    MAX_GROUPINGS = 14,
    MAX_GROUPS = 20000,    /* in all groupings together */
    MAX_NUMBER_KEYS = 400, /* a grouping by row, or by a column of numbers, is dropped past this */
    MAX_KEPT = 200000,     /* numbers kept for medians */
    MAX_LISTED = 400,      /* a figure with more values than this lists only its largest ones */
    LARGEST_LISTED = 40,   /* how many of those it lists */
    MAX_VALUES = 5000,     /* past this no further grouping is listed */
    SMALLEST_CONSTANT = 60,
};

struct Profile {
    const Columns *columns;
    const Constants *constants;
    int measures[MAX_MEASURES], measure_count;
    GArray *kept[MAX_MEASURES];
    GPtrArray *groupings; /* the first is BY_NOTHING */
    gint64 rows, groups;
    json_t *figures; /* the output of profile_figures(), while that runs */
    gint64 values;   /* how many values `figures` holds so far */
};

static void add_grouping(Profile *profile, GroupBy by, const Column *column)
{
    if (profile->groupings->len < MAX_GROUPINGS)
        g_ptr_array_add(profile->groupings, grouping_new(by, column, profile->measure_count));
}

static void add_groupings(Profile *profile, const Column *column)
{
    gboolean has_time = column->type == TYPE_TIMESTAMP || column->type == TYPE_TIMESTAMPTZ;
    if (has_time || column->type == TYPE_DATE)
        for (GroupBy by = BY_DAY; by <= (has_time ? BY_HOUR : BY_WEEKDAY); by++)
            add_grouping(profile, by, column);
    else if (column->type == TYPE_TEXT || column->type == TYPE_BOOLEAN ||
             (column_is_number(column) && column_is_key(column)) ||
             (type_is_integer(column->type) && !column->computed))
        add_grouping(profile, BY_VALUE, column);
}

Profile *profile_new(const Columns *columns, const Constants *constants)
{
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){.columns = columns,
                         .constants = constants,
                         .groupings = g_ptr_array_new_with_free_func((GDestroyNotify)grouping_free)};
    for (int i = 0; i < columns->count && profile->measure_count < MAX_MEASURES; i++) {
        const Column *column = &columns->items[i];
        if (column_is_number(column) ? !column_is_key(column)
                                     : column->type == TYPE_BOOLEAN && !column->is_list) {
            profile->kept[profile->measure_count] = g_array_new(FALSE, FALSE, sizeof(double));
            profile->measures[profile->measure_count++] = i;
        }
    }
    add_grouping(profile, BY_NOTHING, NULL);
    add_grouping(profile, BY_ROW, NULL);
    for (int i = 0; i < columns->count; i++)
        if (!columns->items[i].is_list)
            add_groupings(profile, &columns->items[i]);
    return profile;
}

void profile_free(Profile *profile)
{
    for (int i = 0; i < profile->measure_count; i++)
        g_array_unref(profile->kept[i]);
    g_ptr_array_unref(profile->groupings);
    g_free(profile);
}

/* Returns NaN for a NULL, and for a number that comes from the SQL rather than from the data. For example, a
 * total that is typed into a UNION must not count towards the real total. */
static double read_measure(const Profile *profile, int index, const Value *row)
{
    const Column *column = &profile->columns->items[index];
    double number = row[index].is_null ? NAN : value_number(column, &row[index]);
    return column->computed && number > SMALLEST_CONSTANT &&
                   constants_hold(profile->constants, column, &row[index])
               ? NAN
               : number;
}

static gboolean has_too_many_groups(const Profile *profile, const Grouping *grouping)
{
    gboolean of_numbers =
        !grouping->column || (column_is_number(grouping->column) && !column_is_key(grouping->column));
    return profile->groups > MAX_GROUPS || (of_numbers && grouping->groups->len > MAX_NUMBER_KEYS);
}

static gboolean keeps_all_numbers(const Profile *profile)
{
    return profile->rows * profile->measure_count <= MAX_KEPT;
}

void profile_add(Profile *profile, const Value *row)
{
    profile->rows++;
    double measures[MAX_MEASURES];
    for (int i = 0; i < profile->measure_count; i++) {
        measures[i] = read_measure(profile, profile->measures[i], row);
        if (isfinite(measures[i]) && keeps_all_numbers(profile))
            g_array_append_val(profile->kept[i], measures[i]);
    }
    for (guint i = profile->groupings->len; i-- > 0;) {
        Grouping *grouping = profile->groupings->pdata[i];
        const Value *value = grouping->column ? &row[grouping->column - profile->columns->items] : NULL;
        if (!grouping_add(grouping, value, measures))
            continue;
        profile->groups++;
        if ((profile->groups > MAX_GROUPS || grouping->groups->len == MAX_NUMBER_KEYS + 1) &&
            has_too_many_groups(profile, grouping)) {
            profile->groups -= grouping->groups->len;
            g_ptr_array_remove_index(profile->groupings, i);
        }
    }
}

static double statistic_of(const Group *group, Statistic statistic, int measure)
{
    if (statistic == ROWS)
        return (double)group->rows;
    const Tally *tally = &group->tallies[measure];
    if (statistic == MISSING)
        return (double)(group->rows - tally->count);
    if (tally->count == 0)
        return NAN;
    return statistic == MEAN      ? tally->sum / (double)tally->count
           : statistic == MAXIMUM ? tally->max
           : statistic == MINIMUM ? tally->min
                                  : tally->sum;
}

static int compare_descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void list_overall(Profile *profile, Statistic statistic, const char *of, double number)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(ProfileValue));
    g_array_append_vals(values, &(ProfileValue){number, ""}, 1);
    if (isfinite(number))
        json_array_append_new(profile->figures, profile_figure_to_json(&(ProfileFigure){
                                                    NULL, statistic, of, "", values, NAN, FALSE}));
}

static void list_statistic(Profile *profile, const Grouping *grouping, Statistic statistic, int measure)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    double total = 0;
    for (guint i = 0; i < grouping->groups->len; i++) {
        double number = statistic_of(grouping->groups->pdata[i], statistic, measure);
        if (isfinite(number) && number != 0) {
            g_array_append_val(numbers, number);
            total += number;
        }
    }
    if (numbers->len == 0)
        return;
    gboolean partial = numbers->len > MAX_LISTED;
    g_array_sort(numbers, compare_descending);
    double least = partial ? g_array_index(numbers, double, LARGEST_LISTED) : -INFINITY;

    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(ProfileValue));
    for (guint i = 0; i < grouping->groups->len && values->len < MAX_LISTED; i++) {
        const Group *group = grouping->groups->pdata[i];
        double number = statistic_of(group, statistic, measure);
        if (isfinite(number) && number > least)
            g_array_append_vals(values, &(ProfileValue){number, group->label}, 1);
    }
    profile->values += values->len;
    g_autofree char *by = grouping_name(grouping);
    const char *of = statistic == ROWS ? "" : profile->columns->items[profile->measures[measure]].name;
    ProfileFigure figure = {NULL,   statistic, of, by ? by : "", values, by && statistic <= SUM ? total : NAN,
                            partial};
    json_array_append_new(profile->figures, profile_figure_to_json(&figure));
}

static void list_grouping(Profile *profile, const Grouping *grouping)
{
    gboolean row_each = grouping->groups->len == profile->rows;
    if (!row_each || grouping->by == BY_NOTHING)
        list_statistic(profile, grouping, ROWS, 0);
    Statistic last = row_each ? VALUE : grouping->by == BY_NOTHING ? MISSING : MAXIMUM;
    for (int i = 0; i < profile->measure_count && profile->values < MAX_VALUES; i++)
        if (grouping->column != &profile->columns->items[profile->measures[i]])
            for (Statistic statistic = row_each ? VALUE : SUM; statistic <= last; statistic++)
                list_statistic(profile, grouping, statistic, i);
}

static double median_of(GArray *numbers)
{
    g_array_sort(numbers, compare_descending);
    return (g_array_index(numbers, double, (numbers->len - 1) / 2) +
            g_array_index(numbers, double, numbers->len / 2)) /
           2;
}

static void list_distinct(Profile *profile, const Grouping *grouping)
{
    g_autofree char *name = grouping_name(grouping);
    guint distinct = 0;
    for (guint i = 0; i < grouping->groups->len; i++)
        distinct += *((const Group *)grouping->groups->pdata[i])->label != '\0';
    list_overall(profile, DISTINCT, name, distinct);
}

static int compare_sizes(const void *a, const void *b)
{
    return (int)(*(Grouping *const *)a)->groups->len - (int)(*(Grouping *const *)b)->groups->len;
}

json_t *profile_figures(Profile *profile)
{
    profile->figures = json_array();
    for (int i = 0; i < profile->measure_count && profile->rows > 2 && keeps_all_numbers(profile); i++)
        if (profile->kept[i]->len > 0)
            list_overall(profile, MEDIAN, profile->columns->items[profile->measures[i]].name,
                         median_of(profile->kept[i]));

    g_ptr_array_sort(profile->groupings, compare_sizes);
    const Grouping *by_row = NULL;
    gboolean rows_listed = profile->rows <= 1;
    for (guint i = 0; i < profile->groupings->len; i++) {
        const Grouping *grouping = profile->groupings->pdata[i];
        if (grouping->by == BY_ROW)
            by_row = grouping;
        else if (grouping->by == BY_NOTHING || (grouping->groups->len > 1 && profile->values < MAX_VALUES))
            list_grouping(profile, grouping);
        if (grouping->by == BY_VALUE || grouping->by == BY_DAY)
            list_distinct(profile, grouping);
        rows_listed |= grouping->column && grouping->groups->len == profile->rows;
    }
    if (by_row && !rows_listed)
        list_grouping(profile, by_row);
    return g_steal_pointer(&profile->figures);
}
