/* Transforms of overlapping frames of a signal. */
#ifndef CLAVE_OPS_FOURIER_FRAMES_H
#define CLAVE_OPS_FOURIER_FRAMES_H

#include "compiler/frontend/function.h"

Value build_spectrogram(const Call *call);

#endif
