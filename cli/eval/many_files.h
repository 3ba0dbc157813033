/* Runs a formula for each of many files. Several threads take a file each, and share one context,
 * so that some decode and encode while another computes. */
#ifndef CLAVE_CLI_EVAL_MANY_FILES_H
#define CLAVE_CLI_EVAL_MANY_FILES_H

#include "pattern.h"

/* A file that fails is reported, and the rest are done before this fails too. */
clave_status run_many_files(const Arguments *arguments, FileRun *runs, size_t count);

#endif
