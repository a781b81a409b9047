// Intel's headers define this macro, and programs such as its own samples have come to use it.
#pragma once

#ifndef DLL_EXPORT
#define DLL_EXPORT
#endif
