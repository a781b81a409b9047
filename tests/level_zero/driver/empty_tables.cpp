// Loaders refuse a driver that lacks any table's export, but accept one that leaves it empty.
// LINT: alone, since ze_ddi.h gives these other types.
#include <level_zero/ze_api.h>

#define EMPTY(name)                                                                                \
  extern "C" ZE_DLLEXPORT ze_result_t name##ProcAddrTable(ze_api_version_t, void *) {              \
    return ZE_RESULT_SUCCESS;                                                                      \
  }

EMPTY(zeGetDeviceExp)
EMPTY(zeGetEventExp)
EMPTY(zeGetFabricEdgeExp)
EMPTY(zeGetFabricVertexExp)
EMPTY(zeGetImage)
EMPTY(zeGetImageExp)
EMPTY(zeGetKernelExp)
EMPTY(zeGetPhysicalMem)
EMPTY(zeGetSampler)
EMPTY(zeGetVirtualMem)
EMPTY(zesGetDevice)
EMPTY(zesGetDiagnostics)
EMPTY(zesGetDriver)
EMPTY(zesGetEngine)
EMPTY(zesGetFabricPort)
EMPTY(zesGetFan)
EMPTY(zesGetFirmware)
EMPTY(zesGetFrequency)
EMPTY(zesGetLed)
EMPTY(zesGetMemory)
EMPTY(zesGetPerformanceFactor)
EMPTY(zesGetPower)
EMPTY(zesGetPsu)
EMPTY(zesGetRas)
EMPTY(zesGetScheduler)
EMPTY(zesGetStandby)
EMPTY(zesGetTemperature)
EMPTY(zetGetCommandList)
EMPTY(zetGetContext)
EMPTY(zetGetDebug)
EMPTY(zetGetDevice)
EMPTY(zetGetKernel)
EMPTY(zetGetMetric)
EMPTY(zetGetMetricGroup)
EMPTY(zetGetMetricGroupExp)
EMPTY(zetGetMetricQuery)
EMPTY(zetGetMetricQueryPool)
EMPTY(zetGetMetricStreamer)
EMPTY(zetGetModule)
EMPTY(zetGetTracerExp)
