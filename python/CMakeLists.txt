# The wheel's extension module, which holds the whole library. pip builds it, as pyproject.toml says.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED PATH_SUFFIXES tvm_ffi/include NO_CMAKE_SYSTEM_PATH
  NO_SYSTEM_ENVIRONMENT_PATH)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
python_add_library(_native MODULE USE_SABI 3.11 WITH_SOABI ${native_sources})
set_target_properties(_native PROPERTIES C_VISIBILITY_PRESET hidden C_EXTENSIONS ON)
target_compile_options(_native PRIVATE ${copying_options})
target_include_directories(_native PRIVATE ../src)
target_include_directories(_native SYSTEM PRIVATE "${DLPACK_INCLUDE_DIR}")
target_link_libraries(_native PRIVATE lanework_static)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lanework PROPERTIES EXCLUDE_FROM_ALL ON)

install(TARGETS _native DESTINATION lanework)
install(TARGETS lanework_tool DESTINATION "${SKBUILD_SCRIPTS_DIR}")
