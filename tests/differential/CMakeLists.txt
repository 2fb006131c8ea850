# Random calls beside a serial reference.
add_executable(test_differential main.c arena.c comparisons.c draw.c elementwise.c histograms.c items.c layouts.c operators.c
  regions.c selections.c sorted.c sweeps.c verdict.c views.c)
target_link_libraries(test_differential PRIVATE test_support)
add_executable(test_findings findings.c)
target_link_libraries(test_findings PRIVATE test_support)

# A round has 48 shapes, and its first 36 reach every algorithm. Each device gets a round of its own.
if(NOT LANEWORK_SANITIZE)
  set(brief LANEWORK_TEST_SHAPES=36 LANEWORK_TEST_CASES=20)
  add_device_tests(cpu cpu WITH LANEWORK_TEST_CASES=30 TESTS differential)
  # Under the name sim, portability.sh would compile all these kernels again.
  add_device_tests(sim:32 sim WITH ${brief} LANEWORK_TEST_SEED=49 TESTS differential)
  if(LANEWORK_RUNTIMES)
    add_device_tests(pocl opencl LABEL runtimes WITH ${pocl} ${brief} LANEWORK_TEST_SEED=97 TESTS differential)
    add_device_tests(intel:no-fp64 opencl LABEL runtimes WITH ${intel} OPENCL_LAYERS=$<TARGET_FILE:opencl_layer>
      HIDDEN_EXTENSIONS=fp64 TESTS findings)
  endif()
  if(EXISTS /dev/nvidiactl)
    add_device_tests(cuda cuda TESTS differential)
  endif()
  if(EXISTS /dev/nvidiactl AND EXISTS /etc/OpenCL/vendors/nvidia.icd)
    add_device_tests(opencl opencl TESTS differential)
  endif()
  if(EXISTS /dev/kfd)
    add_device_tests(hip hip TESTS differential)
  endif()
endif()
