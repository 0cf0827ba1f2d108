// Stands in for two of Windows's libraries under Wine.

#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Wine 8 lacks bcryptprimitives.dll, from which every Rust program takes its random numbers.
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) { return SystemFunction036(buffer, (ULONG)length); }

// Wine's timers are always fine, so a test can see only that they were asked for. This is winmm.dll.
__declspec(dllexport) UINT WINAPI timeBeginPeriod(UINT milliseconds) {
    fprintf(stderr, "timers of %u ms\n", milliseconds);
    return fflush(stderr) != 0;
}

__declspec(dllexport) UINT WINAPI timeEndPeriod(UINT milliseconds) { return milliseconds == 0; }
