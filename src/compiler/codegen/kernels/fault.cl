/* Faults found on the device. A slot is a FaultRecord of plan.h, and keeps the first reported. */
#define REPORT_LANE(number, component)                                                             \
    (number < lanes && !holds.component ? (culprit = value.component, is_found = true) : false)

RARE void NAME(report)(T value, BOOL holds, int lanes, global int *record, int complaint)
{
    long culprit = 0;
    bool is_found = false;
    EACH_LANE(REPORT_LANE);
    if (is_found && atomic_cmpxchg(record, 0, complaint) == 0) {
        record[1] = !IS_SIGNED;
        *(global long *)(record + 2) = culprit;
    }
}

INLINE T NAME(require)(T value, BOOL holds, int lanes, global int *faults, int slot, int complaint)
{
    if (ANY(holds == (BOOL)0))
        NAME(report)(value, holds, lanes, faults + 4 * slot, complaint);
    return CONVERT(MASK, holds) ? value : (T)0;
}
