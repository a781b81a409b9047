constexpr int device_value = 7;
