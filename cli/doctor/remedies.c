#include "remedies.h"

#include "../print/messages.h"
#include "../print/paragraph.h"

#include <stdio.h>

static const char *const systems[] = {"Linux:", "Windows:", "macOS:"};

static const char *const steps[][COUNT_OF(systems)] = {
    [REMEDY_INSTALL_LOADER] =
        {"apt install ocl-icd-libopencl1 (Debian, Ubuntu), dnf install ocl-icd (Fedora) or pacman "
         "-S ocl-icd (Arch).",
         "the loader, OpenCL.dll, comes with the GPU's driver; install that from NVIDIA, AMD or "
         "Intel.",
         "OpenCL.framework is part of the system; reinstalling macOS restores it."},
    [REMEDY_INSTALL_DRIVER] =
        {"on Debian and Ubuntu, apt install pocl-opencl-icd for any CPU, intel-opencl-icd for an "
         "Intel GPU, or mesa-opencl-icd or ROCm's rocm-opencl-runtime for an AMD one. NVIDIA's is "
         "nvidia-opencl-icd on Debian and part of nvidia-driver-* on Ubuntu; a container needs "
         "--gpus all.",
         "install the GPU's driver from NVIDIA, AMD or Intel, or Intel's CPU Runtime for OpenCL "
         "Applications.",
         "the driver is part of the system; in a virtual machine, brew install pocl."},
    [REMEDY_CHECK_LOADER] =
        {"if OCL_ICD_VENDORS is set, end it with a /, as CUDA's loader needs. Otherwise put "
         "ocl-icd's libOpenCL.so.1 first in LD_LIBRARY_PATH.",
         "remove any old OpenCL.dll beside the program, or reinstall the GPU's driver.",
         "Apple's framework loads only Apple's driver; for others, brew install "
         "opencl-icd-loader."},
    [REMEDY_REGISTER_DRIVER] =
        {"run that as root, or write the file in a folder of your own and name the folder in "
         "OCL_ICD_VENDORS, with a / at the end.",
         "reinstall the driver, or add its DLL's path as a DWORD of 0 under "
         "HKEY_LOCAL_MACHINE\\SOFTWARE\\Khronos\\OpenCL\\Vendors.",
         "Apple's driver needs no registering; others go in $(brew --prefix)/etc/OpenCL/vendors."},
    [REMEDY_REPAIR_DRIVER] =
        {"reinstall the driver's package (dpkg -S FILE names it) and reboot; ldd LIBRARY shows "
         "what it lacks. If it is not wanted, remove its registration.",
         "reinstall the driver, or delete its value under "
         "HKEY_LOCAL_MACHINE\\SOFTWARE\\Khronos\\OpenCL\\Vendors.",
         "update macOS, or brew reinstall a driver that came from Homebrew."},
    [REMEDY_EXPOSE_DEVICE] =
        {"if its hardware is there, reboot after any driver update, and join the render and video "
         "groups. A container needs --gpus all (NVIDIA) or --device /dev/dri, and Mesa needs "
         "RUSTICL_ENABLE=radeonsi or iris.",
         "check that the device is enabled in Device Manager.",
         "check that System Information lists the device under Graphics/Displays."},
    [REMEDY_UPDATE_DRIVER] =
        {"update or reinstall the driver's package, and reboot; dmesg may show a fault in the "
         "device. Until then, choose another with --device.",
         "make a clean install of the newest driver from the device's maker.",
         "update macOS, which brings the driver with it."},
    [REMEDY_AVOID_WATCHDOG] =
        {"split long kernels, or use a GPU with no display; for NVIDIA under X, set Option "
         "\"Interactive\" \"0\" in xorg.conf.",
         "split long kernels, or raise TdrDelay (2 seconds) under "
         "HKEY_LOCAL_MACHINE\\SYSTEM\\CurrentControlSet\\Control\\GraphicsDrivers.",
         "split long kernels; the limit cannot be raised."},
};

void remedy_print(Remedy remedy, int margin)
{
    for (size_t i = 0; remedy != REMEDY_NONE && i < COUNT_OF(systems); i++) {
        char label[64];
        snprintf(label, sizeof label, "%*s%-9s", margin, "", systems[i]);
        paragraph_print(label, steps[remedy][i]);
    }
}
