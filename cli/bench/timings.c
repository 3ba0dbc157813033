#include "timings.h"

#include "../print/messages.h"

#include <math.h>
#include <stdio.h>

size_t timings_size_count(const Timings *timings, size_t work, size_t series)
{
    size_t count = 0;
    while (count < SIZE_COUNT && timings->seconds[work][series][count] > 0)
        count++;
    return count;
}

double timings_break_even(const Timings *timings, size_t work, size_t series)
{
    const double *host = timings->seconds[work][HOST_SERIES], *own = timings->seconds[work][series];
    size_t count = timings_size_count(timings, work, series), first_win = count;
    while (first_win > 0 && own[first_win - 1] < host[first_win - 1])
        first_win--;
    if (first_win == count)
        return NAN;
    if (first_win == 0)
        return (double)length_at(0);
    double loss = log(own[first_win - 1] / host[first_win - 1]);
    double gain = log(host[first_win] / own[first_win]);
    double before = (double)length_at(first_win - 1), after = (double)length_at(first_win);
    return round(before * pow(after / before, loss / (loss + gain)));
}

Label seconds_label(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 0.9995 && unit + 1 < COUNT_OF(units); unit++)
        seconds *= 1000;
    Label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", (seconds < 99.95) + (seconds < 9.995),
             seconds, units[unit]);
    return label;
}

Label length_label(double length)
{
    Label digits, label = {""};
    int count = snprintf(digits.text, sizeof digits.text, "%.0f", length);
    for (int i = 0, end = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            label.text[end++] = ',';
        label.text[end++] = digits.text[i];
    }
    return label;
}

Label break_even_label(const Timings *timings, size_t work, size_t series)
{
    double length = timings_break_even(timings, work, series);
    if (timings_size_count(timings, work, series) == 0)
        return (Label){"-"};
    if (isnan(length))
        return (Label){"never"};
    if (length <= (double)length_at(0))
        return (Label){"always"};
    /* Two figures are all that the measurements bear. */
    double unit = pow(10, floor(log10(length)) - 1);
    return length_label(round(length / unit) * unit);
}
