/* The processors that the program itself runs on, as a device that needs no driver. */
#ifndef CLAVE_BACKEND_HOST_DEVICE_H
#define CLAVE_BACKEND_HOST_DEVICE_H

#include "backend/device.h"

const Device *host_device(void);

#endif
