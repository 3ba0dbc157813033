/* Telling the time. */
#ifndef CLAVE_CLI_CLOCK_H
#define CLAVE_CLI_CLOCK_H

/* Seconds since some fixed moment. */
double clock_seconds(void);

/* The seconds since the last call. */
double lap_seconds(void);

#endif
