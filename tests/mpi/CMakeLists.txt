add_library(rank_support OBJECT ranks.c traffic.c)
target_link_libraries(rank_support PUBLIC test_support lanework::mpi)
foreach(suite sweeps moves errors large)
  add_executable(test_mpi_${suite} test_${suite}.c)
  target_link_libraries(test_mpi_${suite} PRIVATE rank_support)
endforeach()

# Open MPI would refuse root, and more ranks than cores.
list(APPEND environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1)

function(add_mpi_test name command)
  add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set(variables ${environment} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${variables}" LABELS mpi TIMEOUT 600)
endfunction()

# add_rank_tests(DEVICE RANKS SUITES [VARIABLE=VALUE...])
function(add_rank_tests device ranks suites)
  if(kernel_flags)
    # MPI has leaks of its own.
    set(flags "LANEWORK_CFLAGS=${kernel_flags}" LSAN_OPTIONS=detect_leaks=0)
  endif()
  foreach(suite IN LISTS suites)
    add_mpi_test(mpi_${suite}/${device}/${ranks}
      "${MPIEXEC_EXECUTABLE};${MPIEXEC_NUMPROC_FLAG};${ranks};$<TARGET_FILE:test_mpi_${suite}>"
      LANEWORK_DEVICE=${device} ${flags} ${ARGN})
  endforeach()
endfunction()

add_rank_tests(cpu 3 "sweeps;moves;errors")
if(NOT LANEWORK_SANITIZE)
  add_rank_tests(cpu 1 "sweeps;moves")
  add_rank_tests(cpu 2 "sweeps;moves;errors;large")
  # Five runs take three levels of merges, each with one left over.
  add_rank_tests(cpu 5 "moves;errors" LANEWORK_MPI_STAGING=1)
  add_rank_tests(cpu 8 "sweeps;moves;errors")
  add_rank_tests(sim 3 "sweeps;moves;errors")
  add_mpi_test(mpi_start "${CMAKE_CURRENT_SOURCE_DIR}/start.sh;${PROJECT_BINARY_DIR};${MPIEXEC_EXECUTABLE};${MPI_C_COMPILER}")
  if(EXISTS /dev/nvidiactl)
    add_rank_tests(cuda 2 "sweeps;moves;errors;large")
  endif()
endif()

if(LANEWORK_RUNTIMES)
  add_executable(test_mpi_gpus test_gpus.c)
  target_link_libraries(test_mpi_gpus PRIVATE rank_support mock_hip)
  target_link_options(test_mpi_gpus PRIVATE LINKER:--no-as-needed)
  add_rank_tests(hip 4 gpus "ROCM_PATH=${LANEWORK_RUNTIMES}/rocm")
  add_rank_tests(opencl 2 moves ${pocl})
endif()
