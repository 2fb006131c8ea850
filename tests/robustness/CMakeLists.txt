# What happens when the system around the library misbehaves. The static library lets the linker put a test between it and libc.
add_library(robustness_support STATIC ../support.c children.c folders.c)
target_include_directories(robustness_support PUBLIC .. "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(robustness_support PUBLIC lanework_static "${CMOCKA_LIBRARY}" Threads::Threads m)
target_sources(test_cache PRIVATE folders.c)

# add_robustness_suite(NAME [SOURCES ...] [WRAPS function...])
function(add_robustness_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;WRAPS")
  add_executable(test_${name} test_${name}.c ${given_SOURCES})
  target_link_libraries(test_${name} PRIVATE robustness_support)
  list(TRANSFORM given_WRAPS PREPEND LINKER:--wrap=)
  target_link_options(test_${name} PRIVATE ${given_WRAPS})
endfunction()

add_robustness_suite(failures SOURCES injection.c calls.c
  WRAPS malloc calloc realloc free mmap munmap fopencookie fclose lw_lock lw_unlock lw_disk_cache_read)
add_robustness_suite(hostile_disk WRAPS lw_compile_library write mkdirat)
add_robustness_suite(fork WRAPS lw_lock dlopen waitpid lw_claim_cache_entry lw_open_library)
target_link_libraries(test_fork PRIVATE OpenMP::OpenMP_C)
add_robustness_suite(threads WRAPS GOMP_parallel)
add_robustness_suite(growth)
add_robustness_suite(limits)

set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
add_custom_command(OUTPUT "${locales}/tr_TR/LC_NUMERIC"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${locales}"
  COMMAND localedef -i tr_TR -f ISO-8859-9 "${locales}/tr_TR"
  VERBATIM)
add_robustness_suite(locale SOURCES "${locales}/tr_TR/LC_NUMERIC")
target_compile_definitions(test_locale PRIVATE "LOCALES=\"${locales}\"")

if(LANEWORK_SANITIZE_THREADS)
  set(kernel_flags "-fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -Og")
  list(APPEND environment "LANEWORK_CC=${CMAKE_C_COMPILER}" OMP_NUM_THREADS=3 TSAN_OPTIONS=halt_on_error=1)
  add_device_tests(cpu cpu TESTS threads)
  add_device_tests(sim sim TESTS threads)
  # The sanitizer can deadlock in reporting a race while another thread loads a kernel.
  set_tests_properties(threads/cpu threads/sim PROPERTIES TIMEOUT 120)
elseif(LANEWORK_SANITIZE)
  add_device_tests(cpu cpu TESTS limits)
else()
  # The host's code is what is tested, so kernels are compiled in the quickest way. That also keeps built-in ones out.
  add_device_tests(cpu cpu WITH LANEWORK_CFLAGS=-O0 TESTS failures hostile_disk fork threads growth limits locale)
  add_device_tests(sim sim WITH "LANEWORK_CFLAGS=-O0 -g0" TESTS failures)
  set(on_gpus failures fork threads growth limits locale)
  if(EXISTS /dev/nvidiactl)
    add_device_tests(cuda cuda TESTS ${on_gpus})
  endif()
  if(EXISTS /dev/nvidiactl AND EXISTS /etc/OpenCL/vendors/nvidia.icd)
    add_device_tests(opencl opencl TESTS ${on_gpus})
  endif()
  if(EXISTS /dev/kfd)
    add_device_tests(hip hip TESTS ${on_gpus})
  endif()
  if(LANEWORK_RUNTIMES)
    add_device_tests(pocl opencl LABEL runtimes WITH ${pocl} TESTS fork)
  endif()
endif()
