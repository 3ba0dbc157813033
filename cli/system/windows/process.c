#include "../process.h"

#include "../../print/messages.h"
#include "core/system.h"

#include <stdio.h>
#include <windows.h>

static HANDLE handle_of(intptr_t number)
{
    return (HANDLE)number; /* NOLINT(performance-no-int-to-ptr) */
}

static clave_status fail_to_start(void)
{
    return FAIL(CLAVE_ERROR_DEVICE, "cannot start a worker process: Windows gave error %lu",
                GetLastError());
}

clave_status process_open_channel(Process *process)
{
    HANDLE reading, writing;
    if (!CreatePipe(&reading, &writing, NULL, 0) ||
        !SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
        return fail_to_start();
    *process = (Process){.channel = (intptr_t)reading, .other_end = (intptr_t)writing};
    return CLAVE_OK;
}

/* The system ends a job's processes when its last handle closes, as ours does when we end. */
static void tie_to_this_process(HANDLE other)
{
    static HANDLE job;
    if (!job) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                           JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
        job = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }
    AssignProcessToJobObject(job, other);
}

/* Windows keeps the command line as one text, so the words are not needed. */
clave_status process_start(Process *process, char **command_line)
{
    (void)command_line;
    static wchar_t path[32768];
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started;
    bool has_started = GetModuleFileNameW(NULL, path, COUNT_OF(path)) &&
                       CreateProcessW(path, GetCommandLineW(), NULL, NULL, TRUE, CREATE_SUSPENDED,
                                      NULL, NULL, &start, &started);
    clave_status status = has_started ? CLAVE_OK : fail_to_start();
    CloseHandle(handle_of(process->other_end));
    if (!has_started) {
        CloseHandle(handle_of(process->channel));
        return status;
    }
    tie_to_this_process(started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    process->handle = (intptr_t)started.hProcess;
    return CLAVE_OK;
}

int process_read_byte(const Process *process, double deadline, char *byte)
{
    HANDLE channel = handle_of(process->channel);
    DWORD count;
    while (deadline > 0 && PeekNamedPipe(channel, NULL, 0, NULL, &count, NULL) && !count) {
        if (system_seconds() > deadline)
            return -1;
        Sleep(10);
    }
    return ReadFile(channel, byte, 1, &count, NULL) && count == 1;
}

/* There is no gentler way, and none is needed, since the system removes drafts. */
void process_ask_to_stop(const Process *process)
{
    TerminateProcess(handle_of(process->handle), 1);
}

void process_end(const Process *process, char *ending, size_t capacity)
{
    HANDLE handle = handle_of(process->handle);
    DWORD status = 0;
    /* Its channel closes a moment before it has a status. */
    if (WaitForSingleObject(handle, 1000 * SECONDS_TO_TIDY) != WAIT_OBJECT_0)
        TerminateProcess(handle, 1);
    WaitForSingleObject(handle, INFINITE);
    GetExitCodeProcess(handle, &status);
    CloseHandle(handle);
    CloseHandle(handle_of(process->channel));
    if (status == EXCEPTION_ACCESS_VIOLATION)
        snprintf(ending, capacity, "access violation");
    else
        snprintf(ending, capacity, "it ended the process with status %#lx", status);
}

void process_take_channel(intptr_t channel)
{
    SetHandleInformation(handle_of(channel), HANDLE_FLAG_INHERIT, 0);
    /* A crash here is expected, and should open no dialogue. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

void process_send(intptr_t channel, const char *bytes, size_t size)
{
    DWORD count;
    WriteFile(handle_of(channel), bytes, (DWORD)size, &count, NULL);
}
