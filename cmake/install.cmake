# The libraries, headers and command, with what pkg-config and find_package need.
file(RELATIVE_PATH LANEWORK_PC_TO_PREFIX "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH LANEWORK_PREFIX_TO_INCLUDE "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/lanework.pc.in lanework.pc @ONLY)
write_basic_package_version_file(lanework-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS lanework lanework_static lanework_device lanework_tool EXPORT lanework-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT lanework-targets NAMESPACE lanework:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/lanework")
install(FILES cmake/lanework-config.cmake "${PROJECT_BINARY_DIR}/lanework-config-version.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/lanework")
install(FILES "${PROJECT_BINARY_DIR}/lanework.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# In an export of its own, so that finding the core needs no MPI.
if(LANEWORK_MPI)
  configure_file(cmake/lanework-mpi.pc.in lanework-mpi.pc @ONLY)
  install(TARGETS lanework_mpi EXPORT lanework-mpi-targets)
  install(EXPORT lanework-mpi-targets NAMESPACE lanework:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/lanework")
  install(FILES "${PROJECT_BINARY_DIR}/lanework-mpi.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
