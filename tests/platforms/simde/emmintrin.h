// The emulation has every x86 instruction set in one header.
#pragma once

#include <immintrin.h>
