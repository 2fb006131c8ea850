# Targets: lanework::lanework (shared), lanework::static, lanework::device for the headers alone, and lanework::tool.
include("${CMAKE_CURRENT_LIST_DIR}/lanework-targets.cmake")
