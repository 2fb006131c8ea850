cmake_minimum_required(VERSION 3.21)
file(STRINGS include/lanework.h version REGEX "define LW_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(lanework VERSION ${version} LANGUAGES C)

option(LANEWORK_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(LANEWORK_TESTS "Build the tests, which need cmocka and a C++ compiler" OFF)
option(LANEWORK_BENCHMARKS "Build the benchmarks, which need nvcc" OFF)
option(LANEWORK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LANEWORK_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(cmake/embed.cmake)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;$<$<BOOL:${LANEWORK_WERROR}>:-Werror>>")
add_compile_definitions(_GNU_SOURCE)
if(LANEWORK_SANITIZE)
  set(LANEWORK_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${LANEWORK_SANITIZER_FLAGS} -O1 -g)
  add_link_options(${LANEWORK_SANITIZER_FLAGS})
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_library(BOOST_CONTEXT_ARCHIVE libboost_context.a REQUIRED)

add_library(lanework_device INTERFACE)
target_include_directories(lanework_device INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  include/lanework/*.h src/jit/kernel/*.h src/algorithms/*kernel.h src/algorithms/*/kernel/*.h src/algorithms/*/*/kernel/*.h
  src/algorithms/*/protocol.h)
list(REMOVE_ITEM kernels include/lanework/macros.h)
lanework_embed("${PROJECT_BINARY_DIR}/embedded.c" ${kernels} src/core/call_words.h
  src/algorithms/elementwise/row.h src/algorithms/elementwise/step.h)

add_library(lanework_objects OBJECT ${sources} "${PROJECT_BINARY_DIR}/embedded.c")
set_target_properties(lanework_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(lanework_objects PRIVATE -Wpedantic -Wno-overlength-strings -Wconversion)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Views are copied by value, and GCC's inline `rep movs` for that is a third of a small call's time.
  target_compile_options(lanework_objects PRIVATE -mstringop-strategy=libcall)
endif()
target_include_directories(lanework_objects PRIVATE src)
target_include_directories(lanework_objects SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${OPENCL_INCLUDE_DIR}")
target_link_libraries(lanework_objects PRIVATE lanework_device OpenMP::OpenMP_C)

add_library(lanework SHARED $<TARGET_OBJECTS:lanework_objects>)
add_library(lanework_static STATIC $<TARGET_OBJECTS:lanework_objects>)
foreach(library lanework lanework_static)
  target_link_libraries(${library} PUBLIC lanework_device
    PRIVATE "${BOOST_CONTEXT_ARCHIVE}" ${OpenMP_C_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endforeach()
# Interned shapes, and OpenMP's threads, outlive any dlclose.
target_link_options(lanework PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(lanework PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(lanework_static PROPERTIES OUTPUT_NAME lanework EXPORT_NAME static)
set_target_properties(lanework_device PROPERTIES EXPORT_NAME device)
add_library(lanework::lanework ALIAS lanework)
add_library(lanework::static ALIAS lanework_static)
add_library(lanework::device ALIAS lanework_device)

add_executable(lanework_tool tools/lanework.c)
target_include_directories(lanework_tool PRIVATE src)
target_link_libraries(lanework_tool PRIVATE lanework_static)
set_target_properties(lanework_tool PROPERTIES OUTPUT_NAME lanework)

file(RELATIVE_PATH LANEWORK_PC_TO_PREFIX "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH LANEWORK_PREFIX_TO_INCLUDE "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/lanework.pc.in lanework.pc @ONLY)
write_basic_package_version_file(lanework-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS lanework lanework_static lanework_device EXPORT lanework-targets)
install(TARGETS lanework_tool)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT lanework-targets NAMESPACE lanework:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/lanework")
install(FILES cmake/lanework-config.cmake "${PROJECT_BINARY_DIR}/lanework-config-version.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/lanework")
install(FILES "${PROJECT_BINARY_DIR}/lanework.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(LANEWORK_EXAMPLES OR LANEWORK_TESTS)
  add_subdirectory(examples)
endif()
if(LANEWORK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LANEWORK_BENCHMARKS)
  add_subdirectory(bench)
endif()
