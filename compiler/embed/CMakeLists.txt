sheaf_compiler_library(sheaf_embed
  SOURCES crowding.cpp editions.cpp embed.cpp fingerprint.cpp link_record.cpp settings.cpp
          stored_constants.cpp
  DEPENDS sheaf_extract sheaf_instrument sheaf_targets)
