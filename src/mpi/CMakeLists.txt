file(GLOB mpi_sources CONFIGURE_DEPENDS *.c)
add_library(lanework_mpi SHARED ${mpi_sources})
set_target_properties(lanework_mpi PROPERTIES C_VISIBILITY_PRESET hidden EXPORT_NAME mpi INSTALL_RPATH "$ORIGIN"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_options(lanework_mpi PRIVATE -Wpedantic -Wconversion ${copying_options})
target_include_directories(lanework_mpi PRIVATE ..)
# The shared core exports only the public functions, so this proves that nothing else is used.
target_link_options(lanework_mpi PRIVATE LINKER:--no-undefined)
target_link_libraries(lanework_mpi PUBLIC lanework "$<BUILD_INTERFACE:MPI::MPI_C>")
add_library(lanework::mpi ALIAS lanework_mpi)
