# Targets: lanework::lanework (shared), lanework::static, and lanework::device for the headers alone.
include("${CMAKE_CURRENT_LIST_DIR}/lanework-targets.cmake")
