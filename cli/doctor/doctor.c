#include "../command_line/commands.h"
#include "../system/host.h"
#include "probes.h"
#include "remedies.h"
#include "report.h"

#include <clave/unstable/core.h>
#include <clave/unstable/drivers.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SECONDS = 60, SECONDS_FOR_A_CASE = 300, MARGIN = 9 };

typedef enum Severity { GOOD, NOTE, WARNING, PROBLEM } Severity;

typedef struct Doctor {
    double seconds;
    DriverSurvey together; /* the drivers as any command sees them */
    DriverSurvey alone;    /* the one being examined */
    size_t problem_count, warning_count, device_count, working_count, gpu_count;
} Doctor;

PRINTF_LIKE(4)
static void report(Doctor *doctor, Severity severity, Remedy remedy, const char *format, ...)
{
    static const char *const words[] = {"ok", "note", "warning", "PROBLEM"};
    char text[2 * MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_plain(stdout, "%-*s%s\n", MARGIN, words[severity], text);
    remedy_print(remedy, MARGIN);
    doctor->problem_count += severity == PROBLEM;
    doctor->warning_count += severity == WARNING;
}

static void test_devices(Doctor *doctor, const char *library, const DriverSurvey *survey)
{
    for (size_t i = 0; i < survey->device_count; i++) {
        const SeenDevice *device = &survey->devices[i];
        char index[24];
        snprintf(index, sizeof index, "%zu", i);
        bool works = probe_device(library, index, doctor->seconds) == CLAVE_OK;
        report(doctor, works ? GOOD : PROBLEM, works ? REMEDY_NONE : REMEDY_UPDATE_DRIVER,
               "device %zu, %s, %s", i, device->name,
               works ? "passed the known-answer test" : clave_last_error());
        if (device->may_have_watchdog)
            report(doctor, WARNING, REMEDY_AVOID_WATCHDOG,
                   "%s may be under a display watchdog, which ends kernels after a few seconds",
                   device->name);
        doctor->device_count++;
        doctor->working_count += works;
        doctor->gpu_count += device->is_gpu;
    }
}

static void test_host(Doctor *doctor)
{
    bool works = probe_device("", "host", doctor->seconds) == CLAVE_OK;
    report(doctor, works ? GOOD : PROBLEM, REMEDY_NONE, "%s %s", clave_host()->name,
           works ? "passed the known-answer test" : clave_last_error());
}

static void report_unregistered(Doctor *doctor, const char *library)
{
    bool is_used = doctor->together.has_unregistered && strstr(library, "nvidia");
    const char *last_slash = strrchr(library, '/');
    const char *name = (last_slash ? last_slash + 1 : library) + strlen("lib");
    const char *folder = clave_drivers()->folder;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    report(doctor, WARNING, REMEDY_REGISTER_DRIVER,
           "the driver %s is installed but not registered, so %s\n"
           "%*sTo register it: echo %s > %s%s%.*s.icd",
           library, is_used ? "Clave finds it but other programs do not" : "it is not used", MARGIN,
           "", library, folder, slash, (int)strcspn(name, "-."), name);
}

/* Whether the loader runs, and yet lacks the first device of the driver being examined. */
static bool is_passed_over(const Doctor *doctor)
{
    const DriverSurvey *together = &doctor->together;
    for (size_t i = 0; i < together->device_count; i++) {
        if (strcmp(together->devices[i].name, doctor->alone.devices[0].name) == 0)
            return false;
    }
    return !*together->failure && !*together->loading_problem;
}

static void report_registered(Doctor *doctor, const clave_driver_entry *driver)
{
    const DriverSurvey *survey = &doctor->alone;
    if (*survey->failure)
        report(doctor, PROBLEM, REMEDY_REPAIR_DRIVER, "the driver %s, registered in %s, %s",
               driver->library, driver->registration, survey->failure);
    else if (*survey->loading_problem)
        report(doctor, PROBLEM, REMEDY_REPAIR_DRIVER, "%s; it is registered in %s",
               survey->loading_problem, driver->registration);
    else if (survey->device_count == 0)
        report(doctor, WARNING, REMEDY_EXPOSE_DEVICE,
               "the driver %s, registered in %s, offers no device", driver->library,
               driver->registration);
    else if (is_passed_over(doctor))
        report(doctor, PROBLEM, REMEDY_CHECK_LOADER,
               "the driver %s, registered in %s, works alone, but the loader does not load it",
               driver->library, driver->registration);
    else
        report(doctor, GOOD, REMEDY_NONE, "the driver %s, registered in %s, offers %zu device%s",
               driver->library, driver->registration, survey->device_count,
               survey->device_count == 1 ? "" : "s");
}

static clave_status examine_driver(Doctor *doctor, const clave_driver_entry *driver)
{
    const DriverSurvey *survey = &doctor->alone;
    if (!*driver->library) {
        report(doctor, PROBLEM, REMEDY_REPAIR_DRIVER,
               "%s is empty or unreadable; it should name a driver's library",
               driver->registration);
        return CLAVE_OK;
    }
    TRY(probe_survey(driver->library, doctor->seconds, &doctor->alone));
    if (*driver->registration)
        report_registered(doctor, driver);
    else if (*survey->failure)
        report(doctor, WARNING, REMEDY_REPAIR_DRIVER, "the unregistered driver %s %s",
               driver->library, survey->failure);
    else if (*survey->loading_problem && survey->is_installed)
        report(doctor, WARNING, REMEDY_REPAIR_DRIVER, "%s; it has no registration",
               survey->loading_problem);
    else if (survey->device_count)
        report_unregistered(doctor, driver->library);
    /* Its devices cannot be reached in the usual way, but may work all the same. */
    if (*doctor->together.failure && !*survey->failure && survey->device_count) {
        test_devices(doctor, driver->library, survey);
        report(doctor, NOTE, REMEDY_NONE, "to use this driver alone, set CLAVE_DRIVER=%s",
               driver->library);
    }
    return CLAVE_OK;
}

static bool has_registered_driver(void)
{
    for (size_t i = 0; i < clave_drivers()->count; i++) {
        if (*clave_drivers()->drivers[i].registration)
            return true;
    }
    return false;
}

static void report_loader(Doctor *doctor)
{
    const DriverSurvey *survey = &doctor->together;
    const char *only_driver = host_variable("CLAVE_DRIVER");
    if (only_driver && *only_driver)
        report(doctor, NOTE, REMEDY_NONE, "CLAVE_DRIVER is set, so the OpenCL loader is not used");
    else if (*survey->failure)
        report(doctor, PROBLEM, REMEDY_NONE,
               "loading the drivers %s, as it will in any OpenCL program; trying each alone",
               survey->failure);
    else if (*survey->loading_problem)
        report(doctor,
               survey->device_count      ? WARNING
               : has_registered_driver() ? PROBLEM
                                         : NOTE,
               REMEDY_INSTALL_LOADER, "%s", survey->loading_problem);
    else
        report(doctor, GOOD, REMEDY_NONE, "the OpenCL loader is installed");
}

static clave_status examine(Doctor *doctor)
{
    TRY(probe_survey("", doctor->seconds, &doctor->together));
    test_host(doctor);
    report_loader(doctor);
    for (size_t i = 0; i < clave_drivers()->count; i++)
        TRY(examine_driver(doctor, &clave_drivers()->drivers[i]));
    if (!*doctor->together.failure)
        test_devices(doctor, "", &doctor->together);
    /* To have no driver is no fault, unless there are signs that one was meant to be there. */
    if (doctor->device_count == 0)
        report(doctor, doctor->warning_count ? PROBLEM : NOTE, REMEDY_INSTALL_DRIVER,
               "no OpenCL driver offers a device, so formulas run on the host; a driver would add "
               "your GPU, and kernels of your own");
    else if (doctor->gpu_count == 0)
        report(doctor, NOTE, REMEDY_INSTALL_DRIVER,
               "no driver offers a GPU; if this machine has one, install its driver");
    fflush(stdout);
    if (doctor->problem_count == 0)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_DEVICE, "problems found: %zu; working devices: %zu",
                doctor->problem_count, doctor->working_count);
}

static clave_status run_doctor(const Arguments *arguments)
{
    const char *request = arguments->flags[FLAG_DEVICE];
    bool is_full = arguments->flags[FLAG_FULL];
    if (worker_task())
        return is_full ? report_serve(request, worker_task()) : probe_serve(worker_task());
    if (request && !is_full)
        return FAIL(BAD_USAGE, "doctor takes --device only with --full");
    static Doctor doctor;
    doctor.seconds = is_full ? SECONDS_FOR_A_CASE : DEFAULT_SECONDS;
    TRY(arguments_timeout(arguments, &doctor.seconds));
    return is_full ? report_conformance(doctor.seconds) : examine(&doctor);
}

const Command doctor_command = {
    .name = "doctor",
    .usage = "[--full [--device DEVICE]] [--timeout SECONDS]",
    .summary = "Test each driver and device, and say how to fix what is wrong",
    .details = "Each step runs in a process of its own, and has 60 seconds unless --timeout says\n"
               "otherwise. The exit status is 1 if there is a problem.\n\n"
               "--full instead tries every kind of kernel against known answers, which can take\n"
               "minutes, and prints a report for a bug tracker. Each case has 300 seconds. Clave\n"
               "refuses a device that gives a wrong answer, until it passes.\n\n"
               "Examples:\n"
               "  clave doctor\n"
               "  clave doctor --full --device host\n",
    .flags = FLAG_BIT(FLAG_TIMEOUT) | FLAG_BIT(FLAG_FULL) | FLAG_BIT(FLAG_DEVICE),
    .run = run_doctor,
};
