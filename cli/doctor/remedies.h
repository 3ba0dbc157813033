/* What to do about each thing that can be wrong with OpenCL on a machine. */
#ifndef CLAVE_CLI_DOCTOR_REMEDIES_H
#define CLAVE_CLI_DOCTOR_REMEDIES_H

typedef enum Remedy {
    REMEDY_NONE,
    REMEDY_INSTALL_LOADER,
    REMEDY_INSTALL_DRIVER,
    REMEDY_CHECK_LOADER,
    REMEDY_REGISTER_DRIVER,
    REMEDY_REPAIR_DRIVER,
    REMEDY_EXPOSE_DEVICE,
    REMEDY_UPDATE_DRIVER,
    REMEDY_AVOID_WATCHDOG,
} Remedy;

/* Prints the steps for Linux, Windows and macOS. */
void remedy_print(Remedy remedy, int margin);

#endif
