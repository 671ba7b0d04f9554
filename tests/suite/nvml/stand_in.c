/* A libnvidia-ml.so.1 with one ailing card. */

#include "tests/suite/nvml/stand_in.h"

enum { SUCCESS, INVALID_ARGUMENT = 2, NOT_SUPPORTED, INSUFFICIENT_SIZE = 7 };

struct stand_in stand_in;

#define EXPORTED(name, parameters)                                                                 \
    int name parameters;                                                                           \
    int name parameters

EXPORTED(nvmlInit_v2, (void))
{
    return SUCCESS;
}

EXPORTED(nvmlDeviceGetHandleByUUID, (const char *uuid, void **device))
{
    *device = &stand_in;
    return *uuid ? SUCCESS : INVALID_ARGUMENT;
}

EXPORTED(nvmlDeviceGetTotalEccErrors,
         (void *device, int uncorrected, int lifetime, unsigned long long *count))
{
    *count = lifetime ? 999 : uncorrected ? 2 : 5000000000;
    return device ? SUCCESS : INVALID_ARGUMENT;
}

EXPORTED(nvmlDeviceGetRemappedRows, (void *device, unsigned *corrected, unsigned *uncorrected,
                                     unsigned *pending, unsigned *failed))
{
    *corrected = 3, *uncorrected = 4, *pending = 1, *failed = 0;
    return device && !stand_in.is_old ? SUCCESS : NOT_SUPPORTED;
}

EXPORTED(nvmlDeviceGetRetiredPages, (void *device, int cause, unsigned *count, void *addresses))
{
    *count = cause ? 10 : 1;
    return device && addresses && stand_in.is_old ? INSUFFICIENT_SIZE : NOT_SUPPORTED;
}

EXPORTED(nvmlDeviceGetPcieReplayCounter, (void *device, unsigned *count))
{
    *count = 4;
    return device ? SUCCESS : INVALID_ARGUMENT;
}

EXPORTED(nvmlDeviceGetTotalEnergyConsumption, (void *device, unsigned long long *millijoules))
{
    *millijoules = 6000000500;
    return device && !stand_in.is_old ? SUCCESS : NOT_SUPPORTED;
}

EXPORTED(nvmlDeviceGetNvLinkState, (void *device, unsigned link, unsigned *up))
{
    *up = link != 5;
    return !device || stand_in.is_old ? NOT_SUPPORTED : link < 18 ? SUCCESS : INVALID_ARGUMENT;
}

EXPORTED(nvmlDeviceGetNvLinkRemoteDeviceType, (void *device, unsigned link, unsigned *type))
{
    *type = link == 0 ? 0 : 2;
    return device ? SUCCESS : INVALID_ARGUMENT;
}

EXPORTED(nvmlEventSetCreate, (void **set))
{
    *set = &stand_in.open_sets;
    stand_in.open_sets++;
    return SUCCESS;
}

EXPORTED(nvmlDeviceRegisterEvents, (void *device, unsigned long long types, void *set))
{
    return device && set && types == 8 ? stand_in.registering : INVALID_ARGUMENT;
}

/* An event is a device, a type and the Xid, of 8 bytes each, and then more. */
EXPORTED(nvmlEventSetWait_v2, (void *set, unsigned long long *event, unsigned timeout_ms))
{
    if (!set || timeout_ms > 0)
        return INVALID_ARGUMENT;
    event[2] = stand_in.xids[stand_in.next_xid++];
    return event[2] ? SUCCESS : stand_in.after_events;
}

EXPORTED(nvmlEventSetFree, (int *set))
{
    --*set;
    return SUCCESS;
}
