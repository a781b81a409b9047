module;
#include "side.hpp"
export module sides;

export inline int inline_side() { return side(); }
export int own_kernel() { return in_kernel([] { return side(); }); }
export template <class Action> int run(Action action) { return in_kernel(action); }
