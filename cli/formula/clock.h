/* Telling the time. */
#ifndef CLAVE_CLI_CLOCK_H
#define CLAVE_CLI_CLOCK_H

/* The seconds since the last call. */
double lap_seconds(void);

#endif
